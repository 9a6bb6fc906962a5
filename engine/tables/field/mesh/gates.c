/* Lays out the points that a mesh's field keeps times at. */
#include "engine/tables/field/mesh/internal.h"

/* The spacing is that of a square lattice with this many points for each polygon, and this many at the least. */
enum { POINTS_A_POLYGON = 4, FEWEST_POINTS = 16384, MOST_STRETCHES = 16 };

nav_status nav_mesh_field_add_gate(nav_mesh_field *field, nav_gate gate)
{
    gate.first = field->point_count;
    gate.count = gate.count ? gate.count : 1;
    if (gate.first > UINT32_MAX / 4 || !NAV_PUSH(&field->gates, gate))
        return NAV_NO_MEMORY;
    field->point_count += gate.count;
    return NAV_OK;
}

static double area_of(const nav_polygon *polygon)
{
    double twice = 0;
    for (uint32_t side = 0; side < polygon->count; side++)
        twice += nav_cross(nav_minus(polygon->sides[side].at, polygon->centre),
                           nav_minus(polygon->sides[nav_side_after(polygon, side)].at, polygon->centre));
    return twice / 2;
}

static nav_status count_polygons(nav_mesh_field *field)
{
    const nav_chunks *tiles = &field->mesh->tiles;
    field->first_of_tile = nav_alloc(tiles->count, sizeof *field->first_of_tile);
    if (!field->first_of_tile)
        return NAV_NO_MEMORY;
    double area = 0;
    for (uint32_t index = 0; index < tiles->count; index++) {
        const nav_mesh_tile *tile = nav_chunks_get(tiles, index);
        field->first_of_tile[index] = field->polygon_count;
        for (uint32_t place = 0; tile && place < tile->count; place++, field->polygon_count++)
            area += area_of(&tile->polygons[place]);
    }
    double points = nav_max((double)POINTS_A_POLYGON * field->polygon_count, FEWEST_POINTS);
    field->spacing = nav_max(sqrt(nav_max(area, 0) / points), 1e-6);
    return NAV_OK;
}

static nav_status add_sides(nav_mesh_field *field, nav_view *view, nav_node node)
{
    const nav_polygon *polygon = nav_mesh_polygon(field->mesh, node);
    for (uint32_t side = 0; side < polygon->count; side++) {
        nav_gate gate = {polygon->sides[side].at,
                         polygon->sides[nav_side_after(polygon, side)].at,
                         {node, polygon->sides[side].beyond},
                         .type = NAV_GATE_SIDE};
        gate.count =
            1 + (uint32_t)nav_clamp(ceil(nav_distance(gate.from, gate.to) / field->spacing), 1, MOST_STRETCHES);
        if (gate.polygons[1] > node && nav_mesh_is_open(view, gate.polygons[1]))
            NAV_TRY(nav_mesh_field_add_gate(field, gate));
    }
    return nav_scratch_spend(view->scratch, 4 * (size_t)polygon->count);
}

static nav_status add_links(nav_mesh_field *field, const nav_view *view)
{
    nav_jumps jumps = nav_mesh_jumps(field->mesh);
    for (uint32_t number = 0; number < jumps.count; number++) {
        const nav_jump *jump = &jumps.items[number];
        if (!nav_mesh_is_open(view, jump->from_node) || !nav_mesh_is_open(view, jump->to_node))
            continue;
        nav_gate take_off = {nav_mesh_plan(field->mesh, jump->from), .polygons = {jump->from_node, NAV_NO_NODE},
                             .number = number, .type = NAV_GATE_TAKE_OFF};
        nav_gate landing = {nav_mesh_plan(field->mesh, jump->to), .polygons = {jump->to_node, NAV_NO_NODE},
                            .number = number, .type = NAV_GATE_LANDING};
        NAV_TRY(nav_mesh_field_add_gate(field, take_off));
        NAV_TRY(nav_mesh_field_add_gate(field, landing));
    }
    return NAV_OK;
}

/* A counting sort: each polygon's entry is first the end of its gates, and falls to their start. */
static nav_status list_by_polygon(nav_mesh_field *field)
{
    uint32_t *first = field->first_listed = nav_alloc_zeroed((size_t)field->polygon_count + 1, sizeof *first);
    field->listed = nav_alloc(2 * field->gates.count, sizeof *field->listed);
    if (!first || !field->listed)
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < 2 * field->gates.count; i++)
        if (field->gates.items[i / 2].polygons[i % 2] != NAV_NO_NODE)
            first[nav_polygon_number(field, field->gates.items[i / 2].polygons[i % 2])]++;
    for (uint32_t polygon = 0; polygon < field->polygon_count; polygon++)
        first[polygon + 1] += first[polygon];
    for (size_t i = 2 * field->gates.count; i-- > 0;)
        if (field->gates.items[i / 2].polygons[i % 2] != NAV_NO_NODE)
            field->listed[--first[nav_polygon_number(field, field->gates.items[i / 2].polygons[i % 2])]] =
                (uint32_t)(i / 2);
    return NAV_OK;
}

nav_status nav_mesh_field_lay_out(nav_mesh_field *field, nav_view *view, nav_shapes goals)
{
    *field = (nav_mesh_field){nav_mesh_of(view->map), goals};
    NAV_TRY(count_polygons(field));
    NAV_TRY(nav_mesh_field_add_goals(field, view));
    const nav_map_kind *kind = view->map->kind;
    for (nav_node node = kind->next_node(view, 0); node != NAV_NO_NODE; node = kind->next_node(view, node + 1))
        NAV_TRY(add_sides(field, view, node));
    NAV_TRY(add_links(field, view));
    NAV_TRY(list_by_polygon(field));
    field->points = nav_alloc(field->point_count, sizeof *field->points);
    if (!field->points)
        return NAV_NO_MEMORY;
    for (uint32_t point = 0; point < field->point_count; point++)
        field->points[point] = (nav_gate_point){INFINITY, 0, NAV_NO_POINT};
    return view->status;
}
