/* A request's target: its route, its names and its parameters. */
#include "server/http/internal.h"
#include "tests/fuzz/support.h"

static void try_method(nav_bytes input, const char *method)
{
    nav_connection connection = {.method = method};
    nav_request *request = &connection.request;
    nav_decoding in = {&request->arena, &fuzz.options.limits, &fuzz.error};
    connection.target = nav_arena_text(in.arena, input.bytes, input.size);
    REQUIRE(connection.target);
    nav_status routed = nav_route_request(&connection);
    fuzz.error = request->error;
    json_t *object = NULL;
    nav_query query;
    const nav_format *format = NULL;
    if (routed == NAV_OK && strcmp(request->route->name, "image") == 0)
        request->query = &nav_image_download;
    if (routed == NAV_OK && strcmp(request->route->name, "geometry") == 0)
        request->query = &nav_geometry_download;
    if (fuzz_succeeded(routed) && !request->query)
        fuzz_succeeded(nav_format_of_request(&in, request->parameters, &format, &object));
    else if (routed == NAV_OK &&
             fuzz_succeeded(nav_parameters_to_json(&in, request->query->members, request->parameters, &object)) &&
             fuzz_succeeded(nav_query_decode(&in, request->query, object, false, &query)))
        fuzz_ask(&query);
    nav_arena_finish(in.arena);
}

void fuzz_one(nav_bytes input)
{
    try_method(input, "GET");
    try_method(input, "PUT");
}
