/* DIMACS shortest-path graphs: "p sp N M", an "a FROM TO COST" for each arc and, from a .co file, "v NODE X Y". */
#include "engine/maps/graph/builder.h"
#include "proto/formats/internal.h"
#include "proto/formats/lines.h"

#include <stdio.h>

/* The least that a node takes, so that a vast count in a tiny file is refused before the work. */
enum { NODE_BYTES = 128 };

typedef struct {
    nav_upload *upload;
    nav_lines lines;
    nav_graph_builder builder;
    bool sized;
    double node_count, arc_count;
    size_t arcs_read, nodes_placed;
    nav_place *positions; /* NULL until the first is read */
} reading;

static nav_status read_problem(reading *run)
{
    nav_lines *lines = &run->lines;
    nav_bytes type = nav_lines_word(lines);
    if (nav_word_is(type, "aux") && run->sized)
        return NAV_OK;
    if (!nav_word_is(type, "sp") || run->sized)
        return NAV_FAIL_ON_LINE(lines, NAV_MALFORMED,
                                "the file has one line \"p sp NODES ARCS\", before all but comments");
    NAV_TRY(nav_lines_number(lines, "the number of nodes", 0, true, &run->node_count));
    NAV_TRY(nav_lines_number(lines, "the number of arcs", 0, true, &run->arc_count));
    NAV_TRY(nav_on_line(lines, nav_limit_check(run->upload->limits, NAV_LIMIT_NODES, run->node_count, lines->error)));
    run->sized = true;
    return nav_memory_has_room((size_t)run->node_count * NODE_BYTES) ? nav_lines_end(lines) : NAV_NO_MEMORY;
}

static nav_status read_node(reading *run, nav_node *node)
{
    double number;
    NAV_TRY(nav_lines_number(&run->lines, "a node", 1, true, &number));
    if (number > run->node_count)
        return NAV_FAIL_ON_LINE(&run->lines, NAV_INVALID, "there is no node %.15g: the \"p\" line gives %.0f", number,
                                run->node_count);
    *node = (nav_node)number - 1;
    return NAV_OK;
}

static nav_status read_magnitude(reading *run, const char *what, double least, double *number)
{
    NAV_TRY(nav_lines_number(&run->lines, what, least, false, number));
    return nav_on_line(&run->lines,
                       nav_limit_check(run->upload->limits, NAV_LIMIT_MAGNITUDE, fabs(*number), run->lines.error));
}

static nav_status read_arc(reading *run)
{
    nav_node from;
    nav_arc arc = {0};
    NAV_TRY(read_node(run, &from));
    NAV_TRY(read_node(run, &arc.to));
    NAV_TRY(read_magnitude(run, "the cost", 0, &arc.cost));
    NAV_TRY(nav_lines_end(&run->lines));
    run->arcs_read++;
    return nav_graph_builder_add_arc(&run->builder, from, arc);
}

static nav_status read_position(reading *run)
{
    nav_node node;
    NAV_TRY(read_node(run, &node));
    if (!run->positions)
        run->positions =
            nav_arena_zeroed(&run->upload->scratch->arena, (size_t)run->node_count, sizeof *run->positions);
    if (!run->positions)
        return NAV_NO_MEMORY;
    nav_place *place = &run->positions[node];
    if (place->dimensions)
        return NAV_FAIL_ON_LINE(&run->lines, NAV_INVALID, "node %u has coordinates already", node + 1);
    NAV_TRY(read_magnitude(run, "x", -INFINITY, &place->point.x));
    NAV_TRY(read_magnitude(run, "y", -INFINITY, &place->point.y));
    place->dimensions = 2;
    run->nodes_placed++;
    return nav_lines_end(&run->lines);
}

static nav_status read_line(reading *run)
{
    nav_bytes word = nav_lines_word(&run->lines);
    if (word.bytes[0] == 'c' || word.bytes[0] == 'C')
        return NAV_OK;
    if (nav_word_is(word, "p"))
        return read_problem(run);
    if (!nav_word_is(word, "a") && !nav_word_is(word, "v"))
        return NAV_FAIL_ON_LINE(&run->lines, NAV_MALFORMED, "a line begins with c, p, a or v, not \"%.*s\"",
                                NAV_QUOTED(word));
    if (!run->sized)
        return NAV_FAIL_ON_LINE(&run->lines, NAV_MALFORMED, "the line \"p sp NODES ARCS\" must come before this one");
    return nav_word_is(word, "a") ? read_arc(run) : read_position(run);
}

static nav_status read_graph(reading *run)
{
    nav_upload *upload = run->upload;
    NAV_TRY(nav_graph_builder_init(&run->builder, false, upload->limits));
    NAV_TRY(nav_lines_open(&run->lines, upload->body, upload->error));
    while (nav_lines_next(&run->lines))
        NAV_TRY(read_line(run));
    if (!run->sized)
        return NAV_FAIL_ON_LINE(&run->lines, NAV_MALFORMED, "the file has no line \"p sp NODES ARCS\"");
    if ((double)run->arcs_read != run->arc_count)
        return NAV_FAIL_ON_LINE(&run->lines, NAV_MALFORMED, "the file has %zu arcs, but its \"p\" line gives %.15g",
                                run->arcs_read, run->arc_count);
    if (run->positions && (double)run->nodes_placed != run->node_count)
        return NAV_FAIL_ON_LINE(&run->lines, NAV_INVALID, "%zu of %.0f nodes have coordinates; either all do or none",
                                run->nodes_placed, run->node_count);
    for (nav_node index = 0; index < run->node_count; index++) {
        char id[16];
        snprintf(id, sizeof id, "%u", index + 1);
        nav_edit node = {.id = id, .position = run->positions ? run->positions[index] : (nav_place){0}};
        NAV_TRY(nav_graph_builder_add_node(&run->builder, &node, upload->error));
        NAV_TRY(nav_scratch_spend(upload->scratch, 16));
    }
    return nav_graph_builder_seal(&run->builder, &upload->map);
}

nav_status nav_read_dimacs(nav_upload *upload)
{
    reading run = {.upload = upload};
    nav_status status = read_graph(&run);
    nav_graph_builder_finish(&run.builder);
    return status;
}
