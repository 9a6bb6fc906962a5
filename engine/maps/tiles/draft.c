/* The beginning and end of a PATCH, and what it tells the client has changed. */
#include "engine/maps/tiles/easels.h"
#include "engine/maps/tiles/internal.h"

nav_status nav_tile_map_begin_draft(nav_draft *draft)
{
    const nav_tile_map *base = (const nav_tile_map *)draft->base;
    nav_tile_map *map = nav_alloc_zeroed(1, sizeof *map);
    if (!map)
        return NAV_NO_MEMORY;
    draft->map = &map->map;
    NAV_TRY(nav_map_init_copy(&map->map, &base->map));
    map->form = base->form;
    map->layout = base->layout;
    map->shift = base->shift;
    map->row_shift = base->row_shift;
    map->layer_shift = base->layer_shift;
    draft->state = nav_easels_create(&map->tiles, map->form->pack, draft->scratch);
    /* The world is laid on the ground again at the end. */
    return draft->state ? nav_chunks_copy(&map->tiles, nav_ground_tiles(base)) : NAV_NO_MEMORY;
}

nav_status nav_tile_map_seal_draft(nav_draft *draft)
{
    NAV_TRY(nav_easels_pack_all(draft->state));
    if (!nav_world_is_empty(&draft->map->world))
        NAV_TRY(nav_lay_world_on_tiles(draft));
    return nav_tile_map_seal((nav_tile_map *)draft->map, (const nav_tile_map *)draft->base);
}

void nav_note_changed_cells(nav_draft *draft, nav_voxel low, nav_voxel high)
{
    nav_box_include_box(&draft->changed, nav_cells_box((const nav_tile_map *)draft->map, low, high));
}

/* A client is told of whole cells. What has no thickness and lies between two cells belongs to the second. */
static void note_overlay(nav_draft *draft, const nav_overlay *overlay)
{
    const nav_tile_map *map = (const nav_tile_map *)draft->map;
    nav_box box = nav_overlay_box(&map->map.world, overlay);
    nav_box_include_box(&draft->changed, box);
    if (!nav_rects_touch(nav_rect_of(box), nav_rect_of(map->map.bounds)))
        return;
    nav_point hair = {1e-9, 1e-9, 1e-9};
    nav_voxel first = nav_nearest_cell(map, nav_plus(nav_world_to_cells(map, box.low), hair));
    nav_voxel last = nav_nearest_cell(map, nav_minus(nav_world_to_cells(map, box.high), hair));
    nav_note_changed_cells(draft, first, first);
    nav_note_changed_cells(draft, last, last);
}

nav_status nav_edit_over_cells(nav_draft *draft, const nav_edit *edit, nav_error *error)
{
    return nav_edit_world(draft, edit, note_overlay, error);
}
