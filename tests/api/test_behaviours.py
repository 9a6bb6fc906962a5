"""random, hide and flee on each kind of map, against brute force through the other queries."""

import collections
import itertools
import math
import subprocess
import sys
from random import Random

import numpy as np
import pytest
from pytest import approx
from scipy.stats import chisquare
from shapely.geometry import Point, box

from level_model import Maze
from models import Graph, Grid
from navd import ROOT
from world_model import World

ROOMS = {"bounds": [[0, 0], [20, 10]], "obstacles": [
    {"id": "wall", "box": [[10, 0], [11, 7]]}, {"id": "door", "box": [[10, 7], [11, 10]], "enabled": False}]}
ON_ROOMS = {"grid": {"kind": "grid"}, "quadtree": {"kind": "quadtree"}, "mesh": {"kind": "mesh"},
            "graph": {"kind": "graph", "generate": "sight",
                      "nodes": [{"id": f"{x}-{y}", "pos": [x, y]} for x in (2, 8, 13, 18) for y in (2, 8.5)]}}


def is_uniform(counts, shares=None):
    shares = np.ones(len(counts)) if shares is None else np.array(shares)
    return chisquare(counts, shares / shares.sum() * sum(counts)).pvalue > 1e-3


def check_even_over(points, area):
    left, bottom, right, top = area.bounds
    xs, ys = np.linspace(left, right, 7), np.linspace(bottom, top, 7)
    counts = np.histogram2d(*np.transpose(points), [xs, ys])[0].flatten()
    shares = np.array([area.intersection(box(a, c, b, d)).area
                       for a, b in itertools.pairwise(xs) for c, d in itertools.pairwise(ys)])
    large = shares > area.area / 500
    assert counts.sum() == len(points) and is_uniform(counts[large], shares[large])


@pytest.mark.parametrize("start", [[5e5, 5e5], [0.5, 5e5], [0, 0]])
def test_random_is_even_on_one_huge_polygon_and_beside_its_walls(server, start):
    plain = server.put({"kind": "mesh", "vertices": [[0, 0], [1e6, 0], [1e6, 1e6], [0, 1e6]],
                        "polygons": [[0, 1, 2, 3]]})
    points = plain.ask("random", {"from": start, "radius": 3, "count": 20000, "seed": 1})["points"]
    assert max(math.dist(point, start) for point in points) <= 3
    check_even_over(points, Point(start).buffer(3, 256).intersection(box(0, 0, 1e6, 1e6)))


@pytest.mark.parametrize("seed", range(4))
def test_random_is_even_over_what_can_be_reached_in_a_world(server, seed):
    world = World(Random(seed), 50)
    start = world.open_points(1, 1)[0]
    (part,) = [part for part in getattr(world.ground(), "geoms", [world.ground()]) if part.contains(Point(start))]
    members = {"from": start, "radius": 25, "count": 10000, "seed": seed}
    mesh = server.put(world.document(kind="mesh"))
    points = mesh.ask("random", members)["points"]
    assert all(part.distance(Point(point)) < 1e-5 for point in points[:1500])
    check_even_over(points, part.intersection(Point(start).buffer(25, 256)))
    assert mesh.ask("random", members)["points"] == points != mesh.ask("random", members | {"seed": -1})["points"]


def test_random_weighs_a_slope_by_its_surface(server):
    ridge = server.put({"kind": "mesh", "polygons": [[0, 1, 2, 3], [1, 4, 5, 2]],
                        "vertices": [[0, 0, 0], [4, 0, 0], [4, 0, 2], [0, 0, 2], [7, 4, 0], [7, 4, 2]]})
    points = np.array(ridge.ask("random", {"from": [1, 0, 1], "radius": 99, "count": 9000, "seed": 2})["points"])
    assert points[:, 1] == approx(np.maximum(points[:, 0] - 4, 0) * 4 / 3, abs=1e-5)
    assert is_uniform([sum(points[:, 0] < 4), sum(points[:, 0] >= 4)], [4, 5])


@pytest.mark.parametrize("filters", [{}, {"forbid": ["water"]}, {"avoid": [{"box": [[8.6, -1], [9.4, 30]]}]}])
@pytest.mark.parametrize("seed", range(3))
def test_random_is_even_over_the_cells_that_can_be_reached(server, seed, filters):
    grid = Grid(Random(seed), 24, 20, "....~##", patch=2)
    network = grid.network(**filters)
    start = max(network.nodes[::7], key=lambda cell: len(network.costs_from(cell)))
    wanted = [cell for cell in network.costs_from(start) if math.dist(cell, start) <= 7]
    members = {"from": start, "radius": 7, "count": 6000, "seed": 3, **filters}
    counts = collections.Counter(map(tuple, server.put(grid.document()).ask("random", members)["points"]))
    assert set(counts) == set(wanted) and is_uniform(list(counts.values()))


@pytest.mark.parametrize("seed", range(3))
def test_random_and_flee_follow_one_way_edges(server, seed):
    graph = Graph(Random(seed), 60, degree=2)
    target, network = server.put(graph.document()), graph.network(forbid=["lava"])
    start = max(network.nodes, key=lambda node: len(network.costs_from(node)))
    costs, at = network.costs_from(start), {name: node["pos"] for name, node in graph.nodes.items()}
    answer = target.ask("random", {"from": start, "radius": 60, "count": 3000, "seed": 1, "forbid": ["lava"]})
    assert set(answer["nodes"]) == {node for node in costs if math.dist(at[node], at[start]) <= 60}
    assert answer["points"] == [at[node] for node in answer["nodes"]]
    answer = target.ask("flee", {"from": start, "threats": [[50, 50]], "max_cost": 90, "forbid": ["lava"]})
    best = max((node for node in costs if costs[node] <= 90), key=lambda node: math.dist(at[node], [50, 50]))
    assert answer["nodes"][-1] == best and answer["cost"] == approx(costs[best])
    target.post("hide", {"from": start, "threats": [[50, 50]]}).problem(422, "unsupported")


@pytest.mark.parametrize("kind", ON_ROOMS)
def test_all_three_respect_doors_and_filters(server, kind):
    rooms = server.put(ON_ROOMS[kind] | {"world": ROOMS})
    start, threats = [8.5, 5.5], [[2.5, 5.5]]

    def crossings(**members):
        points = rooms.ask("random", {"from": start, "radius": 30, "count": 200, **members})["points"]
        members |= {"from": start, "threats": threats, "max_cost": 30}
        ends = [rooms.ask(query, members).get("path", [start])[-1] for query in ("hide", "flee")]
        return [max(x for x, _ in points) > 10, ends[0][0] > 10, ends[1][0] > 10]

    assert crossings() == [True] * 3
    assert crossings(avoid=[{"box": [[9.2, 6], [11, 11]]}]) == [False] * 3
    assert rooms.ask("hide", {"from": start, "threats": threats, "max_cost": 1})["reason"] == "max_cost"
    for query, members in (("random", {"radius": 3}), ("hide", {"threats": threats}), ("flee", {"threats": threats})):
        assert rooms.ask(query, {"from": [10.5, 3.5], **members})["reason"] == "start_not_walkable"
    rooms.patch({"op": "set_obstacle", "id": "door", "enabled": True}).ok()
    assert crossings() == [False] * 3
    assert rooms.ask("hide", {"from": start, "threats": threats})["reason"] == "disconnected"
    assert rooms.ask("hide", {"from": start, "threats": [[15.5, 5.5]]})["cost"] == 0
    if kind == "mesh":
        rooms.patch({"op": "add_link", "id": "vent", "from": [9, 5.5], "to": [12, 5.5], "directed": True}).ok()
        assert crossings() == [True] * 3
        assert rooms.ask("hide", {"from": start, "threats": threats})["links"] == [{"id": "vent", "index": 1}]


def test_random_differs_without_a_seed_and_stays_put_without_room(server):
    grid = server.put({"kind": "grid", "size": [2000, 2000]})
    answers = grid.batch("random", [{"from": [900, 900], "radius": 1e9}] * 20)
    assert len({tuple(answer["points"][0]) for answer in answers}) > 15
    assert grid.get("/random?from=3.3,3&radius=0.1&count=2").ok()["points"] == [[3.3, 3]] * 2
    grid.get("/random?from=3,3&radius=1&count=100001").problem(413, "too_large")


def are_hidden(target, threats, points):
    rays = target.batch("raycast", [{"from": threat, "to": point} for point in points for threat in threats])
    return ~np.reshape([ray["clear"] for ray in rays], (len(points), len(threats))).any(axis=1)


def distance_from(threats, point):
    return min(math.dist(point, threat) for threat in threats)


@pytest.mark.parametrize("seed", range(6))
def test_hide_and_flee_choose_the_best_cell(server, seed):
    grid = Grid(Random(seed), 22, 18, ".......~#", walls=seed % 3 * 6, patch=2)
    filters = {"forbid": ["water"]} if seed % 2 else {}
    target, network = server.put(grid.document()), grid.network(**filters)
    for _ in range(6):
        start = grid.random.choice(network.nodes)
        near = sorted(network.nodes, key=lambda cell: math.dist(cell, start))[:40]
        threats = [[x + 0.25, y] for x, y in grid.random.sample(near, grid.random.randint(1, 3))]
        costs = {cell: cost for cell, cost in network.costs_from(start).items() if cost <= 9 + 1e-9}
        members = {"from": start, "threats": threats, "max_cost": 9, **filters}
        cover = [costs[cell] for cell, hidden in zip(costs, are_hidden(target, threats, list(costs))) if hidden]
        answer = target.ask("hide", members)
        assert answer.get("cost") == (approx(min(cover)) if cover else None)
        assert not cover or are_hidden(target, threats, answer["path"][-1:]).all()
        answer = target.ask("flee", members)
        assert distance_from(threats, answer["path"][-1]) == approx(max(distance_from(threats, cell) for cell in costs))
        assert answer["cost"] == approx(costs[tuple(answer["path"][-1])])


def check_against_samples(target, start, threats, samples, max_cost, slack):
    """No sample is a cheaper hiding place, or further from the threats, than what is chosen."""
    costs = np.array(target.ask("matrix", {"from": [start], "to": samples, "timeout_ms": 60000})["costs"][0], float)
    within = [sample for sample, cost in zip(samples, costs) if cost <= max_cost]
    cover = costs[costs <= max_cost][are_hidden(target, threats, within)]
    members = {"from": start, "threats": threats, "max_cost": max_cost}
    hide, flee = target.ask("hide", members), target.ask("flee", members)
    assert hide.get("cost", math.inf) <= min(cover, default=math.inf) * (1 + slack) + 0.05
    if hide["status"] == "ok":
        end = hide["path"][-1]
        assert are_hidden(target, threats, [end, np.float32(end).tolist()]).all()
        assert hide["cost"] == approx(target.path(start, end)["cost"], rel=slack, abs=1e-4) and hide["cost"] <= max_cost
    furthest = max(distance_from(threats, sample) for sample in within + [start])
    assert distance_from(threats, flee["path"][-1]) >= furthest - slack * max_cost - 1e-5
    assert flee["status"] == "ok" and flee["cost"] <= max_cost + 1e-6
    assert target.path(start, flee["path"][-1])["cost"] <= max_cost * (1 + slack) + 1e-5


@pytest.mark.parametrize("kind", ["mesh", "quadtree", "several costs"])
@pytest.mark.parametrize("seed", range(4))
def test_no_place_in_a_world_is_better_to_hide_in_or_flee_to(server, seed, kind):
    world = World(Random(seed), 28, ("lattice", "star", "segment", "circle"), radius=0.5 * (seed == 3))
    for _ in range(6 * (kind == "several costs")):
        world.apply(world.new_region())
    target = server.put(world.document(kind="quadtree" if kind == "quadtree" else "mesh"))
    for start in world.open_points(3, 1.5):
        def draw(radius, count):
            return target.ask("random", {"from": start, "radius": radius, "count": count, "seed": count})["points"]

        several = kind == "several costs"
        check_against_samples(target, start, draw(7, 1 + seed), draw(14, 120 if several else 1200), 14, 0.05 * several)


@pytest.mark.parametrize("seed", range(4))
def test_no_place_on_another_floor_is_much_better(server, seed):
    maze = Maze(Random(seed), 150, up="yz"[seed % 2])
    target = server.put(maze.document())
    for _, start in maze.places(4):
        start = maze.turned(start)
        threats, samples = (target.ask("random", {"from": start, "radius": radius, "count": count, "seed": 1})["points"]
                            for radius, count in ((2, 2), (9, 400)))
        check_against_samples(target, start, threats, samples, 9, 0.25)


def test_fleeing_over_open_ground_goes_straight_away(server):
    plain = server.put({"kind": "mesh", "world": {"bounds": [[0, 0], [100, 100]]}})
    assert plain.get("/flee?from=50,50&threats=47,46&max_cost=10").ok()["path"] == [[50, 50], [56, 58]]
    assert plain.get("/flee?from=50,50&threats=50,50&max_cost=10").ok()["cost"] == 10
    assert plain.get("/flee?from=50,50&threats=47,46").ok()["path"][-1] == [100, 100]
    assert plain.ask("flee", {"from": [50, 50], "threats": []})["path"] == [[50, 50]]


def test_all_three_work_among_voxels(server):
    space = server.put({"kind": "voxel", "size": [9, 9, 9]})
    space.patch({"op": "set_cells", "rect": [[4, 0, 0], [4, 8, 5]], "blocked": True}).ok()
    start, threats = [3, 4, 4], [[0, 4, 4]]
    points = space.ask("random", {"from": start, "radius": 2, "count": 3000, "seed": 1})["points"]
    counts = collections.Counter(map(tuple, points))
    cells = [cell for cell in itertools.product(range(9), repeat=3) if cell[0] != 4 or cell[2] > 5]
    assert set(counts) == {cell for cell in cells if math.dist(cell, start) <= 2} and is_uniform(list(counts.values()))
    costs = np.array(space.ask("matrix", {"from": [start], "to": cells})["costs"][0])
    cover = costs[are_hidden(space, threats, cells)]
    assert space.ask("hide", {"from": start, "threats": threats})["cost"] == cover.min()
    end = space.ask("flee", {"from": start, "threats": threats, "max_cost": 6})["path"][-1]
    assert distance_from(threats, end) == max(distance_from(threats, c) for c, cost in zip(cells, costs) if cost <= 6)


def test_the_characters_of_the_guide_chase_feed_wander_and_hide(server):
    command = [sys.executable, ROOT / "docs/examples/characters.py", server.url]
    lines = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    done = {tuple(line.split()[1:3]) for line in lines[:-3]}
    assert done >= {("guard", "wanders"), ("guard", "chases"), ("hen", "hides"), ("hen", "eats"), ("goat", "eats")}
    assert lines[-3].startswith("guard ends") and float(lines[-3].split()[2]) < 3
