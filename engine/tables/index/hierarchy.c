/* A hierarchy's arrays: counted, saved, loaded and freed. */
#include "engine/tables/index/hierarchy.h"

typedef struct {
    void *pointer; /* the address of the array's */
    size_t count, size;
} array;

enum { SHARED_ARRAYS = 3, ARRAYS_A_SIDE = 6, ARRAYS = SHARED_ARRAYS + 2 * ARRAYS_A_SIDE };

#define ARRAY(member, count) ((array){(void *)&(member), count, sizeof *(member)})

/* The sizes of the later ones are read from the earlier. */
static array array_at(const nav_hierarchy *hierarchy, int index)
{
    int side = index >= SHARED_ARRAYS + ARRAYS_A_SIDE;
    const nav_rungs *rungs = &hierarchy->rungs[side];
    const nav_labels *labels = &hierarchy->labels[side];
    size_t count = hierarchy->count, used = side == 0 || !hierarchy->two_way;
    size_t entries = used && labels->first ? labels->first[hierarchy->labelled] : 0;
    const array all[] = {
        ARRAY(hierarchy->rank_of, count),
        ARRAY(hierarchy->node_at, count),
        ARRAY(hierarchy->detours, hierarchy->detour_count),
        ARRAY(rungs->first, used * (count + 1)),
        ARRAY(rungs->items, used && rungs->first ? rungs->first[count] : 0),
        ARRAY(labels->first, used * (count + 1)),
        ARRAY(labels->hubs, entries),
        ARRAY(labels->costs, entries),
        ARRAY(labels->rungs, entries),
    };
    return all[index - side * ARRAYS_A_SIDE];
}

static void *items_of(array each)
{
    void *items;
    memcpy(&items, each.pointer, sizeof items);
    return items;
}

void nav_hierarchy_finish(nav_hierarchy *hierarchy)
{
    void *blocks[ARRAYS];
    for (int i = 0; i < ARRAYS; i++)
        blocks[i] = items_of(array_at(hierarchy, i));
    for (int i = 0; i < ARRAYS; i++)
        nav_free(blocks[i]);
    *hierarchy = (nav_hierarchy){0};
}

size_t nav_hierarchy_bytes(const nav_hierarchy *hierarchy)
{
    size_t bytes = 0;
    for (int i = 0; i < ARRAYS; i++)
        bytes += array_at(hierarchy, i).count * array_at(hierarchy, i).size;
    return bytes;
}

void nav_hierarchy_save(const nav_hierarchy *hierarchy, nav_sink *sink)
{
    nav_sink_u32(sink, hierarchy->count);
    nav_sink_u32(sink, hierarchy->labelled);
    nav_sink_u32(sink, hierarchy->detour_count);
    nav_sink_u32(sink, hierarchy->two_way);
    nav_sink_u32(sink, hierarchy->may_circle);
    for (int i = 0; i < ARRAYS; i++) {
        array each = array_at(hierarchy, i);
        nav_sink_put(sink, items_of(each), each.count * each.size);
    }
}

nav_status nav_hierarchy_load(nav_hierarchy *hierarchy, uint32_t count, nav_source *source)
{
    hierarchy->count = count;
    nav_source_require(source, nav_source_u32(source, count) == count);
    hierarchy->labelled = nav_source_u32(source, count);
    hierarchy->detour_count = nav_source_u32(source, INT32_MAX);
    hierarchy->two_way = nav_source_u32(source, 1);
    hierarchy->may_circle = nav_source_u32(source, 1);
    for (int i = 0; i < ARRAYS && source->status == NAV_OK; i++) {
        array each = array_at(hierarchy, i);
        void *items = nav_alloc(each.count, each.size);
        if (!items)
            return NAV_NO_MEMORY;
        memcpy(each.pointer, &items, sizeof items);
        nav_source_get(source, items, each.count * each.size);
    }
    return source->status;
}
