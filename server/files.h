/* Files that flags name. */
#pragma once

#include "proto/writer.h"

/* Reads a whole file, and puts a NUL after it that `size` does not count. The caller frees the bytes either way. */
nav_status nav_read_file(const char *path, nav_writer *content, nav_error *error);
