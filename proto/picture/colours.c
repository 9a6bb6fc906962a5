#include "proto/picture/colours.h"

#include "engine/base/status.h"
#include "engine/geometry/point.h"

#include <string.h>
#include <xxhash.h>

nav_colour nav_area_colour(const char *name)
{
    static const struct {
        const char *word;
        nav_colour colour;
    } familiar[] = {{"water", 0x86BCE8},  {"river", 0x86BCE8}, {"grass", 0xB4D294}, {"field", 0xC5D59A},
                    {"forest", 0x8DBB8F}, {"mud", 0xC4A583},   {"sand", 0xEFD79B},  {"lava", 0xF29470},
                    {"road", 0xFBF8F0},   {"ice", 0xCBEAF2},   {"dirt", 0xD6B98F},  {"gravel", 0xBDBBB6}};
    static const nav_colour others[] = {0xD9B8E3, 0xA5D8CC, 0xF0BFA8, 0xBCC4EE, 0xDAD48C, 0xEBB1C3, 0xB5CDB0};
    for (size_t i = 0; i < NAV_COUNT(familiar); i++)
        if (strcasestr(name, familiar[i].word))
            return familiar[i].colour;
    return others[XXH3_64bits(name, strlen(name)) % NAV_COUNT(others)];
}

nav_colour nav_terrain_colour(double cost, const char *area)
{
    nav_colour colour = area ? nav_area_colour(area) : NAV_GROUND_COLOUR;
    if (cost < 1)
        return nav_mix(colour, NAV_WHITE, 1 - cost);
    return nav_mix(colour, area ? NAV_BLOCKED_COLOUR : 0x9C8465, (area ? 0.2 : 1) * (1 - 1 / sqrt(cost)));
}

nav_colour nav_field_colour(double share)
{
    static const nav_colour ramp[] = {0xFFF3B0, 0xB5E48C, 0x5CC8A6, 0x3B9FC4, 0x5470C6, 0x6D55A8};
    size_t last = NAV_COUNT(ramp) - 1;
    double along = nav_clamp(share, 0, 1) * (double)last;
    size_t stop = (size_t)nav_min(along, (double)last - 1);
    return nav_mix(ramp[stop], ramp[stop + 1], along - (double)stop);
}
