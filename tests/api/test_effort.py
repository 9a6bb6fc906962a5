"""A question about a small place is not answered by flooding the map. `expanded` counts the work."""

import itertools
from random import Random

import pytest
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist

SPACES = {"grid": {"kind": "grid", "size": [2048, 2048]}, "voxel": {"kind": "voxel", "size": [200, 200, 200]}}


def pen(kind):
    """Walls round the cells from 100 to 104, and a point outside, one inside, and the nearest to that outside."""
    axes = 3 if kind == "voxel" else 2
    walls = []
    for axis in range(axes):
        for at in (99, 105):
            low, high = [99] * axes, [105] * axes
            low[axis], high[axis] = at - 0.2, at + 0.2
            walls.append({"box": [low, high]})
    rest = [102] * (axes - 1)
    return walls, [90] + rest, [101] + rest, [98] + rest


@pytest.mark.parametrize("kind", SPACES)
def test_a_goal_that_a_filter_shuts_in(server, kind):
    space = server.put(SPACES[kind])
    walls, outside, inside, nearest = pen(kind)
    answer = space.path(outside, inside, avoid=walls, algorithm="astar")
    assert (answer["reason"], answer["expanded"]) == ("disconnected", 0)
    answer = space.path(outside, inside, avoid=walls, partial=True)
    assert (answer["status"], answer["path"][-1], answer["cost"]) == ("partial", nearest, 8) and answer["expanded"] < 50
    assert space.ask("nearest", {"point": inside, "reachable_from": outside, "avoid": walls})["point"] == nearest
    points = space.ask("random", {"from": nearest, "radius": 5, "count": 300, "avoid": walls})["points"]
    assert not any(all(99 <= coordinate <= 105 for coordinate in point) for point in points)


@pytest.mark.parametrize("kind", SPACES)
def test_the_inside_of_a_large_obstacle_takes_no_memory(server, kind):
    space = server.put(SPACES[kind])
    size = SPACES[kind]["size"]
    space.patch({"op": "add_obstacle", "id": "all", "box": [[-1] * len(size), size]}).ok()
    summary = space.get().ok()
    assert summary["node_count"] == 0 and summary["bytes"] < 2 * space.summary["bytes"]


def test_a_teleporter_does_not_blind_the_search_on_a_mesh(server):
    rocks = [{"id": f"{x}-{y}", "box": [[x, y], [x + 3, y + 3]]} for x in range(5, 200, 10) for y in range(5, 200, 10)]
    mesh = server.put({"kind": "mesh", "world": {"bounds": [[0, 0], [200, 200]], "obstacles": rocks}})
    trip = {"start": [60, 61], "goal": [100, 111], "algorithm": "polyanya"}
    plain = mesh.path(**trip)
    mesh.patch({"op": "add_link", "id": "gate", "from": [1, 199], "to": [199, 1], "cost": 0}).ok()
    linked = mesh.path(**trip)
    assert linked["cost"] == plain["cost"] and linked["expanded"] < 1.5 * plain["expanded"]


@pytest.mark.parametrize("links", [1, 3, 8, 20, 60])
def test_teleporters_in_the_open_give_the_cheapest_chain(server, links):
    """Without walls the cheapest way is a Dijkstra search over the links' ends."""
    random = Random(links)
    points = [[round(random.uniform(0, 100), 2), round(random.uniform(0, 100), 2)] for _ in range(2 * links + 20)]
    costs = cdist(points, points)
    gates = []
    for i in range(0, 2 * links, 2):
        cost = random.uniform(0.01, 20)
        gates.append({"id": i, "from": points[i], "to": points[i + 1], "cost": cost, "directed": True})
        costs[i, i + 1] = min(costs[i, i + 1], cost)
    corners = range(0, 101, 10)
    squares = [[11 * y + x, 11 * y + x + 1, 11 * y + x + 12, 11 * y + x + 11] for x in range(10) for y in range(10)]
    mesh = server.put({"kind": "mesh", "vertices": [[x, y] for y in corners for x in corners], "polygons": squares,
                       "links": gates})
    cheapest = dijkstra(costs)
    for start, goal in itertools.permutations(range(2 * links, len(points)), 2):
        answer = mesh.path(points[start], points[goal], algorithm="polyanya", max_cost=cheapest[start, goal] + 1e-3)
        assert answer["cost"] == pytest.approx(cheapest[start, goal], abs=1e-5)


def test_a_long_chain_of_islands(server):
    count = 3000
    vertices = [[3 * i + x, y] for i in range(count) for x, y in ((0, 0), (2, 0), (2, 2), (0, 2))]
    links = [{"id": i, "from": [3 * i + 3.5, 1], "to": [3 * i + 1.5, 1], "directed": True} for i in range(count - 1)]
    mesh = server.put({"kind": "mesh", "vertices": vertices, "links": links,
                       "polygons": [list(range(4 * i, 4 * i + 4)) for i in range(count)]})
    assert len(mesh.ask("reach", {"from": [3 * 2000 + 1, 1], "max_cost": 1e6})["points"]) == 2001
    assert mesh.path([1, 1], [4, 1])["expanded"] == 0
