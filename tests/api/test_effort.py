"""A question about a small place is not answered by flooding the map. `expanded` counts the work."""

import pytest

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
