/* Cuts the obstacles out of a tile's ground, and divides the rest among the regions. */
#include "engine/geometry/convex.h"
#include "engine/maps/mesh/internal.h"

#include <stdlib.h>

typedef struct {
    const nav_mesh *mesh;
    const nav_overlay_list *overlays;
    nav_pieces *pieces;
    nav_workshop shop;
    const nav_region **outlines; /* by overlay; each is drawn when it is first needed */
    const nav_region **obstacles;
    const nav_polygon *polygon;
    nav_point_list ring; /* of the polygon, or of a band of it between two heights */
    double height;       /* in the middle of that */
    NAV_ARRAY(double) levels;
} carving;

static const nav_region *outline_near(carving *run, size_t index, nav_overlay_type type)
{
    const nav_overlay *overlay = run->overlays->items[index];
    const nav_world *world = &run->mesh->map.world;
    double margin = nav_mesh_thinnest(run->mesh);
    if (overlay->type != type || !nav_rects_touch(nav_overlay_reach(world, overlay), run->polygon->bounds) ||
        run->height < overlay->shape.low_height - margin || run->height > overlay->shape.high_height + margin)
        return NULL;
    if (!run->outlines[index])
        run->outlines[index] = nav_region_around(
            &run->shop, &overlay->shape, type == NAV_OBSTACLE ? world->agent_radius : 0, nav_mesh_thinnest(run->mesh));
    return run->outlines[index];
}

static nav_status carve_ring(carving *run)
{
    const nav_polygon *polygon = run->polygon;
    nav_workshop *shop = &run->shop;
    size_t obstacle_count = 0, region_count = 0;
    for (size_t i = 0; i < run->overlays->count; i++) {
        run->obstacles[obstacle_count] = outline_near(run, i, NAV_OBSTACLE);
        obstacle_count += run->obstacles[obstacle_count] != NULL;
        region_count += outline_near(run, i, NAV_REGION) != NULL;
    }
    if (obstacle_count + region_count == 0)
        return nav_pieces_add_ring(run->pieces, run->ring.items, run->ring.count, polygon->cost, polygon->area);

    const nav_region *left = nav_convex_minus(shop, (nav_points){run->ring.items, run->ring.count}, run->obstacles,
                                              obstacle_count, nav_mesh_thinnest(run->mesh));
    for (size_t i = run->overlays->count; i-- > 0;) { /* the latest region has first pick */
        const nav_overlay *overlay = run->overlays->items[i];
        const nav_region *region = outline_near(run, i, NAV_REGION);
        if (!region)
            continue;
        NAV_TRY(nav_pieces_add_region(run->pieces, shop, nav_region_common(shop, left, region), run->mesh->noise,
                                      overlay->cost, overlay->area));
        left = nav_region_minus(shop, left, region);
    }
    return nav_pieces_add_region(run->pieces, shop, left, run->mesh->noise, polygon->cost, polygon->area);
}

/* The polygon's lowest and highest heights, and between them those at which an overlay begins or ends. */
static nav_status find_levels(carving *run)
{
    const nav_polygon *polygon = run->polygon;
    double low = INFINITY, high = -INFINITY, margin = nav_mesh_thinnest(run->mesh);
    for (uint32_t side = 0; side < polygon->count; side++) {
        low = nav_min(low, nav_polygon_height(polygon, polygon->sides[side].at));
        high = nav_max(high, nav_polygon_height(polygon, polygon->sides[side].at));
    }
    run->levels.count = 0;
    if (!NAV_PUSH(&run->levels, low))
        return NAV_NO_MEMORY;
    for (size_t i = 0; low < high && i < 2 * run->overlays->count; i++) {
        const nav_overlay *overlay = run->overlays->items[i / 2];
        double level = i % 2 ? overlay->shape.high_height : overlay->shape.low_height;
        if (level > low + margin && level < high - margin &&
            nav_rects_touch(nav_overlay_reach(&run->mesh->map.world, overlay), polygon->bounds) &&
            !NAV_PUSH(&run->levels, level))
            return NAV_NO_MEMORY;
    }
    qsort(run->levels.items, run->levels.count, sizeof(double), nav_compare_numbers);
    size_t kept = 1;
    for (size_t i = 1; i < run->levels.count; i++)
        if (run->levels.items[i] > run->levels.items[kept - 1] + margin)
            run->levels.items[kept++] = run->levels.items[i];
    run->levels.count = kept;
    return NAV_PUSH(&run->levels, high) ? NAV_OK : NAV_NO_MEMORY;
}

/* Keeps the part of the ring below the level, or with a sign of -1 above it. */
static nav_status cut_at_level(carving *run, double level, double sign)
{
    const nav_polygon *polygon = run->polygon;
    nav_point rise = {polygon->rise_x, polygon->rise_y, 0}, centre = polygon->centre;
    double steps = (level - centre.z) / nav_dot(rise, rise);
    return nav_convex_clip(&run->ring, (nav_point){centre.x + steps * rise.x, centre.y + steps * rise.y, 0},
                           (nav_point){sign * rise.x, sign * rise.y, 0});
}

/* A slope is first cut into bands, so that each overlay's heights hold all of a band or none of it. */
static nav_status carve_polygon(carving *run, const nav_polygon *polygon)
{
    run->polygon = polygon;
    run->pieces->slope = nav_polygon_slope(polygon);
    NAV_TRY(find_levels(run));
    const double *levels = run->levels.items;
    for (size_t band = 0; band + 1 < run->levels.count; band++) {
        run->ring.count = 0;
        for (uint32_t side = 0; side < polygon->count; side++)
            if (!NAV_PUSH(&run->ring, polygon->sides[side].at))
                return NAV_NO_MEMORY;
        NAV_TRY(band > 0 ? cut_at_level(run, levels[band], -1) : NAV_OK);
        NAV_TRY(band + 2 < run->levels.count ? cut_at_level(run, levels[band + 1], 1) : NAV_OK);
        run->height = (levels[band] + levels[band + 1]) / 2;
        NAV_TRY(run->ring.count >= 3 ? carve_ring(run) : NAV_OK);
    }
    return NAV_OK;
}

nav_status nav_mesh_carve(const nav_mesh *mesh, const nav_mesh_tile *ground, const nav_overlay_list *overlays,
                          nav_pieces *pieces, nav_draft *draft)
{
    carving run = {mesh, overlays, pieces};
    nav_workshop_init(&run.shop);
    run.outlines = nav_alloc_zeroed(2 * overlays->count, sizeof(nav_region *));
    nav_status status = run.outlines ? NAV_OK : NAV_NO_MEMORY;
    for (uint32_t i = 0; status == NAV_OK && i < ground->count; i++) {
        run.obstacles = run.outlines + overlays->count;
        status = carve_polygon(&run, &ground->polygons[i]);
        status = status == NAV_OK ? nav_deadline_check(&draft->scratch->deadline) : status;
    }
    nav_free(run.outlines);
    nav_free(run.ring.items);
    nav_free(run.levels.items);
    NAV_TRY(nav_workshop_finish(&run.shop, draft->error));
    return status;
}
