/* Lays out the tiles of a world: halved again and again where there is much detail, since GEOS's work grows faster than
 * that. */
#include "engine/maps/mesh/internal.h"

enum { DETAIL_PER_TILE = 96, DEEPEST_SPLIT = 12, POINTS_PER_ARC = 24, LEAVES_PER_DETAIL = 4 };

typedef struct {
    nav_mesh *mesh;
    nav_draft *draft;
    nav_point_list detail; /* a point for each corner that the polygons will have, roughly */
    nav_pieces pieces;
    nav_workshop shop;
} laying;

static nav_status add_detail(laying *run, const nav_overlay *overlay)
{
    const nav_shape *shape = &overlay->shape;
    const nav_mesh *mesh = run->mesh;
    nav_rect bounds = nav_rect_of(mesh->map.bounds);
    bool rounded = shape->radius > 0 || (overlay->type == NAV_OBSTACLE && mesh->map.world.agent_radius > 0);
    for (size_t i = 0; i < shape->count; i++) {
        nav_point a = shape->points[i], b = shape->points[(i + 1) % shape->count];
        double count = 1 + (rounded ? POINTS_PER_ARC / (double)shape->count : 0);
        if (mesh->cell_size > 0)
            count = 1 + nav_min(nav_distance(a, b) + 6 * shape->radius, 4 * (bounds.right - bounds.left)) /
                            (LEAVES_PER_DETAIL * mesh->cell_size);
        NAV_TRY(nav_limit_check(run->draft->limits, NAV_LIMIT_POLYGONS, ((double)run->detail.count + count) / 4,
                                run->draft->error));
        for (size_t step = 0; (double)step + 1 <= count; step++) {
            double share = (double)step / count;
            nav_point at = mesh->cell_size > 0 ? nav_between(a, b, share) : a;
            at = (nav_point){at.x + shape->radius * cos(2 * M_PI * share), at.y + shape->radius * sin(2 * M_PI * share),
                             0};
            if (nav_rects_touch(bounds, nav_rect_between(at, at)) && !NAV_PUSH(&run->detail, at))
                return NAV_NO_MEMORY;
        }
    }
    return NAV_OK;
}

/* Moves those before the cut to the front, and counts them. */
static size_t partition(nav_points detail, bool by_x, double cut)
{
    size_t before = 0;
    for (size_t i = 0; i < detail.count; i++) {
        nav_point point = detail.items[i];
        if ((by_x ? point.x : point.y) < cut) {
            detail.items[i] = detail.items[before];
            detail.items[before++] = point;
        }
    }
    return before;
}

/* `inside` is the ground within the rectangle; NULL for a quadtree, whose tiles are its squares. */
static nav_status add_tile(laying *run, nav_rect rect, const nav_region *inside)
{
    nav_mesh *mesh = run->mesh;
    NAV_TRY(mesh->cell_size > 0 ? nav_pieces_add_rect(&run->pieces, rect, 1, 0)
                                : nav_pieces_add_region(&run->pieces, &run->shop, inside, mesh->noise, 1, 0));
    NAV_TRY(nav_deadline_check(&run->draft->scratch->deadline));
    return run->pieces.faces.count ? nav_pieces_pack(&run->pieces, false, &mesh->ground, mesh->ground.count) : NAV_OK;
}

/* Cuts across the longer side. A quadtree's squares take two cuts each, across x and then across y. */
static nav_status split(laying *run, nav_rect rect, const nav_region *inside, nav_points detail, int depth)
{
    double width = rect.right - rect.left, height = rect.top - rect.bottom, cell_size = run->mesh->cell_size;
    bool by_x = cell_size > 0 ? depth % 2 == 0 : width >= height;
    bool small = depth == 2 * DEEPEST_SPLIT || nav_max(width, height) < nav_max(4 * cell_size, 1e4 * run->mesh->noise);
    if ((detail.count <= DETAIL_PER_TILE || small) && (cell_size == 0 || by_x))
        return add_tile(run, rect, inside);
    double cut = by_x ? (rect.left + rect.right) / 2 : (rect.bottom + rect.top) / 2;
    size_t before = partition(detail, by_x, cut);
    for (int second = 0; second < 2; second++) {
        nav_rect half = rect;
        *(by_x ? (second ? &half.left : &half.right) : (second ? &half.bottom : &half.top)) = cut;
        const nav_region *part =
            inside ? nav_region_common(&run->shop, inside, nav_region_of_rect(&run->shop, half)) : NULL;
        NAV_TRY(run->shop.status);
        NAV_TRY(split(run, half, part,
                      second ? (nav_points){detail.items + before, detail.count - before}
                             : (nav_points){detail.items, before},
                      depth + 1));
    }
    return NAV_OK;
}

static nav_status lay_out(laying *run)
{
    nav_mesh *mesh = run->mesh;
    const nav_world *world = &mesh->map.world;
    const nav_shape *border = &world->border->shape;
    nav_rect root = nav_rect_of(border->bounds);
    mesh->map.bounds = border->bounds;
    mesh->noise = nav_noise_within(root);
    if (mesh->cell_size > 0) {
        NAV_TRY(nav_in_member(run->draft->error, "cell_size",
                              nav_quadtree_check(mesh, run->draft->limits, run->draft->error)));
        double side = mesh->cell_size * exp2(ceil(log2(nav_max(nav_quadtree_cells(mesh), 1))));
        root = (nav_rect){root.left, root.bottom, root.left + side, root.bottom + side};
    }
    bool fills_root = border->type == NAV_SHAPE_BOX && world->agent_radius == 0 &&
                      root.right == border->bounds.high.x && root.top == border->bounds.high.y;
    if (!NAV_RESERVE(&run->detail, 1))
        return NAV_NO_MEMORY;
    if (!fills_root)
        NAV_TRY(add_detail(run, world->border));
    for (uint32_t index = 0; index < world->items.count; index++)
        if (nav_world_item(world, index)->type != NAV_LINK)
            NAV_TRY(add_detail(run, nav_world_item(world, index)));
    nav_chunks_finish(&mesh->ground);
    const nav_region *inside =
        mesh->cell_size > 0 ? NULL : nav_region_within(&run->shop, border->points, border->count, world->agent_radius);
    NAV_TRY(run->shop.status);
    return split(run, root, inside, (nav_points){run->detail.items, run->detail.count}, 0);
}

nav_status nav_mesh_lay_ground(nav_mesh *mesh, nav_draft *draft)
{
    laying run = {mesh, draft};
    nav_workshop_init(&run.shop);
    nav_status status = lay_out(&run);
    nav_free(run.detail.items);
    nav_pieces_finish(&run.pieces);
    NAV_TRY(nav_workshop_finish(&run.shop, draft->error));
    return status;
}
