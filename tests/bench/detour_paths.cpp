// Times Detour's findPath and findStraightPath on polygons and queries from standard input:
// the counts of vertices and polygons; x y for each vertex; 6 vertices and 6 neighbours for each polygon; then queries
// of x y x y. Prints the CPU seconds and the length of each.
#include <recastnavigation/DetourCommon.h>
#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <iostream>
#include <vector>

namespace
{

constexpr int most_nodes = 65535;

double cpu_seconds()
{
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

bool read_mesh(dtNavMesh &mesh)
{
    dtNavMeshCreateParams given{};
    std::cin >> given.vertCount >> given.polyCount;
    std::vector<unsigned short> vertices(given.vertCount * 3), polygons(given.polyCount * 2 * DT_VERTS_PER_POLYGON);
    for (size_t i = 0; i < vertices.size(); i += 3)
        std::cin >> vertices[i] >> vertices[i + 2];
    for (unsigned short &number : polygons)
        std::cin >> number;
    std::vector<unsigned short> flags(given.polyCount, 1);
    std::vector<unsigned char> areas(given.polyCount, 0);
    given.verts = vertices.data();
    given.polys = polygons.data();
    given.polyFlags = flags.data();
    given.polyAreas = areas.data();
    given.nvp = DT_VERTS_PER_POLYGON;
    given.bmax[0] = given.bmax[2] = *std::max_element(vertices.begin(), vertices.end());
    given.bmax[1] = given.cs = given.ch = given.walkableHeight = given.walkableClimb = 1;
    given.buildBvTree = true;
    unsigned char *data = nullptr;
    int size = 0;
    return dtCreateNavMeshData(&given, &data, &size) && dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA));
}

} // namespace

int main()
{
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    if (!read_mesh(mesh) || dtStatusFailed(query.init(&mesh, most_nodes)))
        return 1;
    std::vector<dtPolyRef> corridor(most_nodes);
    std::vector<float> points(3 * most_nodes);
    const float extents[3] = {0.1F, 1, 0.1F};
    for (float from[3] = {}, to[3] = {}; std::cin >> from[0] >> from[2] >> to[0] >> to[2];) {
        dtPolyRef first = 0, last = 0;
        int polygons = 0, count = 0;
        query.findNearestPoly(from, extents, &filter, &first, nullptr);
        query.findNearestPoly(to, extents, &filter, &last, nullptr);
        double started = cpu_seconds();
        query.findPath(first, last, from, to, &filter, corridor.data(), &polygons, most_nodes);
        query.findStraightPath(from, to, corridor.data(), polygons, points.data(), nullptr, nullptr, &count,
                               most_nodes);
        double seconds = cpu_seconds() - started, length = 0;
        for (int i = 1; i < count; i++)
            length += dtVdist(&points[3 * i - 3], &points[3 * i]);
        std::printf("%.9f %.6f\n", seconds, length);
    }
    return 0;
}
