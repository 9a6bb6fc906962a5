/* Tables as clients define them. */
#pragma once

#include "engine/tables/table.h"
#include "proto/json.h"

/* The spec keeps what it needs of the body. */
nav_status nav_table_spec_decode(nav_bytes body, const nav_limits *limits, nav_table_spec **spec, nav_error *error);
