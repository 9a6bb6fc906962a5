/* Wavefront OBJ: the faces are a finished navigation mesh, or with `bake` the geometry of a level. */
#include "engine/maps/mesh/bake.h"
#include "proto/formats/internal.h"
#include "proto/formats/lines.h"
#include "proto/values.h"

typedef struct {
    bool bake;
    int up;
    double weld;
    nav_bake_options baking;
    nav_places corners;
} options;

static nav_status decode_corners(const nav_decoding *in, const nav_member *member, json_t *value, void *out)
{
    const nav_places *corners = out;
    if (json_array_size(value) == 2)
        NAV_TRY(nav_decode_list(in, member, value, out));
    if (corners->count != 2 || corners->items[0].dimensions != 3 || corners->items[1].dimensions != 3)
        return NAV_FAIL(in->error, NAV_INVALID, "is two corners, so give it twice: bounds=x,y,z&bounds=x,y,z");
    return NAV_OK;
}

static const nav_type corners_type = {decode_corners, 0, NAV_NEEDS_POST, &nav_point_type};

#define LENGTH(name, ...)                                                                          \
    {                                                                                              \
#name, &nav_number_type, offsetof(options, baking.name), .is_magnitude = true, __VA_ARGS__ \
    }

static const nav_member bake_only[] = {
    LENGTH(agent_radius, .min = 0),
    LENGTH(agent_height, .above_min = true),
    {"max_slope", &nav_number_type, offsetof(options, baking.max_slope), .max = 90},
    LENGTH(cell_size, .min = 0.001),
    LENGTH(cell_height, .min = 0.001),
    {"bounds", &corners_type, offsetof(options, corners), .min = 2, .max = 2},
    {0},
};

const nav_member nav_obj_options[] = {
    {"up", &nav_enum_type, offsetof(options, up), .names = nav_up_names},
    {"weld", &nav_number_type, offsetof(options, weld), .is_magnitude = true},
    {"bake", &nav_flag_type, offsetof(options, bake)},
    LENGTH(max_climb, .min = 0),
    {.group = bake_only},
    {0},
};

/* They say nothing of where one can walk. */
static const char *const passed_over[] = {"vt",    "vn",       "vp",       "g",          "o",        "s",  "l",
                                          "p",     "usemtl",   "mtllib",   "usemap",     "maplib",   "mg", "lod",
                                          "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj"};

typedef struct {
    nav_upload *upload;
    nav_lines lines;
    double climb;
    nav_faces faces;
    NAV_ARRAY(size_t) line_of_face;
} reading;

/* Empty at a comment. A backslash carries the statement on to the next line. */
static nav_bytes next_word(nav_lines *lines)
{
    nav_bytes word = nav_lines_word(lines);
    while (word.size == 1 && word.bytes[0] == '\\' && lines->line.size == 0 && nav_lines_next(lines))
        word = nav_lines_word(lines);
    const char *comment = memchr(word.bytes, '#', word.size);
    if (comment) {
        word.size = (size_t)(comment - word.bytes);
        lines->line.size = 0;
    }
    return word;
}

/* Export scripts that run in a European locale write a decimal comma, which can mean nothing else here. */
static nav_status read_coordinate(reading *run, double *coordinate)
{
    nav_bytes word = next_word(&run->lines);
    if (!nav_text_to_local_number(word, coordinate))
        return NAV_FAIL(run->lines.error, NAV_MALFORMED,
                        "a vertex is \"v\" and three numbers such as 1.5, not \"%.*s\"", NAV_QUOTED(word));
    return nav_limit_check(run->upload->limits, NAV_LIMIT_MAGNITUDE, fabs(*coordinate), run->lines.error);
}

/* A weight or a colour may follow. */
static nav_status read_vertex(reading *run)
{
    nav_point at;
    NAV_TRY(read_coordinate(run, &at.x));
    NAV_TRY(read_coordinate(run, &at.y));
    NAV_TRY(read_coordinate(run, &at.z));
    for (double unused; run->lines.line.size > 0 && run->lines.line.bytes[0] != '#';)
        NAV_TRY(read_coordinate(run, &unused));
    return run->faces.vertices.count < INT32_MAX / 3 && NAV_PUSH(&run->faces.vertices, at) ? NAV_OK : NAV_NO_MEMORY;
}

/* The number before any slash. Most of a file is these, and they need none of strtod's care. */
static bool read_corner(nav_bytes word, double *number)
{
    size_t first = word.bytes[0] == '-', end = first;
    for (*number = 0; end < word.size && word.bytes[end] >= '0' && word.bytes[end] <= '9'; end++)
        *number = 10 * *number + (word.bytes[end] - '0');
    *number = first ? -*number : *number;
    return end > first && (end == word.size || word.bytes[end] == '/');
}

static nav_status read_face(reading *run)
{
    nav_faces *faces = &run->faces;
    nav_face face = {faces->corners.count, .cost = 1, .climb = run->climb};
    for (nav_bytes word; (word = next_word(&run->lines)).size > 0; face.count++) {
        double number;
        if (!read_corner(word, &number))
            return NAV_FAIL(run->lines.error, NAV_MALFORMED,
                            "a face's corner is a vertex's number, as 7 or 7/1/1, not \"%.*s\"", NAV_QUOTED(word));
        double index = number < 0 ? (double)faces->vertices.count + number : number - 1;
        if (index < 0)
            return NAV_FAIL(run->lines.error, NAV_INVALID,
                            "there is no vertex %.0f: they count from 1, or back from -1 for the latest", number);
        if (!NAV_PUSH(&faces->corners, (uint32_t)nav_min(index, UINT32_MAX - 1)))
            return NAV_NO_MEMORY;
    }
    if (face.count < 3)
        return NAV_FAIL(run->lines.error, NAV_INVALID, "a face needs at least 3 corners; is the file cut short?");
    return NAV_PUSH(&faces->faces, face) && NAV_PUSH(&run->line_of_face, run->lines.number) ? NAV_OK : NAV_NO_MEMORY;
}

static nav_status read_statement(reading *run)
{
    nav_bytes word = next_word(&run->lines);
    if (nav_word_is(word, "v"))
        return read_vertex(run);
    if (nav_word_is(word, "f"))
        return read_face(run);
    bool known = word.size == 0;
    for (size_t i = 0; !known && i < NAV_COUNT(passed_over); i++)
        known = nav_word_is(word, passed_over[i]);
    if (!known)
        return NAV_FAIL(run->lines.error, NAV_MALFORMED,
                        "a line of an OBJ file of polygons does not begin with \"%.*s\"; a comment begins with #",
                        NAV_QUOTED(word));
    while (next_word(&run->lines).size > 0)
        continue;
    return NAV_OK;
}

static nav_status on_face(reading *run, size_t face, nav_status status)
{
    if (face >= run->line_of_face.count)
        return status;
    run->lines.number = run->line_of_face.items[face];
    return nav_on_line(&run->lines, status);
}

static nav_status read_faces(reading *run)
{
    nav_upload *upload = run->upload;
    const nav_faces *faces = &run->faces;
    NAV_TRY(nav_lines_open(&run->lines, upload->body, upload->error));
    while (nav_lines_next(&run->lines)) {
        NAV_TRY(nav_scratch_spend(upload->scratch, run->lines.line.size));
        NAV_TRY(nav_on_line(&run->lines, read_statement(run)));
    }
    if (faces->faces.count == 0)
        return NAV_FAIL_ON_LINE(&run->lines, NAV_INVALID, "the file has no faces: lines that begin with \"f\"");
    for (size_t face = 0, i = 0; i < faces->corners.count; i++) { /* a face may come before its vertices */
        face += i == faces->faces.items[face].first + faces->faces.items[face].count;
        if (faces->corners.items[i] >= faces->vertices.count)
            return on_face(run, face,
                           NAV_FAIL(upload->error, NAV_INVALID, "there is no vertex %u: the file has %zu",
                                    faces->corners.items[i] + 1, faces->vertices.count));
    }
    return NAV_OK;
}

static nav_status check_options(const nav_upload *upload, options *given)
{
    nav_error *error = upload->error;
    for (const nav_member *member = bake_only; !given->bake && member->name; member++)
        if (json_object_get(upload->options, member->name))
            return NAV_FAIL_AT(error, member->name, NAV_INVALID, "is for baking a level; add bake=true");
    if (given->bake && given->weld != NAV_DEFAULT_WELD)
        return NAV_FAIL_AT(error, "weld", NAV_INVALID, "is for a finished navigation mesh; a bake needs none");
    if (given->corners.count == 0)
        return NAV_OK;
    given->baking.bounds = nav_box_empty();
    nav_box_include(&given->baking.bounds, given->corners.items[0].point);
    nav_box_include(&given->baking.bounds, given->corners.items[1].point);
    return NAV_OK;
}

nav_status nav_read_obj(nav_upload *upload)
{
    options given = {.weld = NAV_DEFAULT_WELD, .baking = nav_bake_options_defaults()};
    NAV_TRY(nav_read_options(upload, nav_obj_options, &given));
    NAV_TRY(check_options(upload, &given));
    reading run = {upload, .faces = {.up = (nav_up)(NAV_Y_UP + given.up), .weld = given.weld}};
    run.climb = json_object_get(upload->options, "max_climb") ? given.baking.max_climb : 0;
    size_t at_fault = SIZE_MAX;
    nav_status status = read_faces(&run);
    if (status == NAV_OK && given.bake)
        status = nav_mesh_bake(&run.faces, &given.baking, upload->threads, upload->limits, upload->scratch,
                               &upload->map, upload->error);
    else if (status == NAV_OK)
        status = nav_mesh_create(&run.faces, upload->limits, upload->scratch, &upload->map, &at_fault, upload->error);
    status = on_face(&run, at_fault, status);
    nav_faces_finish(&run.faces);
    nav_free(run.line_of_face.items);
    return status;
}
