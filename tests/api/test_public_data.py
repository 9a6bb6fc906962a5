"""The public benchmark maps and the shared cases, where they lie beside the checkout."""

import subprocess
import sys

import pytest
from pytest import approx

from models import Network
from navd import SHARED


def named(pattern):
    return sorted(path.name for path in SHARED.glob(pattern)) or [pattern]


def scenarios(path):
    rows = [line.split()[-5:] for line in path.read_text().splitlines()[1:] if line.strip()]
    return [([float(row[0]), float(row[1])], [float(row[2]), float(row[3])], float(row[4])) for row in rows]


def costs(target, trips, **members):
    members |= {"waypoints": "none", "timeout_ms": 60000}
    queries = [{"from": start, "to": goal, **members} for start, goal, _ in trips]
    return [answer.get("cost", 0) for answer in target.batch("path", queries)]


@pytest.mark.parametrize("name", ["core.json", "search.json", "worlds.json", "levels.json"])
def test_the_shared_cases_pass(server, shared, name):
    command = [sys.executable, shared / "cases/run", server.url, shared / "cases" / name]
    run = subprocess.run(command, capture_output=True)
    assert run.returncode == 0, run.stdout


@pytest.mark.parametrize("name", named("data/grids/*.scen"))
def test_grid_scenarios_have_their_published_lengths(server, shared, name):
    path = shared / "data/grids" / name
    grid, trips = server.put(path.with_suffix("").read_bytes(), "grid", "?format=movingai"), scenarios(path)
    assert costs(grid, trips) == approx([length for *_, length in trips], abs=0.0051)
    some = trips[::len(trips) // 8]
    assert costs(grid, some, algorithm="astar") == approx([length for *_, length in some], abs=0.0051)


@pytest.mark.parametrize("name", named("data/meshes/*.scen") + ["arena.mesh.scen"])
def test_mesh_scenarios_have_their_true_lengths(server, shared, name):
    folder = shared / "data/meshes"
    mesh = server.put((folder / f"{name.split('.')[0]}.mesh").read_bytes(), "mesh", "?format=polyanya")
    trips = scenarios(folder / name.replace("arena.mesh", "arena-merged.computed"))
    assert costs(mesh, trips) == approx([length for *_, length in trips], rel=1e-5)
    some = trips[::len(trips) // 40]
    assert all(cost >= length * (1 - 1e-5) for cost, (*_, length) in zip(costs(mesh, some, algorithm="astar"), some))


def test_rome_agrees_with_scipy(server, shared):
    text, arcs = (shared / "data/graphs/rome99.gr").read_text(), {}
    for _, a, b, cost in (line.split() for line in text.splitlines() if line.startswith("a ")):
        arcs[a, b] = min(int(cost), arcs.get((a, b), 1e9))
    network, rome = Network(map(str, range(1, 3354)), arcs), server.put(text, parameters="?format=dimacs")
    sources = network.nodes[::200]
    expected = [[costs_from[node] for node in network.nodes] for costs_from in map(network.costs_from, sources)]
    assert costs(rome, [(sources[3], goal, 0) for goal in network.nodes[::30]]) == expected[3][::30]
    assert rome.ask("matrix", {"from": sources, "to": network.nodes})["costs"] == expected
