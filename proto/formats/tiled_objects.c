/* Tiled's objects as obstacles, each under the object's id, so that a game can remove or move it. */
#include "proto/formats/tiled.h"

#include "proto/shapes.h"

#include <stdio.h>

enum { ELLIPSE_SIDES = 96 };

typedef struct {
    nav_tiled *map;
    json_t *object;
    nav_point offset;
    bool is_tile;
    json_t *ring; /* of a polygon that is yet to be checked */
} placing;

/* A step on the screen, in tiles. */
static nav_point screen_to_tiles(const nav_tiled *map, nav_point pixels)
{
    double x = pixels.x / map->tile_size.x, y = pixels.y / map->tile_size.y;
    return map->isometric ? (nav_point){y + x, y - x, 0} : (nav_point){x, y, 0};
}

/* An isometric map measures objects along its slanted axes, in the height of a tile. */
static nav_point ground_to_screen(const nav_tiled *map, double x, double y)
{
    if (!map->isometric)
        return (nav_point){x, y, 0};
    return (nav_point){(x - y) * map->tile_size.x / map->tile_size.y / 2, (x + y) / 2, 0};
}

/* From pixels relative to the object, which turns clockwise on the screen. A tile's picture stands upright. */
static json_t *place(const placing *run, double x, double y)
{
    nav_point at = ground_to_screen(run->map, nav_tiled_number(run->object, "x"), nav_tiled_number(run->object, "y"));
    nav_point arm = run->is_tile ? (nav_point){x, y, 0} : ground_to_screen(run->map, x, y);
    double angle = nav_tiled_number(run->object, "rotation") * M_PI / 180;
    at.x += run->offset.x + arm.x * cos(angle) - arm.y * sin(angle);
    at.y += run->offset.y + arm.x * sin(angle) + arm.y * cos(angle);
    at = screen_to_tiles(run->map, at);
    /* Rounding undoes the noise of a quarter turn. A tile's centre is a whole point. */
    return json_pack("[ff]", round(at.x * 1e9) / 1e9 - 0.5, round(at.y * 1e9) / 1e9 - 0.5);
}

static json_t *place_vertex(const placing *run, json_t *vertices, size_t index)
{
    json_t *vertex = json_array_get(vertices, index % json_array_size(vertices));
    return place(run, nav_tiled_number(vertex, "x"), nav_tiled_number(vertex, "y"));
}

/* An object of several parts has the ids 7.1, 7.2 and so on. */
static nav_status add(const placing *run, size_t part, const char *shape, json_t *points)
{
    json_t *obstacle = json_pack("{so}", shape, points);
    if (!obstacle)
        return NAV_FAIL(run->map->in.error, NAV_INVALID, "has a position, size or rotation that is not a number");
    double id = nav_tiled_number(run->object, "id");
    char name[48];
    snprintf(name, sizeof name, part ? "%.15g.%zu" : "%.15g", id, part);
    if (id > 0)
        json_object_set_new(obstacle, "id", json_string(name));
    run->map->obstacles = run->map->obstacles ? run->map->obstacles : json_array();
    json_array_append_new(run->map->obstacles, obstacle);
    return NAV_OK;
}

static nav_status add_outline(placing *run, json_t *vertices, bool closed)
{
    size_t count = json_array_size(vertices);
    if (closed && count >= 3) {
        json_t *ring = json_array();
        for (size_t i = 0; i < count && ring; i++)
            ring = json_array_append_new(ring, place_vertex(run, vertices, i)) == 0 ? ring : NULL;
        run->ring = json_incref(ring); /* it outlasts its obstacle */
        return add(run, 0, "polygon", ring);
    }
    for (size_t i = 1; i < count; i++)
        NAV_TRY(add(run, count > 2 ? i : 0, "segment",
                    json_pack("[oo]", place_vertex(run, vertices, i - 1), place_vertex(run, vertices, i))));
    return NAV_OK;
}

static nav_status add_ellipse(const placing *run, double width, double height)
{
    json_t *ring = json_array();
    for (int i = 0; i < ELLIPSE_SIDES && ring; i++) {
        double angle = 2 * M_PI * i / ELLIPSE_SIDES;
        json_t *point = place(run, width / 2 * (1 + cos(angle)), height / 2 * (1 + sin(angle)));
        ring = json_array_append_new(ring, point) == 0 ? ring : NULL;
    }
    return add(run, 0, "polygon", ring);
}

/* Where a tile object's position lies in its picture, as shares of the width and height. */
static nav_point anchor_of_tile(const placing *run)
{
    uint32_t gid = (uint32_t)nav_clamp(nav_tiled_number(run->object, "gid"), 0, UINT32_MAX) & NAV_TILED_GID_MASK;
    const char *side = nav_tiled_text(nav_tiled_tileset(run->map, gid), "objectalignment");
    if (!*side || strcmp(side, "unspecified") == 0)
        side = run->map->isometric ? "bottom" : "bottomleft";
    return (nav_point){0.5 + 0.5 * (!!strstr(side, "right") - !!strstr(side, "left")),
                       0.5 + 0.5 * (!!strstr(side, "bottom") - !!strstr(side, "top")), 0};
}

static nav_status add_object(void *context)
{
    placing *run = context;
    json_t *object = run->object, *polygon = json_object_get(object, "polygon");
    if (json_object_get(object, "template"))
        return NAV_FAIL(run->map->in.error, NAV_UNSUPPORTED,
                        "takes its shape from the template \"%.60s\", which is another file; export the map from Tiled "
                        "with \"Detach templates\"",
                        nav_tiled_text(object, "template"));
    if (polygon || json_object_get(object, "polyline"))
        return add_outline(run, polygon ? polygon : json_object_get(object, "polyline"), polygon != NULL);
    double width = nav_tiled_number(object, "width"), height = nav_tiled_number(object, "height");
    run->is_tile = json_object_get(object, "gid") != NULL;
    nav_point anchor = run->is_tile ? anchor_of_tile(run) : (nav_point){0};
    double left = -anchor.x * width, top = -anchor.y * height, right = left + width, bottom = top + height;
    if (width == 0 || height == 0)
        return add(run, 0, "segment", json_pack("[oo]", place(run, left, top), place(run, right, bottom)));
    if (json_is_true(json_object_get(object, "ellipse")))
        return add_ellipse(run, width, height);
    return add(run, 0, "polygon",
               json_pack("[oooo]", place(run, left, top), place(run, right, top), place(run, right, bottom),
                         place(run, left, bottom)));
}

/* Tiled lets a polygon cross itself, which an obstacle may not. Such a one becomes part of the ground. */
static nav_status untangle(nav_tiled *map, json_t *ring)
{
    nav_shape shape;
    nav_points points;
    nav_status status = nav_polygon_type.decode(&map->in, &(nav_member){.type = &nav_polygon_type}, ring, &shape);
    if (status != NAV_INVALID)
        return status;
    nav_error_clear(map->in.error);
    json_array_remove(map->obstacles, json_array_size(map->obstacles) - 1);
    NAV_TRY(nav_decode_list(&map->in, &(nav_member){.type = &nav_flats_type}, ring, &points));
    shape = nav_shape_make(NAV_SHAPE_POLYGON, points.items, points.count, 0);
    const nav_grid lattice = {.layout = map->layout};
    nav_point low = nav_grid_to_cells(&lattice, shape.bounds.low),
              high = nav_grid_to_cells(&lattice, shape.bounds.high);
    nav_cell first = nav_grid_clamp(&lattice, low.x, low.y), last = nav_grid_clamp(&lattice, high.x, high.y);
    for (nav_cell cell = first; cell.y <= last.y; cell.y++) {
        for (cell.x = first.x; cell.x <= last.x; cell.x++) {
            map->blocked[(size_t)cell.y * map->layout.width + cell.x] |=
                nav_shape_overlap(&shape, nav_grid_box(&lattice, cell, cell)) != NAV_APART;
            NAV_TRY(nav_scratch_spend(map->scratch, points.count));
        }
    }
    return NAV_OK;
}

nav_status nav_tiled_add_objects(nav_tiled *map, json_t *layer, nav_point offset)
{
    json_t *objects = json_object_get(layer, "objects");
    for (size_t i = 0; i < json_array_size(objects); i++) {
        placing run = {map, json_array_get(objects, i), offset};
        nav_status status = nav_json_build(map->in.arena, add_object, &run);
        status = status == NAV_OK && run.ring ? untangle(map, run.ring) : status;
        NAV_TRY(nav_in_member(map->in.error, "objects", nav_in_item(map->in.error, i, status)));
        NAV_TRY(nav_scratch_spend(map->scratch, 256));
    }
    return NAV_OK;
}
