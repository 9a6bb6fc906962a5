/* The body of a map PUT, in every format. */
#include "tests/fuzz/support.h"

static const char *options_for(const nav_format *format, bool odd)
{
    if (strcmp(format->name, "tiled") == 0) /* it reads nothing until it is told what blocks */
        return odd ? "{\"layer\":[\"walls\"]}" : "{\"property\":\"solid\"}";
    return strcmp(format->name, "obj") == 0 && odd ? "{\"bake\":true}" : NULL;
}

void fuzz_one(nav_bytes input)
{
    for (const nav_format *format = nav_formats; format->name; format++) {
        nav_decoding in = fuzz_begin();
        nav_upload upload = {input, &fuzz.options.limits, &fuzz.scratch, &fuzz.error};
        const char *options = options_for(format, input.size % 2);
        if (options) {
            REQUIRE(nav_json_parse(in.arena, (nav_bytes){options, strlen(options)}, &upload.options, in.error) ==
                    NAV_OK);
        }
        if (fuzz_succeeded(format->read(&upload)) && !upload.clone)
            fuzz_check_map(upload.map);
        nav_map_release(upload.map);
    }
}
