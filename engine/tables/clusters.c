#include "engine/tables/clusters.h"

#include "engine/maps/graph/graph.h"
#include "engine/maps/grid/grid.h"
#include "engine/search/search.h"

enum { MOST_ROOMS = 1024, MOST_FOUND = 512, SMALLEST_FOUND = 16, NO_CLUSTER = UINT16_MAX };

typedef struct {
    nav_table table;
    uint32_t count;
    nav_node centres[MOST_ROOMS];
    uint16_t *cluster_of; /* by node; NO_CLUSTER where no centre leads */
    float *costs;         /* [from * count + to] */
    uint16_t *hops;       /* the next cluster on that way */
} clusters;

static nav_point in_plane(const nav_map *map, nav_node node)
{
    nav_point at = map->kind->ground_position(map, node);
    return (nav_point){at.x, at.y, 0};
}

/* A room's centre is its node nearest to the middle of its bounds. A node in two rooms goes to the first. */
static nav_status assign_rooms(clusters *table, nav_view *view)
{
    const nav_map *map = view->map;
    nav_shapes rooms = table->table.spec->rooms;
    uint16_t numbers[MOST_ROOMS];
    memset(numbers, 0xFF, sizeof numbers);
    for (nav_node node = map->kind->next_node(view, 0); node != NAV_NO_NODE;
         node = map->kind->next_node(view, node + 1)) {
        double height = map->kind->ground_position(map, node).z;
        nav_point at = in_plane(map, node);
        size_t room = 0;
        while (room < rooms.count &&
               !(height >= rooms.items[room].low_height && height <= rooms.items[room].high_height &&
                 nav_shape_holds(&rooms.items[room], at)))
            room++;
        NAV_TRY(nav_scratch_spend(view->scratch, room + 1));
        if (room == rooms.count)
            continue;
        if (numbers[room] == NO_CLUSTER) {
            numbers[room] = (uint16_t)table->count;
            table->centres[table->count++] = node;
        }
        nav_point middle = nav_between(rooms.items[room].bounds.low, rooms.items[room].bounds.high, 0.5);
        if (nav_distance(at, middle) < nav_distance(in_plane(map, table->centres[numbers[room]]), middle))
            table->centres[numbers[room]] = node;
        table->cluster_of[node] = numbers[room];
    }
    return NAV_OK;
}

/* One centre from each stretch of nodes, at a scattered place in it, so that they do not line up on a grid. */
static void choose_centres(clusters *table, nav_view *view)
{
    const nav_map *map = view->map;
    size_t stretch = map->node_count / MOST_FOUND + 1, seen = 0;
    stretch = stretch < SMALLEST_FOUND ? SMALLEST_FOUND : stretch;
    for (nav_node node = map->kind->next_node(view, 0); node != NAV_NO_NODE;
         node = map->kind->next_node(view, node + 1)) {
        if (seen++ == table->count * stretch + (size_t)table->count * 2654435761U % stretch) {
            table->cluster_of[node] = (uint16_t)table->count;
            table->centres[table->count++] = node;
        }
    }
}

typedef struct {
    clusters *table;
    const nav_build *build;
    size_t seen;
} growing;

static bool join_parent(void *context, nav_node node, double cost)
{
    growing *run = context;
    uint16_t *cluster_of = run->table->cluster_of;
    if (cluster_of[node] == NO_CLUSTER)
        cluster_of[node] = cluster_of[nav_marks_at(&run->build->scratch->marks, node)->parent];
    nav_build_report(run->build, 0.6 * (double)run->seen++ / (double)run->table->table.map->node_count);
    return false;
}

/* The marks hold each node's cost from its centre. */
static nav_status link_neighbours(clusters *table, nav_view *view)
{
    const nav_map_kind *kind = view->map->kind;
    for (nav_node node = kind->next_node(view, 0); node != NAV_NO_NODE; node = kind->next_node(view, node + 1)) {
        uint16_t from = table->cluster_of[node];
        nav_arcs arcs = from == NO_CLUSTER ? (nav_arcs){NULL, 0} : nav_view_arcs(view, node);
        NAV_TRY(nav_scratch_spend(view->scratch, arcs.count));
        for (size_t i = 0; i < arcs.count; i++) {
            uint16_t to = table->cluster_of[arcs.items[i].to];
            if (to == NO_CLUSTER || to == from)
                continue;
            const nav_mark *here = nav_marks_touch(&view->scratch->marks, node);
            const nav_mark *there = nav_marks_touch(&view->scratch->marks, arcs.items[i].to);
            if (!here || !there)
                return NAV_NO_MEMORY;
            size_t pair = (size_t)from * table->count + to;
            table->costs[pair] = (float)nav_min(table->costs[pair], here->cost + arcs.items[i].cost + there->cost);
            table->hops[pair] = to;
        }
    }
    return view->status;
}

static nav_status close_costs(clusters *table, const nav_build *build)
{
    size_t count = table->count;
    for (size_t via = 0; via < count; via++) {
        NAV_TRY(nav_deadline_check(&build->scratch->deadline));
        nav_build_report(build, 0.7 + 0.3 * (double)via / (double)count);
        for (size_t from = 0; from < count; from++) {
            float to_via = table->costs[from * count + via], *costs = &table->costs[from * count];
            uint16_t hop = table->hops[from * count + via], *hops = &table->hops[from * count];
            for (size_t to = 0; to_via < INFINITY && to < count; to++) {
                float cost = to_via + table->costs[via * count + to];
                hops[to] = cost < costs[to] ? hop : hops[to];
                costs[to] = cost < costs[to] ? cost : costs[to];
            }
        }
    }
    return NAV_OK;
}

static nav_status allocate_pairs(clusters *table)
{
    size_t pairs = (size_t)table->count * table->count;
    table->costs = nav_alloc(pairs, sizeof *table->costs);
    table->hops = nav_alloc_zeroed(pairs, sizeof *table->hops);
    table->table.bytes = table->count * sizeof(nav_node) + table->table.map->node_limit * sizeof(uint16_t) + pairs * 6;
    return table->costs && table->hops ? NAV_OK : NAV_NO_MEMORY;
}

static nav_status build_table(nav_table *header, const nav_table *old, const nav_build *build)
{
    clusters *table = (clusters *)header;
    nav_view view;
    nav_error unused;
    NAV_TRY(nav_view_open(&view, header->map, NULL, build->scratch, &unused));
    table->cluster_of = nav_alloc(header->map->node_limit, sizeof *table->cluster_of);
    if (!table->cluster_of)
        return NAV_NO_MEMORY;
    memset(table->cluster_of, 0xFF, header->map->node_limit * sizeof *table->cluster_of);
    if (header->spec->rooms.count)
        NAV_TRY(assign_rooms(table, &view));
    else
        choose_centres(table, &view);
    NAV_TRY(allocate_pairs(table));
    for (size_t pair = 0; pair < (size_t)table->count * table->count; pair++)
        table->costs[pair] = pair % (table->count + 1) == 0 ? 0 : INFINITY;

    growing run = {table, build, 0};
    nav_search search = nav_search_defaults(&view, table->centres);
    search.start_count = table->count;
    search.on_visit = join_parent;
    search.context = &run;
    NAV_TRY(nav_search_best_first(&search));
    NAV_TRY(link_neighbours(table, &view));
    return close_costs(table, build);
}

nav_status nav_clusters_require_kind(const nav_map *map, nav_error *error)
{
    if (!nav_graph_of(map) && !nav_grid_of(map))
        return NAV_FAIL(error, NAV_UNSUPPORTED, "clusters need a graph or a grid, and this map is a %s",
                        map->kind->noun);
    return NAV_OK;
}

static nav_status check(const nav_table_spec *spec, const nav_map *map, const nav_limits *limits, nav_error *error)
{
    NAV_TRY(nav_in_member(error, "type", nav_clusters_require_kind(map, error)));
    if (spec->rooms.count && map->dimensions == 0)
        return NAV_FAIL_AT(error, "rooms", NAV_UNSUPPORTED,
                           "this graph's nodes have no positions; leave the rooms to navd");
    if (spec->rooms.count > MOST_ROOMS)
        return NAV_FAIL_AT(error, "rooms", NAV_TOO_LARGE, "a table has at most %d rooms", MOST_ROOMS);
    return NAV_OK;
}

static void finish(nav_table *header)
{
    clusters *table = (clusters *)header;
    nav_free(table->cluster_of);
    nav_free(table->costs);
    nav_free(table->hops);
}

static void save(const nav_table *header, nav_sink *sink)
{
    const clusters *table = (const clusters *)header;
    nav_sink_u32(sink, table->count);
    nav_sink_put(sink, table->centres, table->count * sizeof *table->centres);
    nav_sink_put(sink, table->cluster_of, header->map->node_limit * sizeof *table->cluster_of);
    nav_sink_put(sink, table->costs, (size_t)table->count * table->count * sizeof *table->costs);
    nav_sink_put(sink, table->hops, (size_t)table->count * table->count * sizeof *table->hops);
}

static nav_status load(nav_table *header, nav_source *source, const nav_build *build)
{
    clusters *table = (clusters *)header;
    table->count = nav_source_u32(source, MOST_ROOMS);
    table->cluster_of = nav_alloc(header->map->node_limit, sizeof *table->cluster_of);
    NAV_TRY(table->cluster_of ? allocate_pairs(table) : NAV_NO_MEMORY);
    nav_source_get(source, table->centres, table->count * sizeof *table->centres);
    nav_source_get(source, table->cluster_of, header->map->node_limit * sizeof *table->cluster_of);
    nav_source_get(source, table->costs, (size_t)table->count * table->count * sizeof *table->costs);
    nav_source_get(source, table->hops, (size_t)table->count * table->count * sizeof *table->hops);
    return source->status;
}

const nav_table_class nav_clusters_class = {sizeof(clusters), check, build_table, finish, save, load};

/* From a cluster: the centre to make for, and the cost from there. */
typedef struct {
    nav_point centre;
    double onward; /* negative where the plain guess is as good */
} bearing;

typedef struct {
    const clusters *table;
    const nav_map *map;
    double scale, weight;
    bearing bearings[];
} guidance;

/* In a world the search may be on a passing map, which has points of its own or has lost and gained corners. */
static uint16_t cluster_of(const guidance *way, nav_node node)
{
    const nav_map *own = way->table->table.map;
    bool known = way->map == own || (node < own->node_limit &&
                                     nav_same_point(nav_map_position(own, node), nav_map_position(way->map, node)));
    return known ? way->table->cluster_of[node] : NO_CLUSTER;
}

/* A goal that the table does not know takes the cluster of the nearest node that it does. */
static nav_status find_goal_clusters(const guidance *way, nav_scratch *scratch, nav_goal_nodes goals, uint16_t **found)
{
    nav_view own;
    nav_error unused;
    *found = nav_arena_alloc(&scratch->arena, goals.count, sizeof **found);
    NAV_TRY(*found ? nav_view_open(&own, way->table->table.map, NULL, scratch, &unused) : NAV_NO_MEMORY);
    for (size_t i = 0; i < goals.count; i++) {
        (*found)[i] = cluster_of(way, goals.items[i].node);
        if ((*found)[i] == NO_CLUSTER && way->map != own.map) {
            nav_node nearest = nav_view_nearest(&own, nav_map_position(way->map, goals.items[i].node), INFINITY).node;
            (*found)[i] = nearest == NAV_NO_NODE ? NO_CLUSTER : way->table->cluster_of[nearest];
        }
    }
    return own.status;
}

static double guide(const void *context, nav_node node, double guess)
{
    const guidance *way = context;
    uint16_t cluster = cluster_of(way, node);
    if (cluster == NO_CLUSTER || way->bearings[cluster].onward < 0)
        return guess;
    double to_centre = nav_distance(nav_map_position(way->map, node), way->bearings[cluster].centre);
    return nav_max(guess, way->weight * (way->scale * to_centre + way->bearings[cluster].onward));
}

nav_status nav_clusters_guide(const nav_table *header, nav_view *view, const nav_goals *goals, double weight,
                              nav_estimate *estimate)
{
    const clusters *table = (const clusters *)header;
    size_t count = table->count;
    guidance *way = nav_arena_alloc(&view->scratch->arena, 1, sizeof *way + count * sizeof(bearing));
    if (!way)
        return NAV_NO_MEMORY;
    *way = (guidance){table, view->map, view->min_cost, weight};
    uint16_t *wanted;
    NAV_TRY(find_goal_clusters(way, view->scratch, goals->nodes, &wanted));
    for (size_t from = 0; from < count; from++) {
        size_t nearest = NO_CLUSTER;
        for (size_t i = 0; i < goals->nodes.count; i++) {
            size_t to = wanted[i];
            if (to != NO_CLUSTER &&
                (nearest == NO_CLUSTER || table->costs[from * count + to] < table->costs[from * count + nearest]))
                nearest = to;
        }
        NAV_TRY(nav_scratch_spend(view->scratch, goals->nodes.count));
        way->bearings[from].onward = -1;
        if (nearest == NO_CLUSTER || nearest == from || table->costs[from * count + nearest] == INFINITY)
            continue;
        size_t hop = table->hops[from * count + nearest];
        way->bearings[from] =
            (bearing){nav_map_position(header->map, table->centres[hop]), table->costs[hop * count + nearest]};
    }
    estimate->guide = guide;
    estimate->guide_context = way;
    estimate->consistent = false;
    return NAV_OK;
}
