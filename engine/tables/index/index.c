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

/* A grid with more junctions is not even tried for a hierarchy. */
#define MOST_JUNCTIONS_OF_GRID 270e3
/* With more, a search is about as quick over the cells themselves. */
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

static bool has_prospect(const nav_map *map, nav_prospect least)
{
    for (size_t i = 0; i < NAV_COUNT(junction_kinds); i++)
        if (junction_kinds[i]->prospect(map) >= least)
            return true;
    return false;
}

bool nav_index_pays(const nav_map *map)
{
    return has_prospect(map, NAV_PAYS);
}

bool nav_index_could_come_to_pay(const nav_map *map)
{
    return has_prospect(map, NAV_COULD_COME_TO_PAY);
}

/* Beacons on a map know only of ways from node to node, and A* is slower with them than jumping is without. */
static bool suits_beacons(const nav_map *map)
{
    return !map->kind->nearest_point &&
           !(nav_grid_junctions.suits(map) && nav_grid_of(map)->map.max_cost <= map->min_cost);
}

static nav_status check(const nav_table_spec *spec, const nav_map *map, const nav_limits *limits, nav_error *error)
{
    if (!junction_kind_for(map) && !suits_beacons(map))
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

static void drop_junctions(nav_index *index)
{
    if (index->junctions)
        index->junctions->kind->finish(index->junctions);
    nav_free(index->junctions);
    index->junctions = NULL;
    nav_hierarchy_finish(&index->hierarchy);
    nav_junction_map_finish(&index->junction_map);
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

static double bytes_allowed(const nav_junctions *junctions)
{
    const nav_map *map = junctions->map;
    return nav_max(USUAL_BYTES,
                   map->spacing > 0 ? BYTES_A_CELL * (double)map->node_count : BYTES_A_JUNCTION * junctions->count);
}

static nav_status build_hierarchy(nav_index *index, const nav_network *network, const nav_build *build)
{
    const nav_junctions *junctions = index->junctions;
    if (junctions->map->spacing > 0 && suits_beacons(junctions->map) && junctions->count > MOST_JUNCTIONS_OF_GRID)
        return NAV_TOO_LARGE;
    index->form = NAV_HIERARCHY;
    NAV_TRY(nav_hierarchy_contract(&index->hierarchy, network, build));
    double allowed = bytes_allowed(junctions);
    double left = allowed - (double)(junctions->bytes + nav_hierarchy_bytes(&index->hierarchy));
    left = nav_max(left, LEAST_SHARE_OF_LABELS * allowed);
    return nav_hierarchy_label(&index->hierarchy, (size_t)(left / NAV_LABEL_ENTRY_BYTES), build);
}

static nav_status build_junction_map(nav_index *index, const nav_network *network, const nav_build *build)
{
    const nav_junctions *junctions = index->junctions;
    const nav_map *map = junctions->map;
    if (!junctions->kind->position ||
        (suits_beacons(map) && junctions->count > MOST_JUNCTIONS_A_CELL * (double)map->node_count))
        return NAV_TOO_LARGE;
    index->form = NAV_BEACONS_ON_JUNCTIONS;
    nav_hierarchy_finish(&index->hierarchy);
    NAV_TRY(nav_junction_map_build(&index->junction_map, junctions, network, (size_t)bytes_allowed(junctions),
                                   build->scratch));
    nav_view view = nav_junction_map_view(&index->junction_map, build->scratch);
    return nav_beacons_build(&index->beacons, &view, junctions->two_way, build);
}

static nav_status measure(nav_index *index, nav_status status)
{
    if (status == NAV_OK)
        index->table.bytes =
            (index->junctions ? index->junctions->bytes : 0) + index->junction_map.map.bytes +
            (index->form == NAV_HIERARCHY ? nav_hierarchy_bytes(&index->hierarchy) : index->beacons.bytes);
    return status;
}

/* Takes the first form that is not too large. */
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
        const nav_junctions *junctions = index->junctions;
        two_way = junctions->two_way;
        double effort = table->spec->without_hierarchy ? 0 : LEAST_EFFORT + EFFORT_A_JUNCTION * junctions->count;
        nav_network network = {junctions->count, two_way, effort, read_arcs, &(reading){junctions, &view}};
        nav_status status = build_hierarchy(index, &network, build);
        if (status == NAV_TOO_LARGE)
            status = build_junction_map(index, &network, build);
        if (status != NAV_TOO_LARGE)
            return measure(index, status);
        drop_junctions(index);
    }
    if (!suits_beacons(map))
        return NAV_UNSUPPORTED;
    index->form = NAV_BEACONS_ON_MAP;
    return measure(index, nav_beacons_build(&index->beacons, &view, two_way, build));
}

static void finish(nav_table *table)
{
    drop_junctions((nav_index *)table);
    nav_beacons_finish(&((nav_index *)table)->beacons);
}

static void save(const nav_table *table, nav_sink *sink)
{
    const nav_index *index = (const nav_index *)table;
    nav_sink_u32(sink, index->form);
    if (index->junctions)
        nav_sink_put(sink, &index->junctions->fingerprint, sizeof(uint64_t));
    if (index->form == NAV_BEACONS_ON_JUNCTIONS)
        nav_junction_map_save(&index->junction_map, sink);
    if (index->form == NAV_HIERARCHY)
        nav_hierarchy_save(&index->hierarchy, sink);
    else
        nav_beacons_save(&index->beacons, sink);
}

/* They are quick to find again, but must have the numbers that they had. */
static nav_status load_junctions(nav_index *index, const nav_junction_kind *kind, nav_view *view, nav_source *source)
{
    uint64_t fingerprint;
    nav_source_get(source, &fingerprint, sizeof fingerprint);
    NAV_TRY(find_junctions(index, kind, view));
    nav_source_require(source, fingerprint == index->junctions->fingerprint);
    return source->status;
}

static nav_status load(nav_table *table, nav_source *source, const nav_build *build)
{
    nav_index *index = (nav_index *)table;
    const nav_junction_kind *kind = junction_kind_for(table->map);
    index->form = (nav_index_form)nav_source_u32(source, NAV_BEACONS_ON_JUNCTIONS);
    if (!nav_source_require(source, index->form == NAV_BEACONS_ON_MAP ? suits_beacons(table->map) : kind != NULL))
        return source->status;
    nav_view view;
    nav_error unused = {0};
    NAV_TRY(nav_view_open(&view, table->map, NULL, build->scratch, &unused));
    if (index->form != NAV_BEACONS_ON_MAP)
        NAV_TRY(load_junctions(index, kind, &view, source));
    if (index->form == NAV_HIERARCHY)
        return measure(index, nav_hierarchy_load(&index->hierarchy, index->junctions->count, source));
    if (index->form == NAV_BEACONS_ON_JUNCTIONS) {
        NAV_TRY(nav_junction_map_load(&index->junction_map, index->junctions, source));
        view = nav_junction_map_view(&index->junction_map, build->scratch);
    }
    return measure(index, nav_beacons_load(&index->beacons, &view, source));
}

const nav_table_class nav_index_class = {sizeof(nav_index), check, build_index, finish, save, load};

bool nav_index_has_junctions(const nav_table *table)
{
    return ((const nav_index *)table)->junctions;
}

bool nav_index_has_hierarchy(const nav_table *table)
{
    return ((const nav_index *)table)->form == NAV_HIERARCHY;
}

nav_status nav_index_guide(const nav_table *table, nav_view *view, nav_goal_nodes goals, nav_estimate *estimate)
{
    return nav_beacons_guide(&((const nav_index *)table)->beacons, view, goals, estimate);
}
