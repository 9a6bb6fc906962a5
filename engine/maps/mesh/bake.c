#include "engine/geometry/convex.h"
#include "engine/geometry/recast.h"
#include "engine/maps/mesh/level.h"

enum { TILE_CELLS = 128, STEPS_PER_CELL = 1024 };

typedef struct {
    const nav_bake_options *options;
    const nav_deadline *deadline;
    nav_up up;
    nav_level level;
    int width, depth, columns;
    nav_recast_tile shared; /* what all tiles have alike */
    struct baked_tile *tiles;
    size_t tile_count;
    _Atomic nav_status status;
} baking;

typedef struct baked_tile {
    const baking *run;
    int first_x, first_y;  /* in cells */
    nav_indices triangles; /* in the file's order, which settles ties */
    nav_point_list ring;
    nav_faces faces;
    bool gave_up;
} baked_tile;

/* Floats are brought back to whole steps of a cell, so that the two sides of a seam lie on one line. */
static double unscale(double low, int first, float cells, double cell_size)
{
    return low + (first + round((double)cells * STEPS_PER_CELL) / STEPS_PER_CELL) * cell_size;
}

static bool add_polygon(void *context, const float (*corners)[3], size_t count)
{
    baked_tile *tile = context;
    const baking *run = tile->run;
    nav_point_list *ring = &tile->ring;
    nav_box box = run->level.bounds;
    if (!NAV_RESERVE(ring, count))
        return false;
    for (ring->count = 0; ring->count < count; corners++)
        ring->items[ring->count++] =
            (nav_point){unscale(box.low.x, tile->first_x, (*corners)[0], run->options->cell_size),
                        unscale(box.low.y, tile->first_y, (*corners)[2], run->options->cell_size),
                        unscale(box.low.z, 0, (*corners)[1], run->options->cell_height)};
    /* The last cells overhang the bounds, where another bake may be stitched on. */
    if (nav_convex_clip(ring, nav_flat(box.high), (nav_point){1, 0, 0}) != NAV_OK ||
        nav_convex_clip(ring, nav_flat(box.high), (nav_point){0, 1, 0}) != NAV_OK)
        return false;
    for (size_t i = 0; i < ring->count; i++)
        ring->items[i] = nav_turn_up(run->up, ring->items[i]);
    return ring->count < 3 || nav_faces_add_ring(&tile->faces, ring->items, ring->count, (nav_face){0}) == NAV_OK;
}

static nav_status bake_triangles(baked_tile *tile, nav_recast_tile *job)
{
    const nav_indices *near = &tile->triangles;
    const nav_level *level = &tile->run->level;
    int *triangles = nav_alloc(near->count, 3 * sizeof *triangles);
    bool *walkable = nav_alloc(near->count, sizeof *walkable);
    for (size_t i = 0; triangles && walkable && i < near->count; i++) {
        memcpy(triangles + 3 * i, level->corners.items + 3 * (size_t)near->items[i], 3 * sizeof *triangles);
        walkable[i] = level->walkable.items[near->items[i]];
    }
    job->triangles = triangles;
    job->walkable = walkable;
    job->triangle_count = (int)near->count;
    nav_recast_outcome outcome = triangles && walkable ? nav_recast_bake(job) : NAV_RECAST_NO_MEMORY;
    nav_free(triangles);
    nav_free(walkable);
    tile->gave_up = outcome == NAV_RECAST_GAVE_UP;
    return tile->gave_up ? NAV_INVALID : outcome == NAV_RECAST_DONE ? NAV_OK : NAV_NO_MEMORY;
}

/* Recast works on every cell, so along each axis a tile shrinks to what may be walkable. Returns the cells left. */
static int trim(const baking *run, double from, double to, int cells, int *first)
{
    double size = run->options->cell_size, end = nav_min(*first + TILE_CELLS, cells);
    *first = (int)nav_clamp(floor(from / size) - 1, *first, end);
    return (int)nav_clamp(ceil(to / size) + 1, *first, end) - *first;
}

static nav_status bake_tile(const baking *run, baked_tile *tile)
{
    nav_recast_tile job = run->shared;
    job.context = tile;
    nav_rect walkable = nav_rect_empty();
    for (size_t i = 0; i < tile->triangles.count; i++)
        if (run->level.walkable.items[tile->triangles.items[i]])
            walkable = nav_rect_union(walkable, run->level.rects.items[tile->triangles.items[i]]);
    nav_point low = run->level.bounds.low;
    job.width = trim(run, walkable.left - low.x, walkable.right - low.x, run->width, &tile->first_x);
    job.depth = trim(run, walkable.bottom - low.y, walkable.top - low.y, run->depth, &tile->first_y);
    if (job.width <= 0 || job.depth <= 0)
        return NAV_OK;
    job.low[0] += (float)(tile->first_x - job.border) * job.cell_size;
    job.low[2] += (float)(tile->first_y - job.border) * job.cell_size;
    job.high[0] = job.low[0] + (float)(job.width + 2 * job.border) * job.cell_size;
    job.high[2] = job.low[2] + (float)(job.depth + 2 * job.border) * job.cell_size;
    return bake_triangles(tile, &job);
}

static void bake_task(void *argument, size_t index)
{
    baking *run = argument;
    baked_tile *tile = &run->tiles[index];
    tile->run = run;
    tile->first_x = (int)index % run->columns * TILE_CELLS;
    tile->first_y = (int)index / run->columns * TILE_CELLS;
    nav_status status = run->status == NAV_OK ? nav_deadline_check(run->deadline) : run->status;
    status = status == NAV_OK && tile->triangles.count ? bake_tile(run, tile) : status;
    if (status != NAV_OK)
        run->status = status;
}

/* A length that is a whole number of cells, but for rounding, is that number. */
static double cells_in(double length, double cell, bool upwards)
{
    return upwards ? ceil(length / cell - 1e-6) : floor(length / cell + 1e-6);
}

static nav_status check_cells(const char *option, const char *what, double cells, int most, nav_error *error)
{
    if (cells > most)
        return NAV_FAIL_AT(error, option, NAV_TOO_LARGE, "%s is %.0f cells, and Recast can count %d; raise %s", what,
                           cells, most, option);
    return NAV_OK;
}

static nav_status lay_out(baking *run, const nav_limits *limits, nav_error *error)
{
    const nav_bake_options *given = run->options;
    nav_box bounds = run->level.bounds;
    nav_point size = nav_minus(bounds.high, bounds.low), low = nav_minus(bounds.low, run->level.origin);
    double width = nav_max(cells_in(size.x, given->cell_size, true), 1),
           depth = nav_max(cells_in(size.y, given->cell_size, true), 1);
    double radius = cells_in(given->agent_radius, given->cell_size, true),
           headroom = nav_max(cells_in(given->agent_height, given->cell_height, true), 1);
    NAV_TRY(check_cells("cell_size", "within its bounds, the level's width", nav_max(width, depth), NAV_RECAST_WIDTH,
                        error));
    NAV_TRY(check_cells("cell_height", "within its bounds, the level's height", size.z / given->cell_height,
                        NAV_RECAST_HEIGHTS, error));
    NAV_TRY(check_cells("cell_size", "agent_radius", radius, NAV_RECAST_RADIUS, error));
    NAV_TRY(check_cells("cell_height", "agent_height", headroom, NAV_RECAST_HEADROOM, error));
    if (nav_limit_check(limits, NAV_LIMIT_CELLS, width * depth, error) != NAV_OK)
        return NAV_FAIL_AT(error, "cell_size", NAV_TOO_LARGE, "%s; raise cell_size, or give bounds", error->detail);
    run->width = (int)width;
    run->depth = (int)depth;
    run->columns = (run->width + TILE_CELLS - 1) / TILE_CELLS;
    run->shared = (nav_recast_tile){
        .vertices = run->level.vertices,
        .low = {(float)low.x, (float)low.z, (float)low.y},
        .high[1] = (float)(bounds.high.z - run->level.origin.z),
        .cell_size = (float)given->cell_size,
        .cell_height = (float)given->cell_height,
        .border = (int)radius + 3,
        .headroom = (int)headroom,
        .climb = (int)nav_min(cells_in(given->max_climb, given->cell_height, false), NAV_RECAST_HEIGHTS),
        .radius = (int)radius,
        .add_polygon = add_polygon,
    };
    return NAV_OK;
}

static nav_status explain_no_ground(const baking *run, nav_error *error)
{
    const nav_bake_options *given = run->options;
    if (run->level.facing_up == 0 && run->level.facing_down > 0)
        return NAV_FAIL_AT(
            error, "max_slope", NAV_INVALID,
            "nothing is walkable: the faces within max_slope all face down; flip their winding, or check \"up\"");
    if (run->level.facing_up == 0)
        return NAV_FAIL_AT(
            error, "max_slope", NAV_INVALID,
            "nothing is walkable: all is steeper than %g degrees; raise max_slope, or check \"up\" and \"bounds\"",
            given->max_slope);
    return NAV_FAIL_AT(
        error, "agent_radius", NAV_INVALID,
        "nothing is walkable: no ground has room for the agent; lower agent_radius (%g), agent_height (%g) "
        "or cell_size (%g), or check \"up\"",
        given->agent_radius, given->agent_height, given->cell_size);
}

/*
 * Tiles sample the heights along a seam each for itself. Ground that meets in the plan and is on another floor is
 * further away than the agent is tall, so anything much nearer is the same ground.
 */
static nav_status gather(const baking *run, nav_faces *ground, nav_error *error)
{
    const nav_bake_options *given = run->options;
    double seam = nav_max(given->max_climb, given->agent_height / 2);
    *ground = (nav_faces){.up = run->up, .weld = given->cell_size / 100, .weld_height = seam};
    for (const baked_tile *tile = run->tiles; tile < run->tiles + run->tile_count; tile++) {
        if (tile->gave_up)
            return NAV_FAIL_AT(
                error, "cell_size", NAV_INVALID,
                "Recast could not bake the tile at [%.7g,%.7g] in the ground plane; try another cell_size",
                run->level.bounds.low.x + tile->first_x * given->cell_size,
                run->level.bounds.low.y + tile->first_y * given->cell_size);
        for (size_t i = 0; run->status == NAV_OK && i < tile->faces.faces.count; i++) {
            const nav_face *face = &tile->faces.faces.items[i];
            NAV_TRY(nav_faces_add_ring(ground, tile->faces.vertices.items + face->first, face->count,
                                       (nav_face){.cost = 1, .climb = seam}));
        }
    }
    NAV_TRY(run->status);
    return ground->faces.count ? NAV_OK : explain_no_ground(run, error);
}

/* The first and last tile, along one axis, whose border reaches an interval that is measured from the low bound. */
static void find_tiles(const baking *run, double from, double to, int cells, int range[2])
{
    double size = run->options->cell_size, reach = run->shared.border + 1;
    int last = (cells - 1) / TILE_CELLS;
    range[0] = (int)nav_clamp(floor((from / size - reach) / TILE_CELLS), 0, last + 1);
    range[1] = (int)nav_clamp(floor((to / size + reach) / TILE_CELLS), -1, last);
}

static nav_status deal_triangles(baking *run, nav_scratch *scratch)
{
    nav_point low = run->level.bounds.low;
    for (uint32_t i = 0; i < run->level.rects.count; i++) {
        nav_rect rect = run->level.rects.items[i];
        int columns[2], rows[2];
        find_tiles(run, rect.left - low.x, rect.right - low.x, run->width, columns);
        find_tiles(run, rect.bottom - low.y, rect.top - low.y, run->depth, rows);
        for (int row = rows[0]; row <= rows[1]; row++) {
            for (int column = columns[0]; column <= columns[1]; column++)
                if (!NAV_PUSH(&run->tiles[row * run->columns + column].triangles, i))
                    return NAV_NO_MEMORY;
            NAV_TRY(nav_scratch_spend(scratch, (size_t)(columns[1] - columns[0] + 2)));
        }
    }
    return NAV_OK;
}

static nav_status find_ground(baking *run, nav_threads threads, const nav_limits *limits, nav_scratch *scratch,
                              nav_faces *ground, nav_error *error)
{
    NAV_TRY(lay_out(run, limits, error));
    size_t count = (size_t)run->columns * (size_t)((run->depth + TILE_CELLS - 1) / TILE_CELLS);
    run->tiles = nav_alloc_zeroed(count, sizeof *run->tiles);
    if (!run->tiles)
        return NAV_NO_MEMORY;
    run->tile_count = count;
    NAV_TRY(deal_triangles(run, scratch));
    nav_parallel_for(threads, count, bake_task, run);
    return gather(run, ground, error);
}

nav_status nav_mesh_bake(const nav_faces *level, const nav_bake_options *options, nav_threads threads,
                         const nav_limits *limits, nav_scratch *scratch, nav_map **map, nav_error *error)
{
    baking run = {options, &scratch->deadline, level->up};
    nav_faces ground = {0};
    nav_status status = nav_level_init(&run.level, level, options, scratch, error);
    status = status == NAV_OK ? find_ground(&run, threads, limits, scratch, &ground, error) : status;
    for (size_t i = 0; i < run.tile_count; i++) {
        nav_faces_finish(&run.tiles[i].faces);
        nav_free(run.tiles[i].triangles.items);
        nav_free(run.tiles[i].ring.items);
    }
    nav_free(run.tiles);
    nav_level_finish(&run.level);
    size_t unused;
    status = status == NAV_OK ? nav_mesh_create(&ground, limits, scratch, map, &unused, error) : status;
    nav_faces_finish(&ground);
    NAV_TRY(status);
    ((nav_mesh *)*map)->degenerate_faces = 0; /* Recast's slivers say nothing of the level's file */
    (*map)->world.agent_radius = options->agent_radius;
    return NAV_OK;
}
