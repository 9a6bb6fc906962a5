#include "server/access.h"

#include "proto/formats/lines.h"
#include "server/files.h"

#include <arpa/inet.h>
#include <strings.h>

nav_status nav_access_read_tokens(nav_access *access, nav_bytes text, nav_error *error)
{
    if (nav_text_open(&text, error) != NAV_OK)
        return NAV_FAIL(error, NAV_MALFORMED, "the token file is UTF-16 or binary; save it as UTF-8 text");
    nav_lines lines = {.rest = text, .error = error};
    while (nav_lines_next(&lines)) {
        nav_bytes role = nav_lines_word(&lines), secret = nav_lines_word(&lines);
        if (role.bytes[0] == '#')
            continue;
        /* The message does not quote the line, which may hold a secret. */
        if ((!nav_word_is(role, "read") && !nav_word_is(role, "write")) || secret.size == 0 || secret.bytes[0] == '#' ||
            secret.size > NAV_LONGEST_TOKEN || memchr(secret.bytes, '\0', secret.size) ||
            (lines.line.size > 0 && lines.line.bytes[0] != '#'))
            return NAV_FAIL_ON_LINE(&lines, NAV_MALFORMED,
                                    "a line of the token file is \"read TOKEN\" or \"write TOKEN\", "
                                    "with a token of up to %d bytes",
                                    NAV_LONGEST_TOKEN);
        nav_token token = {.permission = nav_word_is(role, "write") ? NAV_WRITE : NAV_READ};
        memcpy(token.text, secret.bytes, secret.size);
        if (!NAV_PUSH(&access->tokens, token))
            return NAV_NO_MEMORY;
    }
    return access->tokens.count ? NAV_OK : NAV_FAIL(error, NAV_INVALID, "the token file has no tokens");
}

nav_status nav_access_init(nav_access *access, const char *token_file, bool open_to_all, nav_error *error)
{
    *access = (nav_access){.open_to_all = open_to_all};
    if (!token_file)
        return NAV_OK;
    nav_writer content = {0};
    nav_status status = nav_read_file(token_file, &content, error);
    if (status == NAV_OK)
        status = nav_access_read_tokens(access, (nav_bytes){content.bytes, content.size}, error);
    if (status != NAV_OK && error->line)
        nav_error_describe(error, "%s: line %zu: %s", token_file, error->line, error->detail);
    nav_free(content.bytes);
    return status;
}

void nav_access_finish(nav_access *access)
{
    nav_free(access->tokens.items);
}

/* A web page can point a name of its own at 127.0.0.1, and then read what it gets; the Host header gives it away. */
static bool names_this_machine(const char *host)
{
    char name[sizeof "255.255.255.255"];
    size_t length = host[0] == '[' ? strcspn(host, "]") + 1 : strcspn(host, ":");
    if (length >= sizeof name || length > strlen(host))
        return false;
    const char *port = host + length;
    if (*port && (*port != ':' || port[1 + strspn(port + 1, "0123456789")] != '\0'))
        return false;
    memcpy(name, host, length);
    name[length] = '\0';
    struct in_addr address;
    if (inet_pton(AF_INET, name, &address) == 1)
        return ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET;
    return strcasecmp(name, "localhost") == 0 || strcmp(name, "[::1]") == 0;
}

/* Looks at every byte of every token, so that the time taken tells nothing of them. */
static unsigned permissions_of(const nav_access *access, const char *secret)
{
    nav_token offered = {0};
    memcpy(offered.text, secret, strnlen(secret, sizeof offered.text));
    unsigned granted = 0;
    for (size_t i = 0; i < access->tokens.count; i++) {
        unsigned char difference = 0;
        for (size_t at = 0; at < sizeof offered.text; at++)
            difference |= (unsigned char)(offered.text[at] ^ access->tokens.items[i].text[at]);
        granted |= (unsigned)(difference == 0) << access->tokens.items[i].permission;
    }
    return granted;
}

nav_status nav_access_check(const nav_access *access, nav_permission needed, const char *host,
                            const char *authorization, nav_error *error)
{
    static const char scheme[] = "Bearer ";
    if (needed == NAV_PROBE || access->open_to_all)
        return NAV_OK;
    if (nav_access_is_local(access)) {
        if (host && !names_this_machine(host))
            return NAV_FAIL(error, NAV_FORBIDDEN,
                            "without --token-file or --no-auth, the Host must be localhost or a loopback address");
        return NAV_OK;
    }
    if (!authorization || strncasecmp(authorization, scheme, strlen(scheme)) != 0)
        return NAV_FAIL(error, NAV_UNAUTHORIZED, "send a token, as the header \"Authorization: Bearer TOKEN\"");
    const char *secret = authorization + strlen(scheme);
    unsigned granted = permissions_of(access, secret + strspn(secret, " "));
    if (!granted)
        return NAV_FAIL(error, NAV_UNAUTHORIZED, "the token is not one of this server's");
    return granted >> needed ? NAV_OK : NAV_FAIL(error, NAV_FORBIDDEN, "this token may only read");
}
