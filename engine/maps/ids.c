#include "engine/maps/ids.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { SLOTS_PER_CHUNK = 256 };

typedef struct {
    nav_chunk chunk;
    uint32_t slots[SLOTS_PER_CHUNK];
} slot_chunk;

static const char *id_of(nav_ids ids, uint32_t index)
{
    return (const char *)nav_chunks_get(ids.items, index) + ids.id_offset;
}

static uint32_t slot_mask(nav_ids ids)
{
    return ids.table->count * SLOTS_PER_CHUNK - 1;
}

static uint32_t home_of(nav_ids ids, const char *id)
{
    /* Seeded by an address, which differs from run to run, so that nobody can prepare ids that collide. */
    return (uint32_t)XXH3_64bits_withSeed(id, strlen(id), (uintptr_t)&nav_ids_find) & slot_mask(ids);
}

static uint32_t read_slot(nav_ids ids, uint32_t slot)
{
    return ((const slot_chunk *)nav_chunks_get(ids.table, slot / SLOTS_PER_CHUNK))->slots[slot % SLOTS_PER_CHUNK];
}

static nav_status write_slot(nav_ids ids, uint32_t slot, uint32_t index)
{
    slot_chunk *chunk = nav_chunks_edit(ids.table, slot / SLOTS_PER_CHUNK, sizeof *chunk);
    if (!chunk)
        return NAV_NO_MEMORY;
    chunk->slots[slot % SLOTS_PER_CHUNK] = index;
    return NAV_OK;
}

/* The slot that holds the id, or the empty one where it would go. */
static uint32_t slot_of(nav_ids ids, const char *id)
{
    for (uint32_t slot = home_of(ids, id);; slot = (slot + 1) & slot_mask(ids)) {
        uint32_t index = read_slot(ids, slot);
        if (index == NAV_NO_NODE || strcmp(id_of(ids, index), id) == 0)
            return slot;
    }
}

uint32_t nav_ids_find(nav_ids ids, const char *id)
{
    return ids.table->count ? read_slot(ids, slot_of(ids, id)) : NAV_NO_NODE;
}

static nav_status double_and_empty(nav_chunks *table)
{
    uint32_t count = table->count ? 2 * table->count : 1;
    nav_chunks_finish(table);
    NAV_TRY(nav_chunks_resize(table, count));
    for (uint32_t i = 0; i < count; i++) {
        slot_chunk *chunk = nav_chunk_create(sizeof *chunk);
        if (!chunk)
            return NAV_NO_MEMORY;
        memset(chunk->slots, 0xFF, sizeof chunk->slots);
        NAV_TRY(nav_chunks_set(table, i, chunk));
    }
    return NAV_OK;
}

nav_status nav_ids_add(nav_ids ids)
{
    uint32_t index = ids.items->count - 1;
    if (ids.items->count > ids.table->count * (SLOTS_PER_CHUNK / 2)) {
        NAV_TRY(double_and_empty(ids.table));
        index = 0;
    }
    for (; index < ids.items->count; index++)
        NAV_TRY(write_slot(ids, slot_of(ids, id_of(ids, index)), index));
    return NAV_OK;
}

nav_status nav_ids_remove(nav_ids ids, uint32_t index)
{
    uint32_t mask = slot_mask(ids), hole = slot_of(ids, id_of(ids, index));
    /* Later entries of the run move back, or the hole would hide them. */
    for (uint32_t slot = (hole + 1) & mask; read_slot(ids, slot) != NAV_NO_NODE; slot = (slot + 1) & mask) {
        uint32_t other = read_slot(ids, slot);
        if (((slot - home_of(ids, id_of(ids, other))) & mask) >= ((slot - hole) & mask)) {
            NAV_TRY(write_slot(ids, hole, other));
            hole = slot;
        }
    }
    NAV_TRY(write_slot(ids, hole, NAV_NO_NODE));
    uint32_t last = ids.items->count - 1;
    return index == last ? NAV_OK : write_slot(ids, slot_of(ids, id_of(ids, last)), index);
}
