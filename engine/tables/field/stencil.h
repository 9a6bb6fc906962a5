/* How a cell's time follows from its neighbours': the upwind differences of the eikonal equation (Sethian). */
#pragma once

#include <math.h>

/*
 * A time is at least this share of the cell's slowness later than any time it is worked out from; a second axis that
 * would come closer is left out, at an error of half its square. Cells whose times lie within a narrower band than
 * this cannot affect one another, so a whole band is accepted at once with no loss (Tsitsiklis).
 */
#define NAV_CAUSAL_GAP (1.0F / 30)
#define NAV_BAND_WIDTH (1.0 / 32)

/* Beside two goals, marching can undercut the straight line by up to 0.293 cells. A seed gives way only to more. */
#define NAV_SEED_MARGIN 0.3F

/* Along one axis: the nearest cell on either side, and the one beyond it, which is infinite where it may not be used.
 */
typedef struct {
    float before, after, beyond_before, beyond_after;
} nav_axis_times;

static inline float nav_lesser(float a, float b)
{
    return a < b ? a : b;
}

static inline float nav_greater(float a, float b)
{
    return a > b ? a : b;
}

static inline float nav_slowness(double cost)
{
    return nav_greater((float)cost, 1e-18F); /* its square must not vanish */
}

typedef struct {
    float near, base, weight, alone; /* the axis adds weight * (time - base)^2 to the squared gradient */
} nav_upwind;

/* Without branches, here and below, so that the compiler can work on several cells at once. */
static inline nav_upwind nav_upwind_of(nav_axis_times times, float slowness)
{
    float near = nav_lesser(times.before, times.after);
    float far = times.before < times.after ? times.beyond_before : times.beyond_after;
    float base = near + (far < near ? (near - far) * (1.0F / 3) : 0);
    float alone = base + slowness * (far < near ? 2.0F / 3 : 1);
    /* Later by one float at least, even where the slowness is lost in the rounding. */
    return (nav_upwind){near, base, far < near ? 2.25F : 1, nav_greater(alone, near * (1 + 0x1p-23F))};
}

static inline float nav_stencil_solve(nav_axis_times across, nav_axis_times down, float slowness)
{
    nav_upwind x = nav_upwind_of(across, slowness), y = nav_upwind_of(down, slowness);
    float apart = y.base - x.base, weights = x.weight + y.weight;
    float discriminant = weights * slowness * slowness - x.weight * y.weight * apart * apart;
    float both = x.base + (y.weight * apart + sqrtf(nav_greater(discriminant, 0))) / weights;
    float alone = nav_lesser(x.alone, y.alone);
    int valid = (int)(discriminant > 0) & (both >= nav_greater(x.base, y.base)) &
                (both - nav_greater(x.near, y.near) >= NAV_CAUSAL_GAP * slowness);
    return valid ? nav_lesser(both, alone) : alone;
}
