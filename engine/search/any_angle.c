/* Aims the search at its goals, and gives the roots and beams their turns. */
#include "engine/search/any_angle.h"

#include <stdlib.h>

/* How many points are tried along a border as long as the trip. */
#define BORDER_POINTS_PER_TRIP 20

static void want(nav_any_angle *run, nav_node node)
{
    uint32_t order = nav_mesh_branch(run->mesh, node)->order;
    run->first_wanted = order < run->first_wanted ? order : run->first_wanted;
    run->last_wanted = order > run->last_wanted ? order : run->last_wanted;
}

/* Leaves *left at how many goals are still to be reached, if their costs are wanted. */
static nav_status aim(nav_any_angle *run, size_t *left)
{
    const nav_ground_search *search = run->search;
    nav_landmark *goals = nav_arena_alloc(&run->view->scratch->arena, search->goal_count, sizeof *goals);
    if (!goals)
        return NAV_NO_MEMORY;
    size_t count = 0, aims = 0;
    double nearest = INFINITY;
    run->around = nav_rect_empty();
    for (uint32_t i = 0; i < search->goal_count; i++) {
        nav_spot goal = {search->goals[i].node, nav_mesh_plan(run->mesh, search->goals[i].point)};
        bool reachable =
            goal.node != NAV_NO_NODE && run->view->map->kind->connected(run->view, search->start.node, goal.node);
        if (reachable)
            goals[count++] = (nav_landmark){goal.node, i, goal.point};
        if (!reachable && !search->partial)
            continue;
        run->aims[aims++ % NAV_GOALS_AIMED_AT].at = goal.point;
        run->around = nav_rect_union(run->around, nav_rect_between(goal.point, goal.point));
        nearest = nav_min(nearest, nav_distance(goal.point, run->start));
    }
    qsort(goals, count, sizeof *goals, nav_compare_nodes);
    run->goals = (nav_landmarks){goals, count};
    run->skips_dead_ends = run->view->one_cost && !search->partial;
    run->first_wanted = UINT32_MAX;
    nav_jumps jumps = nav_mesh_jumps(run->mesh);
    for (size_t i = 0; i < count + jumps.count; i++)
        want(run, i < count ? goals[i].node : jumps.items[i - count].from_node);
    run->aim_count = aims <= NAV_GOALS_AIMED_AT ? aims : 0;
    double span =
        run->aim_count ? nearest : nav_max(run->around.right - run->around.left, run->around.top - run->around.bottom);
    run->spacing = nav_max(span / BORDER_POINTS_PER_TRIP, run->mesh->noise);
    nav_aim_at_portals(run);
    *left = count;
    return run->view->status;
}

/* With no goals, or too many to aim at, the search spreads evenly. */
static void want_everywhere(nav_any_angle *run)
{
    nav_rect all = nav_mesh_extent(run->mesh);
    double span = nav_min(nav_max(all.right - all.left, all.top - all.bottom), run->allowance / run->mesh->least_cost);
    run->around = all;
    run->aim_count = run->search->goal_count <= NAV_GOALS_AIMED_AT ? run->search->goal_count : 0;
    for (size_t i = 0; i < run->aim_count; i++)
        run->aims[i].at = nav_mesh_plan(run->mesh, run->search->goals[i].point);
    run->last_wanted = UINT32_MAX;
    run->spacing = nav_max(span / BORDER_POINTS_PER_TRIP, run->mesh->noise);
}

/* In the plan a way is shorter than along the ground, and over several costs its crossings have yet to slide. */
static nav_status note_cost(nav_any_angle *run, const nav_root *arrival)
{
    nav_ground_search *search = run->search;
    bool is_exact = run->mesh->up == NAV_FLAT && run->view->one_cost;
    NAV_TRY(is_exact ? NAV_OK : nav_trace_roots(run, arrival));
    search->costs[arrival->goal] = is_exact ? arrival->cost : nav_course_cost(search->course);
    return NAV_OK;
}

static nav_status take_turn(nav_any_angle *run, uint32_t entry)
{
    if (!(entry & NAV_BEAM_BIT)) {
        run->search->expanded++;
        return nav_expand_root(run, entry);
    }
    uint32_t index = entry & ~NAV_BEAM_BIT;
    return NAV_PUSH(&run->free_beams, index) ? nav_follow_beam(run, run->beams.items[index]) : NAV_NO_MEMORY;
}

static nav_status run_search(nav_any_angle *run)
{
    nav_ground_search *search = run->search;
    nav_heap *heap = &run->view->scratch->heap;
    size_t left = 1;
    if (search->on_plot)
        want_everywhere(run);
    else
        NAV_TRY(aim(run, &left));
    heap->count = 0;
    if (left > 0 || search->partial)
        NAV_TRY(nav_offer_root(
            run, &(nav_root){run->start, 0, NAV_NO_ROOT, search->start.node, search->start.node + 1, NAV_NO_GOAL}));
    if (search->partial)
        nav_note_nearness(run, 0, search->start.node, run->start);
    while (heap->count > 0 && (!search->on_plot || heap->items[0].key <= run->allowance)) {
        uint32_t entry = nav_heap_pop(heap).node;
        const nav_root *root = entry & NAV_BEAM_BIT ? NULL : &run->roots.items[entry];
        if (root && root->beaten)
            continue;
        if (root && root->goal != NAV_NO_GOAL && !search->costs) {
            search->reason = NAV_NO_REASON;
            return nav_trace_roots(run, root);
        }
        if (root && root->goal != NAV_NO_GOAL) {
            left -= search->costs[root->goal] == INFINITY;
            NAV_TRY(note_cost(run, root));
            heap->count = left ? heap->count : 0;
        } else if ((double)search->expanded >= search->bounds.expansions) {
            search->reason = NAV_MAX_EXPANSIONS;
            break;
        } else {
            NAV_TRY(take_turn(run, entry));
        }
    }
    return search->partial ? nav_trace_roots(run, &run->nearest) : NAV_OK;
}

nav_status nav_search_any_angle(nav_ground_search *search)
{
    nav_any_angle run = {.search = search,
                         .view = search->view,
                         .mesh = (const nav_mesh *)search->view->map,
                         .unit = search->view->min_cost,
                         .nearest_distance = INFINITY};
    run.start = nav_mesh_plan(run.mesh, search->start.point);

    run.allowance = nav_cost_allowance(search->bounds.cost);
    search->course = (nav_course){0};
    search->reason = NAV_DISCONNECTED;
    for (size_t i = 0; search->costs && i < search->goal_count; i++)
        search->costs[i] = INFINITY;
    nav_status status = run_search(&run);
    nav_free(run.roots.items);
    nav_free(run.beams.items);
    nav_free(run.free_beams.items);
    nav_free(run.table.items);
    nav_free(run.fan.items);
    nav_free(run.other_fan.items);
    nav_free(run.plot.items);
    return status;
}

bool nav_polyanya_suits(const nav_map *map)
{
    return map->kind == &nav_mesh_kind;
}

bool nav_is_polyanya_exact(const nav_view *view)
{
    return nav_polyanya_suits(view->map) && view->map->dimensions == 2 && view->one_cost;
}
