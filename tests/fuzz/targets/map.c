/* The body of a map PUT, in every format. */
#include "tests/fuzz/support.h"

void fuzz_one(nav_bytes input)
{
    for (const nav_format *format = nav_formats; format->name; format++) {
        fuzz_begin();
        nav_upload upload = {input, &fuzz.options.limits, &fuzz.scratch, &fuzz.error};
        if (fuzz_succeeded(format->read(&upload)) && !upload.clone)
            fuzz_check_map(upload.map);
        nav_map_release(upload.map);
    }
}
