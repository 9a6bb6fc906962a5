/* Seeded random numbers that are the same on every machine: Steele, Lea and Flood's SplitMix64. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state;
} nav_dice;

/* From 0 up to, but not including, 1. */
static inline double nav_dice_roll(nav_dice *dice)
{
    uint64_t bits = dice->state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}
