/* The steer query's vehicles and controls. */
#pragma once

#include "proto/queries.h"

extern const nav_type nav_vehicles_type; /* nav_vehicles */

nav_status nav_answer_steer(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error);
