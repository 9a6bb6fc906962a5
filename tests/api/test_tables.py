"""Floyd-Warshall, Fast Marching and clusters tables, through the server."""

import io
import math

import numpy as np
import pytest
import skfmm
from scipy.sparse import csgraph


def grid_of(server, costs, **members):
    """From costs by [y][x], which are infinite where it is blocked."""
    rows = [[None if math.isinf(cost) else cost for cost in row] for row in costs.tolist()]
    return server.put({"kind": "grid", "rows": rows, **members})


def field_of(grid, goals, **members):
    grid.table("field", {"type": "fmm", "goals": goals, **members}).ok()
    return times_of(grid)


def times_of(grid):
    reply = grid.get("/tables/field/times.npy")
    assert reply.status == 200, reply.body
    return np.load(io.BytesIO(reply.body))


def cluttered(seed, height, width, costs):
    """Patches of 8x8 with one of these costs each, and scattered walls."""
    random = np.random.default_rng(seed)
    patches = np.kron(random.choice(costs, (height // 8 + 1, width // 8 + 1)), np.ones((8, 8)))[:height, :width]
    for x, y, length in random.integers((0, 0, 4), (width, height, 30), (width * height // 400, 3)):
        patches[y:y + (length if x % 2 else 1), x:x + (1 if x % 2 else length)] = np.inf
    return patches


@pytest.mark.parametrize("seed", range(4))
def test_first_order_times_match_scikit_fmm(server, seed):
    """The goal is the first column, on even ground, so that both start from the same values."""
    costs = cluttered(seed, 101, 150, [0.5, 1, 1.7, 4])
    costs[:, :5] = 1
    level = np.ma.MaskedArray(np.ones(costs.shape), np.isinf(costs))
    level[:, 0] = 0
    expected = skfmm.travel_time(level, 1 / np.where(np.isinf(costs), 1, costs), order=1).filled(np.inf)
    times = field_of(grid_of(server, costs), [{"segment": [[0, 0], [0, 100]]}], order=1)
    assert times.dtype == np.float32 and np.isfinite(times).mean() > 0.8
    np.testing.assert_allclose(times, expected, rtol=0.5 / 30**2)  # the most that the causal gap of stencil.h adds


def test_times_are_in_world_units(server):
    grid = grid_of(server, np.full((60, 70), 3.0), cell_size=0.5, origin=[100, -20])
    y, x = np.mgrid[:60, :70]
    np.testing.assert_allclose(field_of(grid, [[105, -10]]), 1.5 * np.hypot(x - 10, y - 20), rtol=0.003)
    answer = grid.ask("flow", {"table": "field", "points": [[106.5, -8]]})
    assert (answer["times"], answer["directions"]) == ([7.5], [[-0.6, -0.8]])


def test_times_round_a_corner_are_close_to_the_taut_string(server):
    costs = np.ones((200, 200))
    costs[:120, 100] = np.inf
    times = field_of(grid_of(server, costs), [[20, 30]])
    y, x = np.mgrid[:100, 110:200]
    exact = math.dist((20, 30), (99.5, 119.5)) + 1 + np.hypot(x - 100.5, y - 119.5)
    excess = times[:100, 110:] - exact
    assert 0 <= excess.min() and excess.max() < 3


def test_flow_points_at_the_goal_on_open_ground(server):
    grid = server.put({"kind": "grid", "size": [200, 150]})
    field_of(grid, [[90, 70]])
    points = np.random.default_rng(1).uniform(0, (199, 149), (2000, 2))
    answer = grid.ask("flow", {"table": "field", "points": points.tolist()})
    distances = np.linalg.norm((90, 70) - points, axis=1)
    cosines = (np.array(answer["directions"]) * ((90, 70) - points)).sum(axis=1) / distances
    np.testing.assert_allclose(np.linalg.norm(answer["directions"], axis=1), 1, atol=2e-6)
    assert cosines.min() > math.cos(math.radians(5)) and np.median(cosines) > math.cos(math.radians(0.5))
    np.testing.assert_allclose(answer["times"], distances, rtol=0.005)


def test_flow_is_null_where_no_goal_can_be_reached(server):
    grid = server.put({"kind": "grid", "rows": ["..#.", "..#."]})
    assert np.isinf(field_of(grid, [[0, 0]])[:, 2:]).all()
    answer = grid.ask("flow", {"table": "field", "points": [[3, 0], [2, 1], [40, 0], [1, 0]]})
    assert (answer["times"], answer["directions"]) == ([None, None, None, 1], [None, None, None, [-1, 0]])
    assert grid.ask("path", {"table": "field", "from": [3, 0]})["reason"] == "disconnected"


@pytest.mark.parametrize("goal", [[15, 15], {"box": [[11, 11], [19, 19]]},
                                  {"circle": {"center": [15, 15], "radius": 4}}])
@pytest.mark.parametrize("kind, sort", [("grid", {}), ("grid", {"compact": True}), ("grid", {"turn_radius": 2}),
                                        ("mesh", {})])
def test_a_table_warns_while_all_its_goals_are_inside_something(server, kind, sort, goal):
    keep = {"id": "keep", "circle": {"center": [15, 15], "radius": 7}}
    ground = server.put({"kind": kind, "world": {"bounds": [[0, 0], [30, 30]], "obstacles": [keep]}})
    descent = {"table": "attack", "from": [3, 3]}
    assert "walkable" in ground.table("attack", {"type": "fmm", "goals": [goal], **sort}).ok()["warning"]
    assert ground.ask("path", descent)["reason"] == "goal_not_walkable"
    assert "warning" not in ground.table("either", {"type": "fmm", "goals": [goal, [2, 28]], **sort}).ok()
    ground.patch({"op": "remove_obstacle", "id": "keep"}).ok()
    assert ground.ask("path", descent)["status"] == "ok"
    assert "warning" not in ground.get("/tables/attack").ok()


@pytest.mark.parametrize("seed", range(3))
def test_following_the_flow_arrives(server, seed):
    costs = cluttered(seed, 70, 90, [1, 1, 3])
    costs[35, 45] = 1
    grid = grid_of(server, costs)
    times = field_of(grid, [[45, 35]])
    points = np.random.default_rng(seed).permutation(np.argwhere(np.isfinite(times)))[:100, ::-1].astype(float)
    for _ in range(1500):
        directions = grid.ask("flow", {"table": "field", "points": points.tolist()})["directions"]
        assert None not in directions
        points += 0.2 * np.array(directions)
        points = points[np.linalg.norm(points - (45, 35), axis=1) > 0.3]
        if not len(points):
            break
    assert not len(points)


@pytest.mark.parametrize("seed", range(3))
def test_table_paths_are_clear_and_about_the_cheapest(server, seed):
    """A path can cost well below its time, by slipping between cheap patches that touch only at a corner."""
    costs = cluttered(seed, 90, 130, [1, 2, 3])
    goals = [[10, 10], [120, 80]]
    costs[10, 10] = costs[80, 120] = 1
    grid = grid_of(server, costs)
    times = field_of(grid, goals)
    for y, x in np.random.default_rng(seed).choice(np.argwhere(np.isfinite(times) & (times > 30)), 40).tolist():
        answer = grid.ask("path", {"table": "field", "from": [x, y]})
        path = answer["path"]
        assert (answer["algorithm"], path[0]) == ("fmm", [x, y]) and path[-1] in goals
        rays = grid.batch("raycast", [{"from": a, "to": b} for a, b in zip(path, path[1:])])
        assert all(ray["clear"] for ray in rays)
        assert answer["cost"] <= 1.05 * times[y, x]
        assert answer["cost"] == pytest.approx(grid.ask("path", {"from": [x, y], "to_any": goals})["cost"], rel=0.1)


@pytest.mark.parametrize("count", [3, 500])
def test_many_goals_give_the_distance_to_the_nearest(server, count):
    goals = np.random.default_rng(count).integers(0, 200, (count, 2))
    y, x = np.mgrid[:200, :200]
    nearest = np.min([np.hypot(x - goal_x, y - goal_y) for goal_x, goal_y in goals], axis=0)
    times = field_of(server.put({"kind": "grid", "size": [200, 200]}), goals.tolist())
    np.testing.assert_allclose(times, nearest, atol=0.4)
    np.testing.assert_allclose(times[nearest <= 3], nearest[nearest <= 3], rtol=1e-6)


def test_an_edited_field_equals_a_fresh_one(server):
    grid, random = grid_of(server, cluttered(1, 100, 140, [1, 2])), np.random.default_rng(1)
    goals = [{"box": [[60, 40], [70, 50]]}]
    before = field_of(grid, goals)
    for x, y in random.integers(0, 97, (20, 2)).tolist():
        grid.patch({"op": "set_cells", "rect": [[x, y], [x + 2, y + 2]], "blocked": x % 2 == 0}).ok()
        repaired = times_of(grid)
    assert (repaired != before).any()
    np.testing.assert_array_equal(repaired, field_of(server.put(grid.export()), goals))


def test_a_field_takes_at_most_8_bytes_a_cell(server):
    grid = server.put({"kind": "grid", "size": [300, 257]})
    for goals in [[5, 5]], [[x, y] for x in range(0, 300, 9) for y in range(0, 257, 9)]:
        assert 4 * 300 * 257 <= grid.table("field", {"type": "fmm", "goals": goals}).ok()["bytes"] <= 8 * 300 * 257


@pytest.mark.parametrize("density", [0.01, 0.1, 1])
def test_all_pairs_match_scipy_in_at_most_8_bytes_a_pair(server, density):
    count, random = 260, np.random.default_rng(1)
    costs = random.uniform(0.01, 50, (count, count)) * (random.random((count, count)) < density) * (1 - np.eye(count))
    edges = [{"from": a, "to": b, "cost": costs[a, b], "directed": True} for a, b in np.argwhere(costs).tolist()]
    graph = server.put({"kind": "graph", "nodes": [{"id": node} for node in range(count)], "edges": edges})
    assert graph.table("all-pairs", {"type": "floyd_warshall"}).ok()["bytes"] <= 8 * count**2
    answer = graph.ask("matrix", {"from": list(range(count)), "to": list(range(count)), "next": True})
    expected, previous = csgraph.dijkstra(costs.T, return_predecessors=True)
    np.testing.assert_allclose(np.nan_to_num(np.array(answer["costs"], float), nan=np.inf), expected.T, atol=1e-6)
    assert answer["next"] == [[None if hop < 0 else str(hop) for hop in row] for row in previous.T.tolist()]


@pytest.mark.parametrize("named", [True, False])
def test_clusters_lead_a_search_round_walls(server, named):
    """Rooms of 16x16, in rows that are joined at alternate ends."""
    costs = np.ones((96, 96))
    for turn, y in enumerate(range(15, 95, 16)):
        costs[y, slice(0, 80) if turn % 2 else slice(16, 96)] = np.inf
    rooms = [{"box": [[x, y], [x + 15, y + 15]]} for y in range(0, 96, 16) for x in range(0, 96, 16)]
    grid = grid_of(server, costs)
    assert grid.table("rooms", {"type": "clusters", "rooms": rooms if named else None}).ok()["state"] == "ready"
    plain = grid.path([90, 5], [90, 90], algorithm="astar")
    guided = grid.path([90, 5], [90, 90], algorithm="astar", heuristic="cluster")
    assert plain["cost"] <= guided["cost"] <= 1.25 * plain["cost"]
    assert guided["expanded"] < plain["expanded"] / 2
    grid.patch({"op": "set_cells", "rect": [[90, 0], [90, 95]], "blocked": False}).ok()
    assert grid.path([90, 5], [90, 90], algorithm="astar", heuristic="cluster")["cost"] <= 1.25 * 85


def test_the_cluster_heuristic_needs_its_table(server):
    grid = server.put({"kind": "grid", "size": [9, 9]})
    grid.post("path", {"from": [0, 0], "to": [8, 8], "heuristic": "cluster"}).problem(404, "not_found")
