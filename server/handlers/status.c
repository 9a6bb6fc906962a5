/* Summaries, probes and metrics: all answered on the loop, so that busy workers cannot delay them. */
#include "server/handlers/handlers.h"
#include "server/http/loop.h"
#include "server/process.h"

nav_status nav_handle_get_map(nav_request *request)
{
    return nav_registry_write_map(request->server->registry, request->map, &request->reply, &request->etag,
                                  &request->error);
}

nav_status nav_handle_get_table(nav_request *request)
{
    nav_registry *registry = request->server->registry;
    nav_pin pin;
    NAV_TRY(nav_registry_pin(registry, request->map, &(nav_table_need){.name = request->table}, &request->arena, &pin,
                             &request->error));
    bool found = pin.table_count > 0, ready;
    if (found) {
        nav_error unused; /* the summary tells of a failure */
        /* Looking counts as wanting, or one who polls a clone's table would wait for ever. */
        nav_registry_await(registry, pin.tables->slot, pin.version, &ready, &unused);
        nav_registry_write_table(registry, pin.tables->slot, &request->reply);
    }
    nav_pin_release(&pin);
    return found ? NAV_OK : nav_no_such_table(request->table, &request->error);
}

nav_status nav_handle_health(nav_request *request)
{
    nav_write(&request->reply, "{\"status\":\"ok\"}");
    return NAV_OK;
}

nav_status nav_handle_readiness(nav_request *request)
{
    if (request->server->draining)
        return NAV_FAIL(&request->error, NAV_OVERLOADED, "the server is shutting down");
    return nav_handle_health(request);
}

nav_status nav_handle_metrics(nav_request *request)
{
    nav_server *server = request->server;
    nav_registry_figures registry = nav_registry_measure(server->registry);
    size_t parked = 0;
    for (size_t i = 0; i < server->loop_count; i++)
        parked += nav_loop_parked(server->loops[i]);
    const struct {
        const char *name, *help;
        double value;
    } values[] = {
        {"connections", "Open connections.", (double)server->connections},
        {"queued_searches", "Searches waiting for a worker.", (double)nav_workers_queued(server->workers)},
        {"queued_writes", "Writes waiting for a writer.", (double)registry.writes_queued},
        {"parked_requests", "Requests and event streams waiting for a version or a table.", (double)parked},
        {"memory_used_bytes", "Memory counted against --max-memory.", (double)nav_memory_used()},
        {"memory_resident_bytes", "Memory that the process holds, counted or not.", (double)nav_memory_resident()},
        {"memory_limit_bytes", "The value of --max-memory.", (double)nav_memory_budget()},
        {"store_commits_total", "Transactions committed to the store.", (double)registry.commits},
        {"store_reachable", "1 unless the database is out of reach.", registry.store_reachable},
        {"store_races_lost_total", "Writes made again because another server wrote first.",
         (double)registry.races_lost},
        {"map_loads_total", "Maps loaded from a shared store.", (double)registry.loads},
        {"map_unloads_total", "Idle maps dropped to make room.", (double)registry.unloads},
        {"maps", "Maps in memory.", (double)registry.maps},
        {"map_bytes", "Bytes of all maps, counting what clones share for each.", (double)registry.map_bytes},
        {"tables", "Tables.", (double)registry.tables},
        {"table_bytes", "Bytes of all tables, counting what clones share for each.", (double)registry.table_bytes},
        {"tables_behind", "Tables that are being built or repaired.", (double)registry.tables_behind},
        {"tables_failed", "Tables whose last build failed.", (double)registry.tables_failed},
        {"table_lag_versions", "Versions by which the furthest of those being repaired is behind.",
         (double)registry.lag_versions},
        {"table_lag_seconds", "Time for which the oldest build or repair has been under way.", registry.lag_seconds},
    };
    request->content_type = "text/plain; version=0.0.4; charset=utf-8";
    nav_metrics_write(&server->metrics, &request->reply);
    for (size_t i = 0; i < NAV_COUNT(values); i++)
        nav_metrics_write_value(&request->reply, values[i].name, values[i].help, values[i].value);
    return NAV_OK;
}
