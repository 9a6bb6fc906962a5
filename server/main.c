/* navd: starts the parts in order, serves until a signal, and stops them in the reverse order. */
#include "server/copy.h"
#include "server/files.h"
#include "server/http/listener.h"
#include "server/http/loop.h"
#include "server/log.h"
#include "server/preload.h"
#include "server/process.h"
#include "server/store/store.h"

#include <signal.h>
#include <stdlib.h>

enum { EXIT_USAGE = 2 };

static void wake_loops(void *context)
{
    nav_server *server = context;
    for (size_t i = 0; i < server->loop_count; i++)
        nav_loop_wake_parked(server->loops[i]);
}

static void announce(const nav_listener *listener, const nav_server *server)
{
    NAV_LOG("info", "listening", {"address", listener->address}, {"store", nav_store_label(server->options->store)},
            {"threads", .number = (double)server->options->threads},
            {"max_memory", .number = (double)server->options->max_memory});
    printf("navd listening on %s://%s\n", server->tls_cert.bytes ? "https" : "http", listener->address);
    fflush(stdout);
}

static void prepare_process(const nav_options *options)
{
    nav_memory_setup(options->max_memory);
    nav_json_setup();
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a limit on the size of files is a full store, not a reason to die */
}

static nav_status start(nav_server *server, nav_listener *listener, nav_error *error)
{
    const nav_options *options = server->options;
    NAV_TRY(nav_access_init(&server->access, options->token_file, options->no_auth, error));
    NAV_TRY(nav_listener_open(listener, options->listen, nav_access_is_local(&server->access), error));
    if (options->tls_cert) {
        NAV_TRY(nav_read_file(options->tls_cert, &server->tls_cert, error));
        NAV_TRY(nav_read_file(options->tls_key, &server->tls_key, error));
    }
    server->workers = nav_workers_create(options->threads, options->max_queue);
    server->loops = nav_alloc_zeroed(options->http_threads, sizeof(nav_loop *));
    if (!server->workers || !server->loops)
        return NAV_NO_MEMORY;
    for (; server->loop_count < options->http_threads; server->loop_count++)
        NAV_TRY(nav_loop_create(server, &server->loops[server->loop_count], error));
    nav_status status = nav_registry_create(options, wake_loops, server, &server->registry, error);
    if (status != NAV_OK)
        return NAV_FAIL(error, status, "%s: %s", nav_store_label(options->store), nav_status_detail(status, error));
    for (size_t i = 0; i < options->maps.count; i++)
        NAV_TRY(nav_preload_map(server->registry, options->maps.items[i], &options->limits, error));
    return NAV_OK;
}

static void stop(nav_server *server)
{
    server->draining = true;
    for (size_t i = 0; i < server->loop_count; i++)
        nav_loop_join(server->loops[i]);
    nav_registry_destroy(server->registry);
    for (size_t i = 0; i < server->loop_count; i++)
        nav_loop_destroy(server->loops[i]);
    nav_free(server->loops);
    nav_workers_destroy(server->workers);
    nav_free(server->tls_cert.bytes);
    nav_free(server->tls_key.bytes);
    nav_access_finish(&server->access);
}

static nav_status serve(const nav_options *options, nav_error *error)
{
    static nav_server server;
    nav_listener listener = {.socket = -1};
    server.options = options;
    nav_listener_take_signals();
    nav_status status = start(&server, &listener, error);
    if (status == NAV_OK)
        status = nav_listener_run(&listener, &server, announce, error);
    nav_listener_close(&listener);
    if (status == NAV_OK)
        NAV_LOG("info", "stopping", {"connections", .number = (double)server.connections});
    stop(&server);
    return status;
}

static nav_status run(const nav_options *options, nav_error *error)
{
    prepare_process(options);
    return options->copy_from ? nav_copy_store(options, error) : serve(options, error);
}

int main(int argc, char **argv)
{
    nav_options options;
    nav_error error = {0};
    nav_status status = nav_options_parse(&options, argc, argv, &error);
    int exit_code = status == NAV_OK ? EXIT_SUCCESS : EXIT_USAGE;
    if (status == NAV_OK && options.help)
        nav_options_print_help(stdout);
    else if (status == NAV_OK && options.version)
        puts("navd " NAVD_VERSION);
    else if (status == NAV_OK && (status = run(&options, &error)) != NAV_OK)
        exit_code = EXIT_FAILURE;
    if (status != NAV_OK)
        fprintf(stderr, "navd: %s\n", nav_status_detail(status, &error));
    nav_options_finish(&options);
    return exit_code;
}
