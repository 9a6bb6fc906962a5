/* Writes a mesh or a quadtree as a JSON document, and what a mesh adds to its summary. */
#include "engine/maps/mesh/mesh.h"
#include "proto/formats/internal.h"

static void write_vertices(nav_writer *out, const nav_mesh *mesh, const nav_polygon *polygon, size_t first_vertex)
{
    for (size_t side = 0; side < polygon->count; side++) {
        nav_write_separator(out);
        nav_write_point(out, nav_mesh_lift(mesh, polygon, polygon->sides[side].at), mesh->map.dimensions);
    }
}

static void write_polygon(nav_writer *out, const nav_mesh *mesh, const nav_polygon *polygon, size_t first_vertex)
{
    nav_write_separator(out);
    nav_write(out, "{\"vertices\":[");
    for (size_t i = 0; i < polygon->count; i++) {
        nav_write_separator(out);
        nav_write_count(out, first_vertex + i);
    }
    nav_write(out, "],\"cost\":");
    nav_write_number(out, polygon->cost);
    if (polygon->climb > 0) {
        nav_write_key(out, "max_climb");
        nav_write_number(out, polygon->climb);
    }
    nav_write_area(out, mesh->map.areas, polygon->area);
    nav_write(out, "}");
}

static nav_status write_each(nav_writer *out, const nav_mesh *mesh, nav_scratch *scratch,
                             void (*write)(nav_writer *out, const nav_mesh *mesh, const nav_polygon *polygon,
                                           size_t first_vertex))
{
    size_t vertex = 0;
    nav_write(out, "[");
    for (uint32_t index = 0; index < mesh->ground.count; index++) {
        const nav_mesh_tile *tile = nav_chunks_get(&mesh->ground, index);
        for (uint32_t i = 0; i < tile->count; vertex += tile->polygons[i++].count)
            write(out, mesh, &tile->polygons[i], vertex);
        NAV_TRY(nav_scratch_spend(scratch, 64 * tile->count));
    }
    nav_write(out, "]");
    return NAV_OK;
}

static void write_up(nav_writer *out, const nav_mesh *mesh)
{
    if (mesh->up != NAV_FLAT) {
        nav_write_key(out, "up");
        nav_write_string(out, nav_up_names[mesh->up - NAV_Y_UP]);
    }
}

void nav_write_kind_summary(nav_writer *out, const nav_map *map)
{
    const nav_mesh *mesh = nav_mesh_of(map);
    if (map->kind != &nav_mesh_kind)
        return;
    write_up(out, mesh);
    nav_write_key(out, "islands");
    nav_write_count(out, mesh->parts->count);
    nav_write_key(out, "degenerate_faces");
    nav_write_count(out, mesh->degenerate_faces);
}

/* Each polygon has vertices of its own. They have been welded already, so equal ones alone are to be joined again. */
nav_status nav_write_mesh_document(nav_writer *out, const nav_map *map, nav_scratch *scratch)
{
    const nav_mesh *mesh = nav_mesh_of(map);
    if (mesh->cell_size > 0) {
        nav_write_key(out, "cell_size");
        nav_write_number(out, mesh->cell_size);
    }
    write_up(out, mesh);
    if (map->world.border)
        return NAV_OK;
    nav_write(out, ",\"weld\":0,\"vertices\":");
    NAV_TRY(write_each(out, mesh, scratch, write_vertices));
    nav_write_key(out, "polygons");
    return write_each(out, mesh, scratch, write_polygon);
}
