/*
 * Fast Marching tables: the time to the nearest goal from everywhere, and the way to go. This is how to read one,
 * whatever it was marched over (domain.h). Any thread may.
 */
#pragma once

#include "engine/search/ground.h"
#include "engine/tables/table.h"

/* Headings are in radians, +x towards +y. This one stands for the best there is. Only a table with facing minds. */
#define NAV_ANY_HEADING NAN

extern const nav_table_class nav_field_class;

bool nav_field_suits(const nav_map *map);

/* Whether any goal has walkable ground in it. */
bool nav_field_has_goal(const nav_table *table);

/* The table's map under the table's filter, which is the view that the functions below take. */
nav_status nav_field_open_view(const nav_table *table, nav_scratch *scratch, nav_view *view);

/*
 * The time from a spot that the view has located, and a unit direction, which is zero at a goal. It takes constant
 * time. False where the spot is not walkable or no goal can be reached.
 */
bool nav_field_sample(const nav_table *table, nav_view *view, nav_spot spot, double heading, double *time,
                      nav_point *direction);

/* A path down to a goal, in the scratch's arena: a course on a mesh, else points. Neither if none can be reached. */
typedef struct {
    nav_points points;
    double tolerance; /* how far a simpler line may stray from the points; 0 if all are needed */
    nav_course course;
    uint32_t goal;
} nav_descent;

nav_status nav_field_descend(const nav_table *table, nav_view *view, nav_spot start, double heading,
                             nav_descent *descent);

/* How many cells a table on a lattice has along each axis. A grid's depth is 1. All are 0 on a mesh. */
typedef struct {
    int32_t width, height, depth;
} nav_field_extent;

nav_field_extent nav_field_extent_of(const nav_table *table);
/* The times at the centres of a row of cells, each at its best heading; infinite where no goal can be reached. */
void nav_field_read_row(const nav_table *table, nav_view *view, int y, int z, float *times);
