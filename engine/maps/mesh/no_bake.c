/* Takes the place of bake.c in a build without Recast. */
#include "engine/maps/mesh/bake.h"

nav_status nav_mesh_bake(const nav_faces *level, const nav_bake_options *options, nav_threads threads,
                         const nav_limits *limits, nav_scratch *scratch, nav_map **map, nav_error *error)
{
    return NAV_FAIL_AT(error, "bake", NAV_UNSUPPORTED, "this navd was built without Recast; see -Drecast=enabled");
}
