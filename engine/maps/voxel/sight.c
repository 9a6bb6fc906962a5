/* Straight lines through voxels. A line is clear if, between its ends, it touches no blocked voxel. */
#include "engine/maps/tiles/axis.h"
#include "engine/maps/voxel/internal.h"

/* Sets of axes are bits: 1 for x, 2 for y, 4 for z. */
typedef struct {
    nav_tile_view *cells;
    nav_axis axes[3];
    unsigned on_border; /* it runs between its own voxels and those before them */
    double noise, length;
    double share; /* of the way so far */
} ray;

/* The mean cost of the voxels that the ray is in, a step further along some axes. Infinite if one is blocked. */
static double cost_ahead(const ray *line, unsigned stepped)
{
    int at[3];
    for (int i = 0; i < 3; i++)
        at[i] = line->axes[i].cell + (stepped >> i & 1 ? line->axes[i].step : 0);
    double sum = 0, count = 0;
    for (unsigned back = line->on_border;; back = (back - 1) & line->on_border) {
        int x = at[0] - (int)(back & 1), y = at[1] - (int)(back >> 1 & 1), z = at[2] - (int)(back >> 2);
        const nav_tile *brick = nav_voxel_view_brick(line->cells, x, y, z);
        unsigned cell = nav_voxel_in_brick(x, y, z);
        sum += nav_tile_is_open(brick, cell) ? nav_tile_terrain(brick, cell)->cost : INFINITY;
        count++;
        if (!back)
            return line->on_border ? sum / count : sum;
    }
}

/* The axes whose border the ray crosses next: more than one at an edge or a corner. */
static unsigned next_crossing(const ray *line, const double borders[3], double *share)
{
    int first = borders[0] <= nav_min(borders[1], borders[2]) ? 0 : borders[1] <= borders[2] ? 1 : 2;
    *share = nav_min(borders[first], 1);
    unsigned crossed = 0;
    for (int i = 0; i < 3; i++) {
        double apart = (borders[i] - borders[first]) * fabs(line->axes[i].change * line->axes[first].change);
        crossed |= (unsigned)(line->axes[i].crossings && apart <= line->noise * line->length) << i;
    }
    return crossed;
}

/* The axes of the faces that stop a crossing; 0 if all the voxels around it are open. */
static unsigned find_obstruction(const ray *line, unsigned crossed)
{
    for (int size = 1; size <= 3; size++) {
        unsigned faces = 0;
        for (unsigned some = crossed; some; some = (some - 1) & crossed)
            faces |= __builtin_popcount(some) == size && isinf(cost_ahead(line, some)) ? some : 0;
        if (faces)
            return faces;
    }
    return 0;
}

/* The mean cost along the ray, or infinity and the axes of the faces that it struck. */
static double trace(ray *line, unsigned *struck)
{
    double mean = 0, cost = cost_ahead(line, 0), borders[3];
    for (int i = 0; i < 3; i++) {
        borders[i] = nav_axis_next_border(&line->axes[i]);
        *struck |= (unsigned)(fabs(line->axes[i].start - round(line->axes[i].start)) <= line->noise) << i;
    }
    while (cost < INFINITY) {
        double next;
        unsigned crossed = next_crossing(line, borders, &next);
        mean += (next - line->share) * cost;
        line->share = next;
        if (!crossed)
            return mean;
        *struck = crossed & (crossed - 1) ? find_obstruction(line, crossed) : 0;
        cost = *struck ? INFINITY : cost_ahead(line, crossed);
        *struck = *struck ? *struck : crossed;
        for (; crossed; crossed &= crossed - 1) {
            nav_axis *axis = &line->axes[__builtin_ctz(crossed)];
            axis->cell += axis->step;
            axis->crossings--;
            borders[__builtin_ctz(crossed)] = nav_axis_next_border(axis);
        }
    }
    return INFINITY;
}

double nav_voxels_line_cost(nav_view *view, nav_point from, nav_point to, nav_hit *hit)
{
    const nav_voxels *voxels = (const nav_voxels *)view->map;
    const nav_layout *layout = &voxels->layout;
    nav_point a = nav_world_to_cells(voxels, from), b = nav_world_to_cells(voxels, to);
    double noise = 1e-9 + 1e-15 * (fabs(from.x) + fabs(from.y) + fabs(from.z)) / layout->cell_size;
    ray line = {.cells = nav_tile_view_of(view),
                .axes = {nav_axis_follow(a.x + 0.5, b.x + 0.5, noise, layout->size.x),
                         nav_axis_follow(a.y + 0.5, b.y + 0.5, noise, layout->size.y),
                         nav_axis_follow(a.z + 0.5, b.z + 0.5, noise, layout->size.z)},
                .noise = noise,
                .length = nav_distance(a, b)};
    const nav_axis *axes = line.axes;
    if (!axes[0].step && !axes[1].step && !axes[2].step)
        return 0;
    for (int i = 0; i < 3; i++)
        line.on_border |= (unsigned)nav_axis_runs_on_border(&axes[i], noise) << i;
    unsigned struck = 0;
    double mean = trace(&line, &struck);
    nav_view_spend(view, 4 + (size_t)(2 * line.share * line.length));
    if (isinf(mean)) {
        nav_point back = {struck & 1 ? -axes[0].step : 0, struck & 2 ? -axes[1].step : 0,
                          struck & 4 ? -axes[2].step : 0};
        *hit = (nav_hit){nav_between(from, to, line.share), nav_unit(back)};
    }
    return mean * line.length * layout->cell_size;
}
