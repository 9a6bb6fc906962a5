/* One function for each row of the route table. */
#pragma once

#include "server/http/request.h"

nav_step nav_handle_query, nav_handle_batch;
nav_step nav_handle_list_maps, nav_handle_get_map, nav_handle_get_table;
nav_step nav_handle_put_map, nav_handle_patch_map, nav_handle_delete_map, nav_handle_put_table, nav_handle_delete_table;
nav_step nav_handle_export, nav_handle_times, nav_handle_geometry, nav_handle_image;
nav_step nav_handle_viewer, nav_handle_schema;
nav_step nav_handle_events;
nav_step nav_handle_health, nav_handle_readiness, nav_handle_metrics;

/* After a step fails with NAV_NOT_FOUND: it may fetch the map from a shared store, and start the request anew. */
nav_step nav_fetch_and_retry;
