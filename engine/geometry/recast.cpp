#include "engine/geometry/recast.h"

extern "C" {
#include "engine/base/arena.h"
}

#include <new>
#include <recastnavigation/Recast.h>
#include <recastnavigation/RecastAlloc.h>

namespace
{

/* As Recast's own samples have them. */
constexpr int SMALLEST_REGION = 8 * 8, MERGED_REGION = 20 * 20, LONGEST_SIDE = 40, MOST_CORNERS = 6;
constexpr float OUTLINE_ERROR = 1.3F, DETAIL_SPACING = 6, DETAIL_ERROR = 1;

/* Recast's arrays crash on a failed allocation. So a failure throws, and the arena frees whatever that leaves. */
thread_local nav_arena *tile_memory;

void *allocate(size_t size, rcAllocHint /*hint*/)
{
    void *block = nav_arena_alloc(tile_memory, size, 1);
    if (block == nullptr)
        throw std::bad_alloc();
    return block;
}

void leave_to_arena(void * /*block*/)
{
}

bool find_open_ground(rcContext *context, const nav_recast_tile &tile, rcCompactHeightfield &open)
{
    rcHeightfield &solid = *rcAllocHeightfield();
    auto *areas = static_cast<unsigned char *>(allocate(static_cast<size_t>(tile.triangle_count), RC_ALLOC_TEMP));
    for (int i = 0; i < tile.triangle_count; i++)
        areas[i] = tile.walkable[i] ? RC_WALKABLE_AREA : RC_NULL_AREA;
    if (!rcCreateHeightfield(context, solid, tile.width + 2 * tile.border, tile.depth + 2 * tile.border, tile.low,
                             tile.high, tile.cell_size, tile.cell_height) ||
        !rcRasterizeTriangles(context, tile.vertices, 0 /* it does not read their number */, tile.triangles, areas,
                              tile.triangle_count, solid, tile.climb))
        return false;
    rcFilterLowHangingWalkableObstacles(context, tile.climb, solid);
    rcFilterLedgeSpans(context, tile.headroom, tile.climb, solid);
    rcFilterWalkableLowHeightSpans(context, tile.headroom, solid);
    return rcBuildCompactHeightfield(context, tile.headroom, tile.climb, solid, open) &&
           rcErodeWalkableArea(context, tile.radius, open);
}

/* Level ground goes as the polygon itself, and the rest as its triangles of detail. */
bool hand_over(const nav_recast_tile &tile, const rcPolyMesh &mesh, const rcPolyMeshDetail &detail, ptrdiff_t index)
{
    const unsigned int *part = &detail.meshes[4 * index];
    const float *vertices = &detail.verts[3 * static_cast<size_t>(part[0])];
    size_t count = 0;
    while (count < MOST_CORNERS && mesh.polys[index * 2 * MOST_CORNERS + count] != RC_MESH_NULL_IDX)
        count++;
    bool level = part[1] == count;
    for (size_t i = 1; level && i < count; i++)
        level = vertices[3 * i + 1] == vertices[1];
    for (size_t piece = 0; piece < (level ? 1 : part[3]); piece++) {
        float corners[MOST_CORNERS][3];
        for (size_t i = 0; i < (level ? count : 3); i++) {
            const float *at = &vertices[3 * (level ? i : detail.tris[4 * (part[2] + piece) + i])];
            corners[i][0] = at[0] / tile.cell_size;
            corners[i][1] = at[1] / tile.cell_height - 1; /* Recast lifts the detail by a cell */
            corners[i][2] = at[2] / tile.cell_size;
        }
        if (!tile.add_polygon(tile.context, corners, level ? count : 3))
            return false;
    }
    return true;
}

nav_recast_outcome bake(const nav_recast_tile &tile)
{
    rcContext context(false);
    rcCompactHeightfield &open = *rcAllocCompactHeightfield();
    rcContourSet &outlines = *rcAllocContourSet();
    rcPolyMesh &mesh = *rcAllocPolyMesh();
    rcPolyMeshDetail &detail = *rcAllocPolyMeshDetail();
    if (!find_open_ground(&context, tile, open) || !rcBuildDistanceField(&context, open) ||
        !rcBuildRegions(&context, open, tile.border, SMALLEST_REGION, MERGED_REGION) ||
        !rcBuildContours(&context, open, OUTLINE_ERROR, LONGEST_SIDE, outlines))
        return NAV_RECAST_GAVE_UP;
    if (outlines.nconts == 0)
        return NAV_RECAST_DONE;
    if (!rcBuildPolyMesh(&context, outlines, MOST_CORNERS, mesh))
        return NAV_RECAST_GAVE_UP;
    mesh.bmin[0] = mesh.bmin[1] = mesh.bmin[2] = 0; /* floats are too coarse for seams far from the origin */
    if (!rcBuildPolyMeshDetail(&context, mesh, open, DETAIL_SPACING * tile.cell_size, DETAIL_ERROR * tile.cell_height,
                               detail))
        return NAV_RECAST_GAVE_UP;
    for (int index = 0; index < detail.nmeshes; index++)
        if (!hand_over(tile, mesh, detail, index))
            return NAV_RECAST_NO_MEMORY;
    return NAV_RECAST_DONE;
}

} // namespace

nav_recast_outcome nav_recast_bake(const nav_recast_tile *tile)
{
    [[maybe_unused]] static const bool counted = (rcAllocSetCustom(allocate, leave_to_arena), true);
    nav_arena memory = {};
    nav_recast_outcome outcome = NAV_RECAST_NO_MEMORY;
    tile_memory = &memory;
    try {
        outcome = bake(*tile);
    } catch (const std::bad_alloc &) {
        outcome = NAV_RECAST_NO_MEMORY;
    }
    tile_memory = nullptr;
    nav_arena_finish(&memory);
    return outcome;
}
