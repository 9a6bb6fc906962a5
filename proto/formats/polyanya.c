/*
 * Polyanya's meshes, versions 2 and 3: "mesh", the version, the counts, the vertices and the polygons, as words on any
 * lines. Neighbours are found from the geometry, so the listed ones are only checked.
 */
#include "engine/maps/mesh/faces.h"
#include "proto/formats/internal.h"
#include "proto/formats/lines.h"

typedef struct {
    nav_upload *upload;
    nav_lines lines;
    double version, polygon_count;
    nav_faces faces;
    NAV_ARRAY(size_t) line_of_face;
    NAV_ARRAY(nav_cell) barred; /* pairs of polygons with a side between them that cannot be crossed */
} reading;

static nav_status read_number(reading *run, const char *what, double least, double most, bool whole, double *number)
{
    if (run->lines.line.size == 0)
        nav_lines_next(&run->lines);
    NAV_TRY(nav_lines_number(&run->lines, what, least, whole, number));
    if (*number > most)
        return NAV_FAIL_ON_LINE(&run->lines, NAV_INVALID, "%s must be at most %.15g, not %.15g", what, most, *number);
    return nav_on_line(&run->lines,
                       nav_limit_check(run->upload->limits, NAV_LIMIT_MAGNITUDE, fabs(*number), run->lines.error));
}

static nav_status read_vertex(reading *run)
{
    nav_point at = {0, 0, 0};
    double around = 0, unused;
    NAV_TRY(read_number(run, "a vertex's x", -INFINITY, INFINITY, false, &at.x));
    NAV_TRY(read_number(run, "a vertex's y", -INFINITY, INFINITY, false, &at.y));
    if (run->version == 2)
        NAV_TRY(read_number(run, "the number of polygons at a vertex", 0, INFINITY, true, &around));
    for (size_t i = 0; i < (size_t)around; i++)
        NAV_TRY(read_number(run, "a polygon's number", -1, run->polygon_count - 1, true, &unused));
    return NAV_PUSH(&run->faces.vertices, at) ? NAV_OK : NAV_NO_MEMORY;
}

/* An obstacle's polygon stays in the list, with no corners. */
static nav_status read_polygon(reading *run)
{
    double first = run->version == 2 ? 0 : 1, walkable = 1, count, number;
    if (run->version == 3)
        NAV_TRY(read_number(run, "whether a polygon is walkable", 0, 1, true, &walkable));
    NAV_TRY(read_number(run, "the number of a polygon's corners", 3, INFINITY, true, &count));
    if (!NAV_PUSH(&run->faces.faces, (nav_face){run->faces.corners.count, (size_t)(walkable * count), 1}) ||
        !NAV_PUSH(&run->line_of_face, run->lines.number))
        return NAV_NO_MEMORY;
    for (size_t i = 0; i < (size_t)count; i++) {
        NAV_TRY(
            read_number(run, "a vertex's number", first, (double)run->faces.vertices.count - 1 + first, true, &number));
        if (walkable > 0 && !NAV_PUSH(&run->faces.corners, (uint32_t)(number - first)))
            return NAV_NO_MEMORY;
    }
    for (size_t i = 0; i < (size_t)count; i++) {
        NAV_TRY(read_number(run, "a neighbour's number", run->version == 2 ? -1 : -run->polygon_count,
                            run->polygon_count - 1 + first, true, &number));
        if (run->version == 3 && walkable > 0 && number < 0 &&
            !NAV_PUSH(&run->barred, (nav_cell){(int32_t)run->faces.faces.count - 1, (int32_t)-number - 1}))
            return NAV_NO_MEMORY;
    }
    return nav_scratch_spend(run->upload->scratch, 16 * (size_t)count);
}

static nav_status make_mesh(reading *run)
{
    nav_upload *upload = run->upload;
    for (size_t i = 0; i < run->barred.count; i++) {
        nav_cell pair = run->barred.items[i];
        run->lines.number = run->line_of_face.items[pair.x];
        if (run->faces.faces.items[pair.y].count > 0)
            return NAV_FAIL_ON_LINE(
                &run->lines, NAV_UNSUPPORTED,
                "polygons %d and %d are both walkable, with a barrier between; make it a segment obstacle", pair.x + 1,
                pair.y + 1);
    }
    size_t at_fault;
    nav_status status =
        nav_mesh_create(&run->faces, upload->limits, upload->scratch, &upload->map, &at_fault, upload->error);
    if (at_fault < run->line_of_face.count)
        run->lines.number = run->line_of_face.items[at_fault];
    return nav_on_line(&run->lines, status);
}

static nav_status read_mesh(reading *run)
{
    nav_upload *upload = run->upload;
    double vertex_count;
    NAV_TRY(nav_lines_open(&run->lines, upload->body, upload->error));
    if (!nav_lines_next(&run->lines) || !nav_word_is(nav_lines_word(&run->lines), "mesh"))
        return NAV_FAIL_ON_LINE(&run->lines, NAV_MALFORMED, "the file must begin with the word \"mesh\"");
    NAV_TRY(read_number(run, "the version", 2, 3, true, &run->version));
    NAV_TRY(read_number(run, "the number of vertices", 3, INFINITY, true, &vertex_count));
    NAV_TRY(read_number(run, "the number of polygons", 1, INFINITY, true, &run->polygon_count));
    NAV_TRY(nav_on_line(&run->lines,
                        nav_limit_check(upload->limits, NAV_LIMIT_POLYGONS, run->polygon_count, upload->error)));
    for (size_t i = 0; i < (size_t)vertex_count; i++)
        NAV_TRY(read_vertex(run));
    for (size_t i = 0; i < (size_t)run->polygon_count; i++)
        NAV_TRY(read_polygon(run));
    if (run->lines.line.size > 0 || nav_lines_next(&run->lines))
        return NAV_FAIL_ON_LINE(&run->lines, NAV_MALFORMED,
                                "there is more here than the %.0f polygons that the header gives", run->polygon_count);
    return make_mesh(run);
}

nav_status nav_read_polyanya(nav_upload *upload)
{
    reading run = {.upload = upload};
    nav_status status = read_mesh(&run);
    nav_faces_finish(&run.faces);
    nav_free(run.line_of_face.items);
    nav_free(run.barred.items);
    return status;
}
