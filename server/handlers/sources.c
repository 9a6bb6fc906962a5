#include "server/handlers/sources.h"

#include <inttypes.h>

/* Of the tables that would do, the newest. */
static const nav_pinned_table *find_table(const nav_pin *pin, nav_table_need need)
{
    const nav_pinned_table *best = NULL;
    for (const nav_pinned_table *each = pin->tables; each < pin->tables + pin->table_count; each++)
        if ((need.name ? strcmp(each->name, need.name) == 0 : each->type == need.type) &&
            (!best || each->version > best->version))
            best = each;
    return best;
}

static nav_status use_needed_table(nav_server *server, const nav_query *query, const nav_pin *pin, nav_table_need need,
                                   nav_query_source *source, nav_error *error)
{
    const nav_pinned_table *found = find_table(pin, need);
    const char *type = nav_table_type_names[need.type];
    if (!found && need.name)
        return nav_no_such_table(need.name, error);
    if (!found)
        return NAV_FAIL(error, NAV_NOT_FOUND,
                        "the map has no %s table; PUT {\"type\":\"%s\"} to /v1/maps/{map}/tables/{name}", type, type);
    if (found->type != need.type)
        return NAV_FAIL(error, NAV_UNSUPPORTED, "\"%s\" is a %s table, and this needs an %s one", need.name,
                        nav_table_type_names[found->type], type);
    source->ready =
        found->table && (double)found->version >= (query->stale ? query->min_version : (double)source->least_version);
    if (found->version < source->least_version) {
        bool built_since;
        nav_status status =
            nav_registry_await(server->registry, found->slot, source->least_version, &built_since, error);
        /* A table that has just been replaced moves the channel, and the next pin finds its successor. */
        if (!source->ready && status != NAV_NOT_FOUND)
            return status;
    }
    if (!source->ready)
        return NAV_OK;
    nav_context *context = &source->context;
    context->map = found->table->map;
    source->version = found->version;
    *(need.type == NAV_FMM_TABLE        ? &context->field
      : need.type == NAV_CLUSTERS_TABLE ? &context->clusters
                                        : &context->all_pairs) = found->table;
    return NAV_OK;
}

static const nav_table *table_if_current(nav_server *server, const nav_query *query, const nav_pin *pin,
                                         nav_table_type type)
{
    const nav_pinned_table *found = find_table(pin, (nav_table_need){.type = type});
    if (found && found->version == pin->version)
        return found->table;
    if (found && nav_query_could_use_all_pairs(query))
        nav_registry_miss(server->registry, found->slot);
    return NULL;
}

nav_status nav_choose_source(nav_server *server, const nav_query *query, const nav_pin *pin, nav_query_source *source,
                             nav_error *error)
{
    source->ready = false;
    if ((double)pin->version < query->min_version && server->draining)
        return NAV_FAIL(error, NAV_OVERLOADED, "the server is shutting down, and will not reach min_version");
    if ((double)pin->version < query->min_version)
        return NAV_OK;
    if (source->least_version == 0)
        source->least_version = pin->version;
    source->context = (nav_context){.map = pin->map, .limits = &server->options->limits};
    source->version = pin->version;
    nav_table_need need = nav_query_need(query);
    if (need.any) {
        NAV_TRY(nav_query_check(query, pin->map, error));
        nav_status status = use_needed_table(server, query, pin, need, source, error);
        if (status == NAV_OK)
            nav_error_clear(error);
        return status;
    }
    source->context.all_pairs = table_if_current(server, query, pin, NAV_FLOYD_WARSHALL_TABLE);
    if (!source->context.all_pairs)
        source->context.index = table_if_current(server, query, pin, NAV_INDEX_TABLE);
    source->ready = true;
    return NAV_OK;
}

nav_status nav_waited_too_long(const nav_query *query, const nav_pin *pin, nav_error *error)
{
    if ((double)pin->version < query->min_version)
        return NAV_FAIL(error, NAV_TIMEOUT,
                        "the map was still at version %" PRIu64 ", short of min_version, when timeout_ms ran out",
                        pin->version);
    return NAV_FAIL(error, NAV_TIMEOUT,
                    "the table was not up to date within timeout_ms; raise that, or accept \"stale\":true");
}
