/* The viewer and the schema. They are the same for everyone, so they need no token. */
#include "server/handlers/handlers.h"
#include "server/viewer/files.h"

static const struct {
    const char *ending, *type;
} media_types[] = {
    {".html", "text/html; charset=utf-8"}, {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},   {".svg", "image/svg+xml"},
    {".json", "application/json"},
};

static nav_status serve(nav_request *request, const char *name)
{
    const nav_embedded_file *file = nav_embedded_files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    if (!file->name)
        return NAV_FAIL(&request->error, NAV_NOT_FOUND, "the viewer has no such file");
    for (size_t i = 0; i < NAV_COUNT(media_types); i++)
        if (strcmp(strrchr(file->name, '.'), media_types[i].ending) == 0)
            request->content_type = media_types[i].type;
    /* The page can edit maps, so no other site may frame it, and it runs nothing but its own files. */
    request->security_policy = "default-src 'self'; base-uri 'none'; frame-ancestors 'none'";
    nav_write_bytes(&request->reply, file->bytes, file->size);
    return NAV_OK;
}

nav_status nav_handle_viewer(nav_request *request)
{
    return serve(request, request->file ? request->file : "index.html");
}

nav_status nav_handle_schema(nav_request *request)
{
    return serve(request, "openapi.json");
}
