/* The steps that lead out of a voxel. A step is numbered by where it ends in the cube of 27 around its start. */
#pragma once

#include "engine/maps/voxel/voxel_view.h"

enum { NAV_NO_STEP = 13, NAV_ALL_STEPS = (1 << 27) - 1 - (1 << NAV_NO_STEP) };
enum { NAV_STRAIGHT_STEPS = 1 << 4 | 1 << 10 | 1 << 12 | 1 << 14 | 1 << 16 | 1 << 22 };

typedef struct {
    int8_t x, y, z;
    int16_t in_brick; /* from a node's number to its neighbour's, where both lie in one brick */
    double length;
} nav_voxel_step;

extern const nav_voxel_step nav_voxel_steps[27];

static inline bool nav_is_inside_brick(nav_node node)
{
    return (node % NAV_BRICK - 1 < NAV_BRICK - 2) & (node / NAV_BRICK % NAV_BRICK - 1 < NAV_BRICK - 2) &
           (node / NAV_BRICK_LAYER % NAV_BRICK - 1 < NAV_BRICK - 2);
}

/* Which voxels of the cube around a node are open, as bits. */
uint32_t nav_voxel_surroundings(nav_tile_view *cells, nav_node node);

/* The steps whose whole box is open. Along each axis in turn, an outer voxel needs the middle one of its line. */
static inline uint32_t nav_open_steps(uint32_t open)
{
    enum { MIDDLE_X = 0x2492492, MIDDLE_Y = 0xE07038, MIDDLE_Z = 0x3FE00 };
    open &= ((open & MIDDLE_X) >> 1) * 7;
    open &= ((open & MIDDLE_Y) >> 3) * 0x49;
    open &= ((open & MIDDLE_Z) >> 9) * 0x40201;
    return open & NAV_ALL_STEPS;
}
