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

/* Between goals, marching can undercut the straight line by up to 1 - 1/sqrt(axes) cells. A seed gives way only to
 * more. */
static inline float nav_seed_margin(int axes)
{
    return axes == 2 ? 0.3F : 0.43F;
}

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

/* The time from two axes together, or `otherwise` if that is earlier or one of them is not upwind. */
static inline float nav_solve_pair(nav_upwind x, nav_upwind y, float slowness, float otherwise)
{
    float apart = y.base - x.base, weights = x.weight + y.weight;
    float discriminant = weights * slowness * slowness - x.weight * y.weight * apart * apart;
    float both = x.base + (y.weight * apart + sqrtf(nav_greater(discriminant, 0))) / weights;
    int valid = (int)(discriminant > 0) & (both >= nav_greater(x.base, y.base)) &
                (both - nav_greater(x.near, y.near) >= NAV_CAUSAL_GAP * slowness);
    return valid ? nav_lesser(both, otherwise) : otherwise;
}

static inline __attribute__((always_inline)) float nav_stencil_solve(nav_axis_times across, nav_axis_times down,
                                                                     float slowness)
{
    nav_upwind x = nav_upwind_of(across, slowness), y = nav_upwind_of(down, slowness);
    return nav_solve_pair(x, y, slowness, nav_lesser(x.alone, y.alone));
}

static inline __attribute__((always_inline)) float
nav_stencil_solve_in_space(nav_axis_times across, nav_axis_times down, nav_axis_times deep, float slowness)
{
    nav_upwind x = nav_upwind_of(across, slowness), y = nav_upwind_of(down, slowness),
               z = nav_upwind_of(deep, slowness);
    float fewer = nav_solve_pair(x, y, slowness, nav_lesser(nav_lesser(x.alone, y.alone), z.alone));
    fewer = nav_solve_pair(y, z, slowness, nav_solve_pair(x, z, slowness, fewer));
    float xy = y.base - x.base, xz = z.base - x.base, yz = z.base - y.base, weights = x.weight + y.weight + z.weight;
    float discriminant = weights * slowness * slowness - x.weight * y.weight * xy * xy - x.weight * z.weight * xz * xz -
                         y.weight * z.weight * yz * yz;
    float all = x.base + (y.weight * xy + z.weight * xz + sqrtf(nav_greater(discriminant, 0))) / weights;
    int valid = (int)(discriminant > 0) & (all >= nav_greater(nav_greater(x.base, y.base), z.base)) &
                (all - nav_greater(nav_greater(x.near, y.near), z.near) >= NAV_CAUSAL_GAP * slowness);
    return valid ? nav_lesser(all, fewer) : fewer;
}
