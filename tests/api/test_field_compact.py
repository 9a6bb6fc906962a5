"""Compact fields, against whole ones."""

import numpy as np
import pytest

from test_tables import cluttered, field_of, grid_of


def costs_of_descents(grid, starts, goals):
    answers = grid.batch("path", [{"from": at, "table": "field"} for at in starts])
    assert all(answer["path"][-1] in goals for answer in answers)
    return np.array([answer["cost"] for answer in answers])


def compare(grid, goals, count):
    """Returns the compact table's bytes a cell, and the times of both."""
    whole = field_of(grid, goals)
    starts = np.random.default_rng(1).choice(np.argwhere((whole > 0) & np.isfinite(whole)), count)[:, ::-1].tolist()
    expected = costs_of_descents(grid, starts, goals)
    compact = field_of(grid, goals, compact=True)
    assert (np.isfinite(compact) == np.isfinite(whole)).all()
    assert np.mean(costs_of_descents(grid, starts, goals) / expected) < 1.02
    return grid.get("/tables/field").ok()["bytes"] / whole.size, whole, compact


@pytest.mark.parametrize("seed, costs", [(1, [1]), (2, [0.5, 1, 4]), (3, [1e-4, 1, 1e6])])
def test_times_are_within_a_tenth_of_a_cell_and_every_descent_arrives(server, seed, costs):
    ground = cluttered(seed, 93, 131, costs)
    ground[20, 20] = ground[70, 100] = 1
    grid = grid_of(server, ground, walls=[[[60, y], [61, y]] for y in range(10, 80)])
    _, whole, compact = compare(grid, [[20, 20], [100, 70]], 400)
    reached = np.isfinite(whole)
    assert (abs(compact[reached] - whole[reached]) <= 0.1001 * ground[reached]).all()


def test_open_ground_takes_few_bytes(server):
    grid = server.put({"kind": "grid", "size": [400, 400]})
    assert compare(grid, [[100, 250]], 20)[0] < 0.35
    assert grid.ask("flow", {"table": "field", "points": [[101, 252]]})["times"] == [round(5**0.5, 6)]


def test_the_frozen_sea_takes_under_a_byte_a_cell(server, shared):
    grid = server.put((shared / "data/grids/TheFrozenSea.map").read_bytes(), parameters="?format=movingai")
    assert compare(grid, [grid.ask("nearest", {"point": [500, 520]})["point"]], 60)[0] < 1
