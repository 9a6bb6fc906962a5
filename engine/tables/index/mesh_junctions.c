/* What can be seen from a point of a mesh's network, and the course along its junctions. */
#include "engine/tables/index/mesh_network.h"

#include <stdlib.h>

static bool suits(const nav_map *map)
{
    const nav_mesh *mesh = nav_mesh_of(map);
    return mesh && mesh->up == NAV_FLAT && mesh->least_cost >= mesh->map.max_cost;
}

static nav_prospect prospect(const nav_map *map)
{
    enum { FEWEST_POLYGONS = 1024, MOST_POLYGONS = 1 << 17 };
    if (suits(map) && map->node_count >= FEWEST_POLYGONS && map->node_count <= MOST_POLYGONS)
        return NAV_PAYS;
    return nav_mesh_of(map) && nav_mesh_of(map)->up == NAV_FLAT ? NAV_COULD_COME_TO_PAY : NAV_NEVER_PAYS;
}

/* What the eye sees of a polygon through one of its sides. The rays are offsets from the eye. */
typedef struct {
    double right_x, right_y, left_x, left_y;
    uint32_t entry;
} beam;

typedef struct {
    const nav_mesh_network *own;
    nav_view *view;
    nav_point eye;
    /* One of these two is set: it lists every junction in sight, or only heads for a spot. */
    nav_sightings *list;
    const nav_spot *target;
    bool sees_target;
    beam *pending;
    size_t pending_count, capacity;
} looking;

/* A taut path passes a corner; it does not head into the obstacle, or come back from it. */
static inline bool passes(const nav_mesh_junction *corner, nav_point offset, double distance, double noise)
{
    return fabs(offset.x * corner->inward_y - offset.y * corner->inward_x) + noise >= distance * corner->spread;
}

static inline void note(looking *look, nav_node index, nav_point offset)
{
    const nav_mesh *mesh = look->own->mesh;
    double distance = sqrt(offset.x * offset.x + offset.y * offset.y);
    if (passes(&look->own->points[index], offset, distance, mesh->noise) &&
        !nav_sightings_add(look->list, look->view, index, mesh->least_cost * distance))
        nav_view_fail(look->view, NAV_NO_MEMORY);
}

static inline nav_point offset_to(const looking *look, const nav_packed_side *side)
{
    return (nav_point){side->x - look->eye.x, side->y - look->eye.y, 0};
}

static bool make_room(looking *look)
{
    beam *larger = nav_arena_alloc(&look->view->scratch->arena, 2 * look->capacity, sizeof *larger);
    if (!larger) {
        nav_view_fail(look->view, NAV_NO_MEMORY);
        return false;
    }
    look->pending = memcpy(larger, look->pending, look->capacity * sizeof *larger);
    look->capacity *= 2;
    return true;
}

static inline void send_on(looking *look, nav_cone cone, uint32_t entry)
{
    if (look->target && !nav_cone_holds(cone, nav_minus(look->target->point, look->eye), look->own->mesh->noise))
        return;
    if (look->pending_count < look->capacity || make_room(look))
        look->pending[look->pending_count++] = (beam){cone.right.x, cone.right.y, cone.left.x, cone.left.y, entry};
}

/* The target, or the ends of links. `cone` is NULL for a polygon that holds the eye. */
static inline void look_inside(looking *look, nav_node polygon, const nav_cone *cone)
{
    const nav_mesh_network *own = look->own;
    look->sees_target |= look->target && look->target->node == polygon;
    if (look->target || own->junctions.count == own->corner_count)
        return;
    nav_landmarks here =
        nav_landmarks_in((nav_landmarks){own->link_ends, own->junctions.count - own->corner_count}, polygon);
    for (size_t i = 0; i < here.count; i++) {
        nav_point offset = nav_minus(here.items[i].point, look->eye);
        if (!cone || nav_cone_holds(*cone, offset, own->mesh->noise))
            note(look, here.items[i].index, offset);
    }
}

static void look_from_within(looking *look, nav_node polygon)
{
    const nav_packed_side *sides = look->own->sides, *side = &sides[nav_first_packed_side(look->own, polygon)];
    look_inside(look, polygon, NULL);
    for (uint32_t left = nav_mesh_polygon(look->own->mesh, polygon)->count; left > 0; left--, side++) {
        nav_cone cone = {offset_to(look, side), offset_to(look, &sides[side->next])};
        if (look->list && side->junction != NAV_NO_NODE)
            note(look, side->junction, cone.right);
        if (side->twin != NAV_NO_SIDE && nav_side_faces_eye(cone.right, cone.left, look->own->mesh->noise))
            send_on(look, cone, side->twin);
    }
}

/* The ends of the side that it came through were seen from the polygon before. */
static inline void look_through(looking *look, beam through)
{
    const nav_packed_side *sides = look->own->sides, *entry = &sides[through.entry];
    const nav_cone cone = {{through.right_x, through.right_y, 0}, {through.left_x, through.left_y, 0}};
    double noise = look->own->mesh->noise;
    look_inside(look, entry->polygon, &cone);
    const nav_packed_side *side = &sides[entry->next];
    for (nav_point from = offset_to(look, side); side != entry; look->view->scratch->effort++) {
        const nav_packed_side *next = &sides[side->next];
        nav_point to = offset_to(look, next);
        if (look->list && next != entry && next->junction != NAV_NO_NODE && nav_cone_holds(cone, to, noise))
            note(look, next->junction, to);
        nav_cone onward = nav_cone_through(cone, from, to);
        if (side->twin != NAV_NO_SIDE && nav_cone_has_width(onward, noise))
            send_on(look, onward, side->twin);
        side = next;
        from = to;
    }
}

static nav_status look_around(looking *look, nav_spot eye)
{
    beam few[64];
    nav_nodes *fan = &look->view->scratch->stack;
    look->eye = eye.point;
    look->pending = few;
    look->capacity = NAV_COUNT(few);
    nav_view_fail(look->view, nav_mesh_fan(look->view, eye, fan));
    for (size_t i = 0; i < fan->count && look->view->status == NAV_OK; i++)
        look_from_within(look, fan->items[i]);
    while (look->pending_count > 0 && !look->sees_target && nav_view_spend(look->view, 1))
        look_through(look, look->pending[--look->pending_count]);
    look->pending = NULL;
    return look->view->status;
}

static nav_status entries(const nav_junctions *junctions, nav_view *view, nav_spot spot, nav_sightings *list)
{
    return look_around(&(looking){(const nav_mesh_network *)junctions, view, .list = list}, spot);
}

static double direct_cost(const nav_junctions *junctions, nav_view *view, nav_spot from, nav_spot to)
{
    looking look = {(const nav_mesh_network *)junctions, view, .target = &to};
    look_around(&look, from);
    return look.sees_target ? look.own->mesh->least_cost * nav_distance(from.point, to.point) : INFINITY;
}

static nav_spot spot_of(const nav_mesh_network *own, nav_node index)
{
    return (nav_spot){own->points[index].polygon, {own->points[index].x, own->points[index].y, 0}};
}

/* NULL unless the junction is where one takes off. */
static const nav_jump *jump_from(const nav_mesh_network *own, nav_node index)
{
    bool takes_off = index >= own->corner_count && (index - own->corner_count) % 2 == 0;
    return takes_off ? &nav_mesh_jumps(own->mesh).items[(index - own->corner_count) / 2] : NULL;
}

static int by_head(const void *a, const void *b)
{
    return nav_compare_nodes(&((const nav_arc *)a)->to, &((const nav_arc *)b)->to);
}

/* Nobody need walk from a take-off to its own landing, so the link is the one arc between them. */
static nav_status arcs(const nav_junctions *junctions, nav_view *view, nav_node index, nav_sightings *list)
{
    const nav_mesh_network *own = (const nav_mesh_network *)junctions;
    const nav_jump *jump = jump_from(own, index);
    nav_spot eye = spot_of(own, index);
    NAV_TRY(entries(junctions, view, eye, list));
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, by_head);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        nav_node other = list->items[i].to;
        nav_point offset = nav_minus(spot_of(own, other).point, eye.point);
        if (other != index && !(jump && other == index + 1) && (kept == 0 || other != list->items[kept - 1].to) &&
            passes(&own->points[index], offset, sqrt(nav_dot(offset, offset)), own->mesh->noise))
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
    return !jump || nav_sightings_add(list, view, index + 1, jump->cost) ? NAV_OK : NAV_NO_MEMORY;
}

static nav_status spell(const nav_junctions *junctions, nav_view *view, nav_spot from, nav_spot to, nav_way *way)
{
    const nav_mesh_network *own = (const nav_mesh_network *)junctions;
    const nav_route *route = &way->route;
    nav_waypoint *points = nav_arena_alloc(&view->scratch->arena, route->count + 2, sizeof *points);
    if (!points)
        return NAV_NO_MEMORY;
    points[0] = (nav_waypoint){from.point, .node = from.node};
    for (size_t i = 0; i <= route->count; i++) {
        nav_spot next = i < route->count ? spot_of(own, route->nodes[i]) : to;
        bool follows_on = i > 0 && i < route->count && route->nodes[i] == route->nodes[i - 1] + 1;
        const nav_jump *jump = follows_on ? jump_from(own, route->nodes[i - 1]) : NULL;
        double cost = jump ? jump->cost : own->mesh->least_cost * nav_distance(points[i].at, next.point);
        points[i + 1] = (nav_waypoint){next.point, cost, jump ? jump->link : NULL, next.node};
    }
    way->course = (nav_course){points, route->count + 2};
    nav_course_drop_idle_points(&way->course, own->mesh->noise, true);
    return NAV_OK;
}

static nav_point position(const nav_junctions *junctions, nav_node index)
{
    return spot_of((const nav_mesh_network *)junctions, index).point;
}

const nav_junction_kind nav_mesh_junctions = {
    .size = sizeof(nav_mesh_network),
    .suits = suits,
    .prospect = prospect,
    .find = nav_mesh_network_find,
    .finish = nav_mesh_network_finish,
    .arcs = arcs,
    .entries = entries,
    .direct_cost = direct_cost,
    .spell = spell,
    .position = position,
};
