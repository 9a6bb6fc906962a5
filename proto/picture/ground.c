#include "proto/picture/ground.h"

#include "engine/tables/field/field.h"

enum { SURVEY_SIDE = 160, CONTOURS = 24 };

static bool has_arrow(int x, int y)
{
    return x % NAV_ARROW_GAP == NAV_ARROW_GAP / 2 && y % NAV_ARROW_GAP == NAV_ARROW_GAP / 2;
}

static void sample_field(nav_plate *plate, int x, int y, nav_spot spot)
{
    double time;
    nav_point direction = {0};
    bool reached = nav_field_sample(plate->field, plate->view, spot, NAV_ANY_HEADING, &time, &direction);
    plate->times[(size_t)y * plate->raster.width + x] = reached ? (float)time : INFINITY;
    if (has_arrow(x, y))
        *nav_plate_arrow(plate, x, y) = reached ? nav_sketch_turn(&plate->sketch, direction) : (nav_point){0};
}

/* A pixel's time, from those at the centres of the rows of cells above and below it. */
static float between_centres(const float *above, const float *below, int width, double column, double row)
{
    int left = (int)nav_max(floor(column), 0), right = (int)nav_min(floor(column) + 1, width - 1);
    double across = column - floor(column), down = row - floor(row), sum = 0, total = 0;
    for (int corner = 0; corner < 4; corner++) {
        float time = (corner / 2 ? below : above)[corner % 2 ? right : left];
        double weight = (corner % 2 ? across : 1 - across) * (corner / 2 ? down : 1 - down);
        sum += isinf(time) ? 0 : weight * time;
        total += isinf(time) ? 0 : weight;
    }
    return isinf((down < 0.5 ? above : below)[across < 0.5 ? left : right]) ? INFINITY : (float)(sum / total);
}

/* A sample of a table with facing costs a hundred times that of another, so its times are read by rows instead. */
static nav_status read_by_rows(nav_plate *plate)
{
    const nav_layout *layout = &plate->sketch.cells->layout;
    const nav_raster *raster = &plate->raster;
    int width = layout->width;
    float *rows = nav_arena_alloc(&raster->scratch->arena, 2 * (size_t)width, sizeof *rows);
    if (!rows)
        return NAV_NO_MEMORY;
    double read = NAN;
    for (int y = 0; y < raster->height; y++) {
        double row = (nav_raster_point(raster, 0, y).y - layout->origin.y) / layout->cell_size;
        for (int below = 0; below < 2 && floor(row) != read; below++)
            nav_field_read_row(plate->field, plate->view, (int)nav_clamp(floor(row) + below, 0, layout->height - 1), 0,
                               below ? rows + width : rows);
        read = floor(row);
        for (int x = 0; x < raster->width; x++) {
            size_t index = (size_t)y * raster->width + x;
            double column = (nav_raster_point(raster, x, y).x - layout->origin.x) / layout->cell_size;
            if (raster->pixels[index] != NAV_BLOCKED_COLOUR)
                plate->times[index] = between_centres(rows, rows + width, width, column, row);
        }
        NAV_TRY(nav_scratch_spend(raster->scratch, (size_t)width + raster->width));
    }
    return NAV_OK;
}

static nav_colour colour_of(const nav_map *map, double cost, nav_area area)
{
    return nav_terrain_colour(cost, area ? nav_areas_name(map->areas, area) : NULL);
}

/* -1 outside the lattice. */
static int cell_along(const nav_layout *layout, int32_t count, double from_origin)
{
    double cell = floor(from_origin / layout->cell_size + 0.5);
    return cell >= 0 && cell < count ? (int)cell : -1;
}

/* NULL for a blocked cell. */
static const nav_terrain *terrain_at(const nav_tile_map *map, nav_voxel at)
{
    const nav_tile *tile = nav_chunks_get(&map->tiles, nav_tile_index(map, at));
    unsigned cell = nav_cell_node(map, at) % NAV_TILE_CELLS;
    return nav_tile_is_open(tile, cell) ? nav_tile_terrain(tile, cell) : NULL;
}

static nav_status fill_cells(nav_plate *plate)
{
    const nav_sketch *sketch = &plate->sketch;
    const nav_layout *layout = &sketch->cells->layout;
    nav_raster *raster = &plate->raster;
    int layer = cell_along(layout, layout->depth, plate->level - layout->origin.z);
    bool by_rows = plate->field && plate->field->spec->turn_radius > 0;
    const nav_terrain *coloured = NULL;
    nav_colour colour = 0;
    for (int y = 0; y < raster->height && layer >= 0; y++) {
        int row = cell_along(layout, layout->height, nav_raster_point(raster, 0, y).y - layout->origin.y);
        for (int x = 0; x < raster->width && row >= 0; x++) {
            nav_point at = nav_raster_point(raster, x, y);
            int column = cell_along(layout, layout->width, at.x - layout->origin.x);
            const nav_terrain *terrain = column < 0 ? NULL : terrain_at(sketch->cells, (nav_voxel){column, row, layer});
            if (!terrain)
                continue;
            colour = terrain == coloured ? colour : colour_of(sketch->map, terrain->cost, terrain->area);
            coloured = terrain;
            raster->pixels[(size_t)y * raster->width + x] = colour;
            at.z = layout->origin.z + layer * layout->cell_size;
            if (plate->field && (!by_rows || has_arrow(x, y)))
                sample_field(plate, x, y, sketch->map->kind->locate(plate->view, at));
        }
        NAV_TRY(nav_scratch_spend(raster->scratch, (size_t)raster->width));
    }
    return by_rows ? read_by_rows(plate) : NAV_OK;
}

static void fill_pixel(nav_plate *plate, int x, int y, nav_node node, const nav_polygon *polygon, nav_colour colour)
{
    size_t index = (size_t)y * plate->raster.width + x;
    nav_point at = nav_raster_point(&plate->raster, x, y);
    if (plate->heights) {
        double height = nav_polygon_height(polygon, at);
        if (height > plate->level + NAV_SAME_HEIGHT || height < plate->heights[index])
            return;
        plate->heights[index] = (float)height;
        nav_box bounds = plate->sketch.map->bounds;
        double low = nav_sketch_turn(&plate->sketch, bounds.low).z,
               high = nav_sketch_turn(&plate->sketch, bounds.high).z;
        double depth = nav_clamp((nav_min(high, plate->level) - height) / nav_max(high - low, NAV_SNAP_HEIGHT), 0, 1);
        colour = nav_mix(colour, NAV_BLOCKED_COLOUR, 0.45 * depth);
    }
    plate->raster.pixels[index] = colour;
    if (plate->field)
        sample_field(plate, x, y, (nav_spot){node, nav_mesh_lift(plate->sketch.polygons, polygon, at)});
}

static nav_status fill_polygon(void *context, nav_node node, const nav_polygon *polygon)
{
    nav_plate *plate = context;
    nav_raster *raster = &plate->raster;
    nav_box box = nav_rect_box(polygon->bounds);
    int top = (int)nav_clamp(floor(nav_raster_place(raster, box.low).y), 0, raster->height);
    int bottom = (int)nav_clamp(ceil(nav_raster_place(raster, box.high).y), -1, raster->height - 1);
    nav_colour colour = colour_of(&plate->sketch.polygons->map, polygon->cost, polygon->area);
    for (int y = top; y <= bottom; y++) {
        double left = INFINITY, right = -INFINITY;
        for (uint32_t side = 0; side < polygon->count; side++) {
            nav_point a = nav_raster_place(raster, polygon->sides[side].at);
            nav_point b = nav_raster_place(raster, polygon->sides[nav_side_after(polygon, side)].at);
            if ((a.y <= y) != (b.y <= y)) {
                double x = nav_between(a, b, (y - a.y) / (b.y - a.y)).x;
                left = nav_min(left, x - 1e-6); /* or rounding would leave holes between neighbours */
                right = nav_max(right, x + 1e-6);
            }
        }
        int first = (int)nav_clamp(ceil(left), 0, raster->width),
            last = (int)nav_clamp(floor(right), -1, raster->width - 1);
        for (int x = first; x <= last; x++)
            fill_pixel(plate, x, y, node, polygon, colour);
        NAV_TRY(nav_scratch_spend(raster->scratch, polygon->count + (size_t)nav_max(last - first, 0)));
    }
    return nav_scratch_spend(raster->scratch, 4);
}

static float *floats(const nav_raster *raster, float value)
{
    size_t count = (size_t)raster->width * raster->height;
    float *values = nav_arena_alloc(&raster->scratch->arena, count, sizeof *values);
    for (size_t i = 0; values && i < count; i++)
        values[i] = value;
    return values;
}

static nav_status fill(nav_plate *plate)
{
    const nav_raster *raster = &plate->raster;
    if (plate->sketch.polygons && plate->sketch.polygons->up != NAV_FLAT &&
        !(plate->heights = floats(raster, -INFINITY)))
        return NAV_NO_MEMORY;
    if (plate->field) {
        size_t arrows = (size_t)(raster->width / NAV_ARROW_GAP + 1) * (raster->height / NAV_ARROW_GAP + 1);
        plate->times = floats(raster, INFINITY);
        plate->arrows = nav_arena_zeroed(&raster->scratch->arena, arrows, sizeof *plate->arrows);
        if (!plate->times || !plate->arrows)
            return NAV_NO_MEMORY;
    }
    NAV_TRY(plate->sketch.cells ? fill_cells(plate) : nav_sketch_polygons(&plate->sketch, fill_polygon, plate));
    return plate->field ? plate->view->status : NAV_OK;
}

static double longest_time(const nav_plate *plate)
{
    double longest = 0;
    for (size_t i = 0; i < (size_t)plate->raster.width * plate->raster.height; i++)
        longest = isinf(plate->times[i]) ? longest : nav_max(longest, plate->times[i]);
    return longest;
}

/* The gentler of the slopes on a pixel's two sides, since the other may be a leap across a wall or between floors. */
static double slope(const float *time, ptrdiff_t step, bool has_before, bool has_after)
{
    double least =
        nav_min(has_before ? fabsf(*time - time[-step]) : INFINITY, has_after ? fabsf(*time - time[step]) : INFINITY);
    return isinf(least) ? 0 : least;
}

static nav_status tint(nav_plate *plate, double longest)
{
    nav_raster *raster = &plate->raster;
    double interval = longest / CONTOURS;
    for (int y = 0; y < raster->height; y++) {
        for (int x = 0; x < raster->width; x++) {
            size_t index = (size_t)y * raster->width + x;
            const float *time = &plate->times[index];
            if (isinf(*time))
                continue;
            double across = slope(time, 1, x > 0, x + 1 < raster->width);
            double down = slope(time, raster->width, y > 0, y + 1 < raster->height);
            double steepness = sqrt(across * across + down * down);
            double off_contour = fabs(*time - interval * nav_max(floor(*time / interval + 0.5), 1));
            nav_colour colour = nav_mix(raster->pixels[index], nav_field_colour(*time / longest), 0.8);
            if (off_contour < steepness)
                colour = nav_mix(colour, NAV_BLOCKED_COLOUR, 0.4 * (1 - off_contour / steepness));
            raster->pixels[index] = colour;
        }
        NAV_TRY(nav_scratch_spend(raster->scratch, (size_t)raster->width));
    }
    return NAV_OK;
}

nav_status nav_paint_ground(nav_plate *plate, nav_box whole)
{
    nav_plate survey = *plate;
    NAV_TRY(fill(plate));
    if (!plate->field)
        return NAV_OK;
    /* A coarse look at the whole, so that a place has one colour in every picture of it. */
    NAV_TRY(nav_raster_init(&survey.raster, whole, SURVEY_SIDE, SURVEY_SIDE, plate->raster.scratch));
    NAV_TRY(fill(&survey));
    double longest = longest_time(&survey);
    return tint(plate, longest > 0 ? longest : nav_max(longest_time(plate), 1e-9));
}
