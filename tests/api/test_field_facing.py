"""Fast Marching with facing, against the closed forms of Dubins paths."""

import math

import numpy as np
import pytest
from shapely.geometry import LineString, Point, box

from driving import dubins_length, random_poses, tightest_turn
from test_tables import cluttered, field_of, grid_of


def drive(grid, points, headings):
    """The times by flow, and the paths."""
    times = grid.ask("flow", {"table": "field", "points": points, "headings": headings})["times"]
    poses = [{"table": "field", "from": at, "heading": heading} for at, heading in zip(points, headings)]
    return times, grid.batch("path", poses)


def check_drivable(path, heading, radius):
    first_leg = np.subtract(path[1], path[0])
    assert abs(math.remainder(math.atan2(first_leg[1], first_leg[0]) - heading, 2 * math.pi)) < 0.06
    assert tightest_turn(path, radius) >= 0.98 * radius


@pytest.mark.parametrize("radius, cell_size", [(8, 1), (0.5, 0.25)])
def test_open_ground_gives_dubins_paths(server, radius, cell_size):
    grid = server.put({"kind": "grid", "size": [150, 150], "cell_size": cell_size, "origin": [-10, 5]})
    goal = [-10 + 75 * cell_size, 5 + 74.7 * cell_size]
    field_of(grid, [goal], turn_radius=radius)
    points, headings = random_poses(np.random.default_rng(1), 200, goal, 0.1 * radius, 74 * cell_size - 2 * radius)
    exact = np.array([dubins_length(at, heading, goal, radius) for at, heading in zip(points, headings)])
    times, answers = drive(grid, points, headings)
    assert np.min(times / exact) > 0.9999 and np.mean(times / exact) < 1.015 and np.max(times / exact) < 1.08
    np.testing.assert_allclose([answer["length"] for answer in answers], exact, rtol=1e-3)
    for answer, heading in zip(answers, headings):
        assert answer["path"][-1] == pytest.approx(goal)
        check_drivable(answer["path"], heading, radius)


@pytest.mark.parametrize("seed, radius, costs", [(1, 2.5, [1]), (2, 1.5, [0.5, 1, 4]), (3, 4, [1, 3])])
def test_every_finite_time_is_a_clear_path_that_costs_no_more(server, seed, radius, costs):
    ground, random = cluttered(seed, 60, 70, costs), np.random.default_rng(seed)
    ground[25:36, 30:41] = 1
    walls = [[[x, 10], [x, 11]] for x in range(15, 45)] + [[[50, y], [51, y]] for y in range(20, 50)]
    grid = grid_of(server, ground, walls=walls)
    field_of(grid, [[35, 30]], turn_radius=radius)
    cells = random.choice(np.argwhere(np.isfinite(ground)), 150)[:, ::-1]
    headings = random.uniform(-7, 7, len(cells)).tolist()
    times, answers = drive(grid, (cells + random.uniform(-0.45, 0.45, cells.shape)).tolist(), headings)
    solids = [box(x - 0.5, y - 0.5, x + 0.5, y + 0.5) for y, x in np.argwhere(np.isinf(ground))]
    solids += [LineString([(14.5, 10.5), (44.5, 10.5)]), LineString([(50.5, 19.5), (50.5, 49.5)])]
    savings = [answer["cost"] / time for time, answer in zip(times, answers) if time]
    assert len(savings) > 50 and np.mean(savings) > 0.95
    for time, answer, heading in zip(times, answers, headings):
        assert (time is None) == (answer["status"] == "unreachable")
        if time is not None:
            assert answer["path"][-1] == [35, 30] and answer["cost"] <= 1.005 * time
            line = LineString(answer["path"])
            assert not any(line.intersects(solid) for solid in solids)
            check_drivable(answer["path"], heading, radius)


@pytest.mark.parametrize("width, can_turn", [(1, False), (7, False), (11, True)])
def test_a_lane_must_be_wide_enough_to_turn_in(server, width, can_turn):
    grid = server.put({"kind": "grid", "size": [60, width]})
    field_of(grid, [[2, 0]], turn_radius=4)
    (towards, away), answers = drive(grid, [[40, 0.2]] * 2, [math.pi, 0])
    assert towards == pytest.approx(38, abs=0.1)
    assert (away is not None) == can_turn == (answers[1]["status"] == "ok")


def test_a_line_can_be_crossed_at_a_slant_and_a_shape_is_entered_at_its_edge(server):
    grid = server.put({"kind": "grid", "size": [80, 80]})
    field_of(grid, [{"segment": [[70.3, 0], [70.3, 79]]}, {"box": [[0, 0], [12, 12]]}], turn_radius=8)
    times, (slanted, square, inside) = drive(grid, [[68, 40], [30, 6], [5, 5]], [1, math.pi, 2])
    assert times[0] <= 2.3 / math.cos(1) + 1e-6 and slanted["path"][-1][0] == pytest.approx(70.3)
    assert times[1] == pytest.approx(18, abs=0.1) and Point(square["path"][-1]).distance(box(0, 0, 12, 12)) < 1e-5
    assert times[2] == 0 and inside["path"] == [[5, 5]]


def test_a_vehicle_that_steers_by_the_flow_arrives(server):
    grid = server.put({"kind": "grid", "size": [100, 100]})
    field_of(grid, [{"circle": {"center": [50, 50], "radius": 2}}], turn_radius=6)
    points, headings = map(np.array, random_poses(np.random.default_rng(2), 20, [50, 50], 20, 35))
    limits = 1.15 * np.array([dubins_length(at, heading, [50, 50], 6) for at, heading in zip(points, headings)])
    for driven in np.arange(0, limits.max(), 0.5):
        moving = np.linalg.norm(points - 50, axis=1) > 2
        assert (driven < limits[moving]).all()
        flow = grid.ask("flow", {"table": "field", "points": points.tolist(), "headings": headings.tolist()})
        wanted = np.arctan2(*np.transpose(flow["directions"])[::-1])
        headings += np.clip((wanted - headings + np.pi) % (2 * np.pi) - np.pi, -0.5 / 6, 0.5 / 6)
        points += 0.5 * moving[:, None] * np.stack([np.cos(headings), np.sin(headings)], 1)
    assert not moving.any()


def test_without_a_heading_the_best_is_taken(server):
    grid = server.put({"kind": "grid", "size": [70, 50]})
    times = field_of(grid, [[20, 25]], turn_radius=3)
    y, x = np.mgrid[:50, :70]
    np.testing.assert_allclose(times, np.hypot(x - 20, y - 25), rtol=0.04, atol=1e-4)
    assert grid.ask("path", {"from": [66.2, 3], "table": "field"})["path"] == [[66.2, 3], [20, 25]]
    by_url = grid.get("/flow?table=field&points=60,25&points=60,25&headings=3.141593&headings=0").ok()["times"]
    assert by_url[0] == pytest.approx(40, abs=0.01) and by_url[1] > 40 + 3 * math.pi


@pytest.mark.parametrize("query, members, status, pointer", [
    ("path", {"from": [1, 1], "table": "plain", "heading": 0}, 422, "/heading"),
    ("path", {"from": [1, 1], "to": [5, 5], "heading": 0}, 422, "/heading"),
    ("path", {"from": [1, 1], "table": "field", "heading": "north"}, 400, "/heading"),
    ("path", {"from": [1, 1], "table": "field", "smooth": "full"}, 422, "/smooth"),
    ("flow", {"points": [[1, 1]], "table": "plain", "headings": [0]}, 422, "/headings"),
    ("flow", {"points": [[1, 1]], "table": "field", "headings": [0, 1]}, 400, "/headings"),
    ("flow", {"points": [[1, 1]], "table": "field", "headings": []}, 400, "/headings"),
])
def test_a_heading_is_never_ignored(server, query, members, status, pointer):
    grid = server.put({"kind": "grid", "size": [9, 9]})
    field_of(grid, [[5, 5]], turn_radius=1)
    grid.table("plain", {"type": "fmm", "goals": [[5, 5]]}).ok()
    reply = grid.post(query, members)
    assert (reply.status, reply.json["pointer"]) == (status, pointer)
