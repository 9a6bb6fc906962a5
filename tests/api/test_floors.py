"""Meshes with heights, against a dense graph over their faces."""

import itertools
import math
import statistics
from random import Random

import pytest
from pytest import approx

from level_model import Maze

# A yard at 0, a ramp from its middle to a deck at 4, and a cellar at -5 under it all.
YARD = {"kind": "mesh", "up": "z", "vertices": [
    [0, 0, 0], [4, 0, 0], [4, 4, 0], [0, 4, 0], [0, 8, 0], [20, 8, 0], [20, 4, 0],
    [8, 0, 4], [8, 4, 4], [20, 0, 4], [20, 8, 4], [8, 8, 4], [0, 0, -5], [20, 0, -5], [20, 8, -5], [0, 8, -5]],
    "polygons": [[0, 1, 2, 3], [3, 6, 5, 4], [1, 7, 8, 2], [7, 9, 10, 11], [12, 13, 14, 15]]}


def length_of(path, axes=(0, 1, 2)):
    return sum(math.dist([a[i] for i in axes], [b[i] for i in axes]) for a, b in itertools.pairwise(path))


def trips(maze, places, **members):
    pairs = list(itertools.combinations(range(len(places)), 2))
    return pairs, [{"from": maze.turned(places[i][1]), "to": maze.turned(places[j][1]), **members} for i, j in pairs]


@pytest.mark.parametrize("seed", range(8))
def test_paths_stay_on_the_ground_and_are_the_shortest_in_the_plan(server, seed):
    maze = Maze(Random(seed), 150, up="yz"[seed % 2])
    mesh, places = server.put(maze.document()), maze.places(9)
    in_plan, along_ground = maze.lengths(places, 2), maze.lengths(places)
    pairs, queries = trips(maze, places, waypoints="all")
    ratios = []
    shortest = mesh.batch("path", [query | {"algorithm": "polyanya"} for query in queries])
    for pair, query, exact, best in zip(pairs, queries, shortest, mesh.batch("path", queries)):
        assert 0.98 * in_plan[pair] < length_of(exact["path"], (0, 2 - seed % 2)) < in_plan[pair] + 1e-4
        for answer in (exact, best):
            maze.check_on_ground(answer["path"])
            assert answer["path"][0] + answer["path"][-1] == approx(query["from"] + query["to"], abs=1e-6)
            assert answer["cost"] == approx(answer["length"]) == approx(length_of(answer["path"]), abs=1e-4)
        assert best["cost"] <= exact["cost"]
        ratios.append(best["cost"] / along_ground[pair])
    assert min(ratios) > 0.98 and statistics.mean(ratios) < 1.02


@pytest.mark.parametrize("members", [
    {"algorithm": "astar"}, {"algorithm": "dfs"}, {"algorithm": "bfs", "smooth": "next"},
    {"algorithm": "dfs", "smooth": "full"}, {"stop_within": 3}, {"partial": True, "max_cost": 7}])
@pytest.mark.parametrize("seed", range(3))
def test_every_option_keeps_to_the_ground(server, seed, members):
    maze = Maze(Random(seed), 150, up="yz"[seed % 2])
    mesh, (_, queries) = server.put(maze.document()), trips(maze, maze.places(7), **members)
    for query, corners, every in zip(queries, mesh.batch("path", queries),
                                     mesh.batch("path", [query | {"waypoints": "all"} for query in queries])):
        maze.check_on_ground(every["path"])
        assert corners["cost"] == every["cost"] == approx(length_of(every["path"]), abs=1e-4)
        assert corners["length"] == every["length"] and all(point in every["path"] for point in corners["path"])
        assert every["cost"] <= members.get("max_cost", math.inf) + 1e-6
        if every["status"] == "ok":
            assert math.dist(every["path"][-1], query["to"]) <= members.get("stop_within", 0) + 1e-5


@pytest.mark.parametrize("seed", range(3))
def test_the_other_queries_agree_with_paths(server, seed):
    maze = Maze(Random(seed), 120, up="yz"[seed % 2])
    mesh = server.put(maze.document())
    points = [maze.turned(point) for _, point in maze.places(8)]
    costs = mesh.ask("matrix", {"from": points, "to": points})["costs"]
    for (i, start), (j, goal) in itertools.permutations(enumerate(points), 2):
        answer = mesh.path(start, goal)
        assert costs[i][j] == answer["cost"]
        assert mesh.ask("raycast", {"from": start, "to": goal})["clear"] == (len(answer["path"]) == 2)
        state = {"pos": start, "path": answer["path"], "status": "moving"}
        for _ in range(math.ceil(answer["length"] / 3) if i == 0 else 0):
            assert state["status"] == "moving" and maze.holds(state["pos"])
            state = mesh.ask("follow", {"pos": state["pos"], "path": state["path"], "distance": 3})
        assert i > 0 or state["status"] == "arrived"
    reach = mesh.ask("reach", {"from": points[0], "max_cost": 12})
    found = mesh.batch("path", [{"from": points[0], "to": point, "algorithm": "polyanya"} for point in reach["points"]])
    assert max(reach["costs"]) <= 12 and reach["costs"] == approx([answer["cost"] for answer in found], rel=0.02)


def test_a_point_is_put_on_the_nearest_floor_within_snap_height(server):
    yard = server.put(YARD)

    def start(point, **members):
        return yard.path(point, point, **members).get("path", [None])[0]

    assert [start([15, 6, z]) for z in (1.9, 2.1, -2, -2.4, -3, 6.5)] == [
        [15, 6, 0], [15, 6, 4], [15, 6, 0], None, [15, 6, -5], None]
    assert start([15, 6, 6.5], snap_height=3) == [15, 6, 4] and start([15, 6, 0.1], snap_height=0) is None
    assert start([6, 2, 3]) == [6, 2, 2]
    assert start([15, 8.3, 1]) is None and start([15, 8.3, 1], snap=0.5) == [15, 8, 0]
    assert yard.post("path", {"from": [1, 1], "to": [2, 2]}).problem(400, "invalid")["pointer"] == "/from"
    flat = server.put({"kind": "grid", "size": [2, 2]})
    assert flat.path([0, 0], [1, 1], snap_height=2)["status"] == "ok"
    flat.post("path", {"from": [0, 0], "to": [1, 1], "snap_height": 1}).problem(422, "unsupported")


def test_a_path_turns_back_round_the_foot_of_a_ramp(server):
    answer = server.put(YARD).path([10, 6, 0], [10, 6, 4], waypoints="all")
    assert answer["path"] == [[10, 6, 0], [4, 4, 0], [8, 4, 4], [10, 6, 4]]


def test_a_ray_follows_the_surface(server):
    yard = server.put(YARD)

    def ray(start, end):
        answer = yard.ask("raycast", {"from": start, "to": end})
        return answer["clear"] or (answer["hit"], answer["normal"])

    assert ray([1, 2, 0], [15, 2, 4]) is True and ray([1, 2, 0], [15, 2, 0]) is True
    assert ray([1, 2, 0], [25, 2, 0]) == ([20, 2, 4], [-1, 0, 0])
    assert ray([6, 2, 2], [6, 6, 0]) == ([6, 4, 2], [0, -1, 0])
    assert ray([10, 6, 0], [15, 6, 4]) == ([15, 6, 0], [0, 0, -1])
    assert ray([10, 6, 4], [10, 6, 0]) == ([10, 6, 4], [0, 0, 1])


@pytest.mark.parametrize("up", "yz")
def test_obstacles_and_regions_keep_to_their_heights(server, up):
    turned = Maze(Random(0), 1, up=up).turned
    yard = server.put(YARD | {"up": up, "vertices": list(map(turned, YARD["vertices"]))})

    def costs(**members):
        return [yard.path(turned([10, 6, z]), turned([18, 6, z]), **members).get("cost") for z in (-5, 0, 4)]

    wall = {"box": [[13, -1], [14, 9]]}
    assert costs(avoid=[wall | {"heights": [3, 5]}]) == [8, 8, None] and costs(avoid=[wall]) == [None] * 3
    changed = yard.patch({"op": "add_obstacle", "id": "door", **wall, "heights": [-1, 1]}).ok()["changed"]
    assert costs() == [8, None, 8] and changed == [turned([13, -1, -1]), turned([14, 9, 1])]
    yard.patch({"op": "set_obstacle", "id": "door", "heights": [4, 4]},
               {"op": "add_region", "id": "flood", **wall, "heights": [-9, -1], "cost": 3}).ok()
    assert costs() == [10, 8, None]
    yard.patch({"op": "add_region", "id": "ice", "box": [[0, 0], [9, 4]], "heights": [1, 2], "cost": 5}).ok()
    for target in (yard, server.put(yard.export())):
        assert target.path(turned([4, 2, 0]), turned([8, 2, 4]))["cost"] == approx(8 * math.sqrt(2))


def test_a_link_joins_floors(server):
    yard = server.put(YARD)
    assert yard.summary["islands"] == 2 and yard.path([1, 6, 0], [1, 6, -5])["reason"] == "disconnected"
    ladder = {"op": "add_link", "id": "ladder", "from": [2, 6, 0.3], "to": [2, 6, -5]}
    yard.patch(ladder | {"to": [2, 6, -9]}).problem(400, "invalid")
    yard.patch(ladder).ok()
    for algorithm in ("auto", "astar"):
        answer = yard.path([6, 2, 2], [5, 6, -5], waypoints="all", algorithm=algorithm, smooth="full")
        assert answer["path"][answer["links"][0]["index"]:] == [[2, 6, 0], [2, 6, -5], [5, 6, -5]]
    state = yard.ask("follow", {"pos": [1, 6, 0], "path": yard.path([1, 6, 0], [1, 6, -5])["path"], "distance": 9})
    assert (state["pos"], state["link"]) == ([2, 6, 0], "ladder")


def stairs(risers):
    vertices = [[x, step / 2, z] for step in range(4) for x in (step, step + 1) for z in (0, 2)]
    faces = [[i, i + 1, i + 3, i + 2] for i in range(0, 14, 2 if risers else 4)]
    return {"kind": "mesh", "vertices": vertices, "polygons": faces}


def test_steps_connect_by_their_risers_or_by_max_climb(server):
    for document, cost in [(stairs(True), 4.5), (stairs(False), None), (stairs(False) | {"max_climb": 0.4}, None),
                           (stairs(False) | {"max_climb": 0.5}, 4.5)]:
        mesh = server.put(document)
        assert (mesh.summary["islands"], mesh.summary["degenerate_faces"]) == (1 if cost else 4, 0)
        for target in (mesh, server.put(mesh.export())):
            answer = target.path([0.5, 0, 1], [3.5, 1.5, 1], waypoints="all")
            assert answer.get("cost") == cost and (not cost or answer["path"][1:3] == [[1, 0, 1], [1, 0.5, 1]])


def test_a_bent_face_and_a_t_junction_on_a_slope_keep_their_heights(server):
    mesh = server.put({"kind": "mesh", "up": "z", "polygons": [[0, 1, 2, 3], [1, 4, 5, 6], [6, 5, 7, 2]], "vertices": [
        [0, 0, 3], [4, 0, 0], [4, 4, 2], [0, 4, 0], [8, 0, 0], [8, 2, 1], [4.0004, 2, 1.0003], [8, 4, 2]]})
    assert mesh.summary["islands"] == 1
    assert mesh.path([0, 0, 3], [0, 4, 0])["cost"] == 5
    assert mesh.path([3.9, 1, 0.5], [8, 1, 0.5])["status"] == mesh.path([3.9, 3, 1.5], [8, 3, 1.5])["status"] == "ok"


def test_auto_goes_round_a_steep_hill(server):
    vertices = [[x, y, 9 * (x == 3 and y < 4)] for y in range(7) for x in range(7)]
    faces = [[7 * y + x, 7 * y + x + 1, 7 * y + x + 8, 7 * y + x + 7] for y in range(6) for x in range(6)]
    hill = server.put({"kind": "mesh", "up": "z", "vertices": vertices, "polygons": faces})
    over, around = (hill.path([0, 2, 0], [6, 2, 0], algorithm=name)["cost"] for name in ("polyanya", "auto"))
    assert over > 22 and around < 9


def test_vertices_have_one_number_of_coordinates(server):
    document = {"kind": "mesh", "vertices": [[0, 0, 0], [1, 0], [0, 0, 1]], "polygons": [[0, 1, 2]]}
    assert server.call("PUT", "/v1/maps/mixed", document).problem(400, "invalid")["pointer"] == "/vertices/1"
    document["vertices"][1] = [1, 0, 0]
    assert '"up"' in server.call("PUT", "/v1/maps/wall", document | {"up": "z"}).problem(400, "invalid")["detail"]
