#include "engine/maps/areas.h"

/* After `starts` come the names, end to end. */
struct nav_areas {
    nav_chunk chunk;
    uint32_t count, text_size;
    uint32_t starts[];
};

static char *text_of(const nav_areas *areas)
{
    return (char *)(areas->starts + areas->count);
}

size_t nav_areas_count(const nav_areas *areas)
{
    return areas ? areas->count : 0;
}

const char *nav_areas_name(const nav_areas *areas, nav_area area)
{
    return text_of(areas) + areas->starts[area - 1];
}

nav_area nav_areas_find(const nav_areas *areas, const char *name)
{
    for (size_t area = 1; area <= nav_areas_count(areas); area++)
        if (strcmp(nav_areas_name(areas, (nav_area)area), name) == 0)
            return (nav_area)area;
    return 0;
}

nav_status nav_areas_intern(const nav_areas **areas, const char *name, nav_area *area, nav_error *error)
{
    const nav_areas *old = *areas;
    *area = name ? nav_areas_find(old, name) : 0;
    if (*area || !name || !*name)
        return NAV_OK;
    uint32_t count = old ? old->count : 0, text_size = old ? old->text_size : 0, added = (uint32_t)strlen(name) + 1;
    if (count == NAV_MOST_AREAS)
        return NAV_FAIL_AT(error, "area", NAV_TOO_LARGE, "a map has at most %d areas", NAV_MOST_AREAS);
    nav_areas *longer = nav_chunk_create(sizeof *longer + (count + 1) * sizeof(uint32_t) + text_size + added);
    if (!longer)
        return NAV_NO_MEMORY;
    longer->count = count + 1;
    longer->text_size = text_size + added;
    if (old) {
        memcpy(longer->starts, old->starts, count * sizeof(uint32_t));
        memcpy(text_of(longer), text_of(old), text_size);
    }
    longer->starts[count] = text_size;
    memcpy(text_of(longer) + text_size, name, added);
    nav_chunk_release(old);
    *areas = longer;
    *area = (nav_area)longer->count;
    return NAV_OK;
}

void nav_areas_save(const nav_areas *areas, nav_sink *sink)
{
    nav_sink_u32(sink, (uint32_t)nav_areas_count(areas));
    for (size_t area = 1; area <= nav_areas_count(areas); area++)
        nav_sink_text(sink, nav_areas_name(areas, (nav_area)area));
}

nav_status nav_areas_load(const nav_areas **areas, nav_source *source)
{
    uint32_t count = nav_source_u32(source, NAV_MOST_AREAS);
    for (uint32_t i = 1; i <= count && source->status == NAV_OK; i++) {
        char name[NAV_LONGEST_NAME + 1];
        nav_area area;
        nav_error unused;
        nav_source_text(source, name, NAV_LONGEST_NAME);
        NAV_TRY(nav_areas_intern(areas, name, &area, &unused));
        nav_source_require(source, area == i);
    }
    return source->status;
}
