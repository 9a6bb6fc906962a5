/* Costs between two lists of places: from a table, by a jump search a pair, or by one flood for each of a list. */
#include "engine/maps/graph/joined.h"
#include "engine/queries/internal.h"
#include "engine/search/open_space.h"
#include "engine/tables/all_pairs/all_pairs.h"
#include "engine/tables/index/index.h"

/* A flood costs about as much as this many jump searches. */
enum { JUMPS_PER_FLOOD = 24 };
/* One search through open space costs about as much as flooding this many voxels. */
enum { VOXELS_PER_SEARCH = 4000 };

/* An end's climb in the index costs about as much as a flood over this many nodes. */
enum { NODES_PER_CLIMB = 200 };

typedef nav_matrix_side side;

static nav_status read_table(const nav_context *context, side from, side to, nav_matrix *matrix)
{
    for (size_t j = 0; j < to.count; j++) {
        if (to.spots[j].node == NAV_NO_NODE)
            continue;
        const nav_pairs_row *row = nav_all_pairs_row(context->all_pairs, to.spots[j].node);
        NAV_TRY(nav_marks_reset(&context->scratch->marks, context->map->node_limit));
        NAV_TRY(nav_scratch_spend(context->scratch, from.count));
        for (size_t i = 0; i < from.count; i++) {
            nav_node node = from.spots[i].node;
            if (node == NAV_NO_NODE)
                continue;
            NAV_TRY(nav_pairs_distance(nav_graph_of(context->map), row, node, context->scratch,
                                       &matrix->costs[i * to.count + j]));
            if (matrix->next && nav_pairs_hops(row)[node] != NAV_NO_HOP)
                matrix->next[i * to.count + j] = nav_pairs_hops(row)[node];
        }
    }
    return NAV_OK;
}

static nav_status jump_to_each(nav_view *view, nav_node start, side ends, double *costs)
{
    for (size_t i = 0; i < ends.count; i++) {
        nav_goals goals;
        NAV_TRY(nav_goals_init(&goals, view, start, &ends.spots[i], 1, 0));
        if (goals.hopeless)
            continue;
        nav_search search = nav_search_defaults(view, &start);
        search.goals = &goals;
        nav_estimate_init(&search.estimate, view, &goals, view->map->metric, view->min_cost, false);
        NAV_TRY(nav_is_open_space(view) ? nav_search_open_space(&search) : nav_search_jump_points(&search));
        costs[i * ends.stride] = search.route.count ? search.route.cost : INFINITY;
    }
    return NAV_OK;
}

typedef struct {
    nav_view *view;
    const nav_goals *ends;
    size_t left;
} flooding;

static bool count_off(void *context, nav_node node, double cost)
{
    flooding *run = context;
    run->left -= nav_goals_match(run->ends, run->view, node) != NAV_NO_GOAL;
    return run->left == 0;
}

static nav_status flood_to_all(nav_view *view, nav_node start, side ends, double *costs, nav_node *next)
{
    nav_goals goals;
    NAV_TRY(nav_goals_init(&goals, view, start, ends.spots, ends.count, 0));
    if (goals.hopeless)
        return NAV_OK;
    flooding run = {view, &goals, goals.nodes.count};
    nav_search search = nav_search_defaults(view, &start);
    search.on_visit = count_off;
    search.context = &run;
    /* With next hops, every source must see the same tree, which an estimate towards some of them would bend. */
    if (!next)
        nav_estimate_init(&search.estimate, view, &goals, view->map->metric, view->min_cost, false);
    NAV_TRY(nav_search_best_first(&search));
    for (size_t i = 0; i < ends.count; i++) {
        if (ends.spots[i].node == NAV_NO_NODE)
            continue;
        const nav_mark *mark = nav_marks_touch(&view->scratch->marks, ends.spots[i].node);
        if (!mark)
            return NAV_NO_MEMORY;
        costs[i * ends.stride] = mark->cost;
        if (next)
            next[i * ends.stride] = mark->parent;
    }
    return NAV_OK;
}

static nav_status search_all(nav_view *view, side from, side to, nav_matrix *matrix)
{
    /* Hops come from one tree a target, or hops over free edges could lead round in a circle. */
    view->backward = matrix->next || to.count < from.count;
    side starts = view->backward ? to : from, ends = view->backward ? from : to;
    for (size_t i = 0; i < starts.count; i++) {
        nav_node start = starts.spots[i].node;
        double *costs = matrix->costs + i * starts.stride;
        if (start == NAV_NO_NODE)
            continue;
        if (nav_is_open_space(view) ? ends.count <= view->map->node_count / VOXELS_PER_SEARCH
                                    : ends.count <= JUMPS_PER_FLOOD && nav_search_can_jump(view))
            NAV_TRY(jump_to_each(view, start, ends, costs));
        else
            NAV_TRY(flood_to_all(view, start, ends, costs, matrix->next ? matrix->next + i * starts.stride : NULL));
    }
    return view->status;
}

static nav_status travel_each(const nav_context *context, nav_view *view, nav_spot start, side to, double *costs,
                              nav_node *next, nav_error *error)
{
    /* Over several costs or slopes a path is refined after the search, which one search for all would leave out. */
    if (nav_mesh_of(view->map) && view->map->dimensions == 2 && view->one_cost && to.count > 1 &&
        start.node != NAV_NO_NODE)
        return nav_search_any_angle(
            &(nav_ground_search){view, start, to.spots, to.count, nav_unbounded, .costs = costs});
    nav_path_query query = nav_path_query_defaults();
    for (size_t i = 0; i < to.count; i++) {
        nav_path path = {0};
        NAV_TRY(nav_trip_run(&(nav_trip){context, &query, view, start, &path}, &to.spots[i], 1, error));
        NAV_TRY(nav_scratch_spend(view->scratch, 64));
        size_t first = start.node != NAV_OFF_NETWORK;
        costs[i] = path.found ? path.cost : INFINITY;
        if (next && path.found && path.node_count > first)
            next[i] = path.nodes[first];
    }
    return NAV_OK;
}

static bool has_exact_points(const nav_map *map, side from, side to)
{
    bool found = nav_mesh_of(map);
    for (size_t i = 0; !found && nav_joins_points(map) && i < from.count + to.count; i++)
        found = (i < from.count ? from.spots[i] : to.spots[i - from.count]).node == NAV_OFF_NETWORK;
    return found;
}

/* Its ways are no one tree, so next hops from it could lead round in a circle of free edges. */
static bool suits_index(const nav_context *context, const nav_view *view, side from, side to, bool next)
{
    if (!context->index || context->all_pairs || !nav_index_has_hierarchy(context->index) || view->filtered || next)
        return false;
    double few = nav_min((double)from.count, (double)to.count), many = nav_max((double)from.count, (double)to.count);
    return nav_mesh_of(view->map) ||
           (!has_exact_points(view->map, from, to) &&
            (many <= JUMPS_PER_FLOOD || many * NODES_PER_CLIMB <= few * (double)view->map->node_count));
}

nav_status nav_find_matrix(const nav_context *context, const nav_matrix_query *query, nav_matrix *matrix,
                           nav_error *error)
{
    size_t count = query->from.count * query->to.count;
    NAV_TRY(nav_limit_check(context->limits, NAV_LIMIT_MATRIX, (double)count, error));
    if (query->next && !context->map->kind->node_id)
        return NAV_FAIL_AT(error, "next", NAV_UNSUPPORTED, "a %s has no node ids to name", context->map->kind->noun);
    nav_view view;
    nav_spot *from, *to;
    NAV_TRY(nav_view_open(&view, context->map, &query->walker.filter, context->scratch, error));
    NAV_TRY(nav_locate_ends(&view, query->from, "from", query->walker.snap, &from, error));
    NAV_TRY(nav_locate_ends(&view, query->to, "to", query->walker.snap, &to, error));
    NAV_TRY(nav_scratch_spend(context->scratch, count));
    matrix->costs = nav_arena_alloc(&context->scratch->arena, count, sizeof(double));
    matrix->next = query->next ? nav_arena_alloc(&context->scratch->arena, count, sizeof(nav_node)) : NULL;
    if (!matrix->costs || (query->next && !matrix->next))
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        matrix->costs[i] = INFINITY;
        if (matrix->next)
            matrix->next[i] = NAV_NO_NODE;
    }
    side sources = {from, query->from.count, query->to.count}, targets = {to, query->to.count, 1};
    if (suits_index(context, &view, sources, targets, query->next))
        return nav_index_fill_matrix(context->index, &view, sources, targets, matrix->costs);
    if (has_exact_points(context->map, sources, targets)) {
        for (size_t i = 0; i < sources.count; i++)
            NAV_TRY(travel_each(context, &view, from[i], targets, matrix->costs + i * targets.count,
                                query->next ? matrix->next + i * targets.count : NULL, error));
        return view.status;
    }
    if (context->all_pairs && !view.filtered)
        return read_table(context, sources, targets, matrix);
    return search_all(&view, sources, targets, matrix);
}
