"""What a client got from navd, or sends unset, is taken back on every kind of map."""

import math
import random
import struct

import pytest

from contract import GOAL, KINDS, START

FAR = 5000
OBSTACLES = [{"box": [[FAR + 3.3, FAR], [FAR + 5.1, FAR + 14.7]]},
             {"segment": [[FAR + 8.2, FAR + 20], [FAR + 11.9, FAR + 6.1]]},
             {"circle": {"center": [FAR + 15.3, FAR + 7.7], "radius": 2.6}}]
FIELD = {"bounds": [[FAR, FAR], [FAR + 20, FAR + 20]], "obstacles": OBSTACLES}


def sloped(point):
    return [point[0], (point[0] - FAR) / 4, point[1]]


GROUNDS = {
    "mesh": ({"kind": "mesh", "world": FIELD}, list),
    "quadtree": ({"kind": "quadtree", "cell_size": 0.3, "world": FIELD}, list),
    "graph": ({"kind": "graph", "generate": "corners", "world": FIELD}, list),
    "mesh in 3D": ({"kind": "mesh", "polygons": [[0, 1, 2, 3]], "world": {"obstacles": OBSTACLES},
                    "vertices": [sloped((FAR + x, FAR + y)) for x, y in ((0, 0), (20, 0), (20, 20), (0, 20))]}, sloped),
}


def as_floats(point):
    return [struct.unpack("f", struct.pack("f", value))[0] for value in point]


@pytest.mark.parametrize("name", GROUNDS)
def test_a_path_that_was_kept_in_floats_can_be_followed(server, name):
    document, lift = GROUNDS[name]
    ground, dice = server.put(document), random.Random(1)
    for _ in range(4):
        start, goal = (lift((FAR + x, FAR + dice.uniform(1, 19))) for x in (1, 19))
        state = {"status": "moving", "pos": start, "path": ground.path(start, goal)["path"]}
        while state["status"] == "moving":
            state = ground.ask("follow", {"pos": as_floats(state["pos"]), "path": list(map(as_floats, state["path"])),
                                          "distance": 1.7})
        assert state["status"] == "arrived" and math.dist(state["pos"], goal) < 0.002


@pytest.mark.parametrize("size", [40, 1000])
@pytest.mark.parametrize("members", [{"kind": "mesh"}, {"kind": "graph", "generate": "corners"}])
def test_a_path_from_a_corner_of_a_path_is_the_rest_of_that_path(server, members, size):
    dice = random.Random(size)

    def point():
        return [round(dice.uniform(0, size), 2) for _ in range(2)]

    boxes = [{"box": [[x, y], [x + size / 8, y + size / 20]]} for x, y in (point() for _ in range(14))]
    world = {"bounds": [[0, 0], [size, size]], "obstacles": boxes, "agent_radius": 0.4}
    ground = server.put(members | {"world": world})
    answers = ground.batch("path", [{"from": point(), "to": point()} for _ in range(300)])
    rests = [answer["path"][i:] for answer in answers for i in range(1, len(answer.get("path", ())) - 1)]
    costs = [answer["cost"] for answer in ground.batch("path", [{"from": rest[0], "to": rest[-1]} for rest in rests])]
    assert rests and costs == pytest.approx([sum(map(math.dist, rest, rest[1:])) for rest in rests], abs=1e-4)


@pytest.mark.parametrize("door", [[[4, 5], [4, 10]], [[6, 5], [6, 10]], [[4.0004, 5], [4.0004, 10]]])
@pytest.mark.parametrize("members", [{"kind": "mesh"}, {"kind": "graph", "generate": "corners"}])
def test_a_thin_door_that_shuts_at_a_waypoint_is_not_walked_through(server, members, door):
    hall = server.put(members | {"world": {"bounds": [[0, 0], [10, 10]], "obstacles": [{"box": [[4, 0], [6, 5]]}]}})
    walk = {"pos": [1, 1], "path": hall.path([1, 1], [9, 1])["path"], "distance": 99}
    assert hall.ask("follow", walk)["status"] == "arrived"
    hall.patch({"op": "add_obstacle", "id": "door", "segment": door}).ok()
    assert hall.ask("follow", walk)["status"] == "blocked"


@pytest.mark.parametrize("kind", ["mesh", "quadtree"])
def test_a_cost_over_several_terrains_is_within_itself_as_a_bound(server, kind):
    regions = [{"polygon": [[3, 1], [17, 4], [9, 18]], "cost": 3}, {"box": [[2, 8], [19, 11]], "cost": 0.5}]
    ground = server.put({"kind": kind, "world": {"bounds": [[0, 0], [20, 20]], "regions": regions}})
    dice = random.Random(2)
    for _ in range(25):
        ends = [[dice.uniform(0, 20), dice.uniform(0, 20)] for _ in range(2)]
        cost = ground.path(*ends)["cost"]
        assert ground.path(*ends, max_cost=cost)["cost"] == cost
        assert ground.path(*ends, max_cost=cost * 0.99)["reason"] == "max_cost"


def test_reach_over_several_terrains_gives_the_costs_of_paths(server):
    regions = [{"polygon": [[1, 8.8], [5.9, 9.8], [3, 11.8]], "cost": 5}, {"box": [[9, 2], [19, 4]], "cost": 9}]
    posts = [{"circle": {"center": centre, "radius": 1.8}} for centre in ([2.1, 8.1], [14, 5], [8, 13])]
    world = {"bounds": [[0, 0], [24, 24]], "regions": regions, "obstacles": posts}
    ground = server.put({"kind": "mesh", "world": world})
    for start in ([2.7, 6.1], [14, 1], [6, 12], [20, 6]):
        reach = ground.ask("reach", {"from": start, "max_cost": 12})
        (costs,) = ground.ask("matrix", {"from": [start], "to": reach["points"]})["costs"]
        assert len(costs) > 5 and reach["costs"] == pytest.approx(costs, rel=0.03)


@pytest.mark.parametrize("name", [name for name, kind in KINDS.items() if "regions" in kind.has])
def test_a_large_solid_goal_is_in_sight_from_beside_it(server, name):
    kind = KINDS[name]
    yard = server.put(kind.document)
    yard.patch({"op": "add_obstacle", "id": "keep", "box": kind.box([[15, 4], [18, 7]])}).ok()
    goal = kind.lift((16.5, 5.5))
    for members in [{}, {"agent_radius": 0.6}] if "cells" in kind.has else [{}]:
        assert math.dist(yard.path(kind.lift(START), goal, stop_within=4.1, **members)["path"][-1], goal) < 4.101
    x, y = kind.plan(yard.path(kind.lift((4.5, 5.5)), goal, stop_within=8)["path"][-1])
    assert x > 12 or not 2 < y < 6.99  # not through the wall


def test_a_query_may_repeat_any_of_its_tables_filter_in_any_order(server):
    grid = server.put(KINDS["grid"].document)
    grid.table("to", {"type": "fmm", "goals": [GOAL], "area_costs": {"water": 9, "mud": 2}, "forbid": ["b", "a"]}).ok()
    flow = {"table": "to", "points": [START]}
    for members in ({"area_costs": {"mud": 2, "water": 9}, "forbid": ["a", "b"]}, {"forbid": ["a", "b"]}):
        assert grid.ask("flow", flow | members) == grid.ask("flow", flow)
    for member, other in (("forbid", ["a", "water"]), ("area_costs", {"water": 8}), ("area_costs", {"mud": 2})):
        assert grid.post("flow", flow | {member: other}).problem(422, "unsupported")["pointer"] == f"/{member}"


@pytest.mark.parametrize("name", KINDS)
def test_a_document_takes_the_members_of_other_kinds_unset(server, name):
    document = KINDS[name].document
    plain = server.put(document)
    nulls = dict.fromkeys("kind clone world nodes edges generate up rows layers size legend cell_size origin moves "
                          "walls vertices polygons stitch weld max_climb links".split())
    defaults = {"up": "y", "weld": 0.001, "cell_size": 1, "max_climb": 0, "legend": {}, "links": [], "walls": [],
                "nodes": [], "edges": [], "generate": "none"}
    if document["kind"] not in ("grid", "voxel"):
        defaults |= {"origin": [0, 0], "moves": 8}
    for unset in (nulls, defaults):
        assert server.put(unset | document).export() == plain.export()
        assert server.put(unset | {"clone": plain.name}).export() == plain.export()


def test_members_without_effect_are_refused(server):
    graph = server.put(KINDS["graph"].document)
    for query in ("path?to=goal", "matrix?to=goal", "reach?max_cost=1"):
        assert graph.get(f"/{query}&from=start&snap=1").problem(422, "unsupported")["pointer"] == "/snap"
    server.call("PUT", "/v1/maps/welded", KINDS["mesh"].document | {"weld": 0.5}).problem(422, "unsupported")
    for name in ("grid", "voxel"):
        unread = server.call("PUT", "/v1/maps/unread", KINDS[name].document | {"legend": {".": 3}})
        assert unread.problem(422, "unsupported")["pointer"] == "/legend"


def test_areas_with_commas_between_are_not_taken_for_one_that_the_map_lacks(server):
    grid = server.put({"kind": "grid", "rows": [".~."], "legend": {"~": {"area": "water"}}})
    assert "repeat" in grid.get("/path?from=0,0&to=2,0&forbid=water,lava").problem(400, "invalid")["detail"]
    assert grid.get("/path?from=0,0&to=2,0&forbid=water&forbid=7").ok()["status"] == "unreachable"


def test_edits_and_queries_take_the_members_of_others_as_null(server):
    grid = server.put({"kind": "grid", "size": [3, 1]})
    grid.patch({"op": "set_cells", "cells": [[1, 0]], "cost": 3, "id": None, "pos": None}).ok()
    assert grid.batch("path", [{"from": [0, 0], "to": [2, 0], "points": None, "radius": None}])[0]["cost"] == 4


@pytest.mark.parametrize("terrains", [3, 90])  # as symbols, and as numbers
@pytest.mark.parametrize("kind, depth", [("grid", []), ("voxel", [0])])
def test_an_export_keeps_the_terrain_of_blocked_cells(server, kind, depth, terrains):
    made = server.put({"kind": kind, "size": [terrains + 2, 1, *[1] * len(depth)]})
    first, last = [0, 0, *depth], [terrains + 1, 0, *depth]
    made.patch(*({"op": "set_cells", "cells": [[x, 0, *depth]], "cost": x, "area": "bog" * (x == 1), "blocked": x < 3}
                 for x in range(1, terrains + 1))).ok()
    again = server.put(made.export())
    assert again.summary["node_count"] == terrains
    again.patch({"op": "set_cells", "rect": [first, last], "blocked": False}).ok()
    assert again.path(first, last)["cost"] == 1 + sum(range(terrains + 1))
    assert again.path(first, last, forbid=["bog"])["status"] == "unreachable"


def test_what_is_avoided_may_have_its_other_members_null(server):
    graph, box = server.put(KINDS["graph with positions"].document), [[10, 7], [12, 10]]
    for avoided in ({"node": "gap", "box": None}, {"node": None, "box": box}):
        assert "gap" not in graph.path("start", "goal", avoid=[avoided])["nodes"]
    graph.post("path", {"from": "start", "to": "goal", "avoid": [{"node": "gap", "box": box}]}).problem(400, "invalid")


@pytest.mark.parametrize("name", ["graph in 3D", "mesh in 3D"])
def test_an_obstacle_that_is_moved_keeps_its_heights(server, name):
    level = server.put(KINDS[name].document)
    ends = KINDS[name].place(START), KINDS[name].place(GOAL)
    level.patch({"op": "add_obstacle", "id": "beam", "box": [[0, 0], [1, 1]], "heights": [8, 9]},
                {"op": "set_obstacle", "id": "beam", "box": [[7, -1], [8, 11]]}).ok()
    assert level.path(*ends)["status"] == "ok"
    level.patch({"op": "set_obstacle", "id": "beam", "heights": [0, 9]}).ok()
    assert level.path(*ends)["status"] == "unreachable"


def test_the_box_that_a_link_changes_holds_its_ends(server):
    ends = [[8, 1, 3], [16, 2, 9]]
    level = server.put(KINDS["mesh in 3D"].document)
    assert level.patch({"op": "add_link", "id": "hop", "from": ends[0], "to": ends[1]}).ok()["changed"] == ends
    assert level.patch({"op": "remove_link", "id": "hop"}).ok()["changed"] == ends
