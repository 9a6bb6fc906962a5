/* The maps of --map, which go through the writers as a PUT does. For the main thread, before it serves. */
#pragma once

#include "server/registry/registry.h"

/* Loads a --map NAME=FILE, unless the stored map of that name came from the same bytes. */
nav_status nav_preload_map(nav_registry *registry, const char *argument, const nav_limits *limits, nav_error *error);
