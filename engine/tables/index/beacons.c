#include "engine/tables/index/beacons.h"

#include "engine/tables/index/cache_line.h"

/* Also the reading where there is no way. A reading that is cut off at a bound still never overestimates. */
enum { FARTHEST = (1 << 30) - 1 };

static nav_status make_room(nav_beacons *beacons, nav_view *view)
{
    const nav_map *map = view->map;
    beacons->place_of = nav_alloc_zeroed(map->node_limit, sizeof *beacons->place_of);
    beacons->block = nav_alloc(map->node_count * sizeof(nav_readings) + NAV_CACHE_LINE, 1);
    if (!beacons->place_of || !beacons->block)
        return NAV_NO_MEMORY;
    beacons->bytes = map->node_limit * sizeof(uint32_t) + map->node_count * sizeof(nav_readings) + NAV_CACHE_LINE;
    beacons->readings = nav_first_whole_line(beacons->block);
    for (nav_node node = 0; (node = map->kind->next_node(view, node)) != NAV_NO_NODE && nav_view_spend(view, 1); node++)
        beacons->place_of[node] = beacons->count++;
    return view->status;
}

typedef struct {
    nav_beacons *beacons;
    nav_view *view;
    /* By place. */
    nav_node *nodes;
    uint32_t *part; /* those that one flood reached share a number */
    double *costs, *nearest;
    nav_indices sources; /* by part: the place of its next beacon */
} surveying;

/* Spreads from what is in the heap: in units if there are any yet, and else in costs, claiming what it reaches. */
static nav_status flood(surveying *run)
{
    const uint32_t *place_of = run->beacons->place_of;
    double per_unit = run->beacons->unit > 0 ? 1 / run->beacons->unit : 0;
    for (nav_heap *heap = &run->view->scratch->heap; heap->count;) {
        nav_heap_entry top = nav_heap_pop(heap);
        if (top.key > run->costs[top.node])
            continue;
        if (per_unit == 0)
            run->part[top.node] = (uint32_t)run->sources.count - 1;
        nav_arcs arcs = nav_view_arcs(run->view, run->nodes[top.node]);
        for (const nav_arc *arc = arcs.items; arc < arcs.items + arcs.count; arc++) {
            double cost = top.key + (per_unit > 0 ? (int32_t)nav_min(arc->cost * per_unit, FARTHEST) : arc->cost);
            uint32_t place = place_of[arc->to];
            if (cost >= run->costs[place])
                continue;
            run->costs[place] = cost;
            if (!nav_heap_push(heap, cost, place))
                return NAV_NO_MEMORY;
        }
        if (!nav_view_spend(run->view, arcs.count + 1))
            break;
    }
    return run->view->status;
}

static bool start_at(surveying *run, uint32_t place)
{
    run->costs[place] = 0;
    return nav_heap_push(&run->view->scratch->heap, 0, place);
}

/* Each part gets beacons of its own. The unit is a power of two, so that whole costs lose nothing. */
static nav_status find_parts(surveying *run)
{
    double farthest = 0x1p-900;
    for (uint32_t place = 0; place < run->beacons->count; place++)
        run->costs[place] = INFINITY;
    for (uint32_t place = 0; place < run->beacons->count; place++) {
        if (run->costs[place] == INFINITY) {
            NAV_TRY(NAV_PUSH(&run->sources, place) && start_at(run, place) ? flood(run) : NAV_NO_MEMORY);
        }
        run->nearest[place] = run->costs[place];
        farthest = nav_max(farthest, run->costs[place]);
        run->costs[place] = 0; /* so that no later flood goes over it again */
    }
    run->beacons->unit = ldexp(1, ilogb(farthest) - 28);
    return NAV_OK;
}

/* The next beacon is as far as can be from those before. */
static nav_status take_readings(surveying *run, int beacon)
{
    nav_beacons *beacons = run->beacons;
    for (uint32_t place = 0; place < beacons->count; place++) {
        uint32_t *source = &run->sources.items[run->part[place]];
        *source = run->nearest[place] > run->nearest[*source] ? place : *source;
        run->costs[place] = FARTHEST;
    }
    for (size_t part = 0; part < run->sources.count; part++)
        if (!start_at(run, run->sources.items[part]))
            return NAV_NO_MEMORY;
    run->view->backward = !beacons->two_way && beacon % 2;
    NAV_TRY(flood(run));
    int32_t sign = beacons->two_way || run->view->backward ? 1 : -1;
    for (uint32_t place = 0; place < beacons->count; place++) {
        beacons->readings[place].units[beacon] = sign * (int32_t)run->costs[place];
        run->nearest[place] = beacon == 0 ? run->costs[place] : nav_min(run->nearest[place], run->costs[place]);
    }
    return NAV_OK;
}

static nav_status survey(surveying *run, const nav_build *build)
{
    nav_view *view = run->view;
    nav_node node = 0;
    for (uint32_t place = 0; place < run->beacons->count; place++, node++)
        run->nodes[place] = node = view->map->kind->next_node(view, node);
    view->scratch->heap.count = 0;
    NAV_TRY(find_parts(run));
    for (int beacon = 0; beacon < NAV_BEACONS && run->sources.items; beacon++) {
        NAV_TRY(take_readings(run, beacon));
        nav_build_report(build, (beacon + 1.0) / NAV_BEACONS);
    }
    return NAV_OK;
}

nav_status nav_beacons_build(nav_beacons *beacons, nav_view *view, bool two_way, const nav_build *build)
{
    beacons->two_way = two_way;
    NAV_TRY(make_room(beacons, view));
    surveying run = {beacons,
                     view,
                     nav_alloc(beacons->count, sizeof *run.nodes),
                     nav_alloc(beacons->count, sizeof *run.part),
                     nav_alloc(beacons->count, sizeof *run.costs),
                     nav_alloc(beacons->count, sizeof *run.nearest)};
    nav_status status = run.nodes && run.part && run.costs && run.nearest ? survey(&run, build) : NAV_NO_MEMORY;
    nav_free(run.nodes);
    nav_free(run.part);
    nav_free(run.costs);
    nav_free(run.nearest);
    nav_free(run.sources.items);
    return status;
}

void nav_beacons_finish(nav_beacons *beacons)
{
    nav_free(beacons->place_of);
    nav_free(beacons->block);
}

void nav_beacons_save(const nav_beacons *beacons, nav_sink *sink)
{
    nav_sink_f64(sink, beacons->unit);
    nav_sink_u32(sink, beacons->two_way);
    nav_sink_put(sink, beacons->readings, beacons->count * sizeof *beacons->readings);
}

nav_status nav_beacons_load(nav_beacons *beacons, nav_view *view, nav_source *source)
{
    beacons->unit = nav_source_f64(source, 0, INFINITY);
    beacons->two_way = nav_source_u32(source, 1);
    NAV_TRY(make_room(beacons, view));
    nav_source_get(source, beacons->readings, beacons->count * sizeof *beacons->readings);
    return source->status;
}

void nav_bearing_init(nav_bearing *bearing, const nav_beacons *beacons)
{
    bearing->beacons = beacons;
    for (int i = 0; i < NAV_BEACONS; i++) {
        bearing->low.units[i] = beacons->two_way ? FARTHEST : -FARTHEST;
        bearing->high.units[i] = -FARTHEST;
    }
}

void nav_bearing_add(nav_bearing *bearing, nav_node node, double onward)
{
    const nav_beacons *beacons = bearing->beacons;
    const int32_t *there = beacons->readings[beacons->place_of[node]].units;
    int32_t more = (int32_t)nav_min(onward / beacons->unit, FARTHEST);
    for (int i = 0; i < NAV_BEACONS; i++) {
        bearing->low.units[i] = there[i] + more < bearing->low.units[i] ? there[i] + more : bearing->low.units[i];
        bearing->high.units[i] = there[i] - more > bearing->high.units[i] ? there[i] - more : bearing->high.units[i];
    }
}

static inline __attribute__((always_inline)) double guess_from(const nav_bearing *bearing, nav_node node)
{
    const int32_t *here = bearing->beacons->readings[bearing->beacons->place_of[node]].units;
    int32_t most = 0;
    for (int i = 0; i < NAV_BEACONS; i++) {
        int32_t above = here[i] - bearing->high.units[i], below = bearing->low.units[i] - here[i];
        int32_t apart = above > below ? above : below;
        most = apart > most ? apart : most;
    }
    return most * bearing->beacons->unit;
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static double guess_by_avx2(const nav_bearing *bearing, nav_node node)
{
    return guess_from(bearing, node);
}
#endif

double nav_bearing_guess(const nav_bearing *bearing, nav_node node)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return guess_by_avx2(bearing, node);
#endif
    return guess_from(bearing, node);
}

static double guide(const void *context, nav_node node, double guess)
{
    return nav_max(guess, nav_bearing_guess(context, node));
}

nav_status nav_beacons_guide(const nav_beacons *beacons, nav_view *view, nav_goal_nodes goals, nav_estimate *estimate)
{
    nav_bearing *bearing = nav_arena_alloc(&view->scratch->arena, 1, sizeof *bearing);
    if (!bearing)
        return NAV_NO_MEMORY;
    nav_bearing_init(bearing, beacons);
    for (size_t goal = 0; goal < goals.count; goal++)
        nav_bearing_add(bearing, goals.items[goal].node, 0);
    estimate->guide = guide;
    estimate->guide_context = bearing;
    return nav_scratch_spend(view->scratch, NAV_BEACONS * goals.count);
}
