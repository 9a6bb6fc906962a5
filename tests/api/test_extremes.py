"""No number, however tiny or vast, brings the server down or comes back as something that is not JSON."""

import pytest
from pytest import approx

from extremes import FLAGS, play
from navd import Server


def test_requests_with_extreme_numbers():
    with Server(*FLAGS) as server:
        assert sum(play(server, seed) for seed in range(150)) > 1000


@pytest.mark.parametrize("members", [{"kind": "mesh"}, {"kind": "graph", "generate": "corners"}], ids=str)
@pytest.mark.parametrize("shape", ["segment", "box"])
@pytest.mark.parametrize("size", [1e-200, 5e-324])
def test_an_obstacle_whose_size_squared_is_zero_blocks_as_a_point_does(server, members, shape, size):
    def way_round(corner):
        world = {"bounds": [[-5, -5], [5, 5]], "agent_radius": 0.5, "obstacles": [{shape: [[0, 0], corner]}]}
        return server.put(members | {"world": world}).path([-4, -0.1], [4, -0.1])["cost"]

    assert way_round([size, size]) == approx(way_round([0, 0]), abs=0.002) != 8


@pytest.mark.parametrize("radius", [1e-29, 1e-15, 1e-9])
def test_random_within_less_than_coordinates_can_tell_gives_the_start(server, radius):
    mesh = server.put({"kind": "mesh", "vertices": [[19, 3.4, 0], [0, 3.4, 14], [0, 3.4, 0]], "polygons": [[0, 1, 2]]})
    for start in ([0, 3.4, 1.994577], [3.3, 3.4, 0], [3.3, 3.4, 1.1]):
        assert mesh.ask("random", {"from": start, "radius": radius, "timeout_ms": 2000})["points"] == [start]
