#include "proto/formats/lattice.h"

#include "proto/values.h"

#define AT(member) offsetof(nav_lattice_document, member)

const nav_member nav_lattice_members[] = {
    {"size", &nav_point_type, AT(size)},
    {"legend", &nav_json_type, AT(reader.legend)},
    {"origin", &nav_point_type, AT(origin)},
    {"cell_size", &nav_number_type, AT(cell_size), .above_min = true, .is_magnitude = true},
    {"moves", &nav_whole_type, AT(moves)},
    {"world", &nav_world_type, AT(world)},
    {0},
};

/* By the number of dimensions. */
static const struct {
    const char *rows, *sources, *size, *origin;
    int straight_moves, all_moves;
} rules[] = {
    [2] = {"rows", "a grid has one of \"rows\", \"size\" and a \"world\" with bounds", "two whole numbers, [w,h]",
           "two numbers, [x,y]", 4, 8},
    [3] = {"layers", "a voxel map has one of \"layers\" and \"size\"", "three whole numbers, [w,h,d]",
           "three numbers, [x,y,z]", 6, 26},
};

nav_lattice_document nav_lattice_defaults(const nav_decoding *in, nav_scratch *scratch, int dimensions)
{
    return (nav_lattice_document){
        .cell_size = 1, .moves = rules[dimensions].all_moves, .reader = {.in = in, .scratch = scratch}};
}

static nav_status check_size(const nav_decoding *in, nav_place size, int dimensions)
{
    const double sides[] = {size.point.x, size.point.y, dimensions == 3 ? size.point.z : 1};
    for (size_t i = 0; i < NAV_COUNT(sides); i++)
        if (size.dimensions != dimensions || sides[i] < 1 || sides[i] != floor(sides[i]))
            return NAV_FAIL(in->error, NAV_INVALID, "must be %s, each at least 1", rules[dimensions].size);
    return nav_limit_check(in->limits, NAV_LIMIT_CELLS, sides[0] * sides[1] * sides[2], in->error);
}

nav_status nav_lattice_check(nav_lattice_document *given, int dimensions, nav_layout *layout)
{
    const nav_decoding *in = given->reader.in;
    const char *rows = rules[dimensions].rows;
    int straight = rules[dimensions].straight_moves, all = rules[dimensions].all_moves;
    if (!given->size.dimensions == !given->rows)
        return NAV_FAIL_AT(in->error, rows, NAV_INVALID, "%s", rules[dimensions].sources);
    if (given->origin.dimensions && given->origin.dimensions != dimensions)
        return NAV_FAIL_AT(in->error, "origin", NAV_INVALID, "must be %s", rules[dimensions].origin);
    if (given->moves != straight && given->moves != all)
        return NAV_FAIL_AT(in->error, "moves", NAV_INVALID, "must be %d or %d", straight, all);
    if (!given->rows && json_object_size(given->reader.legend) > 0)
        return NAV_FAIL_AT(in->error, "legend", NAV_UNSUPPORTED, "explains the symbols of \"%s\", and there are none",
                           rows);
    NAV_TRY(given->rows ? NAV_OK : nav_in_member(in->error, "size", check_size(in, given->size, dimensions)));
    nav_point size = given->size.point;
    *layout = (nav_layout){.size = {(int32_t)size.x, (int32_t)size.y, (int32_t)size.z},
                           given->origin.point,
                           given->cell_size,
                           (int)given->moves};
    return nav_in_member(in->error, "legend", nav_rows_read_legend(&given->reader));
}
