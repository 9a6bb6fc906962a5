/* The voxel maps of the Moving AI benchmarks: the line "voxel W H D", then a line "x y z" for each blocked voxel. */
#include "engine/maps/voxel/voxel.h"
#include "proto/formats/internal.h"
#include "proto/formats/lines.h"

typedef struct {
    nav_voxel size;
    nav_scratch *scratch;
    uint64_t **blocked; /* a bitmap for each brick; NULL where it has none */
    nav_canvas *canvas;
} voxel_file;

static size_t bricks_up_to(int32_t coordinate)
{
    return (size_t)coordinate / NAV_BRICK + 1;
}

static uint64_t **bitmap_at(const voxel_file *file, nav_voxel at)
{
    size_t row = (size_t)(at.z / NAV_BRICK) * bricks_up_to(file->size.y) + (size_t)(at.y / NAV_BRICK);
    return &file->blocked[row * bricks_up_to(file->size.x) + (size_t)(at.x / NAV_BRICK)];
}

static nav_status read_three(nav_lines *lines, const char *const names[3], double least, double numbers[3])
{
    for (int axis = 0; axis < 3; axis++)
        NAV_TRY(nav_lines_number(lines, names[axis], least, true, &numbers[axis]));
    return nav_lines_end(lines);
}

static nav_status read_header(nav_lines *lines, const nav_limits *limits, nav_layout *layout)
{
    static const char *const names[] = {"the width", "the height", "the depth"};
    double size[3];
    if (!nav_lines_next(lines) || !nav_word_is(nav_lines_word(lines), "voxel"))
        return NAV_FAIL_ON_LINE(lines, NAV_MALFORMED, "the file must begin with the line \"voxel W H D\"");
    NAV_TRY(read_three(lines, names, 1, size));
    NAV_TRY(nav_on_line(lines, nav_limit_check(limits, NAV_LIMIT_CELLS, size[0] * size[1] * size[2], lines->error)));
    *layout = (nav_layout){.size = {(int32_t)size[0], (int32_t)size[1], (int32_t)size[2]}, .cell_size = 1, .moves = 26};
    return nav_on_line(lines, nav_voxels_check_layout(layout, limits, lines->error));
}

static nav_status read_blocked(nav_lines *lines, voxel_file *file)
{
    static const char *const names[] = {"x", "y", "z"};
    nav_voxel size = file->size;
    double given[3];
    NAV_TRY(read_three(lines, names, 0, given));
    if (given[0] >= size.x || given[1] >= size.y || given[2] >= size.z)
        return NAV_FAIL_ON_LINE(lines, NAV_INVALID, "this voxel is outside the map, which runs from 0 0 0 to %d %d %d",
                                size.x - 1, size.y - 1, size.z - 1);
    nav_voxel at = {(int32_t)given[0], (int32_t)given[1], (int32_t)given[2]};
    uint64_t **bitmap = bitmap_at(file, at);
    if (!*bitmap)
        *bitmap = nav_arena_zeroed(&file->scratch->arena, 1, sizeof(nav_bitmap));
    if (!*bitmap)
        return NAV_NO_MEMORY;
    nav_brick_mark_row(*bitmap, at.x % NAV_BRICK, at.x % NAV_BRICK, at.y, at.z);
    return nav_scratch_spend(file->scratch, 8);
}

static nav_status make_brick(void *context, nav_voxel corner, nav_voxel size, const nav_tile **brick, nav_error *error)
{
    voxel_file *file = context;
    const uint64_t *blocked = *bitmap_at(file, corner);
    if (!blocked)
        return NAV_OK;
    NAV_TRY(nav_scratch_spend(file->scratch, NAV_TILE_CELLS));
    nav_brick_clear(file->canvas, size);
    for (int word = 0; word < NAV_TILE; word++)
        file->canvas->open[word] &= ~blocked[word];
    *brick = nav_brick_pack(file->canvas);
    return *brick ? NAV_OK : NAV_NO_MEMORY;
}

nav_status nav_read_movingai3d(nav_upload *upload)
{
    nav_lines lines;
    nav_layout layout;
    NAV_TRY(nav_lines_open(&lines, upload->body, upload->error));
    NAV_TRY(read_header(&lines, upload->limits, &layout));
    nav_arena *arena = &upload->scratch->arena;
    size_t bricks = bricks_up_to(layout.size.x) * bricks_up_to(layout.size.y) * bricks_up_to(layout.size.z);
    voxel_file file = {layout.size, upload->scratch, nav_arena_zeroed(arena, bricks, sizeof *file.blocked),
                       nav_arena_alloc(arena, 1, sizeof *file.canvas)};
    if (!file.blocked || !file.canvas)
        return NAV_NO_MEMORY;
    while (nav_lines_next(&lines))
        NAV_TRY(read_blocked(&lines, &file));
    return nav_voxels_create(&layout, make_brick, &file, NULL, upload->limits, &upload->map, upload->error);
}
