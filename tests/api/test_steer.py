"""The racer, under the vehicle model of the manual."""

import json
import math
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from navd import ROOT, Server
from racing import CAR, Track, lap, race, rows_of, winding_track

TRACK_FILE = ROOT / "server/demo/track.json"
DEMO_LAP = {"type": "fmm", "goals": [{"segment": [[100, 145], [100, 175]]}],
            "avoid": [{"segment": [[101, 145], [101, 175]]}]}


def car(x, y, heading=0, speed=0, **figures):
    return CAR | {"pos": [x, y], "heading": heading, "speed": speed} | figures


def put(server, cells, table, **members):
    made = server.put({"kind": "grid", "rows": rows_of(cells), **members})
    made.table("lap", table).ok()
    return made


def shortest_lap(made, track):
    return made.ask("flow", {"table": "lap", "points": [track.start.tolist()]})["times"][0]


def check_laps(made, track, count):
    length = shortest_lap(made, track)
    result = lap(made, track, track.grid(count), length / 20)
    assert max(result.times) < math.inf and result.wall_gap(track) > 0 and result.least_gap > 0
    assert count > 1 or length / result.times[0] >= 0.6 * CAR["max_speed"]


@pytest.mark.parametrize("seed, width, count", [(1, 14, 1), (2, 24, 1), (3, 18, 8)])
def test_laps_of_winding_tracks(server, seed, width, count):
    track = winding_track(seed, width, size=340)
    check_laps(put(server, track.cells, track.table()), track, count)


@pytest.mark.parametrize("seed, width, size", [(212, 12, 230), (204, 12, 260)])
def test_a_crowd_gets_through_hairpins_where_it_comes_to_a_halt(server, seed, width, size):
    """Rounded controls leave those that stop a trace of speed; and a leader must not wait for those behind it."""
    track = winding_track(seed, width, size)
    made = put(server, track.cells, track.table())
    result = lap(made, track, track.grid(8), shortest_lap(made, track) / 6)
    assert max(result.times) < math.inf and result.wall_gap(track) > 0 and result.least_gap > 0


def test_a_hairpin_that_it_only_just_gets_round(server):
    """Here the search for a line fails in some ticks and not in others."""
    track = winding_track(201, 14)
    made = put(server, track.cells, track.table())
    result = race(made, [car(148.1, 174.8, 0.45, 8)], lambda _, at: at[1] < 160, 6)
    assert result.times[0] < 6 and result.wall_gap(track) > 0


def test_a_lap_of_spielberg(server, shared):
    image = shared / "data/images/Spielberg_map.png"
    track = Track.spielberg(np.array(Image.open(image)))
    made = server.put(image.read_bytes(), parameters="?format=png")
    made.table("lap", track.table()).ok()
    check_laps(made, track, 1)


@pytest.mark.parametrize("kind, options", [
    ("grid", {"compact": True}), ("grid", {"agent_radius": 3, "avoid": [{"segment": [[104, 145], [104, 175]]}]}),
    ("mesh", {})])
def test_other_tables_lead_round_the_demo_track(server, kind, options):
    world = json.loads(TRACK_FILE.read_text())["world"]
    made = server.put({"kind": kind, "world": world})
    made.table("lap", DEMO_LAP | options).ok()
    vehicles = [car(70, 156, speed=9), car(70, 164)]  # they cross the finish, and then go all the way round
    result = race(made, vehicles, lambda a, b: a[0] < 60 <= b[0] and b[1] > 145, 18)
    assert max(result.times) < math.inf and result.least_gap > 0
    assert least_distance(np.concatenate(result.trails), world) > CAR["radius"]


def least_distance(points, world):
    rings = [np.array(ring) for ring in (world["outline"], *(each["polygon"] for each in world["obstacles"]))]
    starts = np.concatenate(rings)
    sides = np.concatenate([np.roll(ring, -1, 0) for ring in rings]) - starts
    offsets = points[:, None] - starts
    along = np.clip((offsets * sides).sum(-1) / (sides * sides).sum(-1), 0, 1)
    return np.linalg.norm(offsets - along[..., None] * sides, axis=-1).min()


def corner(width=20):
    """A straight along x, then a right angle towards +y."""
    cells = np.zeros((130, 200), bool)
    cells[10:10 + width, 5:190] = cells[10:125, 190 - width:190] = True
    return Track(cells, np.array([20, 20]), 0)


def past(y):
    return lambda before, after: after[1] >= y


TO_THE_END = {"type": "fmm", "goals": [{"box": [[160, 100], [199, 125]]}]}


@pytest.mark.parametrize("options", [{}, {"turn_radius": 8}])
def test_it_brakes_and_turns_in_before_a_corner(server, options):
    track = corner(14)
    result = race(put(server, track.cells, TO_THE_END | options), [car(20, 17, speed=60)], past(100), 6)
    before = [control for (x, _), control in zip(result.trails[0], result.controls[0]) if 140 < x < 174]
    assert max(each["brake"] for each in before) > 0.5 and max(each["steer"] for each in before) > 0.5
    assert result.times[0] < 6 and result.wall_gap(track) > 0


@pytest.mark.parametrize("start", [(60, 20, math.pi, 30), (60, 14, 1.5, 20), (100, 12, 0, 0), (181, 20, -2.8, 0)])
def test_pushed_off_its_line_it_recovers(server, start):
    track = corner(30)
    result = race(put(server, track.cells, TO_THE_END), [car(*start)], past(100), 12)
    assert result.times[0] < 12 and result.wall_gap(track) > 0


def test_it_turns_round_where_there_is_just_room(server):
    made = put(server, corner(30).cells, TO_THE_END)
    for y in range(17, 24):
        assert race(made, [car(50 + y, y, math.pi, 30)], lambda _, at: at[0] > 90, 8).times[0] < 8


def test_pushed_past_a_fork_it_takes_the_other_branch(server):
    cells = np.ones((100, 200), bool)
    cells[30:70, 50:150] = False
    made = put(server, cells, {"type": "fmm", "goals": [[185, 40]]})
    for y, side in ((45, -1), (75, 1)):
        result = race(made, [car(15, y, speed=20)], lambda _, at: math.dist(at, (185, 40)) < 2, 6)
        assert result.times[0] < 6 and all((y - 50) * side > 20 for x, y in result.trails[0] if 55 < x < 145)


@pytest.mark.parametrize("other", [car(90, 20), car(90, 25, speed=15), car(150, 20, math.pi, 15)],
                         ids=["parked", "slow", "oncoming"])
def test_it_gets_past_a_vehicle_that_does_not_listen(server, other):
    track = corner()
    result = race(put(server, track.cells, TO_THE_END), [car(20, 20, speed=40), dict(other)], past(100), 8, deaf=[1])
    assert result.times[0] < 6 and result.least_gap > 0 and track.clearance(result.trails[0]).min() > CAR["radius"]


def test_it_stops_for_a_wall_of_vehicles(server):
    track = corner(10)
    vehicles = [car(20, 15, speed=60), car(90, 12), car(90, 17)]
    result = race(put(server, track.cells, TO_THE_END), vehicles, past(100), 4, deaf=[1, 2])
    assert vehicles[0]["speed"] == 0 and result.least_gap > 0 and track.clearance(result.trails[0]).min() > 2


def test_it_keeps_off_thin_walls(server):
    walls = [[[50, y], [51, y]] for y in range(40)] + [[[x, 39], [x, 40]] for x in range(51, 80)]
    made = put(server, np.ones((70, 130), bool), {"type": "fmm", "goals": [[110, 15]]}, walls=walls)
    result = race(made, [car(10, 20)], lambda _, at: math.dist(at, (110, 15)) < 2, 6)
    fence = {"outline": [[50.5, -0.5], [50.5, 39.5], [79.5, 39.5], [50.5, 39.5001]], "obstacles": []}
    assert result.times[0] < 6 and least_distance(np.array(result.trails[0]), fence) > CAR["radius"]


def test_the_scale_of_the_map_does_not_matter(server):
    track, scale, origin = corner(), 1 / 64, 1000
    goal = {"box": [[origin + scale * value for value in end] for end in TO_THE_END["goals"][0]["box"]]}
    made = put(server, track.cells, {"type": "fmm", "goals": [goal]}, cell_size=scale, origin=[origin, origin])
    small = car(origin + 20 * scale, origin + 20 * scale, **{name: value * scale for name, value in CAR.items()})
    usual = race(put(server, track.cells, TO_THE_END), [car(20, 20)], past(100), 8).times[0]
    assert race(made, [small], past(origin + 100 * scale), 8).times[0] == pytest.approx(usual, rel=0.03)


def test_it_brakes_where_it_has_nowhere_to_go(server):
    cells = corner().cells
    cells[60:90, 20:90] = True
    made = put(server, cells, TO_THE_END)
    stranded = [car(40, 75, speed=10), car(-500, 9), car(100, 50), car(180, 105, 1.57, 10), car(30, 20, max_speed=0)]
    controls = made.ask("steer", {"table": "lap", "dt": 0.05, "vehicles": stranded})["controls"]
    assert [(each["throttle"], each["brake"]) for each in controls] == [(0, 1)] * 5
    assert made.ask("steer", {"table": "lap", "dt": 0.05, "vehicles": []})["controls"] == []


def test_extreme_figures_give_controls_in_range(server):
    made, random = put(server, corner().cells, TO_THE_END), np.random.default_rng(1)
    for _ in range(150):
        vehicles = [car(*random.uniform(10, 30, 2), random.normal(0, 9)) | {
            name: random.choice([1e-6, 0.01, 1e3, 1e9]) for name in random.choice([*CAR, "speed"], 3)} for _ in "ab"]
        query = {"table": "lap", "dt": random.choice([1e-6, 1 / 30, 1 / 30, 5, 1e9]), "vehicles": vehicles}
        for each in made.ask("steer", query)["controls"]:
            assert 0 <= each["throttle"] <= 1 and 0 <= each["brake"] <= 1 and -1 <= each["steer"] <= 1, query


def test_refusals(server):
    made = put(server, corner().cells, TO_THE_END)
    query = {"table": "lap", "dt": 0.05, "vehicles": [car(20, 20)]}
    for change, pointer in [({"dt": 0}, "/dt"), ({"dt": None}, "/dt"),
                            ({"vehicles": [car(1, 1, grip=None)]}, "/vehicles/0/grip"),
                            ({"vehicles": [car(1, 1), car(1, 1, speed=-1)]}, "/vehicles/1/speed"),
                            ({"vehicles": [car(1, 1, mass=3)]}, "/vehicles/0/mass")]:
        assert made.post("steer", query | change).problem(400, "invalid")["pointer"] == pointer
    for member in ({"snap": 2}, {"agent_radius": 2}):
        made.post("steer", query | member).problem(422, "unsupported")
    made.post("steer", query | {"table": "other"}).problem(404, "not_found")
    for document in ({"kind": "voxel", "size": [4, 4, 4]}, {"kind": "graph", "nodes": [{"id": 1, "pos": [0, 0]}]},
                     {"kind": "quadtree", "cell_size": 1, "world": {"bounds": [[0, 0], [9, 9]]}},
                     {"kind": "mesh", "vertices": [[0, 0, 0], [9, 1, 0], [0, 2, 9]], "polygons": [[0, 1, 2]]}):
        assert "flat meshes" in server.put(document).post("steer", query).problem(422, "unsupported")["detail"]


def test_the_guide_and_its_client():
    """Its commands race, close the shortcut, and race again."""
    blocks = re.findall("```sh\n(.*?)```", (ROOT / "docs/racing.md").read_text(), re.DOTALL)
    with Server("--map", f"track={TRACK_FILE}") as server:
        script = "".join(block for block in blocks if "./dev serve" not in block).replace("7070", str(server.port))
        script = re.sub("docs/examples/race.py", rf"'{sys.executable}' \g<0> --server 127.0.0.1:{server.port}", script)
        output = subprocess.run(["bash", "-ec", script], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    laps = [(int(number), float(seconds)) for number, seconds in re.findall(r"lap (\d) +([\d.]+) s", output)]
    first_race, closed = laps[:8], laps[8:]
    assert sorted(number for number, _ in first_race) == [1] * 4 + [2] * 4 and len(closed) == 1
    assert max(seconds for _, seconds in first_race) + 1 < closed[0][1] < 20
    assert '"throttle"' in output


def test_it_sets_off_from_anywhere_in_the_open(server):
    made = put(server, np.ones((130, 200), bool), TO_THE_END)
    places = np.random.default_rng(2).uniform(15, 80, (60, 2)).tolist()
    queries = [{"table": "lap", "dt": 1 / 30, "vehicles": [car(x, y, 0.6)]} for x, y in places]
    assert [answer["controls"][0]["throttle"] for answer in made.batch("steer", queries)] == [1] * 60
