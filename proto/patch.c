#include "proto/patch.h"

#include "engine/maps/graph/graph.h"
#include "engine/queries/query.h"
#include "proto/shapes.h"

#define AT(member) offsetof(nav_edit, member)

const nav_member nav_node_members[] = {
    {"id", &nav_id_type, AT(id), .required = true},
    {"pos", &nav_point_type, AT(position)},
    {"enabled", &nav_choice_type, AT(enabled)},
    {0},
};

static const nav_member id_members[] = {{"id", &nav_id_type, AT(id), .required = true}, {0}};

static const nav_member ends_members[] = {
    {"from", &nav_id_type, AT(from), .required = true},
    {"to", &nav_id_type, AT(to), .required = true},
    {"directed", &nav_flag_type, AT(directed)},
    {0},
};

const nav_member nav_edge_members[] = {
    {.group = ends_members},
    {"cost", &nav_number_type, AT(cost), .is_magnitude = true},
    {"area", &nav_text_type, AT(area)},
    {"enabled", &nav_choice_type, AT(enabled)},
    {0},
};

static const nav_member cells_members[] = {
    {"cells", &nav_cells_type, AT(cells)},
    {"rect", &nav_cells_type, AT(rect), .min = 2, .max = 2},
    {"blocked", &nav_choice_type, AT(blocked)},
    {"cost", &nav_number_type, AT(cost), .above_min = true, .is_magnitude = true},
    {"area", &nav_text_type, AT(area)},
    {0},
};

static const nav_member wall_members[] = {
    {"between", &nav_cells_type, AT(between), .required = true, .min = 2, .max = 2},
    {"blocked", &nav_choice_type, AT(blocked)},
    {0},
};

typedef struct {
    nav_edit edit; /* first, so that its members' offsets hold */
    nav_drawing drawing;
} drawn_edit;

static const char *const link_rules[] = {"none", "sight", NULL};
static const nav_member new_node_members[] = {
    {.group = nav_node_members}, {"link", &nav_enum_type, AT(link), .names = link_rules}, {0}};

static const nav_member obstacle_members[] = {
    {.group = id_members},
    {.group = nav_drawing_members, .offset = offsetof(drawn_edit, drawing)},
    {"enabled", &nav_choice_type, AT(enabled)},
    {0},
};

static const nav_member bridge_members[] = {
    {.group = id_members},
    {"bridge", &nav_flag_type, AT(bridge)},
    {"bridge_points", &nav_points_type, AT(bridge_points), .min = 2, .max = 2},
    {0},
};

static const nav_member region_members[] = {
    {.group = obstacle_members},
    {"cost", &nav_number_type, AT(cost), .above_min = true, .is_magnitude = true},
    {"area", &nav_text_type, AT(area)},
    {0},
};

static const nav_member link_options[] = {
    {"cost", &nav_number_type, AT(cost), .is_magnitude = true},
    {"directed", &nav_choice_type, AT(one_way)},
    {"enabled", &nav_choice_type, AT(enabled)},
    {0},
};

static const nav_member new_link_members[] = {
    {.group = id_members},
    {"from", &nav_point_type, AT(ends[0]), .required = true},
    {"to", &nav_point_type, AT(ends[1]), .required = true},
    {.group = link_options},
    {0},
};

static const nav_member link_members[] = {
    {.group = id_members},
    {"from", &nav_point_type, AT(ends[0])},
    {"to", &nav_point_type, AT(ends[1])},
    {.group = link_options},
    {0},
};

static const nav_member *const members_by_op[NAV_EDIT_OP_COUNT] = {
    [NAV_ADD_NODE] = new_node_members,      [NAV_SET_NODE] = nav_node_members,
    [NAV_REMOVE_NODE] = id_members,         [NAV_ADD_EDGE] = nav_edge_members,
    [NAV_SET_EDGE] = nav_edge_members,      [NAV_REMOVE_EDGE] = ends_members,
    [NAV_SET_CELLS] = cells_members,        [NAV_SET_WALL] = wall_members,
    [NAV_ADD_OBSTACLE] = obstacle_members,  [NAV_SET_OBSTACLE] = obstacle_members,
    [NAV_REMOVE_OBSTACLE] = bridge_members, [NAV_ADD_REGION] = region_members,
    [NAV_SET_REGION] = region_members,      [NAV_REMOVE_REGION] = id_members,
    [NAV_ADD_LINK] = new_link_members,      [NAV_SET_LINK] = link_members,
    [NAV_REMOVE_LINK] = id_members,
};

static nav_status decode_members(const nav_decoding *in, const nav_member *members, nav_edit_op op, json_t *value,
                                 nav_edit *edit)
{
    drawn_edit given = {nav_edit_defaults(op), nav_drawing_defaults()};
    NAV_TRY(nav_decode_object(in, members, value, &given));
    *edit = given.edit;
    if ((edit->bridge || edit->bridge_points.count) &&
        !(edit->placed = nav_arena_zeroed(in->arena, 1, sizeof *edit->placed)))
        return NAV_NO_MEMORY;
    return nav_drawing_to_shape(in, &given.drawing, op == NAV_ADD_OBSTACLE || op == NAV_ADD_REGION, &edit->shape);
}

nav_status nav_edit_decode(const nav_decoding *in, nav_edit_op op, json_t *value, nav_edit *edit)
{
    return decode_members(in, members_by_op[op], op, value, edit);
}

static nav_status decode_edit(const nav_decoding *in, json_t *value, nav_edit *edit)
{
    int op;
    NAV_TRY(nav_decode_tag(in, "op", nav_edit_op_names, value, &op));
    const nav_member members[] = {
        {"op", &nav_enum_type, AT(op), .names = nav_edit_op_names}, {.group = members_by_op[op]}, {0}};
    return decode_members(in, members, (nav_edit_op)op, value, edit);
}

static nav_status decode_edits(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    size_t count = json_array_size(value);
    if (!json_is_array(value))
        return NAV_FAIL(in->error, NAV_INVALID, "must be an array");
    NAV_TRY(nav_limit_check(in->limits, NAV_LIMIT_EDITS, (double)count, in->error));
    nav_edit *edits = nav_arena_alloc(in->arena, count, sizeof *edits);
    if (!edits)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        NAV_TRY(nav_in_item(in->error, i, decode_edit(in, json_array_get(value, i), &edits[i])));
    *(nav_edits *)out = (nav_edits){edits, count};
    return NAV_OK;
}

static const nav_member pair_members[] = {
    {"from", &nav_place_type, offsetof(nav_pair, from), .required = true},
    {"to", &nav_place_type, offsetof(nav_pair, to), .required = true},
    {0},
};

nav_status nav_patch_decode(const nav_decoding *in, nav_bytes body, nav_patch *patch)
{
    static const nav_type edits_type = {decode_edits, sizeof(nav_edits), NAV_NEEDS_POST, NULL};
    static const nav_type pair_type = NAV_OBJECT_OF(nav_pair, pair_members);
    static const nav_type pairs_type = NAV_LIST_OF(pair_type);
    static const nav_member members[] = {
        {"edits", &edits_type, offsetof(nav_patch, edits), .required = true},
        {"require_connected", &pairs_type, offsetof(nav_patch, require_connected)},
        {"dry_run", &nav_flag_type, offsetof(nav_patch, dry_run)},
        {0},
    };
    json_t *value;
    *patch = (nav_patch){0};
    NAV_TRY(nav_json_parse(in->arena, body, &value, in->error));
    return nav_decode_object(in, members, value, patch);
}

/* A node that these edits remove has no route, where one that never was is a mistake. */
static bool was_removed(const nav_map *base, const nav_map *edited, const nav_place *place)
{
    const nav_map_kind *kind = base->kind;
    return place->id && kind->find_node && kind->find_node(base, place->id) != NAV_NO_NODE &&
           kind->find_node(edited, place->id) == NAV_NO_NODE;
}

static nav_status check_pair(nav_view *view, const nav_map *base, const nav_pair *pair, nav_error *error)
{
    bool connected = false;
    if (!was_removed(base, view->map, &pair->from) && !was_removed(base, view->map, &pair->to))
        NAV_TRY(nav_places_connected(view, &pair->from, &pair->to, &connected, error));
    return connected ? NAV_OK
                     : NAV_FAIL(error, NAV_WOULD_DISCONNECT, "these edits would leave no route between this pair");
}

static nav_status check_pairs(const nav_patch *patch, const nav_map *base, const nav_map *edited, nav_scratch *scratch,
                              nav_error *error)
{
    nav_view view;
    NAV_TRY(nav_view_open(&view, edited, NULL, scratch, error));
    for (size_t i = 0; i < patch->require_connected.count; i++) {
        nav_status status = check_pair(&view, base, &patch->require_connected.items[i], error);
        NAV_TRY(nav_in_member(error, "require_connected", nav_in_item(error, i, status)));
    }
    return NAV_OK;
}

nav_status nav_patch_apply(const nav_patch *patch, const nav_map *base, const nav_limits *limits, nav_scratch *scratch,
                           nav_map **edited, nav_box *changed, nav_error *error)
{
    NAV_TRY(nav_map_edit(base, patch->edits, limits, scratch, edited, changed, error));
    nav_status status = check_pairs(patch, base, *edited, scratch, error);
    if (status != NAV_OK) {
        nav_map_release(*edited);
        *edited = NULL;
    }
    return status;
}

void nav_patch_write_added_nodes(const nav_patch *patch, nav_writer *out)
{
    bool any = false;
    for (size_t i = 0; i < patch->edits.count; i++) {
        const nav_placed *placed = patch->edits.items[i].placed;
        for (size_t j = 0; placed && j < placed->count; j++, any = true) {
            nav_write(out, any ? "," : ",\"added_nodes\":[");
            nav_write_string(out, placed->ids[j]);
        }
    }
    nav_write(out, any ? "]" : "");
}

bool nav_patch_can_be_replayed(const nav_patch *patch, const nav_map *map)
{
    const nav_graph *graph = nav_graph_of(map);
    for (size_t i = 0; graph && i < patch->edits.count; i++) {
        const nav_edit *edit = &patch->edits.items[i];
        if (edit->placed || edit->link || (graph->generation && edit->op < NAV_ADD_OBSTACLE))
            return false;
    }
    return true;
}
