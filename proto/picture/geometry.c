/* A map as navd has cut it up. An export has only what it was made from. */
#include "proto/formats/formats.h"
#include "proto/picture/colours.h"
#include "proto/picture/picture.h"
#include "proto/picture/sketch.h"

typedef struct {
    nav_writer *out;
    nav_sketch sketch;
    nav_scratch *scratch;
} writing;

static nav_status write_wall(void *context, nav_point a, nav_point b)
{
    const writing *run = context;
    nav_write_separator(run->out);
    nav_write_points(run->out, (nav_points){(nav_point[]){a, b}, 2}, 2);
    return nav_scratch_spend(run->scratch, 32);
}

static nav_status write_polygon(void *context, nav_node node, const nav_polygon *polygon)
{
    const writing *run = context;
    const nav_mesh *mesh = run->sketch.polygons;
    nav_write_separator(run->out);
    nav_write(run->out, "[");
    for (uint32_t side = 0; side < polygon->count; side++) {
        nav_write_separator(run->out);
        nav_write_point(run->out, nav_mesh_lift(mesh, polygon, polygon->sides[side].at), mesh->map.dimensions);
    }
    nav_write(run->out, "]");
    return nav_scratch_spend(run->scratch, 16 * (size_t)polygon->count);
}

static nav_status write_edge(void *context, nav_sketched_edge edge)
{
    const writing *run = context;
    nav_write_separator(run->out);
    nav_write(run->out, "{\"from\":");
    nav_write_string(run->out, nav_graph_at(run->sketch.network, edge.from)->id);
    nav_write_key(run->out, "to");
    nav_write_string(run->out, nav_graph_at(run->sketch.network, edge.arc->to)->id);
    nav_write_key(run->out, "cost");
    nav_write_number(run->out, edge.arc->cost);
    nav_write(run->out, edge.directed ? ",\"directed\":true" : "");
    nav_write(run->out, edge.open ? "}" : ",\"enabled\":false}");
    return nav_scratch_spend(run->scratch, 32);
}

static nav_status write_network(writing *run)
{
    const nav_graph *graph = run->sketch.network;
    nav_write(run->out, ",\"nodes\":[");
    for (nav_node index = 0; index < graph->nodes.count; index++) {
        const nav_graph_node *node = nav_graph_at(graph, index);
        nav_write_separator(run->out);
        nav_write(run->out, "{\"id\":");
        nav_write_string(run->out, node->id);
        if (graph->map.dimensions) {
            nav_write_key(run->out, "pos");
            nav_write_point(run->out, node->position, graph->map.dimensions);
        }
        nav_write(run->out, node->enabled ? "}" : ",\"enabled\":false}");
        NAV_TRY(nav_scratch_spend(run->scratch, 32));
    }
    nav_write(run->out, "],\"edges\":[");
    NAV_TRY(nav_sketch_edges(&run->sketch, write_edge, run));
    nav_write(run->out, "]");
    return NAV_OK;
}

static nav_status write_lattice(writing *run)
{
    const nav_sketch *sketch = &run->sketch;
    const nav_layout *layout = &sketch->cells->layout;
    nav_write_key(run->out, "size");
    nav_write_point(run->out, (nav_point){layout->width, layout->height, layout->depth}, sketch->map->dimensions);
    nav_write_key(run->out, "origin");
    nav_write_point(run->out, layout->origin, sketch->map->dimensions);
    nav_write_key(run->out, "cell_size");
    nav_write_number(run->out, layout->cell_size);
    nav_write(run->out, ",\"walls\":[");
    NAV_TRY(nav_sketch_walls(sketch, write_wall, run));
    nav_write(run->out, "]");
    return NAV_OK;
}

static void write_areas(nav_writer *out, const nav_areas *areas)
{
    nav_write(out, ",\"areas\":[");
    for (size_t area = 1; area <= nav_areas_count(areas); area++) {
        const char *name = nav_areas_name(areas, (nav_area)area);
        nav_write_separator(out);
        nav_write(out, "{\"name\":");
        nav_write_string(out, name);
        nav_write_format(out, ",\"color\":\"#%06x\"}", nav_area_colour(name));
    }
    nav_write(out, "]");
}

nav_status nav_write_geometry(nav_writer *out, const nav_map *map, nav_scratch *scratch)
{
    writing run = {out, nav_sketch_of(map), scratch};
    nav_write_key(out, "kind");
    nav_write_string(out, map->kind->name);
    nav_write_key(out, "bounds");
    nav_write_box(out, map->bounds, map->dimensions);
    nav_write(out, run.sketch.up == NAV_FLAT ? "" : run.sketch.up == NAV_Y_UP ? ",\"up\":\"y\"" : ",\"up\":\"z\"");
    write_areas(out, map->areas);
    NAV_TRY(run.sketch.cells ? write_lattice(&run) : NAV_OK);
    NAV_TRY(run.sketch.network ? write_network(&run) : NAV_OK);
    if (run.sketch.polygons) {
        nav_write(out, ",\"polygons\":[");
        NAV_TRY(nav_sketch_polygons(&run.sketch, write_polygon, &run));
        nav_write(out, "]");
    }
    out->unrounded = true; /* as in an export: rounding could make a radius or a cost 0 */
    return nav_write_world(out, map);
}
