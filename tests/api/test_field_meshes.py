"""Fast Marching on meshes, against a brute-force visibility graph, published lengths and worked cases."""

import math
import random

import numpy as np
import pytest
from shapely.geometry import Point

from world_model import World, geometry_of


def descend(mesh, goals, points, **members):
    """The times by flow (NaN where there is none), its directions, and the paths."""
    mesh.table("field", {"type": "fmm", "goals": goals, **members}).ok()
    flow = mesh.ask("flow", {"table": "field", "points": points})
    answers = mesh.batch("path", [{"from": at, "table": "field"} for at in points])
    assert [time is not None for time in flow["times"]] == [answer["status"] == "ok" for answer in answers]
    return np.array(flow["times"], float), flow["directions"], answers


def costs_of(answers):
    return np.array([answer.get("cost") for answer in answers], float)


@pytest.mark.parametrize("seed, styles", [(1, ["lattice"]), (2, ["slanted", "star"]), (3, ["lattice", "segment"])])
def test_times_and_paths_are_about_the_shortest(server, seed, styles):
    world = World(random.Random(seed), 22, styles)
    mesh, points = server.put(world.document(kind="mesh")), world.open_points(30)
    exact = world.shortest(points)[:2, 2:].min(axis=0)
    exact[np.isinf(exact)] = np.nan
    times, _, answers = descend(mesh, points[:2], points[2:])
    np.testing.assert_allclose(times, exact, rtol=0.01)
    np.testing.assert_allclose(costs_of(answers), exact, rtol=0.01)
    for answer in filter(lambda answer: "path" in answer, answers):
        assert answer["path"][-1] in points[:2]
        world.check_clear(answer["path"])
    marched = mesh.batch("path", [{"from": at, "to_any": points[:2], "algorithm": "fmm"} for at in points[2:]])
    np.testing.assert_allclose(costs_of(marched), exact, rtol=0.01)
    assert all(points[answer["goal"]] == answer["path"][-1] for answer in marched if "path" in answer)


@pytest.mark.parametrize("seed", [0, 1, 20])
def test_units_that_follow_the_flow_are_not_caught_at_a_side(server, seed):
    """Rounded corners give many thin polygons, whose times disagree a little."""
    random = np.random.default_rng(seed)
    corners = random.uniform(0, 100, (30, 2))
    obstacles = [{"box": [low.tolist(), (low + random.uniform(3, 10, 2)).tolist()]} for low in corners]
    mesh = server.put({"kind": "mesh", "world": {"bounds": [[0, 0], [256, 256]], "agent_radius": 0.4,
                                                 "obstacles": obstacles}})
    mesh.table("out", {"type": "fmm", "goals": [[200, 200]]}).ok()

    def ways_left(snap=1):
        return costs_of(mesh.batch("path", [{"from": at, "to": [200, 200], "snap": snap} for at in points.tolist()]))

    points = random.uniform(0, 100, (1500, 2))
    points = points[ways_left(snap=0) > 0]
    before = ways_left()
    for _ in range(60):
        points += 0.1 * np.array(mesh.ask("flow", {"table": "out", "points": points.tolist(), "snap": 1})["directions"])
    assert np.min(before - ways_left()) > 0.75 * 60 * 0.1


def test_a_path_bends_at_a_change_of_cost_as_light_does(server):
    mesh = server.put({"kind": "mesh", "vertices": [[0, 0], [10, 0], [20, 0], [20, 30], [10, 30], [0, 30]],
                       "polygons": [[0, 1, 4, 5], {"vertices": [1, 2, 3, 4], "cost": 2.5, "area": "mud"}]})
    border, starts = np.linspace(0, 30, 30001), [[19, 28], [11, 20], [15, 2]]
    for factor in 1, 0.1:
        times, _, answers = descend(mesh, [[2, 3]], starts, area_costs={"mud": factor})
        exact = [min(2.5 * factor * np.hypot(x - 10, y - border) + np.hypot(8, border - 3)) for x, y in starts]
        np.testing.assert_allclose([times, costs_of(answers)], [exact, exact], rtol=0.005)
    assert np.isnan(descend(mesh, [[2, 3]], starts, forbid=["mud"])[0]).all()


@pytest.mark.parametrize("seed", range(4))
def test_ground_of_enormous_cost_offers_no_false_shortcut(server, seed):
    world = World(random.Random(seed), 8)
    for cost in [1e-6, 1e9] * 5:
        world.apply(world.new_region() | {"cost": cost})
    mesh, (goal, *starts) = server.put(world.document(kind="mesh")), world.open_points(40)
    searched = costs_of(mesh.batch("path", [{"from": at, "to": goal} for at in starts]))
    assert np.nanmax(costs_of(descend(mesh, [goal], starts)[2]) / searched) < 1.03


def test_slivers_and_obtuse_triangles_cost_no_accuracy(server):
    lows = [[30 * (i % 2) + 60 * j, i / 2] for i in range(21) for j in range(3)]
    polygons = [[3 * i + j + a, 3 * i + j + b, 3 * i + j + c] for i in range(20) for j in range(2)
                for a, b, c in ([(0, 1, 3), (1, 4, 3)] if i % 2 == 0 else [(0, 4, 3), (0, 1, 4)])]
    mesh = server.put({"kind": "mesh", "vertices": lows, "polygons": polygons})
    points = np.random.default_rng(1).uniform([30, 0], [120, 10], (100, 2))
    times, directions, _ = descend(mesh, [[70, 0.2]], points.tolist())
    distances = np.linalg.norm(points - [70, 0.2], axis=1)
    np.testing.assert_allclose(times, distances, rtol=0.002)
    np.testing.assert_allclose(directions, ([70, 0.2] - points) / distances[:, None], atol=0.05)


@pytest.mark.parametrize("shape", [{"circle": {"center": [30, 33], "radius": 7}}, {"segment": [[-5, 20], [70, 41]]},
                                   {"polygon": [[10, 10], [50, 12], [25, 20], [12, 50]]}, {"box": [[0, 0], [64, 1]]}])
def test_a_shape_is_reached_where_it_is_nearest(server, shape):
    tiles = [[4 * x + y, 4 * x + y + 4, 4 * x + y + 5, 4 * x + y + 1] for x in range(3) for y in range(3)]
    mesh = server.put({"kind": "mesh", "vertices": [[x, y] for x in (0, 20, 31, 64) for y in (0, 1, 35, 64)],
                       "polygons": tiles})
    points = np.random.default_rng(2).uniform(0, 64, (80, 2)).tolist() + [[20, 35], [31, 50]]
    goal = geometry_of(shape).intersection(geometry_of({"box": [[0, 0], [64, 64]]}))
    times, _, answers = descend(mesh, [shape], points)
    exact = [goal.distance(Point(at)) for at in points]
    np.testing.assert_allclose([times, costs_of(answers)], [exact, exact], rtol=0.01, atol=0.05)
    assert all(goal.distance(Point(answer["path"][-1])) < 1e-3 for answer in answers)


def test_links_are_taken_their_own_way_and_follow_edits(server):
    square = [[0, 0], [4, 0], [4, 4], [0, 4]]
    mesh = server.put({"kind": "mesh", "vertices": square + [[x + 10, y] for x, y in square],
                       "polygons": [[0, 1, 2, 3], [4, 5, 6, 7]],
                       "links": [{"id": "jump", "from": [3, 1], "to": [11, 1], "cost": 0, "directed": True}]})
    times, directions, answers = descend(mesh, [[11, 3]], [[1, 1], [3, 1], [11, 3]])
    assert times.tolist() == [4, 2, 0] and directions == [[1, 0], [1, 0], [0, 0]]
    assert answers[0]["path"] == [[1, 1], [3, 1], [11, 1], [11, 3]]
    assert answers[0]["links"] == [{"id": "jump", "index": 1}]
    mesh.patch({"op": "set_link", "id": "jump", "cost": 5}).ok()
    assert mesh.ask("flow", {"table": "field", "points": [[1, 1]]})["times"] == [9]
    assert mesh.ask("path", {"from": [1, 1], "table": "field", "max_cost": 8})["reason"] == "max_cost"
    assert np.isnan(descend(mesh, [[1, 1]], [[11, 3]])[0]).all()


def test_a_table_keeps_what_it_avoids(server):
    mesh = server.put({"kind": "mesh", "world": {"bounds": [[0, 0], [10, 10]]}})
    avoid = [{"box": [[4, -1], [6, 8]]}]
    times, _, answers = descend(mesh, [[8, 2]], [[2, 2], [5, 2]], avoid=avoid)
    assert times[0] == pytest.approx(2 + 2 * math.hypot(2, 6)) and answers[1]["reason"] == "start_not_walkable"
    assert mesh.ask("path", {"from": [2, 2], "table": "field", "avoid": avoid}) == answers[0]
    mesh.post("path", {"from": [2, 2], "table": "field", "avoid": [{"box": [[0, 0], [1, 1]]}]}).problem(
        422, "unsupported")


@pytest.mark.parametrize("up", ["y", "z"])
def test_floors_join_only_by_their_ramp(server, up):
    def at(x, y, height):
        return [x, height, y] if up == "y" else [x, y, height]

    rings = [[(0, 0, 0), (10, 0, 0), (10, 4, 0), (0, 4, 0)], [(10, 0, 0), (14, 0, 3), (14, 2, 3), (10, 2, 0)],
             [(14, 0, 3), (16, 0, 3), (16, 4, 3), (14, 4, 3)], [(0, 2, 3), (14, 2, 3), (14, 4, 3), (0, 4, 3)]]
    mesh = server.put({"kind": "mesh", "up": up, "vertices": [at(*corner) for ring in rings for corner in ring],
                       "polygons": np.arange(16).reshape(4, 4).tolist()})
    upstairs = math.hypot(13, 1)
    times, directions, answers = descend(mesh, [at(1, 3, 3)], [at(1, 2, 0.5), at(12, 2, 1.5), at(5, 3, 3)])
    np.testing.assert_allclose([times, costs_of(answers)], [[9 + 5 + upstairs, 2.5 + upstairs, 4]] * 2, rtol=1e-4)
    np.testing.assert_allclose(directions, [at(1, 0, 0), at(0.8, 0, 0.6), at(-1, 0, 0)], atol=1e-4)
    hugging = mesh.ask("path", {"from": at(1, 2, 0), "table": "field", "waypoints": "all"})["path"]
    assert hugging == [at(1, 2, 0), at(10, 2, 0), at(14, 2, 3), at(1, 3, 3)]
    times = descend(mesh, [{"box": [[0, 2], [1, 4]], "heights": [-1, 1]}], [at(5, 3, 0), at(5, 2, 3)])[0]
    np.testing.assert_allclose(times, [4, 9 + 5 + 9], rtol=1e-4)
    mesh.get("/tables/field/times.npy").problem(422, "unsupported")


@pytest.mark.parametrize("name, scenarios", [("brc202d-merged.mesh", "brc202d-merged.computed.scen"),
                                             ("scene_mp_2p_01.mesh", "scene_mp_2p_01.mesh.scen")])
def test_public_meshes(server, shared, name, scenarios):
    mesh = server.put((shared / "data/meshes" / name).read_bytes(), parameters="?format=polyanya")
    trips = np.loadtxt(shared / "data/meshes" / scenarios, skiprows=1, usecols=range(4, 9))
    for *start, x, y, length in trips[len(trips) // 5::len(trips) // 4].tolist():
        starts = [start] + trips[::len(trips) // 30, :2].tolist()
        times, _, answers = descend(mesh, [[x, y]], starts)
        assert (times[0], answers[0]["cost"]) == pytest.approx((length, length), rel=0.01)
        exact = costs_of(mesh.batch("path", [{"from": at, "to": [x, y]} for at in starts]))
        np.testing.assert_allclose([times, costs_of(answers)], [exact, exact], rtol=0.02)
