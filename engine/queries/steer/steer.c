#include "engine/queries/internal.h"
#include "engine/queries/steer/internal.h"

#include <stdlib.h>

nav_status nav_steer_query_check(const nav_steer_query *query, const nav_map *map, nav_error *error)
{
    if (!map->kind->clearance || map->dimensions != 2)
        return NAV_FAIL(error, NAV_UNSUPPORTED, "steer works on grids and flat meshes, and this map is a %s%s",
                        map->kind->noun, map->kind->clearance ? " with heights" : "");
    if (query->walker.snap > 0)
        return NAV_FAIL_AT(error, "snap", NAV_UNSUPPORTED,
                           "has no meaning for steer: a vehicle drives from where it is");
    return NAV_OK;
}

/* A mesh that was cut from a world has been shrunk by that world's agent_radius already. */
static double body_on(const nav_map *map, const nav_vehicle *vehicle)
{
    double shrunk = map->spacing == 0 && map->world.border ? map->world.agent_radius : 0;
    return nav_max(vehicle->radius - shrunk, vehicle->radius / 4);
}

bool nav_race_read_field(const nav_race *race, nav_point at, double heading, double *time, nav_point *downhill)
{
    nav_spot spot = race->field->map->kind->locate(race->field, at);
    if (nav_field_sample(race->table, race->field, spot, heading, time, downhill))
        return true;
    if (isnan(heading) || !nav_field_sample(race->table, race->field, spot, NAV_ANY_HEADING, time, downhill))
        return false;
    *time += 2 * M_PI * race->racer->vehicle->turn_radius * race->field->min_cost;
    return true;
}

typedef struct {
    double time; /* to the goal */
    uint32_t racer;
} turn;

static int by_time(const void *left, const void *right)
{
    const turn *a = left, *b = right;
    return a->time != b->time ? nav_compare_numbers(a, b) : nav_compare_nodes(&a->racer, &b->racer);
}

typedef struct {
    nav_race race;
    nav_racer *racers;
    turn *turns;
    nav_rect *reaches;
    const nav_box_tree *tree;
    nav_indices found;
} field_of_racers;

static nav_status line_up(field_of_racers *all, nav_vehicles vehicles)
{
    nav_race *race = &all->race;
    nav_scratch *scratch = race->walls->scratch;
    all->racers = nav_arena_alloc(&scratch->arena, vehicles.count, sizeof *all->racers);
    all->turns = nav_arena_alloc(&scratch->arena, vehicles.count, sizeof *all->turns);
    all->reaches = nav_arena_alloc(&scratch->arena, vehicles.count, sizeof *all->reaches);
    race->planner = nav_planner_create(scratch);
    if (!all->racers || !all->turns || !all->reaches || !race->planner)
        return NAV_NO_MEMORY;
    for (uint32_t i = 0; i < vehicles.count; i++) {
        const nav_vehicle *vehicle = &vehicles.items[i];
        nav_point at = vehicle->position, unused;
        all->racers[i] = (nav_racer){vehicle,
                                     {cos(vehicle->heading), sin(vehicle->heading), 0},
                                     body_on(race->walls->map, vehicle),
                                     nav_skid_after(vehicle, (nav_control){-1, 0}, race->dt)};
        all->reaches[i] = nav_rect_grown(nav_rect_between(at, at), nav_skid_reach(vehicle, race->dt));
        all->turns[i].racer = i;
        if (!nav_field_sample(race->table, race->field,
                              race->field->map->kind->locate(race->field, all->racers[i].skid.end), NAV_ANY_HEADING,
                              &all->turns[i].time, &unused))
            all->turns[i].time = INFINITY;
        NAV_TRY(nav_scratch_spend(scratch, 64));
    }
    qsort(all->turns, vehicles.count, sizeof *all->turns, by_time); /* the leader chooses first */
    all->tree = nav_box_tree_create(all->reaches, vehicles.count);
    return all->tree ? NAV_OK : NAV_NO_MEMORY;
}

/* Keeps the nearest of those that are not behind, in order. */
static void watch(nav_race *race, const nav_racer *other)
{
    const nav_vehicle *own = race->racer->vehicle;
    nav_point at = other->vehicle->position;
    if (nav_is_behind(other, race->racer))
        return;
    double distance = nav_distance(at, own->position);
    size_t most = NAV_COUNT(race->watched.items), place = race->watched.count;
    race->watched.count += place < most;
    for (; place > 0 && distance < nav_distance(race->watched.items[place - 1]->vehicle->position, own->position);
         place--)
        if (place < most)
            race->watched.items[place] = race->watched.items[place - 1];
    if (place < most)
        race->watched.items[place] = other;
}

static nav_status look_around(field_of_racers *all, uint32_t own)
{
    nav_race *race = &all->race;
    const nav_vehicle *vehicle = all->racers[own].vehicle;
    race->racer = &all->racers[own];
    race->near.count = race->watched.count = 0;
    NAV_TRY(nav_box_tree_find(all->tree, nav_rect_grown(all->reaches[own], 8 * vehicle->radius), &all->found));
    for (const uint32_t *other = all->found.items; other < all->found.items + all->found.count; other++) {
        if (*other == own)
            continue;
        watch(race, &all->racers[*other]);
        if (nav_rects_touch(all->reaches[own], all->reaches[*other]) && !NAV_PUSH(&race->near, &all->racers[*other]))
            return NAV_NO_MEMORY;
    }
    return nav_scratch_spend(race->walls->scratch, 4 * all->found.count);
}

static nav_status drive(field_of_racers *all, nav_vehicles vehicles, nav_control *controls)
{
    nav_race *race = &all->race;
    NAV_TRY(line_up(all, vehicles));
    for (const turn *next = all->turns; next < all->turns + vehicles.count; next++) {
        NAV_TRY(look_around(all, next->racer));
        controls[next->racer] = nav_race_guard(race, nav_race_plan(race));
        NAV_TRY(race->walls->status);
        NAV_TRY(race->ground->status);
        NAV_TRY(race->field->status);
    }
    return NAV_OK;
}

nav_status nav_steer(const nav_context *context, const nav_steer_query *query, nav_control **controls, nav_error *error)
{
    NAV_TRY(nav_steer_query_check(query, context->map, error));
    NAV_TRY(nav_scratch_spend(context->scratch, 4096 * query->vehicles.count)); /* it is never a small look-up */
    nav_view field, ground, walls;
    nav_filter any_size = context->field->spec->filter;
    bool sized = any_size.agent_radius > 0;
    any_size.agent_radius = 0;
    NAV_TRY(nav_open_field_view(context, &query->walker.filter, &field, error));
    NAV_TRY(sized ? nav_view_open(&ground, field.map, &any_size, context->scratch, error) : NAV_OK);
    NAV_TRY(nav_view_open(&walls, context->field->map, NULL, context->scratch, error));
    *controls = nav_arena_alloc(&context->scratch->arena, query->vehicles.count, sizeof **controls);
    if (!*controls)
        return NAV_NO_MEMORY;
    field_of_racers all = {.race = {context->field, &field, sized ? &ground : &field, &walls, query->dt}};
    nav_status status = query->vehicles.count ? drive(&all, query->vehicles, *controls) : NAV_OK;
    nav_chunk_release(all.tree);
    nav_free(all.found.items);
    nav_free(all.race.near.items);
    return status;
}
