/* The route table, and the finding of a request's row in it. */
#include "proto/values.h"
#include "server/handlers/handlers.h"
#include "server/http/internal.h"
#include "server/http/url.h"

#include <stdio.h>

static nav_step show_index;

/* The busiest first. */
static const nav_endpoint routes[] = {
    {"GET", "/v1/maps/{map}/{query}", "query", NAV_READ, NAV_LIMIT_BODY, true, nav_handle_query},
    {"POST", "/v1/maps/{map}/{query}", "query", NAV_READ, NAV_LIMIT_BODY, true, nav_handle_query},
    {"POST", "/v1/batch", "batch", NAV_READ, NAV_LIMIT_BODY, true, nav_handle_batch},
    {"PATCH", "/v1/maps/{map}", "patch_map", NAV_WRITE, NAV_LIMIT_BODY, false, nav_handle_patch_map},
    {"GET", "/v1/maps", "list_maps", NAV_READ, NAV_LIMIT_BODY, false, nav_handle_list_maps},
    {"GET", "/v1/maps/{map}", "get_map", NAV_READ, NAV_LIMIT_BODY, false, nav_handle_get_map},
    {"PUT", "/v1/maps/{map}", "put_map", NAV_WRITE, NAV_LIMIT_MAP_BODY, true, nav_handle_put_map},
    {"DELETE", "/v1/maps/{map}", "delete_map", NAV_WRITE, NAV_LIMIT_BODY, false, nav_handle_delete_map},
    {"GET", "/v1/maps/{map}/export", "export", NAV_READ, NAV_LIMIT_BODY, true, nav_handle_export},
    {"GET", "/v1/maps/{map}/geometry", "geometry", NAV_READ, NAV_LIMIT_BODY, true, nav_handle_geometry},
    {"GET", "/v1/maps/{map}/image.png", "image", NAV_READ, NAV_LIMIT_BODY, true, nav_handle_image},
    {"GET", "/v1/maps/{map}/events", "events", NAV_READ, NAV_LIMIT_BODY, false, nav_handle_events},
    {"GET", "/v1/maps/{map}/tables/{table}", "get_table", NAV_READ, NAV_LIMIT_BODY, false, nav_handle_get_table},
    {"PUT", "/v1/maps/{map}/tables/{table}", "put_table", NAV_WRITE, NAV_LIMIT_BODY, false, nav_handle_put_table},
    {"DELETE", "/v1/maps/{map}/tables/{table}", "delete_table", NAV_WRITE, NAV_LIMIT_BODY, false,
     nav_handle_delete_table},
    {"GET", "/v1/maps/{map}/tables/{table}/times.npy", "times", NAV_READ, NAV_LIMIT_BODY, true, nav_handle_times},
    {"GET", "/healthz", "healthz", NAV_PROBE, NAV_LIMIT_BODY, true, nav_handle_health},
    {"GET", "/readyz", "readyz", NAV_PROBE, NAV_LIMIT_BODY, true, nav_handle_readiness},
    {"GET", "/metrics", "metrics", NAV_READ, NAV_LIMIT_BODY, false, nav_handle_metrics},
    {"GET", "/openapi.json", "schema", NAV_PROBE, NAV_LIMIT_BODY, true, nav_handle_schema},
    {"GET", "/viewer/{file}", "viewer", NAV_PROBE, NAV_LIMIT_BODY, true, nav_handle_viewer},
    {"GET", "", "index", NAV_PROBE, NAV_LIMIT_BODY, true, show_index},
};

/* The viewer. Its page ends in a comment, which is what curl leaves on the screen. */
static nav_status show_index(nav_request *request)
{
    nav_writer *out = &request->reply;
    NAV_TRY(nav_handle_viewer(request));
    nav_write(out, "<!--\nnavd answers pathfinding queries on named maps. GET /v1/maps lists them, and\n"
                   "GET /v1/maps/{map}/path?from=1,2&to=30,40 finds a path.\n\nRoutes:\n");
    for (const nav_endpoint *route = routes; route < routes + NAV_COUNT(routes); route++)
        nav_write_format(out, "  %-7s%s\n", route->method, *route->pattern ? route->pattern : "/");
    nav_write(out, "\nQueries:");
    for (const nav_query_type *type = nav_query_types; type->name; type++)
        nav_write_format(out, " %s", type->name);
    nav_write(out, "\n-->\n");
    return NAV_OK;
}

static bool matches(const char *pattern, const nav_segments *path, nav_request *request)
{
    request->map = request->table = request->file = NULL;
    request->query = NULL;
    for (size_t i = 0; i < path->count; i++) {
        if (*pattern++ != '/')
            return false;
        const char *segment = path->items[i], *end = strchrnul(pattern, '/');
        size_t length = (size_t)(end - pattern);
        if (pattern[0] != '{' && (strncmp(pattern, segment, length) != 0 || segment[length] != '\0'))
            return false;
        if (pattern[0] == '{' && pattern[1] == 'q' && !(request->query = nav_query_type_named(segment)))
            return false;
        if (pattern[0] == '{' && pattern[1] != 'q')
            *(pattern[1] == 'm' ? &request->map : pattern[1] == 't' ? &request->table : &request->file) = segment;
        pattern = end;
    }
    return *pattern == '\0';
}

static nav_status no_such_query(const char *name, nav_error *error)
{
    if (strcmp(name, "tables") == 0)
        return NAV_FAIL(error, NAV_NOT_FOUND, "a table's route ends in its name; the map's summary lists them");
    nav_error_describe(error, "there is no query \"%.40s\"; known are %s", name, nav_query_types->name);
    for (const nav_query_type *type = nav_query_types + 1; type->name; type++)
        nav_error_describe(error, "%s, %s", error->detail, type->name);
    return NAV_NOT_FOUND;
}

static nav_status find_route(nav_connection *connection, const nav_segments *path)
{
    nav_request *request = &connection->request;
    const char *method = strcmp(connection->method, "HEAD") == 0 ? "GET" : connection->method;
    for (size_t i = 0; i < NAV_COUNT(routes); i++) {
        if (strcmp(routes[i].method, method) == 0 && matches(routes[i].pattern, path, request)) {
            request->route = &routes[i];
            return NAV_OK;
        }
    }
    char *allowed = connection->allowed;
    for (size_t i = 0, length = 0; i < NAV_COUNT(routes); i++)
        if (matches(routes[i].pattern, path, request))
            length += (size_t)snprintf(allowed + length, sizeof connection->allowed - length, "%s%s",
                                       length ? ", " : "", routes[i].method);
    if (*allowed)
        return NAV_FAIL(&request->error, NAV_METHOD_NOT_ALLOWED, "this route takes %s", allowed);
    if (matches("/v1/maps/{map}/{file}", path, request))
        return no_such_query(request->file, &request->error);
    return NAV_FAIL(&request->error, NAV_NOT_FOUND, "there is no such route; GET / lists them");
}

nav_status nav_route_request(nav_connection *connection)
{
    nav_request *request = &connection->request;
    char *parameters = connection->target, *rest = strsep(&parameters, "?");
    if (*rest++ != '/')
        return NAV_FAIL(&request->error, NAV_NOT_FOUND, "a request's target starts with a slash");
    nav_segments path = nav_split_path(rest);
    NAV_TRY(find_route(connection, &path));
    const char *bad = request->map && !nav_is_name(request->map) ? request->map : NULL;
    bad = request->table && !nav_is_name(request->table) ? request->table : bad;
    if (bad)
        return NAV_FAIL(&request->error, NAV_INVALID, "\"%.130s\" will not do: " NAV_NAME_RULE, bad);
    NAV_TRY(parameters ? nav_split_parameters(&request->arena, parameters, &request->parameters) : NAV_OK);
    if (request->parameters.count > 0 && !request->route->takes_parameters)
        return NAV_FAIL(&request->error, NAV_INVALID, "this route takes no URL parameters, such as \"%s\"",
                        request->parameters.items->name);
    return NAV_OK;
}
