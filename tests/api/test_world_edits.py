"""Mesh documents, links, bridges, and how broken worlds are refused."""

import math

import pytest
from pytest import approx

ROOM = {"bounds": [[0, 0], [20, 20]]}
WALL = [{"id": "south", "box": [[9, 0], [11, 8]]}, {"id": "weak", "box": [[9, 8], [11, 12]]},
        {"id": "north", "box": [[9, 12], [11, 20]]}]
SIDES = [{"id": "west", "pos": [4, 1]}, {"id": "east", "pos": [16, 1]}]


def squares(*corners):
    vertices = [[x + dx, y + dy] for x, y in corners for dx, dy in ((0, 0), (0, 4), (4, 4), (4, 0))]
    polygons = [list(range(i, i + 4)) for i in range(0, len(vertices), 4)]
    return {"kind": "mesh", "vertices": vertices, "polygons": polygons}


def test_near_vertices_are_welded_and_corners_alone_do_not_connect(server):
    assert server.put(squares((0, 0), (4.0007, 0))).path([1, 1], [7, 1])["cost"] == 6
    assert server.put(squares((0, 0), (4.0007, 2))).path([1, 3], [7, 3])["cost"] == 6
    assert server.put(squares((0, 0), (4.0007, 0)) | {"weld": 0.0005}).path([1, 1], [7, 1])["reason"] == "disconnected"
    diagonal = server.put(squares((0, 0), (4, 4)))
    assert diagonal.path([1, 1], [7, 7])["reason"] == "disconnected"
    assert diagonal.ask("raycast", {"from": [1, 1], "to": [7, 7]})["hit"] == [4, 4]


@pytest.mark.parametrize("algorithm", ["auto", "astar", "dijkstra", "bfs", "dfs", "greedy", "ida_star"])
def test_links_are_taken_listed_and_switched(server, algorithm):
    link = {"id": "jump", "from": [3, 3], "to": [11, 3], "cost": 1, "directed": True}
    mesh = server.put(squares((0, 0), (10, 0)) | {"links": [link]})
    answer = mesh.path([3, 1], [13, 3], algorithm=algorithm, smooth="full")
    assert (answer["cost"], answer["length"], answer["links"]) == (5, 12, [{"id": "jump", "index": 1}])
    assert mesh.path([13, 3], [3, 1], algorithm=algorithm)["expanded"] == 0
    mesh.patch({"op": "set_link", "id": "jump", "directed": False, "cost": 2}).ok()
    assert mesh.path([13, 3], [3, 1], algorithm=algorithm)["cost"] == 6
    for edit, undo in [({"op": "set_link", "id": "jump", "enabled": False}, {"op": "set_link", "enabled": True}),
                       ({"op": "add_obstacle", "id": "jump", "box": [[10, 2], [12, 4]]}, {"op": "remove_obstacle"})]:
        mesh.patch(edit, require_connected=[{"from": [3, 1], "to": [13, 3]}]).problem(409, "would_disconnect")
        mesh.patch(edit).ok()
        assert mesh.path([3, 1], [13, 3], algorithm=algorithm)["reason"] == "disconnected"
        mesh.patch(undo | {"id": "jump"}).ok()
    assert server.put(mesh.export()).path([3, 1], [13, 3])["cost"] == 6


def test_following_halts_at_a_link(server):
    mesh = server.put(squares((0, 0), (10, 0)) | {"links": [{"id": "jump", "from": [3, 3], "to": [11, 3]}]})
    walk = {"pos": [3, 1], "path": mesh.path([3, 1], [13, 3])["path"], "distance": 50}
    assert mesh.ask("follow", walk) == {"version": 1, "status": "moving", "pos": [3, 3], "path": [[11, 3], [13, 3]],
                                        "link": "jump"}
    mesh.patch({"op": "remove_link", "id": "jump"}).ok()
    assert mesh.ask("follow", walk)["status"] == "blocked"


@pytest.mark.parametrize("kind", ["mesh", "quadtree", "grid"])
def test_the_later_region_wins_until_it_is_removed(server, kind):
    regions = [{"id": name, "box": [[8, 0], [12, 20]], "cost": cost} for name, cost in (("mud", 3), ("bog", 5))]
    target = server.put({"kind": kind, "world": ROOM | {"regions": regions}})
    for edit, cost in [({"op": "set_region", "id": "mud", "cost": 2}, 5), ({"op": "remove_region", "id": "bog"}, 2)]:
        assert target.patch(edit).ok()["changed"] == [[8, 0], [12, 20]]
        assert target.path([2.5, 9.5], [17.5, 9.5])["cost"] == approx(11 + 4 * cost)
    assert target.path([2.5, 9.5], [17.5, 9.5], area_costs={"nothing": 2}, stop_within=3)["cost"] == approx(16)


@pytest.mark.parametrize("members", [{"kind": "mesh"}, {"kind": "quadtree"}, {"kind": "grid"},
                                     {"kind": "graph", "generate": "corners"}], ids=str)
def test_a_door_of_no_thickness_closes_the_way(server, members):
    door = {"id": "door", "segment": [[10, 8], [10, 12]]}
    target = server.put(members | {"world": ROOM | {"obstacles": [WALL[0], WALL[2], door]}})
    assert target.path([2.5, 9.5], [17.5, 9.5])["reason"] == "disconnected"
    target.patch({"op": "set_obstacle", "id": "door", "enabled": False}).ok()
    assert target.path([2.5, 9.5], [17.5, 9.5])["cost"] == 15


def test_a_solid_goal_is_approached(server):
    mesh = server.put({"kind": "mesh", "world": ROOM | {"obstacles": [{"id": "tower", "box": [[9, 9], [11, 11]]}]}})
    assert mesh.path([1, 10], [9.5, 10], stop_within=3)["path"] == [[1, 10], [6.5, 10]]
    assert mesh.path([1, 10], [10, 10], stop_within=0.5)["reason"] == "goal_not_walkable"
    assert mesh.path([1, 10], [9.5, 10], snap=0.5)["path"] == [[1, 10], [9, 10]]


@pytest.mark.parametrize("members", [{"generate": "sight"}, {"edges": []}], ids=str)
@pytest.mark.parametrize("given", [None, [[8, 9], [12, 9]]])
def test_a_bridge_opens_a_destroyed_wall(server, members, given):
    graph = server.put({"kind": "graph", "nodes": SIDES, "world": ROOM | {"obstacles": WALL}} | members)
    reply = graph.patch({"op": "remove_obstacle", "id": "weak", "bridge": True, "bridge_points": given}).ok()
    answer = graph.path("west", "east")
    assert sorted(answer["nodes"][1:-1]) == sorted(reply["added_nodes"]) and len(reply["added_nodes"]) == 2
    assert answer["path"][1:-1] == given or given is None and answer["path"][1][0] < 9 and answer["path"][2][0] > 11
    assert server.put(graph.export()).path("west", "east")["cost"] == answer["cost"]


def test_a_bridge_that_cannot_be_built_changes_nothing(server):
    backing = {"id": "backing", "box": [[11, 0], [13, 20]]}
    graph = server.put({"kind": "graph", "nodes": SIDES, "world": ROOM | {"obstacles": WALL + [backing]}})
    for members, pointer in [({}, "bridge"), ({"bridge_points": [[8, 9], [14, 9]]}, "bridge_points")]:
        reply = graph.patch({"op": "remove_obstacle", "id": "weak", "bridge": True} | members)
        assert reply.problem(400, "invalid")["pointer"] == f"/edits/0/{pointer}"
    assert len(graph.export()["world"]["obstacles"]) == 4


@pytest.mark.parametrize("world", [{}, {"world": ROOM}], ids=["no world", "world"])
def test_own_nodes_and_edges_are_suspended_while_covered(server, world):
    graph = server.put({"kind": "graph", "nodes": SIDES, "edges": [{"from": "west", "to": "east", "cost": 1}]} | world)
    graph.patch({"op": "add_obstacle", **WALL[0]},
                {"op": "add_node", "id": "top", "pos": [10, 12], "link": "sight"}).ok()
    assert graph.path("west", "east", algorithm="floyd_warshall")["nodes"] == ["west", "top", "east"]
    graph.patch({"op": "add_obstacle", "id": "lid", "circle": {"center": [10, 12], "radius": 1}}).ok()
    assert (graph.path("top", "east")["reason"], graph.get().ok()["node_count"]) == ("start_not_walkable", 2)
    graph.patch({"op": "remove_obstacle", "id": "lid"}, {"op": "remove_obstacle", "id": "south"}).ok()
    assert graph.ask("matrix", {"from": ["west"], "to": ["east", "top"]})["costs"] == [[1, approx(math.hypot(6, 11))]]


def test_a_generated_edge_that_is_removed_stays_away(server):
    graph = server.put({"kind": "graph", "generate": "sight", "nodes": SIDES, "world": ROOM})
    graph.patch({"op": "remove_edge", "from": "west", "to": "east"}).ok()
    graph.patch({"op": "add_obstacle", **WALL[2]}).ok()
    assert graph.path("west", "east")["reason"] == server.put(graph.export()).path("west", "east")["reason"]
    graph.patch({"op": "add_edge", "from": "west", "to": "east", "cost": 3}).ok()
    assert graph.path("west", "east", smooth="full")["cost"] == 3


def test_a_roadmap_keeps_to_the_middle(server):
    graph = server.put({"kind": "graph", "generate": "voronoi", "world": {"bounds": [[0, 0], [40, 6]]}})
    ends = [graph.ask("nearest", {"point": [x, 3]})["node"] for x in (5, 35)]
    assert {y for _, y in graph.path(*ends)["path"]} == {3}


BOW_TIE = [[0, 0], [4, 4], [4, 0], [0, 4]]


@pytest.mark.parametrize("document, status, pointer, words", [
    ({"world": ROOM | {"obstacles": [WALL[0], {"id": "knot", "polygon": BOW_TIE}]}}, 400,
     "/world/obstacles/1/polygon", "knot"),
    ({"world": ROOM | {"regions": [{"id": "r", "polygon": [[0, 0], [1, 1]]}]}}, 400, "/world/regions/0/polygon", "3"),
    ({"world": ROOM | {"obstacles": [{"polygon": [[0, 0], [1, 1], [2, 2]]}]}}, 400, "/world/obstacles/0/polygon", ""),
    ({"world": ROOM | {"obstacles": [WALL[0], WALL[0]]}}, 400, "/world/obstacles/1/id", "already"),
    ({"world": ROOM | {"obstacles": [{"id": "shapeless"}]}}, 400, "/world/obstacles/0", "polygon"),
    ({"world": {"outline": BOW_TIE}}, 400, "/world/outline", "[2,2]"),
    ({"world": {"bounds": [[5, 5], [0, 0]]}}, 400, "/world/bounds", "low corner"),
    ({"world": {}}, 400, "/polygons", "bounds"),
    ({"vertices": BOW_TIE, "polygons": [[0, 2, 1], [0, 1, 2, 3]]}, 400, "/polygons/1", "crosses"),
    ({"vertices": BOW_TIE, "polygons": [[0, 1, 4]]}, 400, "/polygons/0/2", "4 vertices"),
    ({"vertices": BOW_TIE, "polygons": [[0, 1]]}, 400, "/polygons/0", "at least 3"),
    (squares((0, 0)) | {"links": [{"id": "l", "from": [1, 1], "to": [9, 9]}]}, 400, "/links/0/to", "not on the mesh"),
    ({"kind": "quadtree", "cell_size": 1e-5, "world": ROOM}, 413, "/cell_size", "--max-cells"),
    ({"kind": "grid", "cell_size": 1e-4, "world": ROOM}, 413, "/cell_size", "--max-cells"),
    ({"kind": "graph", "generate": "corners"}, 400, "/generate", "world"),
    ({"kind": "graph", "nodes": [{"id": 1}], "world": ROOM}, 400, "/nodes", "pos"),
    ({"kind": "graph", "world": ROOM | {"regions": [WALL[0]]}}, 422, "/world/regions/0", "graph"),
])
def test_a_broken_world_is_refused_by_name(server, document, status, pointer, words):
    reply = server.call("PUT", "/v1/maps/broken", {"kind": "mesh"} | document)
    assert (reply.status, reply.json.get("pointer")) == (status, pointer) and words in reply.json["detail"], reply.body


@pytest.mark.parametrize("members", [{"kind": "mesh"}, {"kind": "quadtree"}, {"kind": "grid"},
                                     {"kind": "graph", "generate": "voronoi"}], ids=str)
def test_a_world_with_no_room_is_a_map_with_no_way(server, members):
    for world in (ROOM | {"agent_radius": 11}, ROOM | {"obstacles": [{"box": [[-1, -1], [21, 21]]}]}):
        target = server.put(members | {"world": world})
        assert (target.summary["node_count"], target.path([1, 1], [2, 2])["reason"]) == (0, "start_not_walkable")


@pytest.mark.parametrize("generate", ["corners", "voronoi"])
def test_generated_nodes_come_in_one_order_however_the_ground_was_cut(server, generate):
    rocks = [{"id": i, "circle": {"center": [4 + 7 * i % 13, 3 + 2 * i], "radius": 0.7}} for i in range(8)]
    graph = server.put({"kind": "graph", "generate": generate, "world": ROOM | {"obstacles": rocks}})
    places = [round(node["pos"][0], 5) for node in graph.export()["nodes"]]
    assert places == sorted(places) and len(places) > 20


@pytest.mark.parametrize("document, shape, cell", [
    ({"kind": "grid", "size": [9, 9]}, {"segment": [[3.5, 2], [3.5, 2.2]]}, [4, 2]),
    ({"kind": "voxel", "size": [9, 9, 9]}, {"box": [[3.5, 2, 2], [3.5, 2.2, 2.2]]}, [4, 2, 2])])
def test_changed_holds_the_cell_that_a_thin_obstacle_on_its_edge_blocks(server, document, shape, cell):
    space = server.put(document)
    low, high = space.patch({"op": "add_obstacle", "id": "fence", **shape}).ok()["changed"]
    assert space.path(cell, cell)["reason"] == "start_not_walkable"
    assert all(first <= at - 0.5 and at + 0.5 <= last for first, at, last in zip(low, cell, high))


@pytest.mark.parametrize("unit", [{}, {"avoid": [{"node": "corner"}]}])
def test_nearest_is_reachable_from_the_very_point_in_a_world(server, unit):
    nodes = [{"id": "in", "pos": [1, 5]}, {"id": "corner", "pos": [1, 1]}, {"id": "out", "pos": [11, 5]}]
    world = {"bounds": [[0, 0], [20, 10]], "obstacles": [{"box": [[9.5, 0], [10, 10]]}]}
    graph = server.put({"kind": "graph", "generate": "sight", "nodes": nodes, "world": world})
    question = {"point": [12, 5], **unit}
    assert graph.ask("nearest", question | {"reachable_from": [9, 5]})["node"] == "in"
    assert graph.ask("nearest", question | {"reachable_from": [9.6, 5]})["status"] == "none"
    assert graph.ask("nearest", question | {"reachable_from": [9.6, 5], "snap": 1})["node"] == "in"
