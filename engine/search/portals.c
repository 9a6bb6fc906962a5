/*
 * One teleporter would lower the estimate everywhere, if that went by the least cost of a unit of distance. So it goes
 * by the ground's own cost, straight to a goal or by way of such links, as if there were no walls.
 */
#include "engine/search/any_angle.h"

enum { MOST_PORTALS = 48 };

typedef struct {
    nav_aim start;
    nav_point end;
    double length; /* of ground that costs as much */
} portal;

/* More than MOST_PORTALS if they do not fit. */
static size_t list_portals(const nav_any_angle *run, double unit, portal *portals)
{
    nav_jumps jumps = nav_mesh_jumps(run->mesh);
    size_t count = 0;
    for (const nav_jump *jump = jumps.items; jump < jumps.items + jumps.count; jump++) {
        nav_point from = nav_mesh_plan(run->mesh, jump->from), to = nav_mesh_plan(run->mesh, jump->to);
        double length = jump->cost / unit;
        if (length >= nav_distance(from, to))
            continue;
        if (count == MOST_PORTALS)
            return count + 1;
        portals[count++] = (portal){{from, length + nav_length_by_aims(run, to)}, to, length};
    }
    return count;
}

void nav_aim_at_portals(nav_any_angle *run)
{
    double unit = run->mesh->least_cost * run->view->least_factor;
    if (run->aim_count == 0 || run->unit >= unit)
        return;
    portal portals[MOST_PORTALS];
    size_t left = list_portals(run, unit, portals), goal_aims = run->aim_count;
    if (left > MOST_PORTALS)
        return;

    /* Dijkstra's order, back from the goals. A portal that is no better than walking to an earlier aim adds nothing. */
    while (left > 0) {
        size_t best = 0;
        for (size_t i = 1; i < left; i++)
            best = portals[i].start.beyond < portals[best].start.beyond ? i : best;
        nav_aim aim = portals[best].start;
        portals[best] = portals[--left];
        if (aim.beyond >= nav_length_by_aims(run, aim.at))
            continue;
        if (run->aim_count == NAV_COUNT(run->aims)) {
            run->aim_count = goal_aims;
            return;
        }
        run->aims[run->aim_count++] = aim;
        for (portal *each = portals; each < portals + left; each++)
            each->start.beyond =
                nav_min(each->start.beyond, each->length + nav_distance(each->end, aim.at) + aim.beyond);
    }
    run->unit = unit;
}
