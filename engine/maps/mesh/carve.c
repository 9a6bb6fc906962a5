/* Cuts the obstacles out of a tile's ground, and divides the rest among the regions. */
#include "engine/maps/mesh/internal.h"

typedef struct {
    const nav_mesh *mesh;
    const nav_overlay_list *overlays;
    nav_pieces *pieces;
    nav_workshop shop;
    const nav_region **outlines; /* by overlay; each is drawn when it is first needed */
    const nav_region **obstacles;
    nav_point_list ring;
} carving;

static const nav_region *outline_near(carving *run, size_t index, nav_overlay_type type, const nav_polygon *polygon)
{
    const nav_overlay *overlay = run->overlays->items[index];
    const nav_world *world = &run->mesh->map.world;
    if (overlay->type != type || !nav_rects_touch(nav_overlay_reach(world, overlay), polygon->bounds))
        return NULL;
    if (!run->outlines[index])
        run->outlines[index] = nav_region_around(
            &run->shop, &overlay->shape, type == NAV_OBSTACLE ? world->agent_radius : 0, nav_mesh_thinnest(run->mesh));
    return run->outlines[index];
}

static nav_status carve_polygon(carving *run, const nav_polygon *polygon)
{
    nav_workshop *shop = &run->shop;
    size_t obstacle_count = 0, region_count = 0;
    for (size_t i = 0; i < run->overlays->count; i++) {
        run->obstacles[obstacle_count] = outline_near(run, i, NAV_OBSTACLE, polygon);
        obstacle_count += run->obstacles[obstacle_count] != NULL;
        region_count += outline_near(run, i, NAV_REGION, polygon) != NULL;
    }
    run->ring.count = 0;
    for (uint32_t side = 0; side < polygon->count; side++)
        if (!NAV_PUSH(&run->ring, polygon->sides[side].at))
            return NAV_NO_MEMORY;
    if (obstacle_count + region_count == 0)
        return nav_pieces_add_ring(run->pieces, run->ring.items, run->ring.count, polygon->cost, polygon->area);

    const nav_region *left = nav_convex_minus(shop, (nav_points){run->ring.items, run->ring.count}, run->obstacles,
                                              obstacle_count, nav_mesh_thinnest(run->mesh));
    for (size_t i = run->overlays->count; i-- > 0;) { /* the latest region has first pick */
        const nav_overlay *overlay = run->overlays->items[i];
        const nav_region *region = outline_near(run, i, NAV_REGION, polygon);
        if (!region)
            continue;
        NAV_TRY(nav_pieces_add_region(run->pieces, shop, nav_region_common(shop, left, region), run->mesh->noise,
                                      overlay->cost, overlay->area));
        left = nav_region_minus(shop, left, region);
    }
    return nav_pieces_add_region(run->pieces, shop, left, run->mesh->noise, polygon->cost, polygon->area);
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
    NAV_TRY(nav_workshop_finish(&run.shop, draft->error));
    return status;
}
