/* The curves that lead from one state to another. */
#include "engine/tables/field/facing/facing.h"

/* Each heading points at a near cell, so that driving straight on keeps to cell centres. */
static const nav_cell ahead[NAV_HEADINGS] = {{1, 0},  {2, 1},   {1, 1},   {1, 2},   {0, 1},  {-1, 2}, {-1, 1}, {-2, 1},
                                             {-1, 0}, {-2, -1}, {-1, -1}, {-1, -2}, {0, -1}, {1, -2}, {1, -1}, {2, -1}};

/* A turn that is repeated ends on its second-best cell. The wide ones lose less than several narrow ones would. */
static const int turns[NAV_MOVES] = {0, 1, 1, -1, -1, 2, 2, -2, -2, 3, -3, 4, -4, 8, -8};

/* In cells: there is always a state that a turn can end on this near to where the tightest arc does. */
enum { SEARCHED = 4 };

nav_pose nav_state_pose(nav_state state)
{
    static const double slant = 0.46364760900080611621; /* atan(1 / 2) */
    const double within_quarter[4] = {0, slant, M_PI / 4, M_PI / 2 - slant};
    int quarters = state.heading / 4;
    return (nav_pose){{state.cell.x, state.cell.y, 0}, quarters * (M_PI / 2) + within_quarter[state.heading % 4]};
}

static nav_move plan_turn(int heading, int turn, double radius, const nav_move *taken)
{
    nav_state end = {.heading = (heading + turn + NAV_HEADINGS) % NAV_HEADINGS};
    nav_pose start = nav_state_pose((nav_state){.heading = heading});
    double angle = fabs(remainder(nav_state_pose(end).heading - start.heading, 2 * M_PI));
    int side = turn > 0 ? 1 : -1;
    nav_point tightest = nav_pose_advance(start, (nav_curve_part){side, radius * angle}, radius).at;
    nav_move best = {.turn = turn, .curve.length = INFINITY};
    for (int dy = -SEARCHED; dy <= SEARCHED; dy++) {
        for (int dx = -SEARCHED; dx <= SEARCHED; dx++) {
            end.cell = (nav_cell){(int32_t)lround(tightest.x) + dx, (int32_t)lround(tightest.y) + dy};
            if (taken && taken->step.x == end.cell.x && taken->step.y == end.cell.y)
                continue;
            nav_curve curve = nav_curve_between(start, nav_state_pose(end), radius);
            bool same_side = side * nav_cross((nav_point){ahead[heading].x, ahead[heading].y, 0}, curve.end.at) >= 0;
            if (same_side && curve.length < best.curve.length - 1e-9)
                best = (nav_move){end.cell, turn, curve};
        }
    }
    return best;
}

void nav_facing_plan_moves(nav_facing_field *field)
{
    for (int heading = 0; heading < NAV_HEADINGS; heading++) {
        nav_move *moves = field->moves[heading];
        nav_pose start = nav_state_pose((nav_state){.heading = heading});
        nav_pose end = nav_state_pose((nav_state){ahead[heading], heading});
        double length = nav_distance(start.at, end.at);
        moves[0] = (nav_move){ahead[heading], 0, {start, end, field->radius, length, {{0, length}}}};
        for (int i = 1; i < NAV_MOVES; i++)
            moves[i] = plan_turn(heading, turns[i], field->radius, turns[i] == turns[i - 1] ? &moves[i - 1] : NULL);
    }
}
