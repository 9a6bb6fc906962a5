/* A whole map as the store keeps it: the engine's bytes, in one zstd frame. */
#pragma once

#include "engine/maps/map.h"
#include "proto/json.h"
#include "proto/writer.h"

/* The caller frees the bytes either way. */
nav_status nav_snapshot_pack(const nav_map *map, nav_writer *packed);
nav_status nav_snapshot_unpack(nav_bytes packed, nav_map **map);
