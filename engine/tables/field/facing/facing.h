/*
 * The field of a vehicle that cannot turn on the spot. A state is a cell's centre and one of 16 headings, and the front
 * moves between states along curves that the vehicle can drive. So a finite time is always that of a real way.
 *
 * Poses, radii and times are in cells.
 */
#pragma once

#include "engine/maps/grid/grid_view.h"
#include "engine/tables/field/facing/curves.h"
#include "engine/tables/field/lattice/internal.h"

enum { NAV_HEADINGS = 16, NAV_MOVES = 15, NAV_BLOCK_SHIFT = 4, NAV_BLOCK = 1 << NAV_BLOCK_SHIFT };
enum { NAV_BLOCK_STATES = NAV_BLOCK * NAV_BLOCK * NAV_HEADINGS };

typedef struct {
    nav_cell cell;
    int heading;
} nav_state;

typedef struct {
    nav_cell step;
    int turn;        /* in headings */
    nav_curve curve; /* from cell (0, 0) */
} nav_move;

/* A float's bits, the last four of which number the move to make. Of two labels the lower has the earlier time. */
typedef uint32_t nav_label;
enum { NAV_MOVE_MASK = 15, NAV_TO_GOAL = NAV_MOVES, NAV_UNREACHED = 0x7F800000 };

typedef struct {
    nav_lattice_field plain; /* for its goals and seeds; it has no times */
    const nav_grid *grid;
    double radius;
    nav_move moves[NAV_HEADINGS][NAV_MOVES]; /* a move's turn is the same from every heading */
    uint32_t blocks_across, block_count;
    nav_label **blocks; /* NULL where no state is reached */
} nav_facing_field;

static inline float nav_label_time(nav_label label)
{
    float time;
    label &= ~(nav_label)NAV_MOVE_MASK;
    memcpy(&time, &label, sizeof time);
    return time;
}

/* For a cell inside the grid. A cache line holds 4x4 cells at one heading, which the front passes at about one time. */
static inline uint32_t nav_state_number(const nav_facing_field *field, nav_state state)
{
    uint32_t x = state.cell.x, y = state.cell.y;
    return (y / NAV_BLOCK * field->blocks_across + x / NAV_BLOCK) * NAV_BLOCK_STATES +
           (state.heading * NAV_BLOCK + (y & 12)) * NAV_BLOCK + (x & 12) * 4 + y % 4 * 4 + x % 4;
}

static inline nav_state nav_state_numbered(const nav_facing_field *field, uint32_t number)
{
    uint32_t block = number / NAV_BLOCK_STATES;
    return (nav_state){
        {(int32_t)(block % field->blocks_across * NAV_BLOCK + (number / 4 & 12) + number % 4),
         (int32_t)(block / field->blocks_across * NAV_BLOCK + (number / NAV_BLOCK & 12) + number / 4 % 4)},
        (int)(number / (NAV_BLOCK * NAV_BLOCK) % NAV_HEADINGS)};
}

static inline nav_label nav_facing_label(const nav_facing_field *field, nav_state state)
{
    if (!nav_grid_holds(field->grid, state.cell.x, state.cell.y))
        return NAV_UNREACHED;
    uint32_t number = nav_state_number(field, state);
    const nav_label *block = field->blocks[number / NAV_BLOCK_STATES];
    return block ? block[number % NAV_BLOCK_STATES] : NAV_UNREACHED;
}

/* moves.c */
nav_pose nav_state_pose(nav_state state);
void nav_facing_plan_moves(nav_facing_field *field);

/* march.c */
nav_status nav_facing_march(nav_facing_field *field, nav_view *view, const nav_start_values *values,
                            const nav_build *build);

/* legs.c: a stretch of the way to a goal. */
typedef struct {
    nav_curve curve;
    double cost, time; /* of the curve, and from its start to the goal; infinite if there is no way */
    bool arrives;      /* at `goal`, which is UINT32_MAX if it is not known; else at `next` */
    uint32_t goal;
    nav_state next;
} nav_leg;

/* Infinite if it is not clear, or once it has passed `most`. */
double nav_facing_cost(const nav_facing_field *field, nav_view *view, const nav_curve *curve, double most);
/* Replaces *best with a way straight to a goal, if there is a quicker one that is no longer than `longest`. */
void nav_facing_try_goal(const nav_facing_field *field, nav_view *view, nav_pose from, uint32_t goal, double longest,
                         nav_leg *best);
/* From any pose on to the field. */
nav_leg nav_facing_first_leg(const nav_facing_field *field, nav_view *view, nav_spot start, double heading);
nav_leg nav_facing_leg_from(const nav_facing_field *field, nav_view *view, nav_state state);

/* descend.c */
bool nav_facing_sample(const void *state, nav_view *view, nav_spot spot, double heading, double *time,
                       nav_point *direction);
nav_status nav_facing_descend(const void *state, nav_view *view, nav_spot start, double heading, nav_descent *descent);

/* In cells: the longest curve that gives a state next to a goal its time. */
#define NAV_LONGEST_APPROACH 12.0
