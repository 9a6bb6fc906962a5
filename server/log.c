#include "server/log.h"

#include <stdio.h>
#include <time.h>

void nav_log_fields(const char *level, const char *event, const nav_log_field *fields, size_t count)
{
    struct timespec now;
    struct tm utc;
    char stamp[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &utc));
    nav_writer line = {0};
    nav_write_format(&line, "{\"time\":\"%s.%03ldZ\",\"level\":\"%s\",\"event\":\"%s\"", stamp, now.tv_nsec / 1000000,
                     level, event);
    for (size_t i = 0; i < count; i++) {
        nav_write_key(&line, fields[i].name);
        if (fields[i].text)
            nav_write_untrusted(&line, fields[i].text);
        else
            nav_write_number(&line, fields[i].number);
    }
    nav_write(&line, "}\n");
    if (!line.failed)
        fwrite(line.bytes, 1, line.size, stderr);
    nav_free(line.bytes);
}
