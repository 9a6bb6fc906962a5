#include "engine/maps/edit.h"

#include <stdio.h>

const char *const nav_edit_op_names[] = {
    [NAV_ADD_NODE] = "add_node",
    [NAV_SET_NODE] = "set_node",
    [NAV_REMOVE_NODE] = "remove_node",
    [NAV_ADD_EDGE] = "add_edge",
    [NAV_SET_EDGE] = "set_edge",
    [NAV_REMOVE_EDGE] = "remove_edge",
    [NAV_SET_CELLS] = "set_cells",
    [NAV_SET_WALL] = "set_wall",
    [NAV_ADD_OBSTACLE] = "add_obstacle",
    [NAV_SET_OBSTACLE] = "set_obstacle",
    [NAV_REMOVE_OBSTACLE] = "remove_obstacle",
    [NAV_ADD_REGION] = "add_region",
    [NAV_SET_REGION] = "set_region",
    [NAV_REMOVE_REGION] = "remove_region",
    [NAV_ADD_LINK] = "add_link",
    [NAV_SET_LINK] = "set_link",
    [NAV_REMOVE_LINK] = "remove_link",
    [NAV_EDIT_OP_COUNT] = NULL,
};

nav_edit nav_edit_defaults(nav_edit_op op)
{
    return (nav_edit){.op = op, .cost = NAN, .shape = nav_shape_make(NAV_SHAPE_POINT, NULL, 0, 0)};
}

static nav_status apply(nav_draft *draft, const nav_edit *edit, nav_error *error)
{
    const nav_map_kind *kind = draft->base->kind;
    if (!kind->apply[edit->op])
        return NAV_FAIL_AT(error, "op", NAV_UNSUPPORTED, "%s does not work on a %s", nav_edit_op_names[edit->op],
                           kind->noun);
    NAV_TRY(nav_scratch_spend(draft->scratch, 64));
    return kind->apply[edit->op](draft, edit, error);
}

static nav_status run_draft(nav_draft *draft, const nav_world *world, nav_edits edits)
{
    const nav_map_kind *kind = draft->base->kind;
    NAV_TRY(kind->begin_draft(draft));
    if (world) {
        nav_world_finish(&draft->map->world);
        NAV_TRY(nav_world_copy(&draft->map->world, world));
        draft->everywhere = world->border || world->items.count;
        draft->map->dimensions = world->border && draft->base->node_limit == 0 ? 2 : draft->map->dimensions;
    }
    for (size_t i = 0; i < edits.count; i++)
        NAV_TRY(nav_in_member(draft->error, "edits",
                              nav_in_item(draft->error, i, apply(draft, &edits.items[i], draft->error))));
    nav_world_seal(&draft->map->world);
    NAV_TRY(kind->seal(draft));
    draft->map->bytes += draft->map->world.bytes;
    return NAV_OK;
}

static nav_status make_version(nav_draft *draft, const nav_world *world, nav_edits edits, nav_map **made)
{
    draft->changed = nav_box_empty();
    nav_status status = run_draft(draft, world, edits);
    if (status == NAV_OK)
        *made = draft->map;
    else
        nav_map_release(draft->map);
    return status;
}

nav_status nav_map_edit(const nav_map *base, nav_edits edits, const nav_limits *limits, nav_scratch *scratch,
                        nav_map **edited, nav_box *changed, nav_error *error)
{
    nav_draft draft = {.base = base, .limits = limits, .scratch = scratch, .error = error};
    NAV_TRY(make_version(&draft, NULL, edits, edited));
    *changed = draft.changed;
    return NAV_OK;
}

nav_status nav_map_lay_world(nav_map **map, const nav_world *world, nav_edits edits, const nav_limits *limits,
                             nav_scratch *scratch, nav_error *error)
{
    nav_draft draft = {.base = *map, .limits = limits, .scratch = scratch, .error = error};
    NAV_TRY(make_version(&draft, world, edits, map));
    nav_map_release(draft.base);
    return NAV_OK;
}

nav_status nav_map_obstruct(const nav_map *base, nav_shapes shapes, const nav_limits *limits, nav_scratch *scratch,
                            nav_map **obstructed, nav_error *error)
{
    char(*ids)[24] = nav_arena_alloc(&scratch->arena, shapes.count, sizeof *ids);
    nav_edit *edits = nav_arena_alloc(&scratch->arena, shapes.count, sizeof *edits);
    if (!ids || !edits)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < shapes.count; i++) {
        snprintf(ids[i], sizeof ids[i], ",%zu", i); /* no client's id has a comma */
        edits[i] = nav_edit_defaults(NAV_ADD_OBSTACLE);
        edits[i].id = ids[i];
        edits[i].shape = shapes.items[i];
    }
    nav_box changed;
    return nav_map_edit(base, (nav_edits){edits, shapes.count}, limits, scratch, obstructed, &changed, error);
}
