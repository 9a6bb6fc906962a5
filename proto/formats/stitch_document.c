/* A mesh document's "stitch": the other meshes that it joins. */
#include "engine/maps/mesh/stitch.h"
#include "proto/formats/internal.h"
#include "proto/values.h"

typedef struct {
    const char *map;
    nav_place offset;
} named_part;

typedef struct {
    named_part *items;
    size_t count;
} named_parts;

static const nav_member part_members[] = {
    {"map", &nav_text_type, offsetof(named_part, map), .required = true},
    {"offset", &nav_point_type, offsetof(named_part, offset)},
    {0},
};

static const nav_type part_type = NAV_OBJECT_OF(named_part, part_members);
static const nav_type parts_type = NAV_LIST_OF(part_type);

/* A map that is named twice is looked up once, so that both copies are of one version. */
static nav_status find_part(nav_upload *upload, const named_part *named, nav_stitched *parts, size_t index)
{
    parts[index].offset = named[index].offset;
    NAV_TRY(nav_scratch_spend(upload->scratch, index));
    for (size_t earlier = 0; earlier < index; earlier++) {
        if (strcmp(named[earlier].map, named[index].map) == 0) {
            parts[index].map = nav_map_retain(parts[earlier].map);
            return NAV_OK;
        }
    }
    if (!upload->find_map)
        return NAV_FAIL(upload->error, NAV_NOT_FOUND, "there are no other maps");
    return upload->find_map(upload->context, named[index].map, &parts[index].map, upload->error);
}

nav_status nav_read_stitch(nav_upload *upload, const nav_decoding *in, json_t *list, double weld, double max_climb)
{
    named_parts named;
    NAV_TRY(nav_decode_list(in, &(nav_member){.type = &parts_type, .min = 1}, list, &named));
    nav_stitched *parts = nav_arena_zeroed(in->arena, named.count, sizeof *parts);
    if (!parts)
        return NAV_NO_MEMORY;
    nav_status status = NAV_OK;
    for (size_t i = 0; status == NAV_OK && i < named.count; i++)
        status = nav_in_item(in->error, i, nav_in_member(in->error, "map", find_part(upload, named.items, parts, i)));
    if (status == NAV_OK)
        status = nav_mesh_stitch(parts, named.count, weld, max_climb, upload->limits, upload->scratch, &upload->map,
                                 in->error);
    for (size_t i = 0; i < named.count; i++)
        nav_map_release(parts[i].map);
    return status;
}
