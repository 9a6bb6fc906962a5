/* What grids and voxel maps share, against a plain flood and a plain scan. */
#include "engine/maps/voxel/voxel.h"
#include "tests/unit/random_maps.h"

static nav_map *random_voxels(void)
{
    nav_layout layout = {.size = {40, 20, 33}, .cell_size = 1, .moves = 6};
    nav_map *map = NULL;
    EXPECT_OK(nav_voxels_create(&layout, NULL, NULL, NULL, &limits, &map, &error));
    for (int i = 0; i < 40; i++) {
        int32_t z[2] = {(int32_t)random_below(25)}, x = (int32_t)random_below(32), y = (int32_t)random_below(12);
        nav_cell corners[2] = {{x, y}, {x + (int32_t)random_below(9), y + (int32_t)random_below(9)}};
        z[1] = z[0] + (int32_t)random_below(9);
        nav_edit edit = nav_edit_defaults(NAV_SET_CELLS);
        edit.rect = (nav_cells){corners, 2, z};
        edit.blocked = i % 2 ? NAV_YES : NAV_UNSET;
        edit.area = i % 2 ? NULL : "mud";
        EXPECT(try_edit(&map, edit), "%s", error.detail);
    }
    return map;
}

static nav_map *random_tile_map(int seed)
{
    random_seed((uint64_t)seed);
    return seed % 4 == 3 ? random_voxels()
                         : random_grid((grid_style){200, 140, seed % 4 == 2 ? 0.25 : 0.01, ONE_COST, seed % 4 == 1});
}

static nav_point random_point(const nav_map *map, double beyond)
{
    nav_box box = map->bounds;
    return (nav_point){random_between(box.low.x - beyond, box.high.x + beyond),
                       random_between(box.low.y - beyond, box.high.y + beyond),
                       map->dimensions == 3 ? random_between(box.low.z - beyond, box.high.z + beyond) : 0};
}

/* Lines across a grid, and slabs through voxels. */
static nav_shape random_barrier(const nav_map *map, nav_point *points)
{
    points[0] = random_point(map, 20);
    points[1] = random_point(map, 20);
    if (map->dimensions == 2)
        return nav_shape_make(NAV_SHAPE_SEGMENT, points, 2, 0);
    nav_point at = random_point(map, 0);
    uint32_t axis = random_below(3);
    points[0] = (nav_point){axis == 0 ? at.x : one_in(3) ? 4 : -1, axis == 1 ? at.y : -1, axis == 2 ? at.z : -1};
    points[1] = (nav_point){axis == 0 ? at.x : 50, axis == 1 ? at.y : 50, axis == 2 ? at.z : 50};
    return nav_solid_make(NAV_SHAPE_BOX, points, 2, 0);
}

START_TEST(a_view_knows_what_its_filter_leaves_connected)
{
    nav_map *map = random_tile_map(_i);
    nav_point points[12][2];
    nav_avoided barriers[12];
    for (size_t i = 0; i < NAV_COUNT(barriers); i++)
        barriers[i] = (nav_avoided){.shape = random_barrier(map, points[i])};
    nav_filter filter = {.forbid = {(const char *const[]){"mud"}, _i / 4 % 2},
                         .avoid = {barriers, map->dimensions == 2 ? 12 : 3},
                         .agent_radius = _i >= 8 && _i % 4 != 2 ? 1.2 : 0};
    nav_view view;
    EXPECT_OK(nav_view_open(&view, map, &filter, &scratch, &error));
    size_t outcomes[2] = {0, 0};
    for (int trip = 0; trip < 4; trip++) {
        nav_node start = nav_view_nearest(&view, random_point(map, 0), INFINITY).node;
        double *distances = slow_distances(&view, start);
        for (int i = 0; i < 500; i++) {
            nav_node goal = nav_view_nearest(&view, random_point(map, 0), INFINITY).node;
            bool connected = map->kind->connected(&view, start, goal);
            EXPECT(connected == (distances[goal] < INFINITY), "from %u to %u", start, goal);
            outcomes[connected]++;
        }
        nav_free(distances);
    }
    ck_assert(view.status == NAV_OK && outcomes[false] > 0 && outcomes[true] > 0);
    nav_map_release(map);
}

typedef struct {
    double radius;
    uint64_t count, sum;
} census;

static double count_node(void *context, nav_node node, double distance)
{
    census *seen = context;
    seen->count++;
    seen->sum += node;
    return seen->radius;
}

START_TEST(every_cell_within_a_radius_is_visited_once)
{
    nav_map *map = random_tile_map(_i);
    nav_view view;
    EXPECT_OK(nav_view_open(&view, map, NULL, &scratch, &error));
    for (int i = 0; i < 60; i++) {
        nav_point at = random_point(map, i % 2 ? 70 : 0);
        census seen = {random_between(0, i % 3 ? 90 : 3)}, wanted = seen;
        map->kind->visit_near(&view, at, seen.radius, count_node, &seen);
        double nearest = INFINITY;
        for (nav_node node = 0; (node = map->kind->next_node(&view, node)) != NAV_NO_NODE; node++) {
            double distance = nav_distance(nav_map_position(map, node), at);
            nearest = nav_min(nearest, distance);
            if (distance <= seen.radius)
                count_node(&wanted, node, distance);
        }
        EXPECT(seen.count == wanted.count && seen.sum == wanted.sum, "round %d", i);
        EXPECT(nav_distance(nav_view_nearest(&view, at, INFINITY).point, at) == nearest, "round %d", i);
    }
    nav_map_release(map);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_view_knows_what_its_filter_leaves_connected, 0, 16);
    tcase_add_loop_test(tests, every_cell_within_a_radius_is_visited_once, 0, 4);
}
