/* A line that is straight in the plan, followed from polygon to polygon. Its stretches are in the view's state. */
#pragma once

#include "engine/maps/mesh/internal.h"

typedef struct {
    nav_view *view;
    const nav_mesh *mesh;
    nav_point from, along;
    double length, slack;
    size_t count; /* of the view's stretches */
    double reached;
    nav_node furthest;
    nav_point normal;
} nav_ray_walk;

/* The line is clear if `reached` is 1. `from` need not have its node. */
nav_ray_walk nav_walk_ray(nav_view *view, nav_spot from, nav_point to);
nav_hit nav_ray_hit(const nav_ray_walk *line);

static inline nav_stretch *nav_ray_stretches(const nav_ray_walk *line)
{
    return ((nav_mesh_view *)line->view->state)->stretches;
}

static inline nav_point nav_ray_point(const nav_ray_walk *line, double share)
{
    return (nav_point){line->from.x + line->along.x * share, line->from.y + line->along.y * share, 0};
}

/* A part of the line that the same polygons hold: those of the stretches from `first` to `end` that reach into it. */
typedef struct {
    double start, stop;
    size_t first, end;
} nav_span;

/* Begins from all zeros, when it puts the stretches in order. False at the end of the line. */
bool nav_ray_next_span(const nav_ray_walk *line, nav_span *span);

static inline bool nav_stretch_covers(const nav_stretch *stretch, const nav_span *span)
{
    return stretch->leave > span->start;
}
