#include "engine/maps/edit.h"

const char *const nav_edit_op_names[] = {
    [NAV_ADD_NODE] = "add_node",   [NAV_SET_NODE] = "set_node", [NAV_REMOVE_NODE] = "remove_node",
    [NAV_ADD_EDGE] = "add_edge",   [NAV_SET_EDGE] = "set_edge", [NAV_REMOVE_EDGE] = "remove_edge",
    [NAV_SET_CELLS] = "set_cells", [NAV_SET_WALL] = "set_wall", [NAV_EDIT_OP_COUNT] = NULL,
};

nav_edit nav_edit_defaults(nav_edit_op op)
{
    return (nav_edit){.op = op, .cost = NAN};
}

static nav_status apply(nav_draft *draft, const nav_edit *edit, nav_error *error)
{
    const nav_map_kind *kind = draft->base->kind;
    if (!kind->apply[edit->op])
        return NAV_FAIL_AT(error, "op", NAV_UNSUPPORTED, "%s does not work on a %s", nav_edit_op_names[edit->op],
                           kind->name);
    NAV_TRY(nav_scratch_spend(draft->scratch, 64));
    return kind->apply[edit->op](draft, edit, error);
}

nav_status nav_map_edit(const nav_map *base, nav_edits edits, const nav_limits *limits, nav_scratch *scratch,
                        nav_map **edited, nav_box *changed, nav_error *error)
{
    nav_draft draft = {.base = base, .limits = limits, .scratch = scratch, .changed = nav_box_empty()};
    nav_status status = base->kind->begin_draft(&draft);
    for (size_t i = 0; status == NAV_OK && i < edits.count; i++)
        status = nav_in_member(error, "edits", nav_in_item(error, i, apply(&draft, &edits.items[i], error)));
    if (status == NAV_OK)
        status = base->kind->seal(&draft);
    if (status != NAV_OK) {
        nav_map_release(draft.map);
        return status;
    }
    *edited = draft.map;
    *changed = draft.changed;
    return NAV_OK;
}
