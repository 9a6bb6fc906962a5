/* Edits of obstacles, regions and links. They change the world and note where; the kind does the rest when it seals. */
#include "engine/maps/edit.h"

static const char *const type_names[] = {[NAV_OBSTACLE] = "obstacle", [NAV_REGION] = "region", [NAV_LINK] = "link"};

static nav_status note_change(nav_draft *draft, const nav_overlay *overlay, nav_change_noter *note)
{
    note(draft, overlay);
    if (overlay->type == NAV_LINK || !overlay->enabled)
        return NAV_OK;
    nav_rect reach = nav_overlay_reach(&draft->map->world, overlay);
    return NAV_ARENA_PUSH(&draft->scratch->arena, &draft->touched, reach) ? NAV_OK : NAV_NO_MEMORY;
}

static nav_status read_link_ends(const nav_map *map, const nav_edit *edit, nav_point *ends, nav_overlay *model,
                                 nav_error *error)
{
    for (int end = 0; end < 2; end++) {
        const nav_place *given = &edit->ends[end];
        bool stays = model->shape.points && !given->dimensions;
        if (!stays)
            NAV_TRY(nav_in_member(error, end ? "to" : "from", nav_map_check_point(map, given->dimensions, error)));
        ends[end] = stays ? model->shape.points[end] : given->point;
    }
    model->shape = nav_shape_make(NAV_SHAPE_SEGMENT, ends, 2, 0);
    if (edit->one_way != NAV_UNSET)
        model->directed = edit->one_way == NAV_YES;
    return NAV_OK;
}

static nav_status read_shape(const nav_map *map, const nav_edit *edit, nav_overlay *model, nav_error *error)
{
    nav_shape confined = model->shape.count && isinf(edit->shape.low_height) ? model->shape : edit->shape;
    if (edit->shape.count)
        model->shape = edit->shape;
    model->shape.low_height = confined.low_height;
    model->shape.high_height = confined.high_height;
    if (model->shape.count == 0)
        return NAV_FAIL(error, NAV_INVALID, "needs one of \"polygon\", \"box\", \"segment\" and \"circle\"");
    if (model->type == NAV_REGION && model->shape.type == NAV_SHAPE_SEGMENT)
        return NAV_FAIL_AT(error, "segment", NAV_INVALID, "a region needs a shape with an inside");
    return nav_map_check_shape(map, &model->shape, error);
}

nav_status nav_edit_world(nav_draft *draft, const nav_edit *edit, nav_change_noter *note, nav_error *error)
{
    enum { ADD, SET, REMOVE, VERBS };
    nav_map *map = draft->map;
    nav_overlay_type type = (nav_overlay_type)((edit->op - NAV_ADD_OBSTACLE) / VERBS);
    int verb = (int)(edit->op - NAV_ADD_OBSTACLE) % VERBS;
    const nav_overlay *old = nav_world_find(&map->world, type, edit->id);
    if (map->dimensions == 0 && verb != REMOVE)
        return NAV_FAIL_AT(error, "op", NAV_UNSUPPORTED, "this graph's nodes have no positions");
    if (edit->bridge || edit->bridge_points.count)
        return NAV_FAIL_AT(error, edit->bridge ? "bridge" : "bridge_points", NAV_UNSUPPORTED,
                           "only a graph needs a bridge; a %s opens by itself", map->kind->noun);
    if (old && verb == ADD)
        return NAV_FAIL_AT(error, "id", NAV_EXISTS, "the %s \"%s\" is there already", type_names[type], edit->id);
    if (!old && verb != ADD)
        return NAV_FAIL_AT(error, "id", NAV_UNKNOWN_ID, "there is no %s \"%s\"", type_names[type], edit->id);
    if (old)
        NAV_TRY(note_change(draft, old, note));
    if (verb == REMOVE)
        return nav_world_remove(&map->world, old);

    nav_overlay model = {.type = type, .enabled = true, .cost = type == NAV_REGION ? 1 : NAN};
    nav_point ends[2];
    if (old)
        memcpy(&model.chunk + 1, &old->chunk + 1, sizeof model - sizeof model.chunk);
    NAV_TRY(type == NAV_LINK ? read_link_ends(map, edit, ends, &model, error) : read_shape(map, edit, &model, error));
    model.enabled = edit->enabled == NAV_UNSET ? model.enabled : edit->enabled == NAV_YES;
    model.cost = isnan(edit->cost) ? model.cost : edit->cost;
    if (edit->area)
        NAV_TRY(nav_areas_intern(&map->areas, edit->area, &model.area, error));
    NAV_TRY(note_change(draft, &model, note));
    return nav_world_put(&map->world, &model, edit->id);
}
