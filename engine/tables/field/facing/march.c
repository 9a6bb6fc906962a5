/* Marches out from the goals, along each move backwards. */
#include "engine/tables/field/facing/sweeps.h"
#include "engine/tables/field/front.h"

/* A move as it is seen from the state where it ends. */
typedef struct {
    nav_cell step;
    int heading;
    float least_cost;
    const nav_sweep *sweep;
} way_in;

typedef struct {
    nav_front front;
    nav_facing_field *field;
    nav_sweeps sweeps;
    way_in ways_in[NAV_HEADINGS][NAV_MOVES];
} marching;

static nav_label label_of(float time)
{
    nav_label bits;
    memcpy(&bits, &time, sizeof bits);
    return (bits + (NAV_MOVE_MASK + 1) / 2) & ~(nav_label)NAV_MOVE_MASK;
}

static nav_status set_label(marching *run, nav_state state, nav_label label)
{
    uint32_t number = nav_state_number(run->field, state);
    nav_label **block = &run->field->blocks[number / NAV_BLOCK_STATES];
    if (!*block) {
        *block = nav_alloc(NAV_BLOCK_STATES, sizeof **block);
        if (!*block)
            return NAV_NO_MEMORY;
        for (int i = 0; i < NAV_BLOCK_STATES; i++)
            (*block)[i] = NAV_UNREACHED;
    }
    (*block)[number % NAV_BLOCK_STATES] = label;
    return nav_bands_push(&run->front.bands, number, nav_label_time(label)) ? NAV_OK : NAV_NO_MEMORY;
}

static nav_status reach_back(marching *run, nav_state state, float time)
{
    /* Later by one label at least, even where a move's cost is lost in the rounding. */
    nav_label earliest = label_of(time) + NAV_MOVE_MASK + 1;
    for (int move = 0; move < NAV_MOVES; move++) {
        const way_in *way = &run->ways_in[state.heading][move];
        nav_state from = {{state.cell.x - way->step.x, state.cell.y - way->step.y}, way->heading};
        nav_label held = nav_facing_label(run->field, from) & ~(nav_label)NAV_MOVE_MASK;
        if (label_of(time + way->least_cost) >= held)
            continue;
        nav_label label = label_of(time + nav_sweep_cost(&run->sweeps, way->sweep, from.cell));
        label = label > earliest ? label : earliest;
        if (label < held)
            NAV_TRY(set_label(run, from, label | move));
    }
    return NAV_OK;
}

static nav_status accept_band(nav_front *front, const nav_band *band)
{
    marching *run = (marching *)front;
    const nav_facing_field *field = run->field;
    for (const nav_arrival *arrival = band->items; arrival < band->items + band->count; arrival++) {
        uint32_t block = arrival->cell / NAV_BLOCK_STATES, within = arrival->cell % NAV_BLOCK_STATES;
        if (nav_label_time(field->blocks[block][within]) != arrival->time)
            continue;
        NAV_TRY(reach_back(run, nav_state_numbered(field, arrival->cell), arrival->time));
        NAV_TRY(nav_scratch_spend(front->view->scratch, NAV_MOVES));
        front->accepted++;
    }
    return NAV_OK;
}

static nav_status seed(marching *run, const nav_start_value *value)
{
    nav_state state = {nav_grid_cell(run->field->grid, value->node), 0};
    for (; state.heading < NAV_HEADINGS; state.heading++) {
        nav_leg leg = {.time = value->covered ? 0 : INFINITY};
        if (!value->covered)
            nav_facing_try_goal(run->field, run->front.view, nav_state_pose(state), value->goal, NAV_LONGEST_APPROACH,
                                &leg);
        if (leg.time < INFINITY)
            NAV_TRY(set_label(run, state, label_of((float)leg.time) | NAV_TO_GOAL));
    }
    return run->front.view->status;
}

static nav_status run_march(marching *run, const nav_start_values *values)
{
    nav_view *view = run->front.view;
    NAV_TRY(nav_sweeps_init(&run->sweeps, run->field, view));
    float shortest = INFINITY, longest = 0, slowness = nav_slowness(view->min_cost);
    for (int heading = 0; heading < NAV_HEADINGS; heading++) {
        for (int i = 0; i < NAV_MOVES; i++) {
            const nav_move *move = &run->field->moves[heading][i];
            const nav_sweep *sweep = &run->sweeps.sweeps[heading][i];
            run->ways_in[(heading + move->turn + NAV_HEADINGS) % NAV_HEADINGS][i] =
                (way_in){move->step, heading, slowness * sweep->length, sweep};
            shortest = nav_lesser(shortest, sweep->length);
            longest = nav_greater(longest, sweep->length);
        }
    }
    /* With a third of the cheapest move, no rounding can put a state in the band of the one that it was reached from.
     */
    NAV_TRY(nav_bands_init(&run->front.bands, shortest * slowness / 3, longest * run->field->grid->map.max_cost));
    for (size_t i = 0; i < values->count; i++)
        NAV_TRY(seed(run, &values->items[i]));
    return nav_front_advance(&run->front);
}

nav_status nav_facing_march(nav_facing_field *field, nav_view *view, const nav_start_values *values,
                            const nav_build *build)
{
    marching *run = nav_alloc_zeroed(1, sizeof *run);
    if (!run)
        return NAV_NO_MEMORY;
    run->front = (nav_front){accept_band, view, build, view->map->node_count * NAV_HEADINGS};
    run->field = field;
    nav_status status = run_march(run, values);
    nav_bands_finish(&run->front.bands);
    nav_sweeps_finish(&run->sweeps);
    nav_free(run);
    return status;
}
