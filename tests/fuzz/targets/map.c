/* The body of a map PUT, in every format. */
#include "tests/fuzz/support.h"

void fuzz_one(nav_bytes input)
{
    for (const nav_format *format = nav_formats; format->name; format++) {
        nav_upload upload = fuzz_upload(format, input);
        if (fuzz_succeeded(format->read(&upload)) && !upload.clone)
            fuzz_check_map(upload.map);
        nav_map_release(upload.map);
    }
}
