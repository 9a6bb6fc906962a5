#include "server/files.h"

#include <errno.h>
#include <stdio.h>

nav_status nav_read_file(const char *path, nav_writer *content, nav_error *error)
{
    FILE *file = fopen(path, "rbe");
    char block[1 << 16];
    for (size_t size; file && !content->failed && (size = fread(block, 1, sizeof block, file)) > 0;)
        nav_write_bytes(content, block, size);
    nav_status status =
        file && !ferror(file) ? NAV_OK : NAV_FAIL(error, NAV_NOT_FOUND, "cannot read %s: %s", path, strerror(errno));
    if (file)
        fclose(file);
    NAV_TRY(status);
    nav_write_bytes(content, "", 1);
    NAV_TRY(nav_writer_status(content));
    content->size--;
    return NAV_OK;
}
