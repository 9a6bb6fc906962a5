/* A map of the Tiled editor, saved as JSON. The file does not say what blocks, so the options do. */
#include "proto/formats/tiled.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char **items;
    size_t count;
} names;

typedef struct {
    nav_tiled map;
    names layers;
    const char *property;
    bool *layer_found;
    char listing[200]; /* the file's layers, for a message */
    struct {
        double *items;
        size_t count;
    } solid;      /* the tiles that have the property, in order */
    nav_box span; /* of the tiles */
} reading;

static const nav_type names_type = NAV_LIST_OF(nav_text_type);

const nav_member nav_tiled_options[] = {
    {"layer", &names_type, offsetof(reading, layers)},
    {"property", &nav_text_type, offsetof(reading, property)},
    {0},
};

/* What a layer takes over from the groups that it is in. */
typedef struct {
    bool blocks;
    nav_point offset;
} setting;

typedef nav_status layer_visitor(reading *run, json_t *layer, setting within);

static nav_status visit_layers(reading *run, json_t *parent, setting outer, layer_visitor *visit)
{
    json_t *layers = json_object_get(parent, "layers");
    for (size_t i = 0; i < json_array_size(layers); i++) {
        json_t *layer = json_array_get(layers, i);
        setting within = outer;
        within.offset.x += nav_tiled_number(layer, "offsetx");
        within.offset.y += nav_tiled_number(layer, "offsety");
        for (size_t wanted = 0; wanted < run->layers.count; wanted++)
            if (strcmp(run->layers.items[wanted], nav_tiled_text(layer, "name")) == 0 &&
                strcmp(nav_tiled_text(layer, "type"), "imagelayer") != 0)
                within.blocks = run->layer_found[wanted] = true;
        nav_status status = visit(run, layer, within);
        status = status == NAV_OK ? visit_layers(run, layer, within, visit) : status;
        NAV_TRY(nav_in_member(run->map.in.error, "layers", nav_in_item(run->map.in.error, i, status)));
        NAV_TRY(nav_scratch_spend(run->map.scratch, 16 + run->layers.count));
    }
    return NAV_OK;
}

static nav_status list_layer(reading *run, json_t *layer, setting within)
{
    size_t used = strlen(run->listing), room = sizeof run->listing - used;
    const char *name = nav_tiled_text(layer, "name");
    if (strcmp(nav_tiled_text(layer, "type"), "imagelayer") == 0 || (used && run->listing[used - 1] == '.'))
        return NAV_OK;
    if (strlen(name) + sizeof ", \"\", ..." <= room)
        snprintf(run->listing + used, room, "%s\"%s\"", used ? ", " : "", name);
    else
        snprintf(run->listing + used, room, ", ...");
    return NAV_OK;
}

static nav_status check_choice(reading *run, json_t *document)
{
    nav_error *error = run->map.in.error;
    run->layer_found = nav_arena_zeroed(run->map.in.arena, run->layers.count + 1, sizeof *run->layer_found);
    if (!run->layer_found)
        return NAV_NO_MEMORY;
    NAV_TRY(visit_layers(run, document, (setting){0}, list_layer));
    if (run->layers.count == 0 && !run->property)
        return NAV_FAIL(error, NAV_INVALID, "say what blocks, with layer=NAME or property=NAME; the layers are %s",
                        run->listing);
    for (size_t i = 0; i < run->layers.count; i++)
        if (!run->layer_found[i])
            return NAV_FAIL(error, NAV_INVALID, "no layer of tiles or objects is named \"%.40s\"; the layers are %s",
                            run->layers.items[i], run->listing);
    return NAV_OK;
}

static nav_status note_if_true(reading *run, json_t *value, double gid)
{
    bool solid = json_is_true(value) || (json_is_string(value) && strcmp(json_string_value(value), "true") == 0);
    return !solid || NAV_ARENA_PUSH(run->map.in.arena, &run->solid, gid) ? NAV_OK : NAV_NO_MEMORY;
}

static nav_status find_solid_in(reading *run, json_t *tileset)
{
    double first = nav_tiled_number(tileset, "firstgid");
    json_t *tiles = json_object_get(tileset, "tiles");
    for (size_t i = 0; i < json_array_size(tiles); i++) {
        json_t *tile = json_array_get(tiles, i), *properties = json_object_get(tile, "properties");
        for (size_t j = 0; j < json_array_size(properties); j++) {
            json_t *property = json_array_get(properties, j);
            if (strcmp(nav_tiled_text(property, "name"), run->property) == 0)
                NAV_TRY(note_if_true(run, json_object_get(property, "value"), first + nav_tiled_number(tile, "id")));
        }
    }
    json_t *by_id = json_object_get(tileset, "tileproperties"); /* before Tiled 1.2 */
    for (void *entry = json_object_iter(by_id); entry; entry = json_object_iter_next(by_id, entry))
        NAV_TRY(note_if_true(run, json_object_get(json_object_iter_value(entry), run->property),
                             first + strtod(json_object_iter_key(entry), NULL)));
    return NAV_OK;
}

static nav_status find_solid_tiles(reading *run)
{
    for (size_t i = 0; i < json_array_size(run->map.tilesets); i++)
        NAV_TRY(find_solid_in(run, json_array_get(run->map.tilesets, i)));
    if (run->solid.count)
        qsort(run->solid.items, run->solid.count, sizeof(double), nav_compare_numbers);
    return NAV_OK;
}

static nav_status has_property(const reading *run, uint32_t gid, bool *solid)
{
    const char *source = nav_tiled_text(nav_tiled_tileset(&run->map, gid), "source");
    if (*source)
        return NAV_FAIL(run->map.in.error, NAV_UNSUPPORTED,
                        "uses the tileset \"%.60s\", whose properties are in another file; export the map from Tiled "
                        "with \"Embed tilesets\", or use layer=NAME",
                        source);
    *solid = run->solid.count &&
             bsearch(&(double){gid}, run->solid.items, run->solid.count, sizeof(double), nav_compare_numbers);
    return NAV_OK;
}

static nav_status lay_tiles(reading *run, const uint32_t *gids, nav_cell corner, nav_cell size, bool blocks)
{
    uint32_t judged = 0;
    bool solid = blocks;
    for (int y = 0; y < size.y; y++) {
        for (int x = 0; x < size.x; x++) {
            uint32_t gid = *gids++;
            nav_point at = {(double)corner.x + x, (double)corner.y + y, 0};
            if (gid && !run->map.blocked)
                nav_box_include(&run->span, at);
            if (!gid || !run->map.blocked)
                continue;
            NAV_TRY(blocks || gid == judged ? NAV_OK : has_property(run, gid, &solid));
            judged = gid;
            if (solid && at.x >= run->span.low.x && at.x <= run->span.high.x && at.y >= run->span.low.y &&
                at.y <= run->span.high.y)
                run->map.blocked[(size_t)((at.y - run->span.low.y) * run->map.layout.width + at.x - run->span.low.x)] =
                    true;
        }
        NAV_TRY(nav_scratch_spend(run->map.scratch, (size_t)size.x));
    }
    return NAV_OK;
}

static nav_status read_whole(const reading *run, json_t *object, const char *name, double least, int32_t *whole)
{
    const nav_member rule = {.type = &nav_whole_type, .min = least, .max = 1 << 30};
    json_t *value = json_object_get(object, name);
    double number = 0;
    if (value || least > 0)
        NAV_TRY(nav_in_member(run->map.in.error, name, nav_whole_type.decode(&run->map.in, &rule, value, &number)));
    *whole = (int32_t)number;
    return NAV_OK;
}

/* `block` is the layer itself, or one of its chunks. */
static nav_status read_block(reading *run, json_t *layer, json_t *block, bool blocks)
{
    nav_cell corner, size;
    NAV_TRY(read_whole(run, block, "x", -(1 << 30), &corner.x));
    NAV_TRY(read_whole(run, block, "y", -(1 << 30), &corner.y));
    NAV_TRY(read_whole(run, block, "width", 1, &size.x));
    NAV_TRY(read_whole(run, block, "height", 1, &size.y));
    NAV_TRY(nav_limit_check(run->map.in.limits, NAV_LIMIT_CELLS, (double)size.x * size.y, run->map.in.error));
    uint32_t *gids = NULL;
    nav_status status =
        nav_tiled_decode(&run->map, layer, json_object_get(block, "data"), (size_t)size.x * size.y, &gids);
    status = status == NAV_OK ? lay_tiles(run, gids, corner, size, blocks) : status;
    nav_free(gids);
    return nav_in_member(run->map.in.error, "data", status);
}

static nav_status read_layer(reading *run, json_t *layer, setting within)
{
    nav_error *error = run->map.in.error;
    if (run->map.blocked && within.blocks)
        NAV_TRY(nav_tiled_add_objects(&run->map, layer, within.offset));
    if (strcmp(nav_tiled_text(layer, "type"), "tilelayer") != 0 ||
        (run->map.blocked && !within.blocks && !run->property))
        return NAV_OK;
    json_t *chunks = json_object_get(layer, "chunks");
    for (size_t i = 0; i < json_array_size(chunks); i++) {
        nav_status status = read_block(run, layer, json_array_get(chunks, i), within.blocks);
        NAV_TRY(nav_in_member(error, "chunks", nav_in_item(error, i, status)));
    }
    return chunks ? NAV_OK : read_block(run, layer, layer, within.blocks);
}

static nav_status read_geometry(reading *run, json_t *document)
{
    nav_error *error = run->map.in.error;
    const char *orientation = nav_tiled_text(document, "orientation");
    run->map.isometric = strcmp(orientation, "isometric") == 0;
    if (*orientation && !run->map.isometric && strcmp(orientation, "orthogonal") != 0)
        return NAV_FAIL_AT(error, "orientation", NAV_UNSUPPORTED,
                           "the map is %.40s; only orthogonal and isometric maps are grids of squares", orientation);
    nav_cell tile;
    NAV_TRY(read_whole(run, document, "tilewidth", 1, &tile.x));
    NAV_TRY(read_whole(run, document, "tileheight", 1, &tile.y));
    run->map.tile_size = (nav_point){tile.x, tile.y, 0};
    run->map.tilesets = json_object_get(document, "tilesets");
    return NAV_OK;
}

static nav_status measure(reading *run, json_t *document)
{
    run->span = (nav_box){{INFINITY, INFINITY, 0}, {-INFINITY, -INFINITY, 0}};
    if (json_is_true(json_object_get(document, "infinite")))
        NAV_TRY(visit_layers(run, document, (setting){0}, read_layer));
    if (isinf(run->span.low.x)) {
        nav_cell size;
        NAV_TRY(read_whole(run, document, "width", 1, &size.x));
        NAV_TRY(read_whole(run, document, "height", 1, &size.y));
        run->span = (nav_box){{0, 0, 0}, {size.x - 1, size.y - 1, 0}};
    }
    double width = run->span.high.x - run->span.low.x + 1, height = run->span.high.y - run->span.low.y + 1;
    NAV_TRY(nav_limit_check(run->map.in.limits, NAV_LIMIT_CELLS, width * height, run->map.in.error));
    run->map.layout = (nav_layout){.size = {(int32_t)width, (int32_t)height}, run->span.low, 1, 8};
    return nav_grid_check_layout(&run->map.layout, run->map.in.limits, run->map.in.error);
}

static nav_status paint(void *context, nav_cell corner, nav_cell size, nav_canvas *canvas, nav_error *error)
{
    const reading *run = context;
    for (int y = 0; y < size.y; y++)
        for (int x = 0; x < size.x; x++)
            canvas->open[y] |=
                (uint64_t)!run->map.blocked[(size_t)(corner.y + y) * run->map.layout.width + corner.x + x] << x;
    return nav_scratch_spend(run->map.scratch, NAV_TILE_CELLS);
}

static nav_status lay_objects(nav_upload *upload, reading *run)
{
    nav_status status =
        nav_read_world(upload, &run->map.in, &(nav_world_document){.lists[NAV_OBSTACLE] = run->map.obstacles});
    if (status != NAV_OK && upload->error->pointer[0]) { /* into a world that the client never wrote */
        upload->error->pointer[0] = '\0';
        nav_error_describe(upload->error, "an object will not do as an obstacle: %s", upload->error->detail);
    }
    return status;
}

nav_status nav_read_tiled(nav_upload *upload)
{
    reading run = {.map = {{&upload->scratch->arena, upload->limits, upload->error}, upload->scratch}};
    json_t *document;
    NAV_TRY(nav_read_options(upload, nav_tiled_options, &run));
    NAV_TRY(nav_refuse_xml(upload));
    NAV_TRY(nav_json_parse(run.map.in.arena, upload->body, &document, upload->error));
    if (!json_is_array(json_object_get(document, "layers")))
        return NAV_FAIL_AT(upload->error, "layers", NAV_INVALID, "is missing, so this is not a map from Tiled");
    NAV_TRY(read_geometry(&run, document));
    NAV_TRY(check_choice(&run, document));
    NAV_TRY(run.property ? find_solid_tiles(&run) : NAV_OK);
    NAV_TRY(measure(&run, document));
    run.map.blocked = nav_arena_zeroed(run.map.in.arena, (size_t)run.map.layout.width * run.map.layout.height,
                                       sizeof *run.map.blocked);
    if (!run.map.blocked)
        return NAV_NO_MEMORY;
    NAV_TRY(visit_layers(&run, document, (setting){0}, read_layer));
    if (run.property && run.solid.count == 0)
        return NAV_FAIL(upload->error, NAV_INVALID, "no tile has a property \"%.60s\" that is true", run.property);
    NAV_TRY(nav_grid_create(&run.map.layout, paint, &run, NULL, upload->limits, &upload->map, upload->error));
    return lay_objects(upload, &run);
}
