/* A map's versions as server-sent events. */
#include "server/clock.h"
#include "server/handlers/handlers.h"

#define HEARTBEAT_SECONDS 10.0

typedef struct {
    nav_watch watch;
    const atomic_uint *channel;
    double heartbeat_at;
} streaming;

static void finish(nav_request *request)
{
    nav_watch_finish(&((streaming *)request->state)->watch);
}

static void write_event(nav_writer *out, const nav_event *event)
{
    nav_write(out, "id: ");
    nav_write_count(out, event->version);
    nav_write(out, "\ndata: {\"version\":");
    nav_write_count(out, event->version);
    nav_write_key(out, "changed");
    nav_write_box(out, event->changed, event->dimensions);
    nav_write(out, "}\n\n");
}

static bool read_events(nav_request *request)
{
    streaming *stream = request->state;
    nav_writer *out = &request->reply;
    unsigned seen = *stream->channel;
    nav_event event;
    nav_news news;
    while ((news = nav_watch_next(&stream->watch, request->server->registry, &event)) == NAV_NEW_VERSION)
        write_event(out, &event);
    if (news == NAV_MAP_DELETED)
        nav_write(out, "data: {\"deleted\":true}\n\n");
    if (news != NAV_NO_NEWS || request->cancelled || request->server->draining || out->failed)
        return false;
    double now = nav_now();
    if (out->size == 0 && now >= stream->heartbeat_at)
        nav_write(out, ": heartbeat\n\n");
    if (out->size > 0)
        stream->heartbeat_at = now + HEARTBEAT_SECONDS;
    else if (!out->failed)
        nav_request_park(request, stream->channel, seen, stream->heartbeat_at, NULL);
    return true;
}

nav_status nav_handle_events(nav_request *request)
{
    streaming *stream = nav_request_begin(request, sizeof *stream, finish);
    if (!stream)
        return NAV_NO_MEMORY;
    NAV_TRY(nav_watch_init(&stream->watch, request->server->registry, request->map, &request->error));
    stream->channel = nav_registry_channel(request->server->registry, request->map);
    request->content_type = "text/event-stream";
    request->stream = read_events;
    return NAV_OK;
}
