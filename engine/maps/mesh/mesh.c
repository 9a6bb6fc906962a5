#include "engine/maps/mesh/internal.h"

static nav_mesh *create(const nav_map_kind *kind)
{
    nav_mesh *mesh = nav_alloc_zeroed(1, sizeof *mesh);
    if (mesh)
        nav_map_init(&mesh->map, kind);
    return mesh;
}

void nav_mesh_set_up(nav_mesh *mesh, nav_up up)
{
    mesh->up = up;
    mesh->map.dimensions = up == NAV_FLAT ? 2 : 3;
}

nav_status nav_mesh_create_blank(double cell_size, nav_map **map)
{
    nav_mesh *mesh = create(cell_size > 0 ? &nav_quadtree_kind : &nav_mesh_kind);
    if (!mesh)
        return NAV_NO_MEMORY;
    mesh->cell_size = cell_size;
    nav_mesh_set_up(mesh, NAV_FLAT);
    mesh->map.metric = NAV_METRIC_EUCLIDEAN;
    *map = &mesh->map;
    return NAV_OK;
}

static void destroy(nav_map *map)
{
    nav_mesh *mesh = (nav_mesh *)map;
    nav_chunks_finish(&mesh->ground);
    nav_chunks_finish(&mesh->cut);
    nav_chunks_finish(&mesh->tiles);
    nav_chunk_release(mesh->tile_tree);
    nav_chunk_release(mesh->parts);
    nav_chunk_release(mesh->jumps);
    nav_free(mesh);
}

static nav_status begin_draft(nav_draft *draft)
{
    const nav_mesh *base = (const nav_mesh *)draft->base;
    nav_mesh *mesh = create(base->map.kind);
    if (!mesh)
        return NAV_NO_MEMORY;
    draft->map = &mesh->map;
    NAV_TRY(nav_map_init_copy(&mesh->map, &base->map));
    mesh->up = base->up;
    mesh->degenerate_faces = base->degenerate_faces;
    mesh->cell_size = base->cell_size;
    mesh->noise = base->noise;
    mesh->tile_shift = base->tile_shift;
    mesh->crowd = base->crowd;
    mesh->tile_tree = nav_chunk_retain(base->tile_tree);
    mesh->parts = nav_chunk_retain(base->parts);
    NAV_TRY(nav_chunks_copy(&mesh->ground, &base->ground));
    NAV_TRY(nav_chunks_copy(&mesh->cut, &base->cut));
    return nav_chunks_copy(&mesh->tiles, &base->tiles);
}

static nav_status follow(nav_draft *own, const nav_world *world)
{
    NAV_TRY(own->base ? begin_draft(own) : nav_mesh_create_blank(0, &own->map));
    nav_world_finish(&own->map->world);
    NAV_TRY(nav_world_copy(&own->map->world, world));
    return nav_mesh_seal(own);
}

nav_status nav_mesh_follow_world(const nav_mesh *old, const nav_draft *draft, const nav_mesh **mesh)
{
    nav_draft own = *draft;
    own.base = (const nav_map *)old;
    own.map = NULL;
    nav_status status = follow(&own, &draft->map->world);
    if (status == NAV_OK)
        *mesh = (const nav_mesh *)own.map;
    else
        nav_map_release(own.map);
    return status;
}

static nav_point ground_position(const nav_map *map, nav_node node)
{
    return nav_mesh_polygon((const nav_mesh *)map, node)->centre;
}

static nav_point position(const nav_map *map, nav_node node)
{
    return nav_mesh_turn((const nav_mesh *)map, ground_position(map, node));
}

static nav_status open_view(nav_view *view, nav_error *error)
{
    if (view->filter->avoid.count)
        return NAV_FAIL_AT(error, "avoid", NAV_UNSUPPORTED, "cannot be part of a view of a %s", view->map->kind->noun);
    view->one_cost = ((const nav_mesh *)view->map)->least_cost == view->map->max_cost && !view->reweighed;
    view->state = nav_view_alloc(view, 1, sizeof(nav_mesh_view));
    return view->status;
}

static bool is_walkable(nav_view *view, nav_node node)
{
    return nav_mesh_is_open(view, node);
}

static nav_node next_node(nav_view *view, nav_node node)
{
    const nav_mesh *mesh = (const nav_mesh *)view->map;
    for (uint32_t mask = (1U << mesh->tile_shift) - 1; node < mesh->map.node_limit; node++) {
        if ((node & mask) >= nav_tile_at(&mesh->tiles, node >> mesh->tile_shift)->count)
            node |= mask;
        else if (nav_mesh_is_open(view, node))
            return node;
    }
    return NAV_NO_NODE;
}

static double from_centre(const nav_view *view, nav_node node, nav_point point)
{
    const nav_polygon *polygon = nav_mesh_polygon((const nav_mesh *)view->map, node);
    return nav_polygon_cost(view, polygon) * nav_distance(position(view->map, node), point);
}

double nav_jump_arc_cost(const nav_view *view, const nav_jump *jump)
{
    return from_centre(view, jump->from_node, jump->from) + jump->cost + from_centre(view, jump->to_node, jump->to);
}

/* From centre to centre, by the middle of the side between. */
static nav_arcs arcs(nav_view *view, nav_node node)
{
    const nav_mesh *mesh = (const nav_mesh *)view->map;
    const nav_polygon *polygon = nav_mesh_polygon(mesh, node);
    nav_jumps jumps = nav_mesh_jumps_from(mesh, node);
    nav_mesh_view *state = view->state;
    if (!nav_view_reserve_arcs(view, &state->arcs, polygon->count + jumps.count))
        return (nav_arcs){NULL, 0};
    size_t count = 0;
    for (uint32_t side = 0; side < polygon->count; side++) {
        nav_node beyond = polygon->sides[side].beyond;
        nav_point middle = nav_between(polygon->sides[side].at, polygon->sides[nav_side_after(polygon, side)].at, 0.5);
        middle = nav_mesh_lift(mesh, polygon, middle);
        if (nav_mesh_is_open(view, beyond))
            state->arcs.items[count++] =
                (nav_arc){.cost = from_centre(view, node, middle) + from_centre(view, beyond, middle), .to = beyond};
    }
    for (size_t i = 0; i < jumps.count; i++)
        if (jumps.items[i].to_node != node && nav_mesh_is_open(view, jumps.items[i].to_node))
            state->arcs.items[count++] =
                (nav_arc){.cost = nav_jump_arc_cost(view, &jumps.items[i]), .to = jumps.items[i].to_node};
    return (nav_arcs){state->arcs.items, count};
}

#define GROUND_OF_POLYGONS                                                                                         \
    .reshapes_to_avoid = true, .destroy = destroy, .position = position, .ground_position = ground_position,       \
    .snap_aside = nav_mesh_snap_aside, .nearest_point = nav_mesh_nearest_point, .open_view = open_view,            \
    .next_node = next_node, .is_walkable = is_walkable, .arcs = arcs, .connected = nav_mesh_connected,             \
    .locate = nav_mesh_locate, .visit_near = nav_mesh_visit_near, .line_cost = nav_mesh_line_cost,                 \
    .can_walk = nav_mesh_can_walk, .strikes = nav_mesh_strikes, .begin_draft = begin_draft, .seal = nav_mesh_seal, \
    .save = nav_mesh_save, .load = nav_mesh_load

const nav_map_kind nav_mesh_kind = {
    .name = "mesh",
    .noun = "mesh",
    GROUND_OF_POLYGONS,
    .clearance = nav_mesh_clearance,
    .apply = {NAV_APPLY_OBSTACLES(nav_mesh_edit_overlay),
              NAV_APPLY_REGIONS(nav_mesh_edit_overlay), [NAV_ADD_LINK] = nav_mesh_edit_link,
              [NAV_SET_LINK] = nav_mesh_edit_link, [NAV_REMOVE_LINK] = nav_mesh_edit_link},
};

const nav_map_kind nav_quadtree_kind = {
    .name = "quadtree",
    .noun = "quadtree",
    GROUND_OF_POLYGONS,
    .apply = {NAV_APPLY_OBSTACLES(nav_mesh_edit_overlay), NAV_APPLY_REGIONS(nav_mesh_edit_overlay)},
};
