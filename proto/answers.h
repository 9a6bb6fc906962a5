/* Each runs its query and writes the members of the answer. */
#pragma once

#include "proto/queries.h"

nav_status nav_answer_path(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error);
nav_status nav_answer_matrix(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error);
nav_status nav_answer_flow(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error);
nav_status nav_answer_nearest(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error);
nav_status nav_answer_raycast(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error);
nav_status nav_answer_reach(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error);
nav_status nav_answer_random(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error);
nav_status nav_answer_hide(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error);
nav_status nav_answer_flee(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error);
nav_status nav_answer_follow(const nav_context *context, const nav_query *query, nav_writer *out, nav_error *error);
