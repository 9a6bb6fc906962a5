#include "engine/maps/mesh/stitch.h"

#include "engine/maps/mesh/internal.h"

#include <stdio.h>

typedef struct {
    nav_faces faces;
    nav_world world;
    double climb;
    const nav_limits *limits;
    nav_scratch *scratch;
    nav_error *error;
    nav_point_list ring;
    nav_overlay_list overlays;
} stitching;

static nav_status move_ring(stitching *run, const nav_point *points, size_t count, nav_point offset)
{
    if (!NAV_RESERVE(&run->ring, count))
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        nav_point at = nav_plus(points[i], offset);
        double size = nav_max(fabs(at.x), nav_max(fabs(at.y), fabs(at.z)));
        NAV_TRY(
            nav_in_member(run->error, "offset", nav_limit_check(run->limits, NAV_LIMIT_MAGNITUDE, size, run->error)));
        run->ring.items[i] = at;
    }
    return NAV_OK;
}

static nav_status carry_area(stitching *run, const nav_map *source, nav_area *area)
{
    return *area ? nav_areas_intern(&run->faces.areas, nav_areas_name(source->areas, *area), area, run->error) : NAV_OK;
}

static nav_status add_ground(stitching *run, const nav_mesh *mesh, nav_point offset)
{
    for (uint32_t index = 0; index < mesh->ground.count; index++) {
        const nav_mesh_tile *tile = nav_tile_at(&mesh->ground, index);
        NAV_TRY(nav_limit_check(run->limits, NAV_LIMIT_POLYGONS, (double)(run->faces.faces.count + tile->count),
                                run->error));
        for (const nav_polygon *polygon = tile->polygons; polygon < tile->polygons + tile->count; polygon++) {
            nav_face face = {
                .cost = polygon->cost, .area = polygon->area, .climb = nav_max(polygon->climb, run->climb)};
            NAV_TRY(carry_area(run, &mesh->map, &face.area));
            NAV_TRY(nav_polygon_ring(mesh, polygon, &run->ring));
            NAV_TRY(move_ring(run, run->ring.items, polygon->count, offset));
            NAV_TRY(nav_faces_add_ring(&run->faces, run->ring.items, polygon->count, face));
        }
        NAV_TRY(nav_scratch_spend(run->scratch, 16 * tile->count));
    }
    return NAV_OK;
}

static nav_status add_overlay(stitching *run, const nav_mesh *mesh, size_t part, nav_point offset,
                              const nav_overlay *overlay)
{
    const nav_shape *shape = &overlay->shape;
    nav_overlay copy = {.type = overlay->type,
                        .enabled = overlay->enabled,
                        .directed = overlay->directed,
                        .area = overlay->area,
                        .cost = overlay->cost};
    NAV_TRY(carry_area(run, &mesh->map, &copy.area));
    NAV_TRY(
        move_ring(run, shape->points, shape->count, overlay->type == NAV_LINK ? offset : nav_mesh_plan(mesh, offset)));
    copy.shape = nav_shape_make(shape->type, run->ring.items, shape->count, shape->radius);
    copy.shape.low_height = shape->low_height + nav_mesh_turn(mesh, offset).z;
    copy.shape.high_height = shape->high_height + nav_mesh_turn(mesh, offset).z;
    const char *id = nav_overlay_id(overlay);
    char prefixed[NAV_LONGEST_NAME + 1];
    if (nav_world_find(&run->world, copy.type, id)) {
        if (snprintf(prefixed, sizeof prefixed, "%zu:%s", part, id) > NAV_LONGEST_NAME ||
            nav_world_find(&run->world, copy.type, prefixed))
            return NAV_FAIL_AT(run->error, "map", NAV_INVALID, "an earlier part has the id \"%.60s\" too; rename one",
                               id);
        id = prefixed;
    }
    return nav_world_put(&run->world, &copy, id);
}

static nav_status check_part(const nav_stitched *part, const nav_map *first, nav_error *error)
{
    const nav_map *map = part->map;
    if (map->kind != &nav_mesh_kind)
        return NAV_FAIL_AT(error, "map", NAV_UNSUPPORTED, "is a %s, and only meshes can be stitched", map->kind->noun);
    if (nav_mesh_of(map)->up != nav_mesh_of(first)->up)
        return NAV_FAIL_AT(error, "map", NAV_INVALID, "must be flat if the first is, or else have the same \"up\"");
    if (map->world.agent_radius != first->world.agent_radius)
        return NAV_FAIL_AT(error, "map", NAV_INVALID, "has an agent_radius of %g, and the first has %g",
                           map->world.agent_radius, first->world.agent_radius);
    return part->offset.dimensions
               ? nav_in_member(error, "offset", nav_map_check_point(map, part->offset.dimensions, error))
               : NAV_OK;
}

static nav_status add_part(stitching *run, const nav_stitched *parts, size_t index)
{
    NAV_TRY(check_part(&parts[index], parts->map, run->error));
    const nav_mesh *mesh = nav_mesh_of(parts[index].map);
    run->faces.up = mesh->up;
    run->world.agent_radius = mesh->map.world.agent_radius;
    if (run->climb > 0 && mesh->up == NAV_FLAT)
        return NAV_FAIL_AT(run->error, "map", NAV_UNSUPPORTED, "is flat, so \"max_climb\" has no meaning");
    NAV_TRY(add_ground(run, mesh, parts[index].offset.point));
    for (nav_overlay_type type = NAV_OBSTACLE; type <= NAV_LINK; type++) {
        NAV_TRY(nav_world_list(&mesh->map.world, type, &run->overlays));
        for (size_t i = 0; i < run->overlays.count; i++)
            NAV_TRY(add_overlay(run, mesh, index, parts[index].offset.point, run->overlays.items[i]));
    }
    return NAV_OK;
}

nav_status nav_mesh_stitch(const nav_stitched *parts, size_t count, double weld, double climb, const nav_limits *limits,
                           nav_scratch *scratch, nav_map **map, nav_error *error)
{
    stitching run = {.faces.weld = weld, .climb = climb, .limits = limits, .scratch = scratch, .error = error};
    nav_status status = NAV_OK;
    size_t unused;
    for (size_t i = 0; status == NAV_OK && i < count; i++)
        status = nav_in_item(error, i, add_part(&run, parts, i));
    status = status == NAV_OK ? nav_mesh_create(&run.faces, limits, scratch, map, &unused, error) : status;
    if (status == NAV_OK && !nav_world_is_empty(&run.world))
        status = nav_map_lay_world(map, &run.world, (nav_edits){0}, limits, scratch, error);
    nav_faces_finish(&run.faces);
    nav_world_finish(&run.world);
    nav_free(run.ring.items);
    nav_free(run.overlays.items);
    return status;
}
