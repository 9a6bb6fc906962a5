/* Tables as clients define and download them. */
#pragma once

#include "engine/tables/table.h"
#include "proto/json.h"
#include "proto/writer.h"

/* The spec keeps what it needs of the body. */
nav_status nav_table_spec_decode(nav_bytes body, const nav_limits *limits, nav_table_spec **spec, nav_error *error);

/* An FMM table's times as a NumPy file: float32, [y][x]. */
nav_status nav_write_times(nav_writer *out, const nav_table *table, nav_scratch *scratch, nav_error *error);
