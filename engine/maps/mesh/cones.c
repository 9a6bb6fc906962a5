#include "engine/maps/mesh/cones.h"

#include <stdlib.h>

typedef struct {
    nav_cone cone;
    nav_node node, from;
} glimpse;

typedef struct {
    nav_view *view;
    const nav_mesh *mesh;
    nav_point eye;
    nav_landmarks landmarks;
    nav_indices *seen; /* this and the next are NULL if they are not wanted */
    nav_shadow_edges *edges;
    bool dark;
    double furthest; /* squared */
    NAV_ARRAY(glimpse) pending;
} looking;

/* A dark edge passes the corner far enough inside that a point on it is still hidden after a trip through `float`. */
static nav_status add_shadow(looking *run, const nav_side *corner)
{
    nav_point offset = nav_minus(corner->at, run->eye), ahead = nav_unit(offset);
    double distance = sqrt(nav_dot(offset, offset));
    double turn = nav_cross(ahead, (nav_point){corner->inward_x, corner->inward_y, 0});
    double depth = run->dark ? nav_clamp(0.002 * distance, 1e-5, nav_tolerance(corner->at)) : 0;
    for (int left = -1; left <= 1 && distance > run->mesh->noise; left += 2) {
        nav_point start = {corner->at.x - left * depth * ahead.y, corner->at.y + left * depth * ahead.x, 0};
        if ((corner->corner & NAV_CORNER_WINDING || left * turn >= corner->spread) &&
            !NAV_PUSH(run->edges, (nav_shadow_edge){start, nav_unit(nav_minus(start, run->eye))}))
            return NAV_NO_MEMORY;
    }
    return NAV_OK;
}

/* `through` is NULL for a polygon that holds the eye. */
static nav_status look_into(looking *run, nav_node node, const glimpse *through)
{
    const nav_polygon *polygon = nav_mesh_polygon(run->mesh, node);
    double noise = run->mesh->noise;
    nav_landmarks here = nav_landmarks_in(run->landmarks, node);
    for (size_t i = 0; run->seen && i < here.count; i++)
        if ((!through || nav_cone_holds(through->cone, nav_minus(here.items[i].point, run->eye), noise)) &&
            !NAV_PUSH(run->seen, here.items[i].index))
            return NAV_NO_MEMORY;
    for (uint32_t side = 0; side < polygon->count; side++) {
        nav_node beyond = polygon->sides[side].beyond;
        nav_point from = nav_minus(polygon->sides[side].at, run->eye),
                  to = nav_minus(polygon->sides[nav_side_after(polygon, side)].at, run->eye);
        if (run->edges && polygon->sides[side].corner & NAV_CORNER_REFLEX &&
            (!through || nav_cone_holds(through->cone, from, noise)))
            NAV_TRY(add_shadow(run, &polygon->sides[side]));
        nav_cone cone = through ? nav_cone_through(through->cone, from, to) : (nav_cone){from, to};
        if (through ? beyond == through->from || !nav_cone_has_width(cone, noise)
                    : !nav_side_faces_eye(from, to, noise))
            continue;
        if (!nav_mesh_is_open(run->view, beyond))
            run->furthest = nav_max(run->furthest, nav_max(nav_dot(from, from), nav_dot(to, to)));
        else if (!NAV_PUSH(&run->pending, (glimpse){cone, beyond, node}))
            return NAV_NO_MEMORY;
    }
    return nav_scratch_spend(run->view->scratch, polygon->count + here.count);
}

static nav_status look(looking *run, nav_spot eye)
{
    nav_nodes *fan = &run->view->scratch->stack;
    run->mesh = (const nav_mesh *)run->view->map;
    run->eye = nav_mesh_plan(run->mesh, eye.point);
    nav_status status = nav_mesh_fan(run->view, (nav_spot){eye.node, run->eye}, fan);
    for (size_t i = 0; status == NAV_OK && i < fan->count; i++)
        status = look_into(run, fan->items[i], NULL);
    while (status == NAV_OK && run->pending.count > 0) {
        glimpse next = run->pending.items[--run->pending.count];
        status = look_into(run, next.node, &next);
    }
    nav_free(run->pending.items);
    return status;
}

nav_status nav_mesh_find_shadows(nav_view *view, nav_spot eye, bool dark, nav_shadow_edges *edges)
{
    return look(&(looking){view, .edges = edges, .dark = dark}, eye);
}

nav_status nav_mesh_look_around(nav_view *view, nav_spot eye, nav_landmarks landmarks, nav_indices *seen,
                                double *horizon)
{
    looking run = {view, .landmarks = landmarks, .seen = seen};
    seen->count = 0;
    nav_status status = look(&run, eye);
    *horizon = sqrt(run.furthest);
    if (seen->count > 1)
        qsort(seen->items, seen->count, sizeof *seen->items, nav_compare_nodes);
    size_t kept = 0;
    for (size_t i = 0; i < seen->count; i++)
        if (kept == 0 || seen->items[i] != seen->items[kept - 1])
            seen->items[kept++] = seen->items[i];
    seen->count = kept;
    return status;
}
