/* Chooses what an index is made of, and how much time and memory it may take. */
#include "engine/tables/index/internal.h"

/* What a hierarchy may take to build, in arcs looked at. A billion take about four seconds. */
#define LEAST_EFFORT 2e9
#define EFFORT_A_JUNCTION 1e4

/* Labels fill an index up to the largest of these, but always have a share of it. */
#define USUAL_BYTES 96e6
#define BYTES_A_CELL 96.0
#define BYTES_A_JUNCTION 1000.0 /* where there are no cells */
#define LEAST_SHARE_OF_LABELS 0.15

/* Beacons are quicker to make, and smaller, for a grid of several costs with more junctions than either of these
 * allows. */
#define MOST_JUNCTIONS_OF_GRID 220e3
#define MOST_JUNCTIONS_A_CELL 0.5

static const nav_junction_kind *const junction_kinds[] = {&nav_graph_junctions, &nav_grid_junctions,
                                                          &nav_mesh_junctions};

static const nav_junction_kind *junction_kind_for(const nav_map *map)
{
    for (size_t i = 0; i < NAV_COUNT(junction_kinds); i++)
        if (junction_kinds[i]->suits(map))
            return junction_kinds[i];
    return NULL;
}

/* Beacons know only of ways that go from node to node, and A* is slower with them than jumping is without. */
static bool can_have_beacons(const nav_map *map)
{
    return !map->kind->nearest_point &&
           !(nav_grid_junctions.suits(map) && nav_grid_of(map)->map.max_cost <= map->min_cost);
}

static nav_status check(const nav_table_spec *spec, const nav_map *map, const nav_limits *limits, nav_error *error)
{
    if (!junction_kind_for(map) && !can_have_beacons(map))
        return NAV_FAIL(error, NAV_UNSUPPORTED, "an index needs a mesh to be flat and of one cost");
    return NAV_OK;
}

static nav_status find_junctions(nav_index *index, const nav_junction_kind *kind, nav_view *view)
{
    index->junctions = nav_alloc_zeroed(1, kind->size);
    if (!index->junctions)
        return NAV_NO_MEMORY;
    *index->junctions = (nav_junctions){kind, view->map};
    return kind->find(index->junctions, view);
}

static void drop_hierarchy(nav_index *index)
{
    if (index->junctions)
        index->junctions->kind->finish(index->junctions);
    nav_free(index->junctions);
    index->junctions = NULL;
    nav_hierarchy_finish(&index->hierarchy);
}

typedef struct {
    const nav_junctions *junctions;
    nav_view *view;
    nav_sightings list;
} reading;

static nav_status read_arcs(void *context, nav_node junction, nav_arcs *arcs)
{
    reading *network = context;
    network->list.count = 0;
    NAV_TRY(network->junctions->kind->arcs(network->junctions, network->view, junction, &network->list));
    *arcs = (nav_arcs){network->list.items, network->list.count};
    return NAV_OK;
}

static nav_status build_hierarchy(nav_index *index, nav_view *view, const nav_build *build)
{
    const nav_junctions *junctions = index->junctions;
    double count = junctions->count;
    bool is_lattice = view->map->spacing > 0;
    if (is_lattice && can_have_beacons(view->map) &&
        (count > MOST_JUNCTIONS_OF_GRID ||
         (count > MOST_JUNCTIONS_OF_GRID / 16 && count > MOST_JUNCTIONS_A_CELL * (double)view->map->node_count)))
        return NAV_TOO_LARGE;
    nav_network network = {junctions->count, junctions->two_way, LEAST_EFFORT + EFFORT_A_JUNCTION * count, read_arcs,
                           &(reading){junctions, view}};
    NAV_TRY(nav_hierarchy_contract(&index->hierarchy, &network, build));
    double allowed =
        nav_max(USUAL_BYTES, is_lattice ? BYTES_A_CELL * (double)view->map->node_count : BYTES_A_JUNCTION * count);
    double left = allowed - (double)(junctions->bytes + nav_hierarchy_bytes(&index->hierarchy));
    left = nav_max(left, LEAST_SHARE_OF_LABELS * allowed);
    return nav_hierarchy_label(&index->hierarchy, (size_t)(left / NAV_LABEL_ENTRY_BYTES), build);
}

static nav_status measure(nav_index *index, nav_status status)
{
    if (status == NAV_OK)
        index->table.bytes = index->junctions ? index->junctions->bytes + nav_hierarchy_bytes(&index->hierarchy)
                                              : nav_beacons_bytes(index->table.map);
    return status;
}

static nav_status build_index(nav_table *table, const nav_table *old, const nav_build *build)
{
    nav_index *index = (nav_index *)table;
    const nav_map *map = table->map;
    const nav_junction_kind *kind = junction_kind_for(map);
    nav_view view;
    nav_error unused = {0};
    NAV_TRY(nav_view_open(&view, map, NULL, build->scratch, &unused));
    bool two_way = true;
    if (kind) {
        NAV_TRY(find_junctions(index, kind, &view));
        nav_status status = build_hierarchy(index, &view, build);
        if (status != NAV_TOO_LARGE)
            return measure(index, status);
        two_way = index->junctions->two_way;
        drop_hierarchy(index);
    }
    if (!can_have_beacons(map))
        return NAV_UNSUPPORTED;
    return measure(index, nav_beacons_build(&index->beacons, &view, two_way, build));
}

static void finish(nav_table *table)
{
    drop_hierarchy((nav_index *)table);
    nav_beacons_finish(&((nav_index *)table)->beacons);
}

static void save(const nav_table *table, nav_sink *sink)
{
    const nav_index *index = (const nav_index *)table;
    nav_sink_u32(sink, nav_index_has_hierarchy(table));
    if (index->junctions)
        nav_hierarchy_save(&index->hierarchy, sink);
    else
        nav_beacons_save(&index->beacons, sink);
}

/* The junctions are quick to find again. */
static nav_status load(nav_table *table, nav_source *source, const nav_build *build)
{
    nav_index *index = (nav_index *)table;
    const nav_junction_kind *kind = junction_kind_for(table->map);
    bool has_hierarchy = nav_source_u32(source, 1);
    if (!nav_source_require(source, has_hierarchy ? kind != NULL : can_have_beacons(table->map)))
        return source->status;
    nav_view view;
    nav_error unused = {0};
    NAV_TRY(nav_view_open(&view, table->map, NULL, build->scratch, &unused));
    if (!has_hierarchy)
        return measure(index, nav_beacons_load(&index->beacons, &view, source));
    NAV_TRY(find_junctions(index, kind, &view));
    return measure(index, nav_hierarchy_load(&index->hierarchy, index->junctions->count, source));
}

const nav_table_class nav_index_class = {sizeof(nav_index), check, build_index, finish, save, load};

bool nav_index_has_hierarchy(const nav_table *table)
{
    return ((const nav_index *)table)->junctions;
}

nav_status nav_index_guide(const nav_table *table, nav_view *view, nav_goal_nodes goals, nav_estimate *estimate)
{
    return nav_beacons_guide(&((const nav_index *)table)->beacons, view, goals, estimate);
}
