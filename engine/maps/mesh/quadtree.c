/* Splits a square while it is mixed. A smallest leaf is open if nothing overlaps it, and takes the region at its
 * centre. */
#include "engine/maps/mesh/internal.h"

double nav_quadtree_cells(const nav_mesh *mesh)
{
    nav_point size = nav_minus(mesh->map.bounds.high, mesh->map.bounds.low);
    return ceil(nav_max(size.x, size.y) / mesh->cell_size - 1e-9);
}

nav_status nav_quadtree_check(const nav_mesh *mesh, const nav_limits *limits, nav_error *error)
{
    NAV_TRY(nav_limit_check(limits, NAV_LIMIT_CELLS, pow(nav_quadtree_cells(mesh), 2), error));
    if (mesh->cell_size < 1e3 * mesh->noise)
        return NAV_FAIL(error, NAV_INVALID, "is too small to tell leaves apart this far from the origin");
    return NAV_OK;
}

typedef struct {
    const nav_mesh *mesh;
    nav_pieces *pieces;
    nav_draft *draft;
    nav_overlay_list stack; /* for each square on the way down, the overlays that reach into it */
} dividing;

typedef struct {
    nav_rect square;
    size_t first, count; /* its parent's overlays on the stack */
    bool near_border;
} quadrant;

/* Pushes those of the parent's overlays that matter here, and says whether the square is all blocked or mixed. */
static nav_status sift(dividing *run, quadrant *part, bool smallest, nav_overlap *blocked, bool *mixed,
                       const nav_overlay **region)
{
    const nav_world *world = &run->mesh->map.world;
    nav_box box = nav_rect_box(part->square);
    size_t first = run->stack.count, effort = 0;
    *blocked = part->near_border ? nav_outside_overlap(&world->border->shape, world->agent_radius, box) : NAV_APART;
    part->near_border = *blocked != NAV_APART;
    for (size_t i = 0; i < part->count && *blocked != NAV_COVERS; i++) {
        const nav_overlay *overlay = run->stack.items[part->first + i];
        bool obstacle = overlay->type == NAV_OBSTACLE;
        nav_overlap overlap = nav_shape_overlap_grown(&overlay->shape, obstacle ? world->agent_radius : 0, box);
        effort += overlay->shape.count;
        if (overlap == NAV_APART)
            continue;
        if (!NAV_PUSH(&run->stack, overlay))
            return NAV_NO_MEMORY;
        if (obstacle) {
            *blocked = overlap > *blocked ? overlap : *blocked;
        } else {
            *mixed = overlap == NAV_OVERLAPS;
            if (!*mixed || (smallest && nav_shape_holds(&overlay->shape, nav_between(box.low, box.high, 0.5))))
                *region = overlay;
        }
    }
    part->first = first;
    part->count = run->stack.count - first;
    return nav_scratch_spend(run->draft->scratch, effort + (part->near_border ? world->border->shape.count : 1));
}

static nav_status divide(dividing *run, quadrant part)
{
    nav_rect square = part.square;
    bool smallest = square.right - square.left < 1.5 * run->mesh->cell_size, mixed = false;
    nav_overlap blocked;
    const nav_overlay *region = NULL;
    NAV_TRY(sift(run, &part, smallest, &blocked, &mixed, &region));
    if (blocked == NAV_APART && (smallest || !mixed)) {
        NAV_TRY(nav_limit_check(run->draft->limits, NAV_LIMIT_POLYGONS, (double)run->pieces->faces.count,
                                run->draft->error));
        NAV_TRY(nav_pieces_add_rect(run->pieces, square, region ? region->cost : 1, region ? region->area : 0));
    } else if (blocked != NAV_COVERS && !smallest) {
        double x[3] = {square.left, (square.left + square.right) / 2, square.right};
        double y[3] = {square.bottom, (square.bottom + square.top) / 2, square.top};
        for (int i = 0; i < 4; i++) {
            part.square = (nav_rect){x[i % 2], y[i / 2], x[i % 2 + 1], y[i / 2 + 1]};
            NAV_TRY(divide(run, part));
        }
    }
    run->stack.count = part.first;
    return NAV_OK;
}

nav_status nav_quadtree_subdivide(const nav_mesh *mesh, const nav_mesh_tile *ground, const nav_overlay_list *overlays,
                                  nav_pieces *pieces, nav_draft *draft)
{
    dividing run = {mesh, pieces, draft};
    run.stack.items = nav_duplicate(overlays->items, overlays->count * sizeof(nav_overlay *));
    run.stack.count = run.stack.capacity = overlays->count;
    if (!run.stack.items)
        return NAV_NO_MEMORY;
    nav_status status = divide(&run, (quadrant){ground->bounds, 0, overlays->count, true});
    nav_free(run.stack.items);
    return status;
}
