#include "server/registry/slots.h"

#include "proto/tables.h"

#include <stdio.h>

static nav_slot *create_slot(const char *name, nav_upkeep upkeep)
{
    nav_slot *slot = nav_alloc_zeroed(1, sizeof *slot);
    if (slot) {
        atomic_init(&slot->refs, 1);
        snprintf(slot->name, sizeof slot->name, "%s", name);
        slot->upkeep = upkeep;
    }
    return slot;
}

nav_status nav_slot_create(const char *name, nav_bytes definition, nav_upkeep upkeep, const nav_limits *limits,
                           nav_slot **slot, nav_error *error)
{
    nav_table_spec *spec;
    NAV_TRY(nav_table_spec_decode(definition, limits, &spec, error));
    const char *text = nav_arena_text(&spec->arena, definition.bytes, definition.size);
    *slot = text ? create_slot(name, upkeep) : NULL;
    if (!*slot) {
        nav_table_spec_release(spec);
        return NAV_NO_MEMORY;
    }
    (*slot)->spec = spec;
    (*slot)->definition = (nav_bytes){text, definition.size};
    return NAV_OK;
}

nav_status nav_slot_restore(const nav_record *table, nav_slot **slot, nav_error *error)
{
    nav_limits limits = nav_limits_widest();
    NAV_TRY(nav_slot_create(table->name, table->body, (nav_upkeep)table->detail, &limits, slot, error));
    (*slot)->restored = true;
    return NAV_OK;
}

nav_slot *nav_slot_copy(const nav_slot *source, uint64_t version)
{
    nav_slot *slot = create_slot(source->name, source->upkeep);
    if (!slot)
        return NULL;
    slot->spec = nav_table_spec_retain(source->spec);
    slot->definition = source->definition;
    slot->table = nav_table_retain(source->table);
    slot->version = version;
    slot->build_ms = source->build_ms;
    slot->file = source->file;
    slot->saved = source->saved && source->file.name[0]; /* without a name, it is only being saved */
    slot->restored = source->restored;
    slot->worth_sharing = source->worth_sharing;
    slot->failure = nav_slot_is_hidden(source) ? source->failure : NAV_OK;
    return slot;
}

void nav_undo_destroy(nav_undo *undo)
{
    if (undo)
        nav_change_finish(&undo->change);
    nav_free(undo);
}

void nav_slot_release(nav_slot *slot)
{
    if (!slot || !nav_refs_drop(&slot->refs))
        return;
    nav_undo_destroy(slot->undo);
    nav_table_release(slot->table);
    nav_table_spec_release(slot->spec);
    nav_free(slot);
}

void nav_slots_release(struct nav_slots *slots)
{
    for (nav_slot *slot = LIST_FIRST(slots), *next; slot; slot = next) {
        next = LIST_NEXT(slot, sibling);
        nav_slot_release(slot);
    }
    LIST_INIT(slots);
}

bool nav_slot_is_defined_by(const nav_slot *slot, nav_bytes definition)
{
    return slot->definition.size == definition.size &&
           memcmp(slot->definition.bytes, definition.bytes, definition.size) == 0;
}

bool nav_slot_is_hidden(const nav_slot *slot)
{
    return nav_slot_is_unasked_index(slot) && (!slot->index.pays || slot->failure != NAV_OK);
}
