#include "proto/writer.h"

#include <stdio.h>

#define ROW(name, code, http) {code, http},
static const struct {
    const char *code;
    int http;
} statuses[] = {NAV_STATUSES(ROW)};

static const struct {
    int http;
    const char *title;
} titles[] = {
    {400, "Bad Request"},         {401, "Unauthorized"},         {403, "Forbidden"},
    {404, "Not Found"},           {405, "Method Not Allowed"},   {409, "Conflict"},
    {412, "Precondition Failed"}, {413, "Content Too Large"},    {422, "Unprocessable Content"},
    {503, "Service Unavailable"}, {507, "Insufficient Storage"},
};

int nav_status_http(nav_status status)
{
    return statuses[status].http;
}

const char *nav_status_code(nav_status status)
{
    return statuses[status].code;
}

const char *nav_status_detail(nav_status status, const nav_error *error)
{
    if (error->detail[0])
        return error->detail;
    if (status == NAV_NO_MEMORY)
        return "this needs more memory than --max-memory leaves; delete maps or tables, or raise it";
    return status == NAV_TIMEOUT ? "the work ran past its deadline; for a query, raise timeout_ms"
                                 : statuses[status].code;
}

void nav_write_problem(nav_writer *out, nav_status status, const nav_error *error)
{
    nav_write(out, "{\"status\":");
    nav_write_count(out, (uint64_t)statuses[status].http);
    for (size_t i = 0; i < NAV_COUNT(titles); i++) {
        if (titles[i].http == statuses[status].http) {
            nav_write_key(out, "title");
            nav_write_string(out, titles[i].title);
        }
    }
    nav_write_key(out, "code");
    nav_write_string(out, statuses[status].code);
    /* The detail says where, too, since it is often all that a client shows. */
    char detail[sizeof error->pointer + sizeof error->detail + 2];
    if (error->line)
        snprintf(detail, sizeof detail, "line %zu: %s", error->line, nav_status_detail(status, error));
    else
        snprintf(detail, sizeof detail, "%s%s%s", error->pointer + (error->pointer[0] == '/'),
                 error->pointer[0] ? ": " : "", nav_status_detail(status, error));
    nav_write_key(out, "detail");
    nav_write_untrusted(out, detail);
    if (error->pointer[0]) {
        nav_write_key(out, "pointer");
        nav_write_untrusted(out, error->pointer);
    }
    if (error->line) {
        nav_write_key(out, "line");
        nav_write_count(out, error->line);
    }
    nav_write(out, "}");
}
