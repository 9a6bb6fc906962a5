#include "server/options.h"

#include "engine/geometry/point.h"
#include "server/machine.h"

#include <ctype.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef enum { TEXT, LIST, NUMBER, SECONDS, SWITCH } flag_type;

typedef struct {
    const char *name, *argument;
    flag_type type;
    size_t offset;
    uint64_t preset, greatest; /* of a number; a preset of 0 is worked out from the machine */
    const char *help;
} flag;

#define AT(member) offsetof(nav_options, member)

static const flag own_flags[] = {
    {"listen", "HOST:PORT", TEXT, AT(listen), .help = "where to serve; port 0 takes a free one (127.0.0.1:7070)"},
    {"store", "FILE|URL|memory", TEXT, AT(store),
     .help = "the SQLite file, or the postgresql:// URL, that keeps the maps (navd.db)"},
    {"map", "NAME=FILE", LIST, AT(maps), .help = "load a file, by its ending; may be repeated"},
    {"threads", "N", NUMBER, AT(threads), 0, 512, "workers that search (one for each usable core)"},
    {"http-threads", "N", NUMBER, AT(http_threads), 0, 64, "threads that speak HTTP (one for every four workers)"},
    {"max-memory", "SIZE", NUMBER, AT(max_memory), 0, 1ULL << 50,
     "such as 512M or 8G (half of what the process may use)"},
    {"no-index", NULL, SWITCH, AT(no_index), .help = "make no index unasked"},
    {"token-file", "FILE", TEXT, AT(token_file), .help = "lines of \"read TOKEN\" or \"write TOKEN\""},
    {"no-auth", NULL, SWITCH, AT(no_auth), .help = "serve anyone who can connect, without tokens"},
    {"tls-cert", "FILE", TEXT, AT(tls_cert), .help = "serve HTTPS with this PEM certificate"},
    {"tls-key", "FILE", TEXT, AT(tls_key), .help = "and this PEM key"},
    {"log-requests", NULL, SWITCH, AT(log_requests), .help = "log every request"},
    {"max-connections", "N", NUMBER, AT(max_connections), 10000, 1 << 24, "open connections"},
    {"max-queue", "N", NUMBER, AT(max_queue), 4096, 1 << 24, "requests waiting for a worker, or for a writer"},
    {"idle-timeout", "SECONDS", SECONDS, AT(idle_timeout), 60, 1 << 20, "before a silent connection is closed"},
    {"request-timeout", "SECONDS", SECONDS, AT(request_timeout), 20, 1 << 20,
     "to send a request or take a reply, plus 4 a MiB"},
    {"write-timeout", "SECONDS", SECONDS, AT(write_timeout), 120, 1 << 20, "for the work of a PUT or a PATCH"},
    {"build-timeout", "SECONDS", SECONDS, AT(build_timeout), 900, 1 << 20, "for building a table"},
    {"store-timeout", "SECONDS", SECONDS, AT(store_timeout), 10, 1 << 20, "before a silent database counts as lost"},
    {"unload-after", "SECONDS", SECONDS, AT(unload_after), 300, 1 << 30,
     "before an unused map from a database gives up scarce memory"},
    {"from", "STORE", TEXT, AT(copy_from), .help = "for copy: the store to read"},
    {"to", "STORE", TEXT, AT(copy_to), .help = "for copy: a new store to fill"},
    {"help", NULL, SWITCH, AT(help), .help = "print this"},
    {"version", NULL, SWITCH, AT(version), .help = "print the version"},
};

enum { FLAG_COUNT = NAV_COUNT(own_flags) + NAV_LIMIT_COUNT, FIRST_FLAG_CODE = 256 };

static flag flag_at(size_t index)
{
    if (index < NAV_COUNT(own_flags))
        return own_flags[index];
    size_t limit = index - NAV_COUNT(own_flags);
    const nav_limit_rule *rule = &nav_limit_rules[limit];
    return (flag){rule->flag,     "N",         NUMBER, AT(limits.most) + limit * sizeof(uint64_t), rule->preset,
                  rule->greatest, rule->counts};
}

static bool parse_number(const char *text, uint64_t greatest, uint64_t *number)
{
    static const char units[] = "KMGT";
    char *end;
    double value = strtod(text, &end);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit) {
        value = floor(ldexp(value, 10 * (int)(unit - units + 1)));
        end += strcasecmp(end + 1, "iB") == 0 ? 3 : strcasecmp(end + 1, "B") == 0 ? 2 : 1;
    }
    if (*end || !(value >= 1 && value <= (double)greatest) || value != floor(value))
        return false;
    *number = (uint64_t)value;
    return true;
}

static nav_status set_flag(nav_options *options, const flag *given, const char *value, nav_error *error)
{
    void *place = (char *)options + given->offset;
    if (given->type == TEXT)
        *(const char **)place = value;
    if (given->type == LIST && !NAV_ARENA_PUSH(&options->arena, (nav_option_list *)place, value))
        return NAV_NO_MEMORY;
    if (given->type == NUMBER && !parse_number(value, given->greatest, place))
        return NAV_FAIL(error, NAV_INVALID,
                        "--%s takes a whole number from 1 to %" PRIu64 ", which may end in K, M or G; not \"%s\"",
                        given->name, given->greatest, value);
    /* "5m" would be 5 times 1,024 squared. */
    if (given->type == SECONDS && (value[strspn(value, "0123456789")] || !parse_number(value, given->greatest, place)))
        return NAV_FAIL(error, NAV_INVALID, "--%s takes whole seconds from 1 to %" PRIu64 ", with no unit; not \"%s\"",
                        given->name, given->greatest, value);
    if (given->type != SWITCH)
        return NAV_OK;
    *(bool *)place = !value || strcmp(value, "1") == 0 || strcasecmp(value, "true") == 0;
    if (!*(bool *)place && strcmp(value, "0") != 0 && strcasecmp(value, "false") != 0)
        return NAV_FAIL(error, NAV_INVALID, "the variable for --%s is 1, true, 0 or false; not \"%s\"", given->name,
                        value);
    return NAV_OK;
}

static nav_status read_variable(nav_options *options, const flag *given, nav_error *error)
{
    char name[64] = "NAVD_";
    for (size_t i = 0; given->name[i]; i++)
        name[strlen(name)] = given->name[i] == '-' ? '_' : (char)toupper(given->name[i]);
    const char *value = getenv(name);
    if (!value || !*value || given->offset == AT(help) || given->offset == AT(copy_from) ||
        given->offset == AT(copy_to) || given->offset == AT(version)) /* NAVD_VERSION is often an image's tag */
        return NAV_OK;
    if (given->type != LIST)
        return set_flag(options, given, value, error);
    char *rest = nav_arena_text(&options->arena, value, strlen(value));
    if (!rest)
        return NAV_NO_MEMORY;
    while (rest)
        NAV_TRY(set_flag(options, given, strsep(&rest, ","), error));
    return NAV_OK;
}

static void fit_to_machine(nav_options *options)
{
    nav_allowance allowance = nav_machine_allowance();
    if (!options->max_memory)
        options->max_memory = (uint64_t)(allowance.bytes / 2);
    if (!options->threads)
        options->threads = (uint64_t)nav_min(ceil(allowance.cores), 512);
    if (!options->http_threads)
        options->http_threads = (uint64_t)nav_clamp((double)options->threads / 4, 1, 64);
}

/* How much of an argument a message may quote: a URL can hold a password. */
static int quotable(const char *argument)
{
    const char *scheme_end = strstr(argument, "://");
    return (int)(scheme_end ? (size_t)(scheme_end + 3 - argument) : strlen(argument));
}

/* `code` and optopt are getopt_long's. */
static nav_status refuse_flag(int code, const char *argument, nav_error *error)
{
    if (optopt != 0 && optopt < FIRST_FLAG_CODE)
        return NAV_FAIL(error, NAV_INVALID, "a flag starts with two dashes; see navd --help");
    const char *fault = code == ':' ? "needs a value" : optopt ? "takes no value" : "is not a flag";
    return NAV_FAIL(error, NAV_INVALID, "%.*s %s; see navd --help", quotable(argument), argument, fault);
}

/* Each would take the other's place at every start, and so lose the edits. */
static nav_status check_maps_differ(nav_option_list maps, nav_error *error)
{
    for (size_t i = 0; i < maps.count; i++) {
        size_t length = strcspn(maps.items[i], "=");
        for (size_t other = 0; other < i; other++)
            if (strncmp(maps.items[other], maps.items[i], length + 1) == 0)
                return NAV_FAIL(error, NAV_INVALID, "--map names \"%.*s\" twice", (int)length, maps.items[i]);
    }
    return NAV_OK;
}

nav_status nav_options_parse(nav_options *options, int argc, char **argv, nav_error *error)
{
    *options = (nav_options){.listen = "127.0.0.1:7070", .store = "navd.db"};
    struct option known[FLAG_COUNT + 1] = {{0}};
    bool given[FLAG_COUNT] = {false};
    for (int i = 0; i < FLAG_COUNT; i++) {
        flag row = flag_at((size_t)i);
        known[i] = (struct option){row.name, row.argument ? required_argument : no_argument, NULL, FIRST_FLAG_CODE + i};
        if (row.preset)
            memcpy((char *)options + row.offset, &row.preset, sizeof row.preset);
    }
    for (int code; (code = getopt_long(argc, argv, ":", known, NULL)) != -1;) {
        if (code < FIRST_FLAG_CODE)
            return refuse_flag(code, argv[optind - 1], error);
        flag row = flag_at((size_t)(code - FIRST_FLAG_CODE));
        given[code - FIRST_FLAG_CODE] = true;
        NAV_TRY(set_flag(options, &row, optarg, error));
    }
    if (options->help || options->version)
        return NAV_OK;
    bool copies = optind < argc && strcmp(argv[optind], "copy") == 0;
    optind += copies;
    if (copies != (options->copy_from != NULL) || copies != (options->copy_to != NULL))
        return NAV_FAIL(error, NAV_INVALID, "a store is copied by navd copy --from STORE --to STORE");
    if (optind < argc)
        return NAV_FAIL(error, NAV_INVALID, "%.*s is not a flag; a map is loaded by --map NAME=FILE",
                        quotable(argv[optind]), argv[optind]);
    for (size_t i = 0; i < FLAG_COUNT; i++) {
        flag row = flag_at(i);
        NAV_TRY(given[i] ? NAV_OK : read_variable(options, &row, error));
    }
    if (!options->tls_cert != !options->tls_key)
        return NAV_FAIL(error, NAV_INVALID, "--tls-cert and --tls-key go together");
    if (options->token_file && options->no_auth)
        return NAV_FAIL(error, NAV_INVALID, "--token-file and --no-auth contradict each other");
    fit_to_machine(options);
    return check_maps_differ(options->maps, error);
}

void nav_options_finish(nav_options *options)
{
    nav_arena_finish(&options->arena);
}

void nav_options_print_help(FILE *out)
{
    fputs("Usage: navd [FLAG]...\n       navd copy --from STORE --to STORE\nAnswers pathfinding queries on named maps "
          "over HTTP.\n\n",
          out);
    for (size_t i = 0; i < FLAG_COUNT; i++) {
        flag row = flag_at(i);
        char usage[48];
        snprintf(usage, sizeof usage, "--%s %s", row.name, row.argument ? row.argument : "");
        fprintf(out, "%s  %-27s%s%s", i == NAV_COUNT(own_flags) ? "\nLimits:\n" : "", usage,
                i < NAV_COUNT(own_flags) ? "" : "at most N ", row.help);
        if (row.preset)
            fprintf(out, " (%" PRIu64 ")", row.preset);
        fputc('\n', out);
    }
    fputs("\nEach flag of the server has a variable, such as NAVD_MAX_MEMORY; NAVD_MAP separates maps by commas.\n",
          out);
}
