/* A graph from a spreadsheet of edges, a row for each. */
#include "engine/maps/graph/builder.h"
#include "proto/formats/csv_rows.h"
#include "proto/formats/internal.h"

enum { FROM, TO, COST, DIRECTED, AREA, TYPE, ID, COLUMN_COUNT };
enum { MOST_TITLE_LINES = 100 };
#define ABSENT SIZE_MAX

/* Gephi writes the last two: "type" is Directed or Undirected, and "id" numbers the rows. */
static const char *const column_names[COLUMN_COUNT][2] = {
    {"from", "source"}, {"to", "target"}, {"cost", "weight"}, {"directed"}, {"area"}, {"type"}, {"id"},
};

typedef struct {
    nav_upload *upload;
    nav_csv csv;
    nav_graph_builder builder;
    char delimiter;
    size_t columns[COLUMN_COUNT], width, rows;
    bool *unknown; /* by column: it has a name, and not one of ours */
    /* The first line with a cost like 1.5; like 1,5; and like 1,500, whose comma might mark thousands. */
    size_t point_line, comma_line, doubtful_line;
} reading;

static int column_named(nav_bytes name)
{
    for (int column = 0; column < COLUMN_COUNT; column++)
        for (int i = 0; i < 2 && column_names[column][i]; i++)
            if (nav_word_is(name, column_names[column][i]))
                return column;
    return COLUMN_COUNT;
}

static bool is_header(const nav_csv *csv)
{
    unsigned seen = 0;
    for (size_t i = 0; i < csv->starts.count; i++)
        seen |= 1U << column_named(nav_csv_field(csv, i));
    return seen >> FROM & seen >> TO & 1;
}

/* The header is the first line that names both ends, whichever delimiter it takes to see that. */
static nav_status find_header(reading *run, nav_lines *lines)
{
    for (int tried = 0; tried < MOST_TITLE_LINES && nav_lines_next(lines); tried++) {
        for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
            /* Untrimmed in front, where a tab stands for an empty column. */
            nav_bytes line = lines->line;
            for (; line.bytes > run->upload->body.bytes && line.bytes[-1] == '\t'; line.size++)
                line.bytes--;
            nav_csv_start(&run->csv, (nav_lines){line, .number = lines->number - 1, .error = lines->error}, *delimiter);
            bool found;
            if (nav_csv_next(&run->csv, &found) == NAV_NO_MEMORY)
                return NAV_NO_MEMORY;
            run->delimiter = *delimiter;
            if (found && is_header(&run->csv))
                return NAV_OK;
        }
    }
    lines->number = 1;
    return NAV_FAIL_ON_LINE(lines, NAV_MALFORMED,
                            "the file needs a header line with from,to or source,target, then a line for each edge; "
                            "send it with curl -T FILE");
}

static nav_status read_header(reading *run)
{
    run->width = run->csv.starts.count;
    while (nav_csv_field(&run->csv, run->width - 1).size == 0)
        run->width--;
    run->unknown = nav_arena_zeroed(&run->upload->scratch->arena, run->width, sizeof *run->unknown);
    if (!run->unknown)
        return NAV_NO_MEMORY;
    for (int column = 0; column < COLUMN_COUNT; column++)
        run->columns[column] = ABSENT;
    for (size_t i = 0; i < run->width; i++) {
        nav_bytes name = nav_csv_field(&run->csv, i);
        int column = column_named(name);
        if (column == COLUMN_COUNT)
            run->unknown[i] = name.size > 0;
        else if (run->columns[column] != ABSENT)
            return NAV_FAIL_ON_LINE(&run->csv.lines, NAV_INVALID, "columns %zu and %zu both give \"%s\"; keep one",
                                    run->columns[column] + 1, i + 1, column_names[column][0]);
        else
            run->columns[column] = i;
    }
    return NAV_OK;
}

static nav_bytes field(const reading *run, int column)
{
    return nav_csv_field(&run->csv, run->columns[column]);
}

static nav_status read_name(reading *run, int column, char *name)
{
    nav_bytes text = field(run, column);
    const char *what = column_names[column][0];
    if (text.size > NAV_LONGEST_NAME)
        return NAV_FAIL_ON_LINE(&run->csv.lines, NAV_INVALID, "\"%s\" has more than %d bytes", what, NAV_LONGEST_NAME);
    if (strlen(text.bytes) != text.size || !nav_text_is_utf8(text.bytes))
        return NAV_FAIL_ON_LINE(&run->csv.lines, NAV_MALFORMED, "\"%s\" is not UTF-8; save the file as CSV UTF-8",
                                what);
    memcpy(name, text.bytes, text.size + 1);
    return NAV_OK;
}

static nav_status read_node(reading *run, int column, char *id)
{
    NAV_TRY(read_name(run, column, id));
    if (!*id || strchr(id, ','))
        return NAV_FAIL_ON_LINE(&run->csv.lines, NAV_INVALID,
                                "\"%s\" is \"%.40s\", but a node's id is not empty and has no comma",
                                column_names[column][0], id);
    size_t digits = strspn(id, "0123456789");
    if (digits > 0 && strcmp(id + digits, ".0") == 0) /* as in a document, 7.0 is "7" */
        id[digits] = '\0';
    const nav_map *map = &run->builder.graph->map;
    if (map->kind->find_node(map, id) != NAV_NO_NODE)
        return NAV_OK;
    return nav_on_line(&run->csv.lines,
                       nav_graph_builder_add_node(&run->builder, &(nav_edit){.id = id}, run->upload->error));
}

static nav_status read_cost(reading *run, double *cost)
{
    nav_lines *lines = &run->csv.lines;
    nav_bytes text = field(run, COST);
    if (text.size == 0)
        return NAV_OK;
    if (!nav_text_to_local_number(text, cost))
        return NAV_FAIL_ON_LINE(lines, NAV_MALFORMED, "the cost must be a plain number such as 1234.5, not \"%.*s\"",
                                NAV_QUOTED(text));
    if (*cost < 0)
        return NAV_FAIL_ON_LINE(lines, NAV_INVALID, "the cost must be at least 0, not %.*s", NAV_QUOTED(text));
    const char *mark = strpbrk(text.bytes, ".,");
    if (mark) {
        bool like_thousands = strlen(mark) == 4 && mark - text.bytes <= 3 && *cost >= 1;
        size_t *first = *mark == '.'                              ? &run->point_line
                        : like_thousands && run->delimiter != ';' ? &run->doubtful_line
                                                                  : &run->comma_line;
        *first = *first ? *first : lines->number;
    }
    return nav_on_line(lines, nav_limit_check(run->upload->limits, NAV_LIMIT_MAGNITUDE, *cost, lines->error));
}

static nav_status check_decimal_marks(reading *run)
{
    nav_lines *lines = &run->csv.lines;
    if (run->comma_line && run->point_line) {
        lines->number = run->point_line;
        return NAV_FAIL_ON_LINE(lines, NAV_MALFORMED,
                                "this cost has a point, and that of line %zu a comma; use one decimal mark, and none "
                                "for thousands",
                                run->comma_line);
    }
    if (run->doubtful_line && !run->comma_line) {
        lines->number = run->doubtful_line;
        return NAV_FAIL_ON_LINE(lines, NAV_MALFORMED,
                                "the comma in this cost could mark thousands or decimals; write 1234 or 1.234");
    }
    return NAV_OK;
}

static nav_status read_directed(reading *run, bool *directed)
{
    static const char *const words[] = {"false", "true", "no", "yes", "0", "1", "n", "y", "f", "t"};
    nav_bytes text = field(run, DIRECTED);
    *directed = nav_word_is(field(run, TYPE), "directed");
    for (size_t i = 0; i < NAV_COUNT(words); i++) {
        if (nav_word_is(text, words[i])) {
            *directed = i % 2;
            return NAV_OK;
        }
    }
    return text.size == 0
               ? NAV_OK
               : NAV_FAIL_ON_LINE(&run->csv.lines, NAV_MALFORMED,
                                  "\"directed\" is true, false, yes, no, 1 or 0, not \"%.*s\"", NAV_QUOTED(text));
}

/* Other columns are notes, unless to pass over them might be to lose the costs. */
static nav_status check_other_columns(const reading *run)
{
    for (size_t i = 0; i < run->csv.starts.count; i++) {
        nav_bytes text = nav_csv_field(&run->csv, i);
        double number;
        if (i >= run->width && text.size > 0)
            return NAV_FAIL_ON_LINE(&run->csv.lines, NAV_MALFORMED,
                                    "this row has more columns than the header's %zu; put quotes round a value that "
                                    "has the delimiter in it",
                                    run->width);
        if (i < run->width && run->unknown[i] && run->columns[COST] == ABSENT &&
            nav_text_to_local_number(text, &number))
            return NAV_FAIL_ON_LINE(&run->csv.lines, NAV_INVALID,
                                    "column %zu has numbers, and no column is named cost or weight; name it so, or "
                                    "remove it",
                                    i + 1);
    }
    return NAV_OK;
}

static nav_status read_edge(reading *run)
{
    char from[NAV_LONGEST_NAME + 1], to[NAV_LONGEST_NAME + 1], area[NAV_LONGEST_NAME + 1];
    if (column_named(field(run, FROM)) == FROM && column_named(field(run, TO)) == TO)
        return NAV_OK; /* the header again, where files were joined */
    nav_edit edge = nav_edit_defaults(NAV_ADD_EDGE);
    NAV_TRY(check_other_columns(run));
    NAV_TRY(read_node(run, FROM, from));
    NAV_TRY(read_node(run, TO, to));
    NAV_TRY(read_cost(run, &edge.cost));
    NAV_TRY(read_directed(run, &edge.directed));
    NAV_TRY(read_name(run, AREA, area));
    edge.from = from;
    edge.to = to;
    edge.area = *area ? area : NULL;
    run->rows++;
    return nav_on_line(&run->csv.lines, nav_graph_builder_add_edge(&run->builder, &edge, run->upload->error));
}

static nav_status read_graph(reading *run)
{
    nav_upload *upload = run->upload;
    nav_lines lines;
    NAV_TRY(nav_graph_builder_init(&run->builder, false, upload->limits));
    NAV_TRY(nav_lines_open(&lines, upload->body, upload->error));
    NAV_TRY(find_header(run, &lines));
    nav_error_clear(upload->error); /* of the lines that were not it */
    NAV_TRY(read_header(run));
    nav_csv_start(&run->csv, lines, run->delimiter);
    for (bool found = true; found;) {
        NAV_TRY(nav_csv_next(&run->csv, &found));
        NAV_TRY(found ? read_edge(run) : NAV_OK);
        NAV_TRY(nav_scratch_spend(upload->scratch, 64));
    }
    if (run->rows == 0)
        return NAV_FAIL_ON_LINE(&lines, NAV_MALFORMED,
                                "no edges follow the header; curl -d drops line ends, so use curl -T FILE");
    NAV_TRY(check_decimal_marks(run));
    return nav_graph_builder_seal(&run->builder, &upload->map);
}

nav_status nav_read_csv(nav_upload *upload)
{
    reading run = {.upload = upload};
    nav_status status = read_graph(&run);
    nav_csv_finish(&run.csv);
    nav_graph_builder_finish(&run.builder);
    return status;
}
