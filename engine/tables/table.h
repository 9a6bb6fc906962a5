/*
 * Precomputed tables, and the interface that each type fills in. A table is right for one version of a map, which it
 * holds on to, and never changes once it is built: any thread with a reference may read it.
 */
#pragma once

#include "engine/base/parallel.h"
#include "engine/maps/view.h"

typedef enum {
    NAV_FLOYD_WARSHALL_TABLE,
    NAV_FMM_TABLE,
    NAV_CLUSTERS_TABLE,
    NAV_INDEX_TABLE,
    NAV_TABLE_TYPE_COUNT
} nav_table_type;

/* What a table is to be. Its lists live in its arena. It does not change once it is shared. */
typedef struct {
    nav_refs refs;
    nav_arena arena;
    nav_table_type type;
    nav_shapes goals, rooms;
    int order;
    bool compact;
    double turn_radius; /* 0 without facing */
    nav_filter filter;
    bool without_hierarchy; /* no client sets it: it lets a test reach an index's other forms on a small map */
} nav_table_spec;

typedef struct {
    nav_refs refs;
    const nav_table_spec *spec;
    const nav_map *map;
    size_t bytes;
    const char *warning; /* why it is of no use on this version, though it is right; or NULL */
} nav_table;

/* What a build is given to work with. The scratch's deadline must be safe to ask from any thread. */
typedef struct {
    nav_scratch *scratch;
    const nav_limits *limits;
    nav_threads threads;
    atomic_uint *progress; /* in thousandths; may be NULL */
} nav_build;

/* Each function is given a zeroed table of `size` bytes with its header filled in. */
typedef struct {
    size_t size;
    nav_status (*check)(const nav_table_spec *spec, const nav_map *map, const nav_limits *limits, nav_error *error);
    /* `old` is a table of the same spec over an earlier version of the map, or NULL. */
    nav_status (*build)(nav_table *table, const nav_table *old, const nav_build *build);
    void (*finish)(nav_table *table);
    void (*save)(const nav_table *table, nav_sink *sink);
    nav_status (*load)(nav_table *table, nav_source *source, const nav_build *build);
} nav_table_class;

/* By nav_table_type, ending in NULL. */
extern const char *const nav_table_type_names[];

nav_table_spec *nav_table_spec_create(nav_table_type type);
nav_table_spec *nav_table_spec_retain(const nav_table_spec *spec);
void nav_table_spec_release(const nav_table_spec *spec);

/* Quickly refuses a table that the map cannot have. */
nav_status nav_table_check(const nav_table_spec *spec, const nav_map *map, const nav_limits *limits, nav_error *error);
/* Repairs `old` where that is quicker than building anew. Either way the answers cost the same. */
nav_status nav_table_build(const nav_table_spec *spec, const nav_map *map, const nav_table *old, const nav_build *build,
                           nav_table **table, nav_error *error);
nav_table *nav_table_retain(const nav_table *table);
void nav_table_release(const nav_table *table);

/* The bytes are only good for an equal spec and map, and the same NAV_TABLE_FORMAT; the caller sees to that. */
enum { NAV_TABLE_FORMAT = 2 };
nav_status nav_table_save(const nav_table *table, nav_sink *sink);
nav_status nav_table_load(const nav_table_spec *spec, const nav_map *map, nav_source *source, const nav_build *build,
                          nav_table **table);

static inline void nav_build_report(const nav_build *build, double share)
{
    if (build->progress)
        atomic_store_explicit(build->progress, (unsigned)(1000 * share), memory_order_relaxed);
}
