/* The shortest ways of a vehicle that drives forward and cannot turn tighter than a radius (Dubins). */
#pragma once

#include "engine/geometry/point.h"

/* A heading that is not a number is left to the curve's choice. */
typedef struct {
    nav_point at;
    double heading;
} nav_pose;

typedef struct {
    int turn; /* 1 as the heading rises, -1 as it falls, 0 for straight on */
    double length;
} nav_curve_part;

enum { NAV_CURVE_PARTS = 3 };

typedef struct {
    nav_pose start, end;
    double radius, length;
    nav_curve_part parts[NAV_CURVE_PARTS];
} nav_curve;

/* Between two given headings it leaves out the curves of three arcs, which take much room and save little. */
nav_curve nav_curve_between(nav_pose start, nav_pose end, double radius);
nav_pose nav_pose_advance(nav_pose pose, nav_curve_part part, double radius);
nav_pose nav_curve_at(const nav_curve *curve, double distance);

/* Goes over the corners of the line that stands for a curve, but for the first. Set `curve` and zero the rest. */
typedef struct {
    const nav_curve *curve;
    int part, chord;
    double before; /* the length of the parts that are done */
} nav_chords;

/* The line keeps within 0.01 of the curve. False after the last point. */
bool nav_chords_next(nav_chords *chords, nav_point *point);
