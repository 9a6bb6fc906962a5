#include "engine/search/any_angle.h"

enum { MOST_BORDER_POINTS = 64, FLOORS_PER_UNIT = 64 };

static nav_point lift(const nav_any_angle *run, nav_node node, nav_point at)
{
    return nav_mesh_lift(run->mesh, nav_mesh_polygon(run->mesh, node), at);
}

nav_status nav_any_angle_queue(nav_any_angle *run, double cost, double estimate, uint32_t entry)
{
    estimate = nav_max(estimate - run->search->within * run->unit, 0);
    /* A partial path may end anywhere that it can afford, however hopeless the rest of the way. */
    if (cost + (run->search->partial ? 0 : estimate) > run->allowance) {
        run->search->reason = NAV_MAX_COST;
        return NAV_OK;
    }
    return nav_heap_push(&run->view->scratch->heap, cost + (1 + run->search->haste) * estimate, entry) ? NAV_OK
                                                                                                       : NAV_NO_MEMORY;
}

static uint32_t *slot_of(const nav_any_angle *run, const nav_root *root)
{
    uint64_t x, y;
    memcpy(&x, &root->at.x, sizeof x);
    memcpy(&y, &root->at.y, sizeof y);
    uint64_t hash = ((x ^ x >> 32) * 0x9E3779B97F4A7C15 ^ y ^ y >> 32 ^ root->place) * 0xD6E8FEB86659FD93;
    for (size_t slot = hash >> 32;; slot++) {
        uint32_t *held = &run->table.items[slot & (run->table.count - 1)];
        const nav_root *other = *held == NAV_NO_ROOT ? NULL : &run->roots.items[*held];
        if (!other ||
            (nav_same_point(other->at, root->at) && other->place == root->place && other->floor == root->floor))
            return held;
    }
}

static nav_status grow_table(nav_any_angle *run)
{
    size_t size = run->table.count ? 4 * run->table.count : 256;
    if (!NAV_RESERVE(&run->table, size))
        return NAV_NO_MEMORY;
    run->table.count = size;
    memset(run->table.items, 0xFF, size * sizeof *run->table.items);
    for (uint32_t index = 0; index < run->roots.count; index++)
        if (!run->roots.items[index].beaten)
            *slot_of(run, &run->roots.items[index]) = index;
    return NAV_OK;
}

nav_status nav_offer_root(nav_any_angle *run, nav_root *root)
{
    if (run->mesh->up != NAV_FLAT)
        root->floor = round(FLOORS_PER_UNIT * nav_polygon_height(nav_mesh_polygon(run->mesh, root->node), root->at));
    if (2 * run->table_used >= run->table.count)
        NAV_TRY(grow_table(run));
    uint32_t *held = slot_of(run, root);
    if (*held != NAV_NO_ROOT && !nav_cheaper(root->cost, run->roots.items[*held].cost))
        return NAV_OK;
    if (run->roots.count == NAV_BEAM_BIT || !NAV_PUSH(&run->roots, *root))
        return NAV_NO_MEMORY;
    if (*held == NAV_NO_ROOT)
        run->table_used++;
    else
        run->roots.items[*held].beaten = true;
    *held = (uint32_t)run->roots.count - 1;
    return nav_any_angle_queue(run, root->cost, run->unit * nav_length_by_aims(run, root->at), *held);
}

/* Evenly spaced points, the same from either side; and those straight across from the start and the goals. */
nav_status nav_offer_border(nav_any_angle *run, uint32_t index, nav_node node, uint32_t side, nav_point right,
                            nav_point left)
{
    const nav_polygon *polygon = nav_mesh_polygon(run->mesh, node);
    nav_point a = polygon->sides[side].at, b = polygon->sides[nav_side_after(polygon, side)].at,
              eye = run->roots.items[index].at;
    bool reversed = node > polygon->sides[side].beyond;
    nav_point first = reversed ? b : a, last = reversed ? a : b;
    double length = nav_distance(a, b), so_far = run->roots.items[index].cost, noise = 4 * run->mesh->noise;
    double low = nav_min(nav_distance(first, right), nav_distance(first, left)),
           high = nav_max(nav_distance(first, right), nav_distance(first, left));
    size_t parts = (size_t)nav_clamp(ceil(length / run->spacing), 1, MOST_BORDER_POINTS);
    for (size_t i = 1; i <= parts + run->aim_count; i++) {
        nav_point at = i < parts
                           ? nav_between(first, last, (double)i / (double)parts)
                           : nav_nearest_on_segment(i == parts ? run->start : run->aims[i - parts - 1].at, first, last);
        double along = nav_distance(first, at);
        if (along < nav_max(low - noise, noise) || along > nav_min(high + noise, length - noise))
            continue;
        nav_root root = {at,
                         so_far + nav_polygon_cost(run->view, polygon) * nav_distance(eye, at),
                         index,
                         node,
                         .goal = NAV_NO_GOAL,
                         .border = &polygon->sides[side]};
        NAV_TRY(nav_offer_root(run, &root));
    }
    return nav_scratch_spend(run->view->scratch, parts);
}

/* The course goes all the way to the point, and is cut where the cost runs out. */
void nav_note_nearness(nav_any_angle *run, uint32_t index, nav_node node, nav_point point)
{
    const nav_root *root = &run->roots.items[index];
    double cost = nav_polygon_cost(run->view, nav_mesh_polygon(run->mesh, node));
    double leg = cost * nav_distance(root->at, point), affordable = nav_max(run->search->bounds.cost - root->cost, 0);
    nav_point end = lift(run, node, point);
    end = leg > affordable ? nav_between(lift(run, root->node, root->at), end, affordable / leg) : end;
    double total = root->cost + nav_min(leg, affordable), noise = run->mesh->noise;
    for (uint32_t goal = 0; goal < run->search->goal_count; goal++) {
        double distance = nav_distance(end, run->search->goals[goal].point);
        if (distance < run->nearest_distance - noise ||
            (distance <= run->nearest_distance + noise && total < run->nearest_cost)) {
            run->nearest = (nav_root){point, root->cost + leg, index, node, .goal = goal};
            run->nearest_distance = distance;
            run->nearest_cost = total;
        }
    }
}

nav_status nav_trace_roots(nav_any_angle *run, const nav_root *last)
{
    size_t count = 1;
    for (const nav_root *root = last; root->parent != NAV_NO_ROOT; root = &run->roots.items[root->parent])
        count++;
    nav_waypoint *points = nav_arena_alloc(&run->view->scratch->arena, count, sizeof *points);
    if (!points)
        return NAV_NO_MEMORY;
    const nav_root *root = last;
    for (size_t i = count; i-- > 0;) {
        const nav_root *parent = i > 0 ? &run->roots.items[root->parent] : root;
        points[i] =
            (nav_waypoint){root->at, root->cost - parent->cost, root->link, root->node, .slides = root->border != NULL};
        if (root->border) {
            const nav_polygon *polygon = nav_mesh_polygon(run->mesh, root->node);
            uint32_t next = nav_side_after(polygon, (uint32_t)(root->border - polygon->sides));
            points[i].border[0] = lift(run, root->node, root->border->at);
            points[i].border[1] = lift(run, root->node, polygon->sides[next].at);
        }
        root = parent;
    }
    run->search->course = (nav_course){points, count};
    nav_course_drop_idle_points(&run->search->course, run->mesh->noise, run->view->one_cost);
    for (size_t i = 0; run->mesh->up != NAV_FLAT && i < run->search->course.count; i++)
        points[i].at = lift(run, points[i].node, points[i].at);
    run->search->goal = last->goal;
    NAV_TRY(nav_course_drape(run->view, &run->search->course));
    return run->view->one_cost ? NAV_OK : nav_course_refract(run->view, &run->search->course);
}
