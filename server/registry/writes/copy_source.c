/* The source of a clone or a stitch: the loaded map, or a newer one that a shared store has. */
#include "proto/values.h"
#include "server/clock.h"
#include "server/registry/internal.h"
#include "server/registry/reclaim.h"
#include "server/registry/shared/readings.h"
#include "server/registry/writes/turns.h"

static nav_status copy_entry(const nav_entry *source, nav_entry *copy)
{
    nav_head head = nav_entry_head(source);
    nav_entry_set_head(copy, &head);
    copy->map = nav_map_retain(source->map);
    copy->inherited_debt = source->inherited_debt;
    copy->debt = source->debt;
    for (const nav_slot *slot = LIST_FIRST(&source->slots); slot; slot = LIST_NEXT(slot, sibling)) {
        nav_slot *own = nav_slot_copy(slot, slot->version);
        if (!own)
            return NAV_NO_MEMORY;
        LIST_INSERT_HEAD(&copy->slots, own, sibling);
    }
    return NAV_OK;
}

static nav_status copy_loaded(nav_registry *registry, const char *name, nav_entry **copy, nav_error *error)
{
    *copy = nav_entry_create(name);
    if (!*copy)
        return NAV_NO_MEMORY;
    nav_make_room_for_lock();
    uv_mutex_lock(&registry->lock);
    nav_entry *source = nav_entry_find(registry, name);
    nav_status status = source ? copy_entry(source, *copy) : nav_no_such_map(name, error);
    if (source)
        source->used_at = nav_now();
    uv_mutex_unlock(&registry->lock);
    return status;
}

/* Leaves *copy NULL if the loaded entry is the newest. */
static nav_status copy_stored(nav_writer_thread *writer, const char *name, nav_entry **copy, nav_error *error)
{
    nav_reading reading;
    nav_scratch scratch = {.deadline = writer->scratch.deadline}; /* the writer's own holds the upload */
    nav_status status = nav_reading_init(&reading, writer, name, &scratch, error);
    for (size_t i = 0; status == NAV_OK && reading.entry && i < reading.history.tables.count; i++)
        status = nav_reading_add_table(&reading, &reading.history.tables.items[i].record, error);
    if (status == NAV_OK && !reading.history.head.live)
        status = nav_no_such_map(name, error);
    *copy = reading.entry;
    reading.entry = NULL;
    nav_reading_finish(&reading);
    nav_scratch_finish(&scratch);
    return nav_blame_store(status);
}

nav_status nav_copy_source(nav_writer_thread *writer, const char *name, nav_entry **copy, nav_error *error)
{
    *copy = NULL;
    if (!nav_store_is_shared(writer->store) || !nav_is_name(name))
        return copy_loaded(writer->registry, name, copy, error);
    for (;;) {
        NAV_TRY(copy_stored(writer, name, copy, error));
        nav_status status = *copy ? NAV_OK : copy_loaded(writer->registry, name, copy, error);
        if (status != NAV_NOT_FOUND)
            return status;
        nav_entry_release(*copy); /* it was dropped just now */
        nav_error_clear(error);
    }
}
