/* On a shared store, a map or table that this server does not have may still be there. */
#include "server/clock.h"
#include "server/handlers/handlers.h"

static nav_status await_fetch(nav_request *request)
{
    const atomic_uint *channel = nav_registry_channel(request->server->registry, request->map);
    unsigned seen = *channel;
    double deadline = request->deadline > 0 ? request->deadline : request->arrived + NAV_DEFAULT_TIMEOUT_MS / 1000.0;
    if (!nav_fetch_is_done(request->fetch) && !request->cancelled && nav_now() < deadline)
        return nav_request_park(request, channel, seen, deadline, await_fetch);
    NAV_TRY(nav_fetch_outcome(request->fetch, &request->error));
    nav_status status = request->route->handle(request);
    return status == NAV_NOT_FOUND ? nav_fetch_and_retry(request) : status;
}

nav_status nav_fetch_and_retry(nav_request *request)
{
    nav_registry *registry = request->server->registry;
    if (!request->map || request->route->permission != NAV_READ || !nav_fetch_is_due(registry, request->fetch))
        return NAV_NOT_FOUND;
    if (request->finish)
        request->finish(request);
    request->finish = NULL;
    request->reply.size = 0;
    NAV_TRY(nav_registry_fetch(registry, request->map, &request->fetch, &request->error));
    return await_fetch(request);
}
