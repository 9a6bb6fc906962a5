"""Fast Marching in three dimensions, against the straight line, scikit-fmm and a search by steps."""

import math
import random

import numpy as np
import pytest
import skfmm

from test_tables import field_of, times_of
from voxel_model import Voxels, line_cost


@pytest.mark.parametrize("goal", [[30, 20, 17], [3.5, 40.5, 0.5], [50.2, 9.9, 30.3]])
def test_open_space_is_close_to_the_straight_line(server, goal):
    space = server.put({"kind": "voxel", "size": [60, 50, 40]})
    times = field_of(space, [goal])
    exact = np.linalg.norm(np.stack(np.indices((40, 50, 60))[::-1], -1) - goal, axis=-1)
    np.testing.assert_allclose(times[exact <= 3], exact[exact <= 3], rtol=1e-6)
    np.testing.assert_allclose(times, exact, rtol=0.005)
    points = np.random.default_rng(1).uniform(0, 39, (100, 3))
    flow = space.ask("flow", {"table": "field", "points": points.tolist()})
    distances = np.linalg.norm(goal - points, axis=1)
    np.testing.assert_allclose(flow["times"], distances, rtol=0.01)
    assert (np.sum(flow["directions"] * (goal - points), axis=1) > 0.99 * distances).all()


def test_first_order_times_match_scikit_fmm(server):
    model = Voxels(random.Random(1), (35, 30, 20), "#~r")
    model.symbols[:4], model.open[:4], model.cost[:4] = ".", True, 1  # where straight lines give the times
    costs = model.costs().transpose()
    times = field_of(server.put(model.document()), [{"box": [[-1, -1, -1], [0, 40, 40]]}], order=1)
    level = np.ma.MaskedArray(np.indices(costs.shape)[2].astype(float), np.isinf(costs))
    theirs = skfmm.travel_time(level, 1 / np.where(np.isinf(costs), 1, costs), order=1)
    reached = ~np.ma.getmaskarray(theirs)
    assert (np.isfinite(times) == reached).all()
    np.testing.assert_allclose(times[reached], theirs[reached], rtol=2e-3, atol=1e-6)


@pytest.mark.parametrize("seed, filters", [(1, {}), (2, {"area_costs": {"water": 3}, "forbid": ["draught"]}),
                                           (3, {"avoid": [{"box": [[9, 0, 0], [10, 14, 30]]}], "agent_radius": 0.7})])
def test_descents_are_clear_and_about_the_cheapest(server, seed, filters):
    model = Voxels(random.Random(seed), (24, 20, 18), "##~r", blocks=12, specks=0.01)
    space, costs = server.put(model.document()), model.costs(**filters)
    goal = model.open_cell(costs)
    cheapest = model.costs_from(model.steps(costs), goal)
    assert (np.isfinite(field_of(space, [goal], **filters)) == np.isfinite(cheapest.transpose())).all()
    starts = [model.open_cell(cheapest) for _ in range(8)]
    for start, answer in zip(starts, space.batch("path", [{"from": at, "table": "field"} for at in starts])):
        path = answer["path"]
        assert (tuple(path[0]), tuple(path[-1])) == (start, goal)
        assert answer["cost"] == pytest.approx(sum(line_cost(costs, *leg)[0] for leg in zip(path, path[1:])), rel=1e-4)
        assert 0.7 * cheapest[start] <= answer["cost"] <= 1.15 * cheapest[start]
        assert space.path(start, goal, algorithm="fmm", **filters)["cost"] == pytest.approx(answer["cost"], rel=0.02)


@pytest.mark.parametrize("seed, members", [(1, {}), (2, {"order": 1}), (3, {"agent_radius": 0.8})])
def test_a_repaired_field_equals_a_fresh_one(server, seed, members):
    model = Voxels(random.Random(seed), (40, 34, 20), "#~", blocks=8, specks=0.002)
    space = server.put(model.document())
    goals = [model.open_cell(model.costs()), {"circle": {"center": [30, 8, 9], "radius": 2.5}}]
    field_of(space, goals, **members)
    for _ in range(12):
        space.patch(model.random_edit()).ok()
        np.testing.assert_array_equal(times_of(space), field_of(space, goals, **members))


def test_times_are_in_world_units(server):
    space = server.put({"kind": "voxel", "size": [30, 4, 20], "cell_size": 0.5, "origin": [10, 20, 30]})
    assert field_of(space, [[10, 20, 30]])[19, 3, 29] == pytest.approx(0.5 * math.hypot(29, 3, 19), rel=0.005)
    assert space.ask("path", {"from": [24, 21, 39], "table": "field"})["path"][-1] == [10, 20, 30]
