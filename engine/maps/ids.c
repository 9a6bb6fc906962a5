#include "engine/maps/ids.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { SLOTS_PER_CHUNK = 256 };

/* With the hash at hand, a probe seldom has to fetch an item, and growing fetches none. */
typedef struct {
    uint32_t index, hash;
} entry;

typedef struct {
    nav_chunk chunk;
    entry slots[SLOTS_PER_CHUNK];
} slot_chunk;

static const char *id_of(nav_ids ids, uint32_t index)
{
    return (const char *)nav_chunks_get(ids.items, index) + ids.id_offset;
}

static uint32_t slot_mask(const nav_chunks *table)
{
    return table->count * SLOTS_PER_CHUNK - 1;
}

static uint32_t hash_of(const char *id)
{
    /* Seeded by an address, which differs from run to run, so that nobody can prepare ids that collide. */
    return (uint32_t)XXH3_64bits_withSeed(id, strlen(id), (uintptr_t)&nav_ids_find);
}

static entry read_slot(const nav_chunks *table, uint32_t slot)
{
    return ((const slot_chunk *)nav_chunks_get(table, slot / SLOTS_PER_CHUNK))->slots[slot % SLOTS_PER_CHUNK];
}

static nav_status write_slot(nav_chunks *table, uint32_t slot, entry value)
{
    slot_chunk *chunk = nav_chunks_edit(table, slot / SLOTS_PER_CHUNK, sizeof *chunk);
    if (!chunk)
        return NAV_NO_MEMORY;
    chunk->slots[slot % SLOTS_PER_CHUNK] = value;
    return NAV_OK;
}

/* The slot that holds the id, or an empty one. */
static uint32_t slot_of(nav_ids ids, const char *id)
{
    uint32_t hash = hash_of(id), mask = slot_mask(ids.table);
    for (uint32_t slot = hash & mask;; slot = (slot + 1) & mask) {
        entry held = read_slot(ids.table, slot);
        if (held.index == NAV_NO_NODE || (held.hash == hash && strcmp(id_of(ids, held.index), id) == 0))
            return slot;
    }
}

uint32_t nav_ids_find(nav_ids ids, const char *id)
{
    return ids.table->count ? read_slot(ids.table, slot_of(ids, id)).index : NAV_NO_NODE;
}

static nav_status enter(nav_chunks *table, entry value)
{
    uint32_t mask = slot_mask(table), slot = value.hash & mask;
    while (read_slot(table, slot).index != NAV_NO_NODE)
        slot = (slot + 1) & mask;
    return write_slot(table, slot, value);
}

static nav_status fill_doubled(nav_chunks *table, const nav_chunks *old)
{
    NAV_TRY(nav_chunks_resize(table, old->count ? 2 * old->count : 1));
    for (uint32_t i = 0; i < table->count; i++) {
        slot_chunk *chunk = nav_chunk_create(sizeof *chunk);
        if (!chunk)
            return NAV_NO_MEMORY;
        memset(chunk->slots, 0xFF, sizeof chunk->slots);
        NAV_TRY(nav_chunks_set(table, i, chunk));
    }
    for (uint32_t slot = 0; slot < old->count * SLOTS_PER_CHUNK; slot++)
        if (read_slot(old, slot).index != NAV_NO_NODE)
            NAV_TRY(enter(table, read_slot(old, slot)));
    return NAV_OK;
}

nav_status nav_ids_add(nav_ids ids)
{
    if (ids.items->count > ids.table->count * (SLOTS_PER_CHUNK / 2)) {
        nav_chunks old = *ids.table;
        *ids.table = (nav_chunks){0};
        nav_status status = fill_doubled(ids.table, &old);
        nav_chunks_finish(&old);
        NAV_TRY(status);
    }
    uint32_t index = ids.items->count - 1;
    return enter(ids.table, (entry){index, hash_of(id_of(ids, index))});
}

nav_status nav_ids_remove(nav_ids ids, uint32_t index)
{
    uint32_t mask = slot_mask(ids.table), hole = slot_of(ids, id_of(ids, index));
    /* Later entries of the run move back, or the hole would hide them. */
    for (uint32_t slot = (hole + 1) & mask; read_slot(ids.table, slot).index != NAV_NO_NODE; slot = (slot + 1) & mask) {
        entry other = read_slot(ids.table, slot);
        if (((slot - other.hash) & mask) >= ((slot - hole) & mask)) {
            NAV_TRY(write_slot(ids.table, hole, other));
            hole = slot;
        }
    }
    NAV_TRY(write_slot(ids.table, hole, (entry){NAV_NO_NODE}));
    uint32_t last = ids.items->count - 1;
    const char *moved = id_of(ids, last);
    return index == last ? NAV_OK : write_slot(ids.table, slot_of(ids, moved), (entry){index, hash_of(moved)});
}
