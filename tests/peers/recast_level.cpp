// Bakes a level with Recast alone, at navd's defaults and in its tiles, and finds paths on it with Detour.
//
// Usage: recast_level POINTS < INPUT
//
// The input is the counts of vertices and triangles, x y z for each vertex, three numbers from 0 for each triangle, and
// then trips of x y z x y z. It prints the CPU seconds of Recast's work, then POINTS random points of the mesh. For
// each trip it prints the CPU seconds of Detour's search, and the length along the ground, or inf if there is no way.
#include <recastnavigation/DetourCommon.h>
#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#include <recastnavigation/Recast.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <memory>
#include <vector>

namespace
{

constexpr float cell_size = 0.3F, cell_height = 0.2F;
constexpr int tile_cells = 128, radius = 2, border = radius + 3, headroom = 10, climb = 4, most_nodes = 8192;

struct Level {
    std::vector<float> vertices;
    std::vector<int> triangles;
    float low[3], high[3];
    int width, depth;
};

double cpu_seconds()
{
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

Level read_level()
{
    size_t vertex_count = 0, triangle_count = 0;
    std::cin >> vertex_count >> triangle_count;
    Level level{std::vector<float>(3 * vertex_count), std::vector<int>(3 * triangle_count), {}, {}, 0, 0};
    for (float &number : level.vertices)
        std::cin >> number;
    for (int &number : level.triangles)
        std::cin >> number;
    rcCalcBounds(level.vertices.data(), static_cast<int>(vertex_count), level.low, level.high);
    level.width = static_cast<int>(std::ceil((level.high[0] - level.low[0]) / cell_size - 1e-4F));
    level.depth = static_cast<int>(std::ceil((level.high[2] - level.low[2]) / cell_size - 1e-4F));
    return level;
}

std::vector<int> triangles_within(const Level &level, const float *low, const float *high)
{
    std::vector<int> found;
    for (auto triangle = level.triangles.begin(); triangle != level.triangles.end(); triangle += 3) {
        bool touches = true;
        for (int axis : {0, 2}) {
            auto [least, most] =
                std::minmax({level.vertices[3 * triangle[0] + axis], level.vertices[3 * triangle[1] + axis],
                             level.vertices[3 * triangle[2] + axis]});
            touches = touches && least <= high[axis] && most >= low[axis];
        }
        if (touches)
            found.insert(found.end(), triangle, triangle + 3);
    }
    return found;
}

void add_tile(const rcPolyMesh &polygons, const rcPolyMeshDetail &detail, int x, int z, dtNavMesh &mesh)
{
    std::vector<unsigned short> flags(polygons.npolys, 1);
    dtNavMeshCreateParams given{};
    given.verts = polygons.verts;
    given.vertCount = polygons.nverts;
    given.polys = polygons.polys;
    given.polyAreas = polygons.areas;
    given.polyFlags = flags.data();
    given.polyCount = polygons.npolys;
    given.nvp = polygons.nvp;
    given.detailMeshes = detail.meshes;
    given.detailVerts = detail.verts;
    given.detailVertsCount = detail.nverts;
    given.detailTris = detail.tris;
    given.detailTriCount = detail.ntris;
    given.walkableHeight = 2;
    given.walkableRadius = 0.6F;
    given.walkableClimb = 0.9F;
    given.tileX = x;
    given.tileY = z;
    rcVcopy(given.bmin, polygons.bmin);
    rcVcopy(given.bmax, polygons.bmax);
    given.cs = cell_size;
    given.ch = cell_height;
    given.buildBvTree = true;
    unsigned char *data = nullptr;
    int size = 0;
    if (dtCreateNavMeshData(&given, &data, &size))
        mesh.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr);
}

// Returns the seconds that Recast took.
double bake_tile(const Level &level, int x, int z, dtNavMesh &mesh)
{
    int width = std::min(tile_cells, level.width - x * tile_cells) + 2 * border;
    int depth = std::min(tile_cells, level.depth - z * tile_cells) + 2 * border;
    float low[3] = {level.low[0] + static_cast<float>(x * tile_cells - border) * cell_size, level.low[1],
                    level.low[2] + static_cast<float>(z * tile_cells - border) * cell_size};
    float high[3] = {low[0] + static_cast<float>(width) * cell_size, level.high[1],
                     low[2] + static_cast<float>(depth) * cell_size};
    std::vector<int> triangles = triangles_within(level, low, high);
    int count = static_cast<int>(triangles.size() / 3), vertex_count = static_cast<int>(level.vertices.size() / 3);
    if (count == 0)
        return 0;
    double started = cpu_seconds();
    rcContext context(false);
    std::vector<unsigned char> areas(count);
    std::unique_ptr<rcHeightfield, void (*)(rcHeightfield *)> solid(rcAllocHeightfield(), rcFreeHeightField);
    std::unique_ptr<rcCompactHeightfield, void (*)(rcCompactHeightfield *)> open(rcAllocCompactHeightfield(),
                                                                                 rcFreeCompactHeightfield);
    std::unique_ptr<rcContourSet, void (*)(rcContourSet *)> outlines(rcAllocContourSet(), rcFreeContourSet);
    std::unique_ptr<rcPolyMesh, void (*)(rcPolyMesh *)> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
    std::unique_ptr<rcPolyMeshDetail, void (*)(rcPolyMeshDetail *)> detail(rcAllocPolyMeshDetail(),
                                                                           rcFreePolyMeshDetail);
    rcCreateHeightfield(&context, *solid, width, depth, low, high, cell_size, cell_height);
    rcMarkWalkableTriangles(&context, 45, level.vertices.data(), vertex_count, triangles.data(), count, areas.data());
    rcRasterizeTriangles(&context, level.vertices.data(), vertex_count, triangles.data(), areas.data(), count, *solid,
                         climb);
    rcFilterLowHangingWalkableObstacles(&context, climb, *solid);
    rcFilterLedgeSpans(&context, headroom, climb, *solid);
    rcFilterWalkableLowHeightSpans(&context, headroom, *solid);
    rcBuildCompactHeightfield(&context, headroom, climb, *solid, *open);
    rcErodeWalkableArea(&context, radius, *open);
    rcBuildDistanceField(&context, *open);
    rcBuildRegions(&context, *open, border, 8 * 8, 20 * 20);
    rcBuildContours(&context, *open, 1.3F, 40, *outlines);
    if (outlines->nconts == 0)
        return cpu_seconds() - started;
    rcBuildPolyMesh(&context, *outlines, DT_VERTS_PER_POLYGON, *polygons);
    rcBuildPolyMeshDetail(&context, *polygons, *open, 6 * cell_size, cell_height, *detail);
    double seconds = cpu_seconds() - started;
    add_tile(*polygons, *detail, x, z, mesh);
    return seconds;
}

float roll()
{
    return static_cast<float>(drand48()) * 0.999999F;
}

// Follows the heights of the detail, in steps of a quarter of a unit.
double length_along_ground(const dtNavMeshQuery &query, const float *from, const float *to, const dtPolyRef *corridor,
                           int polygons)
{
    static std::vector<float> points(3 * most_nodes);
    static std::vector<dtPolyRef> entered(most_nodes);
    int count = 0;
    query.findStraightPath(from, to, corridor, polygons, points.data(), nullptr, entered.data(), &count, most_nodes,
                           DT_STRAIGHTPATH_ALL_CROSSINGS);
    double length = 0;
    float last[3] = {from[0], from[1], from[2]};
    for (int i = 1; i < count; i++) {
        int steps = 1 + static_cast<int>(4 * dtVdist2D(&points[3 * i - 3], &points[3 * i]));
        for (int step = 0; step < steps; step++) {
            float at[3];
            dtVlerp(at, &points[3 * i - 3], &points[3 * i],
                    (static_cast<float>(step) + 0.5F) / static_cast<float>(steps));
            if (dtStatusFailed(query.getPolyHeight(entered[i - 1], at, &at[1])))
                at[1] = last[1];
            length += dtVdist(last, at);
            dtVcopy(last, at);
        }
        float corner[3] = {points[3 * i], last[1], points[3 * i + 2]};
        length += dtVdist(last, corner);
        dtVcopy(last, corner);
    }
    return length;
}

void find_paths(const dtNavMeshQuery &query)
{
    dtQueryFilter filter;
    std::vector<dtPolyRef> corridor(most_nodes);
    std::vector<float> points(3 * most_nodes), trips;
    for (float number = 0; std::cin >> number;)
        trips.push_back(number);
    const float extents[3] = {0.1F, 1, 0.1F};
    for (const float *given = trips.data(); given + 6 <= trips.data() + trips.size(); given += 6) {
        dtPolyRef first = 0, last = 0;
        int polygons = 0, count = 0;
        float from[3] = {}, to[3] = {};
        double idle = cpu_seconds(), started = cpu_seconds();
        query.findNearestPoly(given, extents, &filter, &first, from);
        query.findNearestPoly(given + 3, extents, &filter, &last, to);
        query.findPath(first, last, from, to, &filter, corridor.data(), &polygons, most_nodes);
        query.findStraightPath(from, to, corridor.data(), polygons, points.data(), nullptr, nullptr, &count,
                               most_nodes);
        double seconds = cpu_seconds() - started - (started - idle); // less the time that the clock takes to read
        bool arrives = polygons > 0 && corridor[polygons - 1] == last;
        std::printf("%.9f %.6f\n", seconds,
                    arrives ? length_along_ground(query, from, to, corridor.data(), polygons) : INFINITY);
    }
}

} // namespace

int main(int count, char **arguments)
{
    Level level = read_level();
    int columns = (level.width + tile_cells - 1) / tile_cells, rows = (level.depth + tile_cells - 1) / tile_cells;
    dtNavMeshParams layout{{level.low[0], level.low[1], level.low[2]},
                           tile_cells * cell_size,
                           tile_cells * cell_size,
                           columns * rows,
                           4096};
    dtNavMesh mesh;
    dtNavMeshQuery query;
    if (count != 2 || dtStatusFailed(mesh.init(&layout)) || dtStatusFailed(query.init(&mesh, most_nodes)))
        return 1;
    double seconds = 0;
    for (int tile = 0; tile < columns * rows; tile++)
        seconds += bake_tile(level, tile % columns, tile / columns, mesh);
    std::printf("%.9f\n", seconds);
    dtQueryFilter filter;
    srand48(1);
    for (long left = std::strtol(arguments[1], nullptr, 10); left > 0;) {
        dtPolyRef polygon = 0;
        float at[3];
        if (dtStatusSucceed(query.findRandomPoint(&filter, roll, &polygon, at)) && left--)
            std::printf("%.6f %.6f %.6f\n", at[0], at[1], at[2]);
    }
    find_paths(query);
    return 0;
}
