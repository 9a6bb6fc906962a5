"""Raycasts, smoothing, nearest places and following, against exact arithmetic."""

import itertools
import math
from random import Random

import pytest
from pytest import approx

from models import Graph, Grid

GRIDS = {"even": (".....#", 0), "costly": ("....r~#", 0), "walled": (".......r#", 60)}


@pytest.fixture(scope="module", params=GRIDS)
def scene(request, server):
    symbols, walls = GRIDS[request.param]
    model = Grid(Random(request.param), 70, 16, symbols, walls=walls)
    return model, model.open_costs(), server.put(model.document())


def point_in(random, cell):
    return [round(value + random.choice([0, 0, 0.25, random.uniform(-0.49, 0.49)]), 3) for value in cell]


def test_a_ray_stops_where_it_first_touches(scene):
    model, costs, grid = scene
    random, rays = model.random, []
    for cell in random.choices(sorted(costs), k=400):
        offset = [random.choice([random.randint(-6, 6), random.randint(-12, 12) / 2]) for _ in range(2)]
        rays.append({"from": point_in(random, cell), "to": [c + d for c, d in zip(cell, offset)]})
    for ray, answer in zip(rays, grid.batch("raycast", rays)):
        share = model.first_touch(ray["from"], ray["to"], costs)
        assert answer["clear"] == (share is None), ray
        if share is not None:
            assert answer["hit"] == approx([a + (b - a) * share for a, b in zip(ray["from"], ray["to"])], abs=1e-5)
            assert sum(n * (b - a) for n, a, b in zip(answer["normal"], ray["from"], ray["to"])) < 0
            assert grid.ask("nearest", {"point": answer["hit"]})["distance"] <= 0.001


@pytest.mark.parametrize("members", [{"smooth": "next"}, {"smooth": "full"}, {"algorithm": "fmm"},
                                     {"algorithm": "fmm", "smooth": "full"}], ids=str)
def test_a_smooth_path_is_clear_and_costs_what_it_says(scene, members):
    model, costs, grid = scene
    for _ in range(15):
        cells = model.random.choices(sorted(costs), k=2)
        start, goal = (point_in(model.random, cell) for cell in cells)
        plain, smooth = grid.path(start, goal), grid.path(start, goal, **members)
        assert smooth["status"] == plain["status"]
        if plain["status"] == "ok":
            path = smooth["path"]
            assert (path[0], path[-1]) == (start, goal)
            legs = [model.line_cost(a, b, costs) for a, b in itertools.pairwise(path)]
            assert sum(legs) == approx(smooth["cost"], 1e-5)
            assert sum(map(math.dist, path, path[1:])) == approx(smooth["length"], 1e-5)
            ends = sum(costs[cell] * math.dist(cell, point) for cell, point in zip(cells, (start, goal)))
            assert "algorithm" in members or smooth["cost"] <= plain["cost"] + ends + 1e-5
            for waypoints in ("all", "none"):
                assert grid.path(start, goal, waypoints=waypoints, **members)["cost"] == smooth["cost"]


def test_no_waypoint_of_a_smoothed_path_can_be_skipped(server):
    model = Grid(Random(3), 40, 30, ".....#")
    costs, grid = model.open_costs(), server.put(model.document())
    for smooth in ("next", "full") * 8:
        path = grid.path(*model.random.choices(sorted(costs), k=2), smooth=smooth).get("path", [])
        assert all(model.first_touch(a, c, costs) is not None for a, c in zip(path, path[2:]))


def test_nearest_agrees_with_looking_at_every_cell(scene):
    model, costs, grid = scene
    network = model.network()
    for _ in range(40):
        point = [round(model.random.uniform(*span), 1) + 0.03 for span in ((-30, 100), (-5, 20))]
        source = model.random.choice(network.nodes)
        for members, cells in (({}, costs), ({"reachable_from": source}, network.costs_from(source))):
            own = tuple(math.floor(value + 0.5) for value in point)
            distance = 0 if own in cells else min(math.dist(cell, point) for cell in cells)
            answer = grid.ask("nearest", {"point": point, **members})
            assert answer["distance"] == approx(distance, abs=1e-6) == math.dist(answer["point"], point)
            if distance > 0.1:
                assert grid.ask("nearest", {"point": point, "max_distance": distance - 0.01, **members}) == {
                    "version": 1, "status": "none"}


def test_a_point_stands_for_the_nearest_enabled_node_through_edits(server):
    model = Graph(Random(2), 200)
    graph = server.put(model.document())
    for _ in range(40):
        graph.patch(*[model.apply(model.random_edit()) for _ in range(8)]).ok()
        points = [model.position() for _ in range(10)]
        enabled = [node for node in model.nodes.values() if node["enabled"]]
        for point, answer in zip(points, graph.batch("nearest", [{"point": point} for point in points])):
            assert answer["node"] == min(enabled, key=lambda node: math.dist(node["pos"], point))["id"]


def test_snap_and_the_edge_of_the_ground(server):
    grid = server.put({"kind": "grid", "rows": ["#..#"], "origin": [1000, 50], "cell_size": 2})
    assert grid.path([1000.9995, 50], [1005, 51])["cost"] == 2
    assert grid.path([1000.99, 50], [1004, 50])["reason"] == "start_not_walkable"
    assert grid.path([1000, 50], [1006, 50], snap=1.9)["reason"] == "start_not_walkable"
    assert grid.path([1000, 50], [1006, 50], snap=2)["path"] == [[1002, 50], [1004, 50]]
    assert grid.path([1002, 50], [1006, 50], stop_within=2.5)["path"] == [[1002, 50], [1004, 50]]


def test_following_arrives_without_touching_anything(scene):
    model, costs, grid = scene
    for _ in range(6):
        start, goal = model.random.choices(sorted(costs), k=2)
        answer = grid.path(start, goal)
        state, moves = {"status": "moving", "pos": start, "path": answer.get("path", [])}, 0
        while state["status"] == "moving":
            before = state["pos"]
            state = grid.ask("follow", {"pos": before, "path": state["path"], "distance": 1.3})
            assert math.dist(before, state["pos"]) <= 1.3 + 1e-5
            moves += 1
        assert state["status"] == "arrived"
        assert answer["status"] != "ok" or (tuple(state["pos"]) == goal and moves <= answer["length"] / 1.3 + 1)


def test_following_notices_a_cut(server):
    grid = server.put({"kind": "grid", "size": [9, 3]})
    walk = {"pos": [0, 1], "path": [[0, 1], [4, 0], [8, 1]], "distance": 2}
    assert grid.ask("follow", walk) == {"version": 1, "status": "moving", "pos": [2, 1], "path": [[8, 1]]}
    grid.patch({"op": "set_cells", "cells": [[7, 1]], "blocked": True}).ok()
    assert grid.ask("follow", walk | {"distance": 0})["status"] == "blocked"

    nodes = [{"id": name, "pos": [10 * i, i % 2]} for i, name in enumerate("abc")]
    graph = server.put({"kind": "graph", "nodes": nodes, "edges": [{"from": "a", "to": "b"}, {"from": "b", "to": "c"}]})
    state = graph.ask("follow", {"pos": [0, 0], "path": graph.path("a", "c")["path"], "distance": 3})
    walk = {"pos": state["pos"], "path": state["path"], "distance": 30}
    assert graph.ask("follow", walk)["status"] == "arrived"
    graph.patch({"op": "set_edge", "from": "b", "to": "c", "enabled": False}).ok()
    assert graph.ask("follow", walk)["status"] == "blocked"


def test_shapes_cut_a_graph_on_their_own_floor(server):
    places = {"a": [0, 0, 0], "b": [10, 0, 0], "c": [0, 5, 1], "d": [10, 5, 1]}
    nodes = [{"id": name, "pos": pos} for name, pos in places.items()]
    edges = [{"from": a, "to": b} for a, b in ("ab", "ac", "cd", "db")]
    graph = server.put({"kind": "graph", "nodes": nodes, "edges": edges})
    crate = {"polygon": [[4, -2], [6, -2], [6, 2], [4, 2]]}
    assert graph.path("a", "b", avoid=[crate])["reason"] == "disconnected"
    assert graph.path("a", "b", avoid=[crate | {"heights": [-1, 2]}])["nodes"] == list("acdb")
    assert graph.path("a", "b", avoid=[{"box": [[4, -2], [6, 0]]}])["nodes"] == list("ab")
    assert graph.path("a", "b", avoid=[{"segment": [[5, -1], [5, 0.5]]}])["nodes"] == list("acdb")
