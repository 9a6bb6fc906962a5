/*
 * A root sends a beam through each side of the polygons around it, and a beam narrows as it goes on. Each corner that
 * a beam lights becomes a root in turn, for the shadow behind it.
 */
#include "engine/search/any_angle.h"

/* Open, and no dead end: on ground of one cost, nothing is gained by going in and out through one door. */
static inline bool leads_on(const nav_any_angle *run, nav_node node, nav_node beyond)
{
    if (!nav_mesh_is_open(run->view, beyond) || !run->skips_dead_ends)
        return nav_mesh_is_open(run->view, beyond);
    const nav_branch *here = nav_mesh_branch(run->mesh, node), *there = nav_mesh_branch(run->mesh, beyond);
    if (there->only_door == node)
        return there->order <= run->last_wanted && there->last >= run->first_wanted;
    return here->only_door != beyond || run->first_wanted < here->order || run->last_wanted > here->last;
}

/* Where a ray from the eye meets a side; all are offsets from the eye. */
static nav_point on_side(nav_point ray, nav_point from, nav_point to)
{
    double before = nav_cross(from, ray), after = nav_cross(ray, to);
    return before <= 0 ? from : after <= 0 ? to : nav_between(from, to, before / (before + after));
}

/* The shortest way from the eye through the interval to a point, which is mirrored if it lies on the eye's side. */
static double length_through(nav_point right, nav_point left, nav_point goal)
{
    nav_point along = nav_minus(left, right);
    double near_side = nav_cross(along, nav_minus(goal, right)), squared = nav_dot(along, along);
    if (near_side > 0 && squared > 0)
        goal = (nav_point){goal.x + along.y * 2 * near_side / squared, goal.y - along.x * 2 * near_side / squared, 0};
    nav_point turn = nav_cross(right, goal) < 0 ? right : left;
    if (nav_cross(right, goal) >= 0 && nav_cross(goal, left) >= 0)
        return sqrt(nav_dot(goal, goal));
    double by_turn = sqrt(nav_dot(turn, turn)) + nav_distance(turn, goal);
    /* Behind the eye's two rays at once, either end may be the better. */
    return nav_cross(right, goal) < 0 && nav_cross(goal, left) < 0
               ? nav_min(by_turn, sqrt(nav_dot(left, left)) + nav_distance(left, goal))
               : by_turn;
}

static nav_point from_eye(nav_point eye, nav_point offset)
{
    return (nav_point){eye.x + offset.x, eye.y + offset.y, 0};
}

static nav_status queue_beam(nav_any_angle *run, nav_beam beam, nav_point right, nav_point left, double cost)
{
    const nav_root *root = &run->roots.items[beam.root];
    bool plain = run->aim_count && cost == run->unit && run->allowance == INFINITY && run->search->haste == 0 &&
                 !run->search->on_plot;
    nav_point nearest = plain ? (nav_point){0, 0, 0} : nav_nearest_on_segment((nav_point){0, 0, 0}, right, left);
    double to_side = sqrt(nav_dot(nearest, nearest));
    double length = run->aim_count ? INFINITY
                                   : to_side + nav_rect_gap(run->around, nav_rect_between(from_eye(root->at, right),
                                                                                          from_eye(root->at, left)));
    for (size_t i = 0; i < run->aim_count; i++)
        length =
            nav_min(length, length_through(right, left, nav_minus(run->aims[i].at, root->at)) + run->aims[i].beyond);
    if (run->free_beams.count == 0 && (run->beams.count == NAV_BEAM_BIT || !NAV_PUSH(&run->beams, beam) ||
                                       !NAV_PUSH(&run->free_beams, (uint32_t)run->beams.count - 1)))
        return NAV_NO_MEMORY;
    uint32_t index = run->free_beams.items[--run->free_beams.count];
    run->beams.items[index] = beam;
    return nav_any_angle_queue(run, root->cost + cost * to_side, run->unit * (length - to_side), index | NAV_BEAM_BIT);
}

static nav_status offer_corner(nav_any_angle *run, uint32_t index, nav_node node, const nav_side *corner, double cost)
{
    nav_point offset = nav_minus(corner->at, run->roots.items[index].at);
    double distance = sqrt(nav_dot(offset, offset));
    bool mixed = corner->corner & NAV_CORNER_WINDING ||
                 (corner->corner & NAV_CORNER_MIXED && (!run->view->one_cost || run->view->narrowed));
    /* A taut path passes a corner; it does not head into the obstacle, or come back from it. */
    double passing = fabs(offset.x * corner->inward_y - offset.y * corner->inward_x);
    if (distance <= run->mesh->noise ||
        (!mixed && (!(corner->corner & NAV_CORNER_REFLEX) || passing + run->mesh->noise < distance * corner->spread)))
        return NAV_OK;
    nav_root root = {corner->at,
                     run->roots.items[index].cost + cost * distance,
                     index,
                     node,
                     .goal = NAV_NO_GOAL,
                     .corner = mixed ? NULL : corner};
    if (mixed) { /* the ground may be in separate parts around it */
        NAV_TRY(nav_mesh_fan(run->view, (nav_spot){node, corner->at}, &run->other_fan));
        for (size_t i = 0; i < run->other_fan.count; i++)
            root.place = run->other_fan.items[i] > root.place ? run->other_fan.items[i] : root.place;
    }
    return nav_offer_root(run, &root);
}

static inline bool has_sights(const nav_any_angle *run, nav_node node)
{
    uint32_t order = nav_mesh_branch(run->mesh, node)->order;
    return (order >= run->first_wanted && order <= run->last_wanted) || run->search->partial;
}

/* The goals and the starts of links in a polygon. `cone` is NULL if the root sees all of it. */
static nav_status offer_sights(nav_any_angle *run, uint32_t index, nav_node node, const nav_cone *cone, double cost)
{
    nav_point eye = run->roots.items[index].at;
    double so_far = run->roots.items[index].cost, noise = run->mesh->noise;
    NAV_TRY(run->search->on_plot ? nav_show_plot(run, index, node, cone) : NAV_OK);
    nav_landmarks goals = nav_landmarks_in(run->goals, node);
    for (size_t i = 0; i < goals.count; i++) {
        const nav_landmark *goal = &goals.items[i];
        if (!cone || nav_cone_holds(*cone, nav_minus(goal->point, eye), noise))
            NAV_TRY(nav_offer_root(run, &(nav_root){goal->point, so_far + cost * nav_distance(eye, goal->point), index,
                                                    node, ~goal->index, goal->index}));
    }
    nav_jumps jumps = run->mesh->jumps ? nav_mesh_jumps_from(run->mesh, node) : (nav_jumps){NULL, 0};
    for (size_t i = 0; i < jumps.count; i++) {
        const nav_jump *jump = &jumps.items[i];
        nav_point from = nav_mesh_plan(run->mesh, jump->from), to = nav_mesh_plan(run->mesh, jump->to);
        if ((cone && !nav_cone_holds(*cone, nav_minus(from, eye), noise)) ||
            !nav_mesh_is_open(run->view, jump->to_node))
            continue;
        nav_root take_off = {from,          so_far + cost * nav_distance(eye, from), index, node, .goal = NAV_NO_GOAL,
                             .beaten = true};
        if (!NAV_PUSH(&run->roots, take_off))
            return NAV_NO_MEMORY;
        NAV_TRY(nav_offer_root(run, &(nav_root){to, take_off.cost + jump->cost, (uint32_t)run->roots.count - 1,
                                                jump->to_node, jump->to_node + 1, NAV_NO_GOAL, .link = jump->link}));
    }
    for (size_t i = 0; run->search->partial && i < run->search->goal_count; i++) {
        nav_point nearest = run->mesh->map.kind->nearest_point(&run->mesh->map, node, run->search->goals[i].point);
        nearest = nav_mesh_plan(run->mesh, nearest);
        if (!cone || nav_cone_holds(*cone, nav_minus(nearest, eye), noise))
            nav_note_nearness(run, index, node, nearest);
    }
    return NAV_OK;
}

/* A root that can afford only part of the way to a goal comes nearest by heading straight for it. */
static void note_interval(nav_any_angle *run, uint32_t index, nav_node node, nav_cone cone, nav_point right,
                          nav_point left)
{
    nav_point eye = run->roots.items[index].at;
    for (size_t i = 0; i < run->search->goal_count; i++) {
        nav_point goal = nav_minus(nav_mesh_plan(run->mesh, run->search->goals[i].point), eye);
        nav_point best =
            nav_cone_holds(cone, goal, 0) ? on_side(goal, right, left) : nav_nearest_on_segment(goal, right, left);
        nav_note_nearness(run, index, node, from_eye(eye, best));
    }
}

/* Sends on the part of a beam that falls on a side. If `onward` is free, it takes the beam instead of the queue. */
static nav_status pass_side(nav_any_angle *run, uint32_t index, nav_node node, uint32_t side, nav_cone cone,
                            nav_beam *onward)
{
    const nav_polygon *polygon = nav_mesh_polygon(run->mesh, node);
    nav_node beyond = polygon->sides[side].beyond;
    bool open = nav_mesh_is_open(run->view, beyond);
    double cost = nav_polygon_cost(run->view, polygon);
    bool border =
        open && !run->view->one_cost && nav_polygon_cost(run->view, nav_mesh_polygon(run->mesh, beyond)) != cost;
    nav_beam beam = {cone, index, beyond, node};
    if (onward && !border && !run->search->partial) {
        *onward = beam;
        return NAV_OK;
    }
    nav_point eye = run->roots.items[index].at, from = nav_minus(polygon->sides[side].at, eye);
    nav_point to = nav_minus(polygon->sides[nav_side_after(polygon, side)].at, eye);
    nav_point right = on_side(cone.right, from, to), left = on_side(cone.left, from, to);
    if (run->search->partial)
        note_interval(run, index, node, cone, right, left);
    if (border)
        return nav_offer_border(run, index, node, side, from_eye(eye, right), from_eye(eye, left));
    return open ? queue_beam(run, beam, right, left, cost) : NAV_OK;
}

/* Leaves in *beam the next step if there is just one, which then needs no turn in the queue; else NAV_NO_NODE. */
static nav_status expand_beam(nav_any_angle *run, nav_beam *beam)
{
    const nav_beam own = *beam;
    const nav_polygon *polygon = nav_mesh_polygon(run->mesh, own.node);
    nav_point eye = run->roots.items[own.root].at;
    double cost = nav_polygon_cost(run->view, polygon), noise = run->mesh->noise;
    uint32_t entry = nav_side_towards(polygon, own.from), held_side = polygon->count;
    beam->node = NAV_NO_NODE;
    if (entry == polygon->count)
        return NAV_OK;
    NAV_TRY(has_sights(run, own.node) ? offer_sights(run, own.root, own.node, &own.cone, cost) : NAV_OK);
    nav_cone held = own.cone;
    bool several = false;
    uint32_t side = nav_side_after(polygon, entry);
    bool open = leads_on(run, own.node, polygon->sides[side].beyond), next_open;
    for (nav_point from = nav_minus(polygon->sides[side].at, eye), to; side != entry; from = to, open = next_open) {
        uint32_t next = nav_side_after(polygon, side);
        to = nav_minus(polygon->sides[next].at, eye);
        next_open = next != entry && leads_on(run, own.node, polygon->sides[next].beyond);
        if (!open && !next_open && !run->search->partial) {
            side = next;
            continue;
        }
        if (polygon->sides[next].corner & NAV_CORNER_TURNING && next != entry && nav_cone_holds(own.cone, to, noise))
            NAV_TRY(offer_corner(run, own.root, own.node, &polygon->sides[next], cost));
        nav_cone cone = nav_cone_through(own.cone, from, to);
        if ((open || run->search->partial) && nav_cone_has_width(cone, noise)) {
            several = held_side < polygon->count;
            NAV_TRY(several ? pass_side(run, own.root, own.node, held_side, held, NULL) : NAV_OK);
            held = cone;
            held_side = side;
        }
        side = next;
    }
    NAV_TRY(nav_scratch_spend(run->view->scratch, 2 * polygon->count));
    return held_side < polygon->count ? pass_side(run, own.root, own.node, held_side, held, several ? NULL : beam)
                                      : NAV_OK;
}

/* Cuts a side, as offsets from the eye, down to the part on the left of a ray. */
static bool keep_left_of(nav_point ray, nav_cone *side)
{
    double right = nav_cross(ray, side->right), left = nav_cross(ray, side->left);
    if ((right < 0) != (left < 0))
        *(right < 0 ? &side->right : &side->left) = nav_between(side->right, side->left, right / (right - left));
    return right >= 0 || left >= 0;
}

/* From the way that the path came, round to the obstacle. It is a little wider, since more light does no harm. */
static nav_cone shadow_of(const nav_any_angle *run, const nav_root *root)
{
    nav_point ahead = nav_unit(nav_minus(root->at, run->roots.items[root->parent].at));
    nav_point inward = {root->corner->inward_x, root->corner->inward_y, 0};
    double doubt = 1e-8 + run->mesh->noise / nav_distance(root->at, run->roots.items[root->parent].at);
    double widening = nav_cross(ahead, inward) > 0 ? doubt : -doubt;
    ahead = (nav_point){ahead.x + widening * ahead.y, ahead.y - widening * ahead.x, 0};
    return widening > 0 ? (nav_cone){ahead, inward} : (nav_cone){inward, ahead};
}

static nav_status shine_into(nav_any_angle *run, uint32_t index, nav_node node, const nav_cone *shadow)
{
    const nav_polygon *polygon = nav_mesh_polygon(run->mesh, node);
    nav_point eye = run->roots.items[index].at;
    double cost = nav_polygon_cost(run->view, polygon), noise = run->mesh->noise;
    NAV_TRY(has_sights(run, node) ? offer_sights(run, index, node, NULL, cost) : NAV_OK);
    bool open = leads_on(run, node, polygon->sides[polygon->count - 1].beyond) || run->search->partial;
    for (uint32_t side = 0; side < polygon->count; side++) {
        const nav_side *own = &polygon->sides[side], *next = &polygon->sides[nav_side_after(polygon, side)];
        bool open_before = open;
        open = leads_on(run, node, own->beyond) || run->search->partial;
        if (!open && !open_before)
            continue;
        nav_cone cone = {nav_minus(own->at, eye), nav_minus(next->at, eye)};
        if (own->corner & NAV_CORNER_TURNING && (!shadow || nav_cone_holds(*shadow, cone.right, noise)))
            NAV_TRY(offer_corner(run, index, node, own, cost));
        if (open && nav_side_faces_eye(cone.right, cone.left, noise)) {
            if (!shadow || (keep_left_of(shadow->right, &cone) &&
                            keep_left_of((nav_point){-shadow->left.x, -shadow->left.y, 0}, &cone)))
                NAV_TRY(pass_side(run, index, node, side, cone, NULL));
        } else if (!run->view->one_cost && nav_mesh_is_open(run->view, own->beyond) &&
                   nav_polygon_cost(run->view, nav_mesh_polygon(run->mesh, own->beyond)) > cost) {
            NAV_TRY(nav_offer_border(run, index, node, side, own->at, next->at)); /* along its cheaper side */
        }
    }
    return nav_scratch_spend(run->view->scratch, 4 * polygon->count);
}

/* Goes round the corner the way that the path turns, through the polygons that reach into the shadow. */
static nav_status shine_round_corner(nav_any_angle *run, uint32_t index)
{
    const nav_root root = run->roots.items[index];
    nav_cone shadow = shadow_of(run, &root);
    bool leftward = shadow.left.x == root.corner->inward_x && shadow.left.y == root.corner->inward_y, lit = false;
    nav_point ahead = leftward ? shadow.right : shadow.left;
    const nav_polygon *polygon = nav_mesh_polygon(run->mesh, root.node);
    uint32_t side = (uint32_t)(root.corner - polygon->sides);
    for (nav_node node = root.node, steps = 0; steps < NAV_LARGEST_FAN; steps++) {
        uint32_t crossed = leftward ? nav_side_before(polygon, side) : side;
        nav_point rim = nav_minus(polygon->sides[leftward ? crossed : nav_side_after(polygon, crossed)].at, root.at);
        lit = lit || (nav_cross(ahead, rim) >= 0) == leftward;
        NAV_TRY(lit ? shine_into(run, index, node, &shadow) : NAV_OK);
        nav_node beyond = polygon->sides[crossed].beyond;
        if (!leads_on(run, node, beyond))
            break;
        polygon = nav_mesh_polygon(run->mesh, beyond);
        uint32_t twin = nav_side_towards(polygon, node);
        if (twin == polygon->count)
            break;
        side = leftward ? twin : nav_side_after(polygon, twin);
        node = beyond;
    }
    return NAV_OK;
}

nav_status nav_expand_root(nav_any_angle *run, uint32_t index)
{
    const nav_root *root = &run->roots.items[index];
    if (root->corner)
        return shine_round_corner(run, index);
    NAV_TRY(nav_mesh_fan(run->view, (nav_spot){root->node, root->at}, &run->fan));
    for (size_t i = 0; i < run->fan.count; i++)
        NAV_TRY(shine_into(run, index, run->fan.items[i], NULL));
    return NAV_OK;
}

nav_status nav_follow_beam(nav_any_angle *run, nav_beam beam)
{
    nav_ground_search *search = run->search;
    for (; beam.node != NAV_NO_NODE && !run->roots.items[beam.root].beaten; search->expanded++) {
        if ((double)search->expanded >= search->bounds.expansions) {
            search->reason = NAV_MAX_EXPANSIONS;
            run->view->scratch->heap.count = 0;
            break;
        }
        NAV_TRY(expand_beam(run, &beam));
    }
    return NAV_OK;
}
