/* Frames a picture, and draws over its ground: outlines, the network, obstacles, a field's arrows and a path. */
#include "proto/picture/picture.h"

#include "engine/tables/field/field.h"
#include "proto/picture/ground.h"

enum { USUAL_SIDE = 1024, CIRCLE_SIDES = 48 };

static nav_point turned(const nav_plate *plate, nav_point point)
{
    return nav_sketch_turn(&plate->sketch, point);
}

/* Nodes without positions stand in a ring. */
static nav_point node_place(const nav_plate *plate, nav_node node)
{
    const nav_graph *graph = plate->sketch.network;
    double angle = 2 * M_PI * node / graph->nodes.count;
    return graph->map.dimensions ? turned(plate, nav_graph_at(graph, node)->position)
                                 : (nav_point){sin(angle), -cos(angle), 0};
}

/* What is above the level is cut away. */
static nav_status draw_line(nav_plate *plate, nav_point a, nav_point b, nav_pen pen)
{
    bool above = !plate->sketch.cells && nav_min(a.z, b.z) > plate->level + NAV_SAME_HEIGHT;
    return above ? NAV_OK : nav_raster_line(&plate->raster, a, b, pen);
}

static nav_status draw_wall(void *context, nav_point a, nav_point b)
{
    return draw_line(context, a, b, (nav_pen){NAV_BLOCKED_COLOUR, 2, 1});
}

static bool is_hidden(const nav_plate *plate, nav_point point)
{
    nav_point at = nav_raster_place(&plate->raster, point);
    size_t x = (size_t)nav_clamp(at.x + 0.5, 0, plate->raster.width - 1);
    size_t y = (size_t)nav_clamp(at.y + 0.5, 0, plate->raster.height - 1);
    return plate->heights && plate->heights[y * plate->raster.width + x] > point.z + NAV_SNAP_HEIGHT / 2;
}

static nav_status draw_outline(void *context, nav_node node, const nav_polygon *polygon)
{
    nav_plate *plate = context;
    for (uint32_t side = 0; side < polygon->count; side++) {
        nav_point a = polygon->sides[side].at, b = polygon->sides[nav_side_after(polygon, side)].at;
        a.z = nav_polygon_height(polygon, a);
        b.z = nav_polygon_height(polygon, b);
        bool is_wall = polygon->sides[side].beyond == NAV_NO_NODE;
        if ((is_wall || !plate->sketch.network) && !is_hidden(plate, nav_between(a, b, 0.5)))
            NAV_TRY(draw_line(plate, a, b, (nav_pen){NAV_BLOCKED_COLOUR, 1, is_wall ? 0.8 : 0.12}));
    }
    return NAV_OK;
}

static nav_status draw_edge(void *context, nav_sketched_edge edge)
{
    return draw_line(context, node_place(context, edge.from), node_place(context, edge.arc->to),
                     (nav_pen){NAV_NETWORK_COLOUR, 1.5, edge.open ? 0.8 : 0.2});
}

static nav_status draw_network(nav_plate *plate)
{
    const nav_graph *graph = plate->sketch.network;
    NAV_TRY(nav_sketch_edges(&plate->sketch, draw_edge, plate));
    for (nav_node node = 0; graph && node < graph->nodes.count; node++) {
        double width = nav_clamp(plate->raster.width / 8.0 / sqrt(graph->nodes.count), 2, 10);
        nav_pen pen = {NAV_NETWORK_COLOUR, width, nav_graph_at(graph, node)->enabled ? 1 : 0.3};
        NAV_TRY(draw_line(plate, node_place(plate, node), node_place(plate, node), pen));
    }
    return NAV_OK;
}

static nav_point corner_of(const nav_shape *shape, size_t index)
{
    if (shape->type != NAV_SHAPE_CIRCLE)
        return shape->points[index % shape->count];
    double angle = 2 * M_PI * (double)index / CIRCLE_SIDES;
    return (nav_point){shape->points->x + shape->radius * cos(angle), shape->points->y + shape->radius * sin(angle), 0};
}

static nav_status draw_overlays(nav_plate *plate)
{
    const nav_world *world = &plate->sketch.map->world;
    for (uint32_t index = 0; index < world->items.count; index++) {
        const nav_overlay *overlay = nav_world_item(world, index);
        const nav_shape *shape = &overlay->shape;
        double opacity = overlay->enabled ? 0.9 : 0.3;
        if (overlay->type == NAV_LINK)
            NAV_TRY(draw_line(plate, turned(plate, shape->points[0]), turned(plate, shape->points[1]),
                              (nav_pen){NAV_LINK_COLOUR, 2, opacity}));
        /* On voxels the blocked cells of the slice say more than a solid's outline would. */
        if (overlay->type != NAV_OBSTACLE || shape->solid || shape->low_height > plate->level)
            continue;
        for (size_t i = 0; i < (shape->type == NAV_SHAPE_CIRCLE ? CIRCLE_SIDES : shape->count); i++)
            NAV_TRY(nav_raster_line(&plate->raster, corner_of(shape, i), corner_of(shape, i + 1),
                                    (nav_pen){NAV_OBSTACLE_COLOUR, 1.5, opacity}));
    }
    return NAV_OK;
}

static nav_status draw_arrows(nav_plate *plate)
{
    nav_raster *raster = &plate->raster;
    const nav_pen pen = {NAV_BLOCKED_COLOUR, 1.2, 0.55};
    for (int y = NAV_ARROW_GAP / 2; plate->arrows && y < raster->height; y += NAV_ARROW_GAP) {
        for (int x = NAV_ARROW_GAP / 2; x < raster->width; x += NAV_ARROW_GAP) {
            nav_point way = *nav_plate_arrow(plate, x, y), tip = nav_raster_point(raster, x + 6 * way.x, y + 6 * way.y);
            if (way.x == 0 && way.y == 0)
                continue;
            NAV_TRY(nav_raster_line(raster, nav_raster_point(raster, x - 6 * way.x, y - 6 * way.y), tip, pen));
            for (int side = -3; side <= 3; side += 6)
                NAV_TRY(nav_raster_line(
                    raster, nav_raster_point(raster, x + 2 * way.x + side * way.y, y + 2 * way.y - side * way.x), tip,
                    pen));
        }
    }
    return NAV_OK;
}

static nav_point path_place(const nav_plate *plate, const nav_path *path, size_t index)
{
    return path->points.count ? turned(plate, path->points.items[index]) : node_place(plate, path->nodes[index]);
}

/* All of it, on whichever floors. */
static nav_status draw_path(nav_plate *plate, const nav_path *path)
{
    static const nav_pen pens[] = {{NAV_WHITE, 6, 1}, {NAV_PATH_COLOUR, 3, 1}};
    size_t count = path->points.count ? path->points.count : path->node_count;
    for (const nav_pen *pen = pens; pen < pens + NAV_COUNT(pens); pen++)
        for (size_t i = 1; i < count; i++)
            NAV_TRY(nav_raster_line(&plate->raster, path_place(plate, path, i - 1), path_place(plate, path, i), *pen));
    for (int is_goal = 0; count > 0 && is_goal < 2; is_goal++) {
        nav_point end = path_place(plate, path, is_goal ? count - 1 : 0);
        NAV_TRY(nav_raster_line(&plate->raster, end, end, (nav_pen){NAV_WHITE, 15, 1}));
        NAV_TRY(
            nav_raster_line(&plate->raster, end, end, (nav_pen){is_goal ? NAV_PATH_COLOUR : NAV_START_COLOUR, 11, 1}));
    }
    return NAV_OK;
}

/* A lattice fills its picture; anything else has a margin. */
static nav_box extent_of(const nav_plate *plate)
{
    nav_box bounds = plate->sketch.map->bounds;
    if (nav_box_is_empty(bounds))
        bounds = (nav_box){{-1, -1, 0}, {1, 1, 0}};
    nav_point low = turned(plate, bounds.low), high = turned(plate, bounds.high);
    double margin =
        plate->sketch.cells ? 0 : nav_max(0.03 * nav_max(high.x - low.x, high.y - low.y), nav_tolerance(high));
    return (nav_box){{low.x - margin, low.y - margin, low.z}, {high.x + margin, high.y + margin, high.z}};
}

static nav_status frame(nav_plate *plate, const nav_picture_query *query, nav_scratch *scratch, nav_error *error)
{
    const nav_sketch *sketch = &plate->sketch;
    nav_box box = query->bounds.count ? (nav_box){query->bounds.items[0], query->bounds.items[1]} : extent_of(plate);
    double across = box.high.x - box.low.x, down = box.high.y - box.low.y, longer = nav_max(across, down);
    if (query->bounds.count && !(across >= 1e-9 && down >= 1e-9))
        return NAV_FAIL_AT(error, "bounds", NAV_INVALID, "is the low corner, then a higher one");
    double side = USUAL_SIDE;
    if (sketch->cells && !query->bounds.count) { /* a whole number of pixels for each cell */
        double cells = nav_max(sketch->cells->layout.width, sketch->cells->layout.height);
        side = nav_min(cells * nav_max(floor(USUAL_SIDE / cells), 1), NAV_LARGEST_PICTURE);
    }
    double width = query->width > 0 ? query->width : nav_max(round(side * across / longer), 1);
    double height = nav_max(round(query->width > 0 ? width * down / across : side * down / longer), 1);
    if (height > NAV_LARGEST_PICTURE)
        return NAV_FAIL_AT(error, "width", NAV_INVALID, "makes the picture %.0f pixels high, and the most is %d",
                           height, NAV_LARGEST_PICTURE);
    return nav_raster_init(&plate->raster, box, (int)width, (int)height, scratch);
}

/* Unless it is given: all floors of a mesh; of voxels, the slice where the path starts, or else the middle one. */
static nav_status choose_level(nav_plate *plate, const nav_picture_query *query, nav_error *error)
{
    const nav_sketch *sketch = &plate->sketch;
    if (!isnan(query->level) && sketch->map->dimensions != 3)
        return NAV_FAIL_AT(error, "level", NAV_UNSUPPORTED, "needs a map of three dimensions");
    plate->level = isnan(query->level) ? INFINITY : query->level;
    if (isnan(query->level) && sketch->cells) {
        int middle = sketch->cells->layout.depth / 2;
        const nav_place *start = &query->path.from;
        plate->level = start->dimensions == 3 ? start->point.z : nav_cells_to_world(sketch->cells, 0, 0, middle).z;
    }
    return NAV_OK;
}

static nav_status find_path(const nav_context *context, const nav_picture_query *query, nav_path *path,
                            nav_error *error)
{
    nav_path_query asked = query->path;
    *path = (nav_path){0};
    if (!nav_place_given(&asked.from)) {
        const char *stray = nav_place_given(&asked.to) ? "to"
                            : asked.algorithm          ? "algorithm"
                            : asked.smooth             ? "smooth"
                            : asked.walker.snap > 0    ? "snap"
                                                       : NULL;
        return stray ? NAV_FAIL_AT(error, stray, NAV_INVALID, "is for a path, which needs \"from\"") : NAV_OK;
    }
    asked.descends = !nav_place_given(&asked.to);
    if (asked.descends && !context->field)
        return NAV_FAIL_AT(error, "to", NAV_INVALID, "is missing; a path needs \"to\" or \"table\"");
    return nav_find_path(context, &asked, path, error);
}

nav_status nav_write_picture(nav_writer *out, const nav_context *context, const nav_picture_query *query,
                             nav_error *error)
{
    nav_path path;
    nav_view view;
    NAV_TRY(find_path(context, query, &path, error));
    NAV_TRY(context->field ? nav_field_open_view(context->field, context->scratch, &view) : NAV_OK);
    nav_plate plate = {
        .sketch = nav_sketch_of(context->field ? view.map : context->map), .field = context->field, .view = &view};
    NAV_TRY(choose_level(&plate, query, error));
    NAV_TRY(frame(&plate, query, context->scratch, error));
    NAV_TRY(nav_paint_ground(&plate, extent_of(&plate)));
    if (!query->plain) {
        NAV_TRY(nav_sketch_walls(&plate.sketch, draw_wall, &plate));
        NAV_TRY(nav_sketch_polygons(&plate.sketch, draw_outline, &plate));
        NAV_TRY(draw_network(&plate));
        NAV_TRY(draw_overlays(&plate));
        NAV_TRY(draw_arrows(&plate));
    }
    NAV_TRY(path.found ? draw_path(&plate, &path) : NAV_OK);
    return nav_raster_write_png(&plate.raster, out, error);
}
