/* The colours of pictures, as 0xRRGGBB. server/viewer/palette.js has those that the viewer draws with itself. */
#pragma once

#include <stdint.h>

typedef uint32_t nav_colour;

enum {
    NAV_BLOCKED_COLOUR = 0x1B2232,
    NAV_GROUND_COLOUR = 0xE6E1D3,
    NAV_NETWORK_COLOUR = 0x6A8CC4,
    NAV_OBSTACLE_COLOUR = 0xF2B544,
    NAV_LINK_COLOUR = 0xA855F7,
    NAV_PATH_COLOUR = 0xFF4D36,
    NAV_START_COLOUR = 0x12B76A,
    NAV_WHITE = 0xFFFFFF,
};

/* `share` runs from 0, for all of `from`, to 1. */
static inline nav_colour nav_mix(nav_colour from, nav_colour to, double share)
{
    uint32_t weight = (uint32_t)(share * 256), rest = 256 - weight;
    return (((from & 0xFF00FF) * rest + (to & 0xFF00FF) * weight) >> 8 & 0xFF00FF) |
           (((from & 0x00FF00) * rest + (to & 0x00FF00) * weight) >> 8 & 0x00FF00);
}

/* The same for a name on every map. */
nav_colour nav_area_colour(const char *name);
/* Dearer ground is darker. `area` is NULL for none. */
nav_colour nav_terrain_colour(double cost, const char *area);
/* From 0, at a goal, to 1, furthest from one. */
nav_colour nav_field_colour(double share);
