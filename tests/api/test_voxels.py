"""Searches, sight and edits on voxel maps, against SciPy and a slow model."""

import itertools
import math
from random import Random

import numpy as np
import pytest
from pytest import approx

from voxel_model import Voxels, line_cost

SIZE = (35, 19, 21)


def walk(model, steps, path):
    costs = [steps[model.number(a), model.number(b)] for a, b in itertools.pairwise(path)]
    assert all(costs)
    return sum(costs)


def check_paths(made, model, trips=12, options=None, **filters):
    costs = model.costs(**filters)
    steps, start = model.steps(costs), model.open_cell(costs)
    cheapest = model.costs_from(steps, start)
    goals = [model.cell() for _ in range(trips)]
    queries = [{"from": start, "to": goal, "waypoints": "all", **filters, **(options or {})} for goal in goals]
    for goal, answer in zip(goals, made.batch("path", queries)):
        if np.isfinite(cheapest[goal]):
            assert answer["cost"] == approx(cheapest[goal]) == walk(model, steps, answer["path"])
            assert (tuple(answer["path"][0]), tuple(answer["path"][-1])) == (start, goal)
        else:
            assert answer["reason"] == ("disconnected" if np.isfinite(costs[goal]) else "goal_not_walkable")
            assert filters or answer["expanded"] == 0
    return start, cheapest


def check_reach(made, start, cheapest, **filters):
    answer = made.ask("reach", {"from": start, "max_cost": 1e6, **filters})
    found = np.full(cheapest.shape, math.inf)
    found[tuple(np.transpose(answer["points"]))] = answer["costs"]
    np.testing.assert_allclose(found, cheapest, atol=1e-6)


@pytest.mark.parametrize("symbols, moves, specks", [
    ("#", 26, 0), ("#", 26, 0.03), ("#", 26, 0.4), ("#", 26, 1.1), ("#", 6, 0.1), ("#~r", 26, 0.1), ("#~r", 6, 0.1)])
def test_cheapest_paths(server, symbols, moves, specks):
    model = Voxels(Random(f"{symbols}{moves}{specks}"), SIZE, symbols, moves, specks=specks)
    made = server.put(model.document())
    assert made.summary["node_count"] == model.open.sum()
    assert made.summary["bounds"] == [[-0.5] * 3, [side - 0.5 for side in SIZE]]
    for algorithm in ("astar", "dijkstra"):
        check_paths(made, model, options={"algorithm": algorithm})
    for _ in range(3):
        start, cheapest = check_paths(made, model, 60)
    check_reach(made, start, cheapest)


def test_other_searches_and_options(server):
    model = Voxels(Random(1), (18, 9, 7), blocks=8)
    made, costs = server.put(model.document()), model.costs()
    steps = model.steps(costs)
    for _ in range(8):
        start, goal, other = (model.open_cell(costs) for _ in range(3))
        cheapest, fewest = (model.costs_from(steps, start, unweighted=flag) for flag in (False, True))
        for algorithm in ("bfs", "dfs", "greedy", "ida_star"):
            answer = made.path(start, goal, algorithm=algorithm, waypoints="all")
            assert answer["cost"] == approx(walk(model, steps, answer["path"])) and tuple(answer["path"][-1]) == goal
            assert algorithm != "bfs" or len(answer["path"]) - 1 == fewest[goal]
            assert algorithm != "ida_star" or answer["cost"] == approx(cheapest[goal])
        assert made.path(start, goal, weight=2)["cost"] <= 2 * cheapest[goal] + 1e-6
        assert made.path(start, goal, max_cost=cheapest[goal])["status"] == "ok"
        assert made.path(start, goal, max_cost=cheapest[goal] - 0.01)["reason"] == "max_cost"
        assert made.path(start, goal, max_depth=fewest[goal])["status"] == "ok"
        assert made.path(start, goal, max_depth=fewest[goal] - 1)["status"] == "unreachable"
        assert made.path(start, None, to_any=[goal, other])["cost"] == approx(min(cheapest[goal], cheapest[other]))
        assert made.ask("matrix", {"from": [start], "to": [goal, other]})["costs"] == [
            approx([cheapest[goal], cheapest[other]])]
        near = [cell for cell in map(tuple, np.argwhere(np.linalg.norm(model.centres - goal, axis=-1) <= 2))
                if math.isfinite(line_cost(costs, cell, goal)[0])]
        assert made.path(start, goal, stop_within=2)["cost"] == approx(min(cheapest[cell] for cell in near))


@pytest.mark.parametrize("seed", range(3))
def test_filters(server, seed):
    model = Voxels(Random(seed), SIZE, "#~r", blocks=10, specks=0.001)
    made = server.put(model.document())
    for filters in ({"area_costs": {"water": 0.1, "draught": 9}}, {"forbid": ["water"]},
                    {"avoid": [model.shape() for _ in range(4)]}, {"agent_radius": [0.5, 0.8, 1.5][seed]},
                    {"agent_radius": 2.1 + seed / 2, "forbid": ["draught"], "avoid": [model.shape()]}):
        check_reach(made, *check_paths(made, model, **filters), **filters)
    assert made.path(model.cell(), model.cell(), agent_radius=1e9)["reason"] == "start_not_walkable"


@pytest.mark.parametrize("seed", range(3))
def test_edits_and_their_export(server, seed):
    model = Voxels(Random(seed), SIZE, "#~", specks=0.3 * seed)
    made = server.put(model.document())
    clone, first = made.clone(), made.export()
    for _ in range(14):
        before = model.costs()
        changed = made.patch(*(model.random_edit() for _ in range(model.random.randint(1, 4)))).ok()["changed"]
        for cell in np.argwhere(before != model.costs()):
            assert (cell - 0.5 >= changed[0]).all() and (cell + 0.5 <= changed[1]).all()
        assert made.get().ok()["node_count"] == np.isfinite(model.costs()).sum()
        start, cheapest = check_paths(made, model)
    check_reach(made, start, cheapest)
    check_reach(server.put(made.export()), start, cheapest)
    assert clone.export() == first


def test_a_wall_parts_the_map_until_one_voxel_opens(server):
    for axis, place in itertools.product(range(3), (15, 16, 20)):
        low, high, hole = ([place if i == axis else value for i in range(3)] for value in (0, 39, 31))
        made = server.put({"kind": "voxel", "size": [40, 40, 40]})
        wall = {"op": "set_cells", "rect": [low, high], "blocked": True}
        ends = {"from": [0, 0, 0], "to": [39, 39, 39]}
        made.patch(wall, require_connected=[ends]).problem(409, "would_disconnect")
        made.patch(wall).ok()
        partial = made.ask("path", ends | {"partial": True})
        assert partial["reason"] == "disconnected"
        assert partial["path"][-1] == [place - 1 if i == axis else 39 for i in range(3)]
        made.patch({"op": "set_cells", "cells": [hole], "blocked": False}, require_connected=[ends]).ok()
        assert hole in made.ask("path", ends | {"waypoints": "all"})["path"]


def test_rays_touch_no_corner_edge_or_face(server):
    model = Voxels(Random(4), (19, 8, 7), "#", blocks=0, specks=0.06)
    made, costs, random = server.put(model.document()), model.costs(), model.random
    rays, last = [], np.subtract(model.size, 1)
    while len(rays) < 500:
        start = np.minimum(np.add(model.open_cell(costs), random.choices([0, 0, 0.5, 0.25], k=3)), last).tolist()
        end = np.clip(np.add(start, random.choices([0, 1, -1, 2, -2, 1.5, -3.25], k=3)), 0, last).tolist()
        if start != end:
            rays.append({"from": start, "to": end})
    answers = made.batch("raycast", rays)
    assert 50 < sum(answer["clear"] for answer in answers) < 450
    for ray, answer in zip(rays, answers):
        cost, share = line_cost(costs, ray["from"], ray["to"])
        assert answer["clear"] == math.isfinite(cost), ray
        if not answer["clear"]:
            along = np.subtract(ray["to"], ray["from"])
            assert answer["hit"] == approx(ray["from"] + float(share) * along, abs=1e-6)
            assert share == 0 or (along @ answer["normal"] < 0 and math.hypot(*answer["normal"]) == approx(1, 1e-5))
    assert not made.ask("raycast", {"from": [0, 0, 0], "to": [0, 0, -3]})["clear"]


@pytest.mark.parametrize("symbols", ["#", "#~r"])
def test_smoothed_paths_are_clear_and_no_dearer(server, symbols):
    model = Voxels(Random(5), (18, 9, 9), symbols, blocks=8)
    made, costs = server.put(model.document()), model.costs()
    for smooth in ("next", "full") * 4:
        start, goal = model.open_cell(costs), model.open_cell(costs)
        answer = made.path(start, goal, smooth=smooth)
        legs = sum(line_cost(costs, a, b)[0] for a, b in itertools.pairwise(answer["path"]))
        assert answer["cost"] == approx(legs) and answer["cost"] <= made.path(start, goal)["cost"] + 1e-6
        walked = made.ask("follow", {"pos": start, "path": answer["path"], "distance": 1000})
        assert (walked["status"], tuple(walked["pos"])) == ("arrived", goal)


def test_nearest(server):
    model = Voxels(Random(6), (50, 35, 40), blocks=0, specks=0)
    model.symbols[:] = "#"
    cells = [model.cell() for _ in range(6)]
    for cell in cells:
        model.symbols[cell] = "."
    made = server.put(model.document())
    points = [[model.random.uniform(-30, 80) for _ in range(3)] for _ in range(100)]
    for point, answer in zip(points, made.batch("nearest", [{"point": point} for point in points])):
        assert tuple(answer["point"]) == min(cells, key=lambda cell: math.dist(cell, point))
    on_face = [cells[0][0], cells[0][1], cells[0][2] + 0.5005]
    assert made.ask("nearest", {"point": on_face})["point"][2] == cells[0][2] + 0.5


def test_origin_and_cell_size(server):
    made = server.put({"kind": "voxel", "size": [9, 9, 9], "origin": [100, -20, 5], "cell_size": 0.5})
    assert made.path([100, -20, 5], [102, -18, 7])["cost"] == approx(2 * math.sqrt(3))
    wall = {"op": "add_obstacle", "id": "wall", "box": [[0, -50, 6.25], [200, 0, 6.25]]}
    assert made.patch(wall).ok()["changed"][1][2] == 6.75
    assert made.ask("raycast", {"from": [101, -19, 5], "to": [101, -19, 9]}) == {
        "version": 1 + made.summary["version"], "clear": False, "hit": [101, -19, 6.25], "normal": [0, 0, -1]}


def test_long_detours_at_both_ends(server):
    """So long that the searches from the two ends have to join forces."""
    random, made = Random(7), server.put({"kind": "voxel", "size": [70, 48, 48]})
    for x, low, high in ((12, 0, 40), (35, 6, 47), (58, 0, 41)):
        made.patch({"op": "set_cells", "rect": [[x, low, low], [x, high, high]], "blocked": True}).ok()
    trips = [{"from": [random.randrange(12), random.randrange(20), random.randrange(20)],
              "to": [random.randrange(59, 70), random.randrange(20), random.randrange(20)]} for _ in range(4)]
    plain = made.batch("path", [trip | {"algorithm": "astar", "timeout_ms": 60000} for trip in trips])
    for answer, expected in zip(made.batch("path", [trip | {"timeout_ms": 60000} for trip in trips]), plain):
        assert answer["cost"] == approx(expected["cost"], abs=2e-6) == answer["length"] and answer["expanded"] > 30000
        assert made.ask("follow", {"pos": answer["path"][0], "path": answer["path"]})["status"] == "moving"


def test_wandering_hiding_and_fleeing(server):
    made = server.put({"kind": "voxel", "size": [20, 20, 20]})
    made.patch({"op": "set_cells", "rect": [[10, 8, 8], [10, 12, 12]], "blocked": True}).ok()
    points = made.ask("random", {"from": [2, 2, 2], "radius": 1.5, "count": 400, "seed": 1})["points"]
    assert len(set(map(tuple, points))) == 19 and all(math.dist(point, [2, 2, 2]) <= 1.5 for point in points)
    scene = {"from": [8, 10, 10], "threats": [[0, 10, 10]]}
    hidden = made.ask("hide", scene)["path"][-1]
    assert not made.ask("raycast", {"from": [0, 10, 10], "to": hidden})["clear"]
    assert made.ask("flee", {"from": [4, 4, 4], "threats": [[0, 0, 0]], "max_cost": 3.5})["path"][-1] == [6, 6, 6]


def test_a_filter_that_closes_the_way_is_told_from_a_bound(server):
    made = server.put({"kind": "voxel", "size": [30, 9, 9]})
    made.patch({"op": "set_cells", "rect": [[3, 0, 0], [3, 8, 8]], "area": "door"}).ok()
    ends = [0, 0, 0], [29, 0, 0]
    assert made.path(*ends, forbid=["door"])["reason"] == "disconnected"
    assert made.path(*ends, forbid=["door"], max_cost=500)["reason"] == "disconnected"
    assert made.path(*ends, max_cost=28.9)["reason"] == "max_cost"
    assert made.path(*ends, area_costs={"door": 3})["cost"] == 31
    assert made.path(ends[0], ends[0], max_cost=0)["path"] == [ends[0]]


@pytest.mark.parametrize("specks", [0.01, 0.6])
def test_auto_agrees_with_dijkstra_on_several_goals_and_bounds(server, specks):
    model = Voxels(Random(specks), (24, 19, 21), specks=specks)
    made, costs, random = server.put(model.document()), model.costs(), model.random
    queries = [{"from": model.open_cell(costs), "to_any": [model.cell() for _ in range(random.choice([1, 2, 5]))],
                "stop_within": random.choice([0, 1.5, 4]), "max_cost": random.choice([None, None, 12])}
               for _ in range(120)]
    plain = made.batch("path", [query | {"algorithm": "dijkstra"} for query in queries])
    assert 30 < sum("cost" in answer for answer in plain) < 115
    for query, answer, expected in zip(queries, made.batch("path", queries), plain):
        assert (answer["status"], answer.get("cost")) == (expected["status"], approx(expected.get("cost")))
        assert query["max_cost"] or answer.get("reason") == expected.get("reason")
        if "cost" in answer:
            assert math.dist(answer["path"][-1], query["to_any"][answer["goal"]]) <= query["stop_within"]
    ends = [model.open_cell(costs) for _ in range(2)]
    cheapest = [model.costs_from(model.steps(costs), end) for end in ends]
    found = np.array(made.ask("matrix", {"from": ends, "to": ends})["costs"], float)
    assert np.nan_to_num(found, nan=math.inf) == approx(np.array([[each[end] for end in ends] for each in cheapest]))
