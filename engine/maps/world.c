#include "engine/maps/world.h"

#include "engine/maps/ids.h"

#include <stdio.h>
#include <stdlib.h>

enum { ASKS_WORTH_AN_INDEX = 12, KEY_SIZE = NAV_LONGEST_NAME + 2 };

static nav_ids ids_of(const nav_world *world)
{
    return (nav_ids){(nav_chunks *)&world->ids, &world->items, offsetof(nav_overlay, key)};
}

nav_status nav_world_copy(nav_world *copy, const nav_world *source)
{
    *copy = (nav_world){.border = nav_chunk_retain(source->border),
                        .agent_radius = source->agent_radius,
                        .next_order = source->next_order};
    if (source->items.count == 0)
        return NAV_OK;
    NAV_TRY(nav_chunks_copy(&copy->items, &source->items));
    return nav_chunks_copy(&copy->ids, &source->ids);
}

void nav_world_finish(nav_world *world)
{
    nav_chunks_finish(&world->items);
    nav_chunks_finish(&world->ids);
    nav_chunk_release(world->border);
    *world = (nav_world){0};
}

void nav_world_seal(nav_world *world)
{
    world->bytes = nav_chunks_tally(&world->items, NULL).bytes + nav_chunks_tally(&world->ids, NULL).bytes;
}

static uint32_t index_of(const nav_world *world, nav_overlay_type type, const char *id, char *key)
{
    snprintf(key, KEY_SIZE, "%c%s", 'a' + (int)type, id);
    return nav_ids_find(ids_of(world), key);
}

const nav_overlay *nav_world_find(const nav_world *world, nav_overlay_type type, const char *id)
{
    char key[KEY_SIZE];
    uint32_t index = index_of(world, type, id, key);
    return index == NAV_NO_NODE ? NULL : nav_world_item(world, index);
}

nav_status nav_world_put(nav_world *world, const nav_overlay *model, const char *id)
{
    char key[KEY_SIZE];
    uint32_t index = index_of(world, model->type, id, key);
    size_t key_size = (strlen(key) / sizeof(double) + 1) * sizeof(double),
           points_size = model->shape.count * sizeof(nav_point);
    nav_overlay *made = nav_chunk_create(sizeof *made + key_size + points_size);
    if (!made)
        return NAV_NO_MEMORY;
    memcpy(&made->chunk + 1, &model->chunk + 1, sizeof *made - sizeof made->chunk);
    memcpy(made->key, key, strlen(key) + 1);
    made->shape.points = memcpy(made->key + key_size, model->shape.points, points_size);
    if (model->type == NAV_BORDER) {
        nav_chunk_release(world->border);
        world->border = made;
        return NAV_OK;
    }
    made->order = index == NAV_NO_NODE ? world->next_order++ : nav_world_item(world, index)->order;
    if (index != NAV_NO_NODE)
        return nav_chunks_set(&world->items, index, made);
    if (nav_chunks_resize(&world->items, world->items.count + 1) != NAV_OK) {
        nav_chunk_release(made);
        return NAV_NO_MEMORY;
    }
    NAV_TRY(nav_chunks_set(&world->items, world->items.count - 1, made));
    return nav_ids_add(ids_of(world));
}

nav_status nav_world_remove(nav_world *world, const nav_overlay *overlay)
{
    uint32_t index = nav_ids_find(ids_of(world), overlay->key), last = world->items.count - 1;
    NAV_TRY(nav_ids_remove(ids_of(world), index));
    NAV_TRY(nav_chunks_set(&world->items, index, nav_chunk_retain(nav_world_item(world, last))));
    return nav_chunks_resize(&world->items, last);
}

nav_box nav_overlay_box(const nav_world *world, const nav_overlay *overlay)
{
    double radius = overlay->type == NAV_OBSTACLE ? world->agent_radius : 0;
    nav_point grown = {radius, radius, 0};
    return (nav_box){nav_minus(overlay->shape.bounds.low, grown), nav_plus(overlay->shape.bounds.high, grown)};
}

nav_rect nav_overlay_reach(const nav_world *world, const nav_overlay *overlay)
{
    double grown = overlay->type == NAV_OBSTACLE ? world->agent_radius : 0;
    /* Arcs are drawn a little outside their circles, and what has no width is given some. */
    return nav_rect_grown(nav_rect_of(overlay->shape.bounds),
                          1.01 * grown + 0.01 * overlay->shape.radius + nav_tolerance(overlay->shape.bounds.low));
}

static int by_order(const void *left, const void *right)
{
    const nav_overlay *a = *(const nav_overlay *const *)left, *b = *(const nav_overlay *const *)right;
    return (a->order > b->order) - (a->order < b->order);
}

static void put_in_order(nav_overlay_list *list)
{
    if (list->count > 1)
        qsort(list->items, list->count, sizeof(nav_overlay *), by_order);
}

nav_status nav_world_list(const nav_world *world, nav_overlay_type type, nav_overlay_list *list)
{
    list->count = 0;
    for (uint32_t index = 0; index < world->items.count; index++)
        if (nav_world_item(world, index)->type == type && !NAV_PUSH(list, nav_world_item(world, index)))
            return NAV_NO_MEMORY;
    put_in_order(list);
    return NAV_OK;
}

static nav_status index_overlays(nav_overlay_finder *finder)
{
    const nav_world *world = finder->world;
    nav_rect *reaches = nav_alloc(world->items.count, sizeof *reaches);
    for (uint32_t index = 0; reaches && index < world->items.count; index++)
        reaches[index] = nav_overlay_reach(world, nav_world_item(world, index));
    finder->tree = reaches ? nav_box_tree_create(reaches, world->items.count) : NULL;
    nav_free(reaches);
    return finder->tree ? NAV_OK : NAV_NO_MEMORY;
}

nav_status nav_finder_find(nav_overlay_finder *finder, nav_rect near)
{
    const nav_world *world = finder->world;
    if (++finder->asked == ASKS_WORTH_AN_INDEX)
        NAV_TRY(index_overlays(finder));
    if (finder->tree)
        NAV_TRY(nav_box_tree_find(finder->tree, near, &finder->indices));
    finder->found.count = 0;
    for (uint32_t i = 0; i < (finder->tree ? finder->indices.count : world->items.count); i++) {
        const nav_overlay *overlay = nav_world_item(world, finder->tree ? finder->indices.items[i] : i);
        if (overlay->enabled && overlay->type != NAV_LINK && nav_rects_touch(nav_overlay_reach(world, overlay), near) &&
            !NAV_PUSH(&finder->found, overlay))
            return NAV_NO_MEMORY;
    }
    put_in_order(&finder->found);
    return NAV_OK;
}

void nav_finder_finish(nav_overlay_finder *finder)
{
    nav_chunk_release(finder->tree);
    nav_free(finder->indices.items);
    nav_free(finder->found.items);
}
