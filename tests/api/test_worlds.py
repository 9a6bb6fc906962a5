"""Seeded worlds as each kind of map, against Shapely and a brute-force visibility graph."""

import itertools
import math
import statistics
from random import Random

import pytest
from pytest import approx
from shapely.geometry import LineString, Point, box

from navd import Server
from world_model import SIDE, World, geometry_of

KINDS = {
    "mesh": {"kind": "mesh"},
    "corners": {"kind": "graph", "generate": "corners"},
    "voronoi": {"kind": "graph", "generate": "voronoi"},
    "quadtree": {"kind": "quadtree", "cell_size": SIDE / 256},
    "grid": {"kind": "grid", "cell_size": 0.5},
}
EVERY_STYLE = ("lattice", "star", "slanted", "circle", "segment")


def answers(world, target, points, **members):
    pairs = list(itertools.combinations(range(len(points)), 2))
    queries = [{"from": world.out(points[i]), "to": world.out(points[j]), "timeout_ms": 60000, **members}
               for i, j in pairs]
    return dict(zip(pairs, target.batch("path", queries)))


def costs_of(found):
    return {pair: answer["cost"] if answer["status"] == "ok" else math.inf for pair, answer in found.items()}


@pytest.mark.parametrize("seed", range(8))
def test_meshes_and_corner_graphs_give_the_true_shortest_paths(server, seed):
    styles = [("lattice",), ("lattice", "slanted"), ("star", "segment"), ("lattice", "star", "slanted")][seed % 4]
    world = World(Random(seed), 45 if seed % 4 < 2 else 26, styles, offset=1e7 * (seed >= 6), outline=seed in (3, 4))
    points = world.open_points(9)
    lengths = world.shortest(points)
    for kind, algorithm in [("mesh", "auto"), ("corners", "astar"), ("corners", "floyd_warshall")]:
        found = answers(world, server.put(world.document(**KINDS[kind])), points, algorithm=algorithm)
        assert costs_of(found) == approx({pair: lengths[pair] for pair in found}, rel=1e-5, abs=1e-4)
        for (i, j), answer in found.items():
            if answer["status"] == "ok":
                assert answer["path"][0] == approx(world.out(points[i]), abs=1e-6)
                assert answer["path"][-1] == approx(world.out(points[j]), abs=1e-6)
                assert LineString(answer["path"]).length == approx(answer["cost"], abs=1e-4)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed, radius", enumerate([0, 0.7, 0, 1.3]))
def test_no_path_enters_an_obstacle_or_comes_too_near(server, kind, seed, radius):
    world = World(Random(seed), 22, EVERY_STYLE, radius, offset=-3e6 * (seed == 3), outline=seed >= 2)
    target, points = server.put(world.document(**KINDS[kind])), world.open_points(6, 1)
    exact = costs_of(answers(world, server.put(world.document(kind="mesh")), points))
    tries = [{}, {"algorithm": "astar"}, {"algorithm": "dfs"}, {"algorithm": "greedy", "smooth": "full"}]
    for members in tries + [{"algorithm": "bfs", "smooth": "next"}]:
        found = answers(world, target, points, **members)
        assert any(answer["status"] == "ok" for answer in found.values())
        for pair, answer in found.items():
            if kind not in ("grid", "quadtree"):
                assert (answer["status"] == "ok") == (exact[pair] < math.inf)
            if answer["status"] == "ok":
                world.check_clear(answer["path"])
                assert answer["cost"] >= exact[pair] * 0.995 - (kind == "grid")
                assert answer["cost"] == approx(LineString(answer["path"]).length, abs=1e-3)


@pytest.mark.parametrize("seed", [1177, 1204, 1380, 1402, 1413, 1638, 1668])
def test_far_from_the_origin_a_crowded_world_gives_the_same_answers(server, seed):
    """These have slivers, short walls and narrow gaps at the size of the rounding there."""
    random = Random(seed)
    styles = random.choice([("lattice",), ("lattice", "slanted"), ("slanted",), EVERY_STYLE, ("segment", "lattice"),
                            ("star", "circle")])
    world = World(random, random.choice([10, 40, 70]), styles, random.choice([0, 0, 0, 0.5, 1, 2]),
                  random.choice([0, 0, 0.1, 1e5 + 0.3, 1e7, -9e8]), random.random() < 0.3)
    points = world.open_points(7)
    far, roads = (costs_of(answers(world, server.put(world.document(**KINDS[kind])), points, **members))
                  for kind, members in (("mesh", {}), ("voronoi", {"algorithm": "astar"})))
    assert world.offset != 0 and list(map(math.isinf, roads.values())) == list(map(math.isinf, far.values()))
    world.offset = 0
    assert far == approx(costs_of(answers(world, server.put(world.document(kind="mesh")), points)), abs=0.002)


def test_an_agent_radius_costs_no_more_than_it_must(server):
    world = World(Random(4), 7, ("lattice", "star"), radius=1.5)
    points = world.open_points(7)
    lengths, found = world.shortest(points), answers(world, server.put(world.document(kind="mesh")), points)
    assert costs_of(found) == approx({pair: lengths[pair] for pair in found}, rel=0.003)


def test_quadtree_paths_are_within_five_percent(server):
    excess = []
    for seed in range(4):
        world = World(Random(seed), 25)
        points = world.open_points(8, 0.5)
        exact = costs_of(answers(world, server.put(world.document(kind="mesh")), points))
        tree = server.put(world.document(**KINDS["quadtree"]))
        assert tree.summary["node_count"] < 256 * 256 / 8
        costs = costs_of(answers(world, tree, points))
        excess += [cost / exact[pair] for pair, cost in costs.items() if cost < math.inf]
    print("mean and worst excess:", statistics.mean(excess) - 1, max(excess) - 1)
    assert len(excess) > 60 and min(excess) > 1 - 1e-6 and statistics.mean(excess) < 1.05
    assert server.put(World(Random(0), 0).document(**KINDS["quadtree"])).summary["node_count"] == 1


@pytest.mark.parametrize("seed", range(3))
def test_paths_over_several_costs_are_near_the_optimum(server, seed):
    world = World(Random(seed), 6, ("lattice", "star"))
    for _ in range(9):
        world.apply(world.new_region())
    points = world.open_points(7, 0.5) + [list(geometry_of(region).representative_point().coords[0])
                                          for region in world.regions.values()]
    points = [point for point in points if world.ground().buffer(-0.5).contains(Point(point))][:11]
    optimum, terrains = world.cheapest(points), world.terrains()
    found = answers(world, server.put(world.document(kind="mesh")), points)
    ratios = [answer["cost"] / optimum[pair] for pair, answer in found.items()]
    print("mean and worst excess:", statistics.mean(ratios) - 1, max(ratios) - 1)
    assert max(ratios) < 1.05
    for answer in found.values():
        assert world.cost_of(answer["path"], terrains) == approx(answer["cost"], rel=1e-4)
    in_tree = answers(world, server.put(world.document(**KINDS["quadtree"])), points[:5])
    assert statistics.mean(answer["cost"] / optimum[pair] for pair, answer in in_tree.items()) < 1.05


def test_no_valid_world_is_refused(server):
    for seed in range(60):
        random = Random(seed)
        cells = [(x, y) for x in range(9) for y in range(9) if random.random() < 0.3]
        obstacles = [{"box": [[x, y], [x + 1, y + 1]]} for x, y in cells]
        world = {"bounds": [[-1, -1], [10, 10]], "obstacles": obstacles}
        mesh, grid = server.put({"kind": "mesh", "world": world}), server.put({"kind": "grid", "world": world})
        centres = [[x + 0.5, y + 0.5] for x in range(9) for y in range(9)]
        on_mesh, on_grid = (m.ask("matrix", {"from": [[-0.5, -0.5]], "to": centres})["costs"][0] for m in (mesh, grid))
        assert [cost is None for cost in on_mesh] == [cost is None for cost in on_grid]


def test_a_cell_is_open_if_nothing_grown_overlaps_it(server):
    world = World(Random(2), 20, ("star", "circle", "segment"), radius=0.8, outline=True)
    grid = server.put(world.document(kind="grid", cell_size=2))
    border, solids = geometry_of(world.border), world.solids()
    cells = [box(x, y, x + 2, y + 2) for x in range(0, SIDE, 2) for y in range(0, SIDE, 2)]
    found = grid.batch("nearest", [{"point": cell.centroid.coords[0], "max_distance": 0} for cell in cells])
    for cell, answer in zip(cells, found):
        clearance = min(solid.distance(cell) for solid in solids + [border.exterior])
        if abs(clearance - 0.8) > 0.002:
            assert (answer["status"] == "ok") == (border.covers(cell) and clearance > 0.8)


@pytest.mark.parametrize("kind", [*KINDS, "sight", "own edges", "polygons"])
def test_after_edits_a_map_answers_as_the_same_world_built_afresh(tmp_path, kind):
    world = World(Random(kind), 30, EVERY_STYLE, radius=0.3 * (kind in ("mesh", "grid", "sight")))
    points, nodes = world.open_points(6, 1), [{"id": i, "pos": at} for i, at in enumerate(world.open_points(40))]
    edges = [{"from": a["id"], "to": b["id"]} for a, b in itertools.combinations(nodes, 2)
             if math.dist(a["pos"], b["pos"]) < 22]
    members = (KINDS | {"sight": {"kind": "graph", "generate": "sight", "nodes": nodes},
                        "own edges": {"kind": "graph", "nodes": nodes, "edges": edges},
                        "polygons": {"kind": "mesh"}})[kind]

    def document():
        made = world.document(**members)
        if kind == "polygons":
            del made["world"]["bounds"]
            made["vertices"] = [[x, y] for y in range(0, 65, 4) for x in range(0, 65, 4)]
            made["polygons"] = [[i, i + 1, i + 18, i + 17] for i in range(16 * 17) if i % 17 < 16]
        return made

    with Server(store=tmp_path / "navd.db") as server:
        edited = server.put(document(), "edited")
        for step in range(12):
            edits = [world.apply(world.random_edit(members["kind"] != "graph" and step > 5)) for _ in range(3)]
            edited.patch(*edits).ok()
            if step % 4 == 1 or step == 11:
                costs = costs_of(answers(world, edited, points))
                # Which points a path over several costs tries depends on how the world was cut up.
                slack = 0.02 if world.regions and kind != "grid" else 1e-6
                for other in (server.put(document(), "fresh"), server.put(edited.export(), "exported")):
                    assert costs_of(answers(world, other, points)) == approx(costs, rel=slack)
        edited.clone("copy")
        before = {name: answers(world, target, points, algorithm="astar")
                  for name, target in (("edited", edited), ("exported", other))}
    with Server(store=tmp_path / "navd.db") as server:
        for name, expected in (before | {"copy": before["edited"]}).items():
            restored = answers(world, type(edited)(server, name), points, algorithm="astar")
            assert [a.get("path") for a in restored.values()] == [a.get("path") for a in expected.values()]


def test_a_world_that_fills_up_is_laid_out_anew(server):
    world = World(Random(1), 0)
    mesh = server.put(world.document(kind="mesh"))
    crates = [{"op": "add_obstacle", "id": f"{x}-{y}", "box": [[x + y % 2, y], [x + y % 2 + 1, y + 1]]}
              for x in range(1, 62, 3) for y in range(1, 62, 3)]
    for start in range(0, len(crates), 60):
        mesh.patch(*map(world.apply, crates[start:start + 60])).ok()
    points, fresh = world.open_points(8), server.put(world.document(kind="mesh"))
    assert costs_of(answers(world, mesh, points)) == approx(costs_of(answers(world, fresh, points)))


@pytest.mark.parametrize("kind", ["mesh", "corners", "quadtree"])
def test_the_other_queries_agree_with_path(server, kind):
    world = World(Random(9), 24)
    target, points = server.put(world.document(**KINDS[kind])), world.open_points(7, 0.6)
    found, start = answers(world, target, points), points[0]
    matrix = target.ask("matrix", {"from": points, "to": points, "timeout_ms": 60000})["costs"]
    assert {pair: matrix[pair[0]][pair[1]] for pair in found} == approx({p: a.get("cost") for p, a in found.items()})
    nearest = target.ask("path", {"from": start, "to_any": points[1:]})
    assert nearest["cost"] == approx(min(filter(None, matrix[0]))) == matrix[0][nearest["goal"] + 1]

    reach = target.ask("reach", {"from": start, "max_cost": 25})
    places = reach.get("nodes") or reach["points"]
    assert len(places) > 3 and reach["costs"] == sorted(reach["costs"]) and reach["costs"][-1] <= 25
    assert [target.path(start, place)["cost"] for place in places[:30]] == approx(reach["costs"][:30], abs=1e-4)

    for (i, j), answer in found.items():
        ray = target.ask("raycast", {"from": points[i], "to": points[j]})
        assert ray["clear"] == (len(answer.get("path", [])) == 2)
        if not ray["clear"] and kind != "quadtree":
            assert world.ground().boundary.distance(Point(ray["hit"])) < 1e-4
            world.check_clear([points[i], ray["hit"]])
            assert sum(n * (b - a) for n, a, b in zip(ray["normal"], points[i], points[j])) < 0
        if answer["status"] != "ok":
            continue
        state = {"status": "moving", "pos": points[i], "path": answer["path"]}
        for _ in range(math.ceil(answer["length"] / 9)):
            state = target.ask("follow", {"pos": state["pos"], "path": state["path"], "distance": 9})
        assert (state["status"], state["pos"]) == ("arrived", points[j])
        assert target.path(points[i], points[j], max_cost=answer["cost"])["status"] == "ok"
        assert target.path(points[i], points[j], max_cost=answer["cost"] - 0.01)["reason"] == "max_cost"
        near = target.path(points[i], points[j], stop_within=5)
        assert near["cost"] <= answer["cost"] and math.dist(near["path"][-1], points[j]) <= 5.00001
        short = target.path(points[i], points[j], max_cost=answer["cost"] / 2, partial=True)
        assert short["status"] == "partial" and short["cost"] <= answer["cost"] / 2 + 1e-6
        world.check_clear(short["path"])


@pytest.mark.parametrize("kind", ["mesh", "corners", "quadtree", "grid"])
def test_avoiding_a_shape_is_having_it_as_an_obstacle(server, kind):
    world = World(Random(3), 12)
    target, shapes = server.put(world.document(**KINDS[kind])), [world.shape() for _ in range(8)]
    for i, shape in enumerate(shapes):
        world.apply({"op": "add_obstacle", "id": f"avoided{i}", **shape})
    points, built = world.open_points(6, 1), server.put(world.document(**KINDS[kind]))
    assert costs_of(answers(world, target, points, avoid=shapes)) == approx(costs_of(answers(world, built, points)))


def test_forbidding_an_area_is_having_it_as_an_obstacle(server):
    world = World(Random(6), 15, ("lattice", "star"))
    shapes = [world.shape() for _ in range(15)]
    regions = [{"id": i, "area": "lava", **shape} for i, shape in enumerate(shapes)]
    document = world.document(kind="mesh")
    mesh = server.put(document | {"world": document["world"] | {"regions": regions}})
    for i, shape in enumerate(shapes):
        world.apply({"op": "add_obstacle", "id": f"lava{i}", **shape})
    points, built = world.open_points(10), server.put(world.document(kind="mesh"))
    assert costs_of(answers(world, mesh, points, forbid=["lava"])) == approx(costs_of(answers(world, built, points)))


def test_partial_paths_and_nearest_points_on_a_mesh(server):
    world = World(Random(5), 60, ("lattice",))
    mesh, ground = server.put(world.document(kind="mesh")), world.ground()
    for start in world.open_points(25):
        goal = [round(world.random.uniform(-5, 70), 3) for _ in range(2)]
        island = next(part for part in ground.geoms if part.contains(Point(start)))
        assert mesh.ask("nearest", {"point": goal})["distance"] == approx(ground.distance(Point(goal)), abs=1e-4)
        gap = approx(island.distance(Point(goal)), abs=1e-4)
        assert mesh.ask("nearest", {"point": goal, "reachable_from": start})["distance"] == gap
        for members in ({}, {"max_cost": 1e6}, {"algorithm": "astar"}):
            assert math.dist(mesh.path(start, goal, partial=True, **members)["path"][-1], goal) == gap


@pytest.mark.parametrize("seed", range(4))
def test_astar_and_dijkstra_are_exact_on_a_mesh_and_a_weight_bounds_the_excess(server, seed):
    world = World(Random(seed), 40)
    mesh, points = server.put(world.document(kind="mesh")), world.open_points(8)
    exact = costs_of(answers(world, mesh, points))
    for members in ({"algorithm": "astar"}, {"algorithm": "dijkstra"}, {"heuristic": "zero"}):
        assert costs_of(answers(world, mesh, points, **members)) == approx(exact, abs=2e-6)
    for members in ({}, {"algorithm": "astar"}):
        hasty = costs_of(answers(world, mesh, points, weight=1.05, **members))
        assert all(exact[pair] - 2e-6 <= hasty[pair] <= 1.05 * exact[pair] for pair in exact)


@pytest.mark.parametrize("seed", range(6))
def test_stop_within_stops_at_the_cheapest_place_on_a_mesh(server, seed):
    world = World(Random(seed), 30, EVERY_STYLE)
    mesh, (start, *goals) = server.put(world.document(kind="mesh")), world.open_points(9)
    for goal in goals:
        near = mesh.ask("random", {"from": goal, "radius": 12, "count": 600, "seed": 1})["points"]
        rays = mesh.batch("raycast", [{"from": point, "to": goal} for point in near])
        costs = mesh.ask("matrix", {"from": [start], "to": near})["costs"][0]
        least = min((cost for cost, ray in zip(costs, rays) if ray["clear"] and cost is not None), default=None)
        answer = mesh.path(start, goal, stop_within=12)
        assert (answer["status"] == "ok") == (least is not None)
        if least is not None:
            assert answer["cost"] <= least + 1e-5 and math.dist(answer["path"][-1], goal) <= 12 + 1e-5
            assert mesh.ask("raycast", {"from": answer["path"][-1], "to": goal})["clear"]
