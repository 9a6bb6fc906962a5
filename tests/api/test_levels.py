"""OBJ files, baking and stitching. Bakes are held against Recast and Detour run on their own."""

import itertools
import math
import re
import shutil
from random import Random

import numpy as np
import pytest
from pytest import approx
from scipy.sparse import csgraph, csr_matrix

from level_model import Level, beside_detour
from navd import ROOT, Map, Server

RAMP = "v 0 0 0\nv 4 0 0\nv 4 0 4\nv 0 0 4\nv 8 3 0\nv 8 3 4\nf 1 2 3 4\nf 2 5 6 3\n"
BAKE = "?format=obj&bake=true"
UPSTAIRS = [20, 0, 10], [20, 4, 10]


def ramp_cost(server, text, options=""):
    return server.put(text, parameters="?format=obj" + options).path([0, 0, 2], [8, 3, 2])["cost"]


@pytest.mark.parametrize("text", [
    RAMP, RAMP.replace("\n", "\r\n"), RAMP.replace("\n", "\r"), "\ufeff" + RAMP.strip(), RAMP.replace(" ", "\t  "),
    RAMP.replace("\n", " # note\n\n"), RAMP.replace("f 1 2", "f 1 \\\n 2"), RAMP.upper(),
    RAMP.replace(" 3 4\nf 1", " 3,0 4e0 1.0\nf 1"), re.sub("(v .*)", r"\1 0.5 0.5 0.5", RAMP),
    "mtllib a b.mtl\no Floor\nvt 0 0\nvn 0 1 0\ns off\nusemtl stone\nl 1 2\n" +
    RAMP.replace("f 2 5 6 3", "f 2/1/1 5//1 6/1 3/9/9"),
    "f 1 2 3 4\n" + RAMP.replace("f 1 2 3 4\n", ""),
    "v 0 0 0\nv 4 0 0\nv 4 0 4\nv 0 0 4\nf -1 -2 -3 -4\n"
    "v 4 0 0.0001\nv 8 3 0\nv 8 3 4\nv 4 0 4\nf -4 -3 -2\nf -4 -2 -1\n",
    b"# caf\xe9\n" + RAMP.encode()])
def test_an_obj_file_reads_the_same_however_it_is_written(server, text):
    assert ramp_cost(server, text) == 9


def test_a_face_may_be_large_and_concave(server):
    ring = [(r * math.cos(i * math.tau / 600), r * math.sin(i * math.tau / 600)) for i, r in enumerate([50, 49] * 300)]
    text = "".join(f"v {x} {y} {x / 2}\n" for x, y in ring) + "f " + " ".join(map(str, range(1, 601)))
    star = server.put(text, parameters="?format=obj&up=z")
    assert star.path([-40, 0, -20], [40, 0, 20])["cost"] == approx(80 * 1.25 ** 0.5)


@pytest.mark.parametrize("text, line, cause", [
    (RAMP + "f 1 2 7\n", 9, "no vertex 7"), (RAMP + "f 0 1 2\n", 9, "count from 1"),
    ("v 1 2 3\nf -2 1 1\n", 2, "no vertex -2"), (RAMP + "f 1 2\n", 9, "3 corners"),
    ("v 1 2\n" + RAMP, 1, "three numbers"), ("v 1 nan 2\n" + RAMP, 1, "three numbers"),
    (RAMP + "f 1 2 x\n", 9, "vertex's number"), ("My level\n" + RAMP, 1, "comment"),
    ("v 0 0 0\nv 1 1 1\n", 2, "no faces"),
    (RAMP + "f 1 3 2 4\n", 9, "crosses"), (RAMP.replace("\n", ""), 1, "curl -T")])
def test_a_bad_obj_file_is_refused_with_its_line(server, text, line, cause):
    problem = server.call("PUT", "/v1/maps/bad?format=obj", text).json
    assert (problem["status"], problem["line"]) == (400, line) and cause in problem["detail"]


def test_a_summary_shows_a_bad_export(server):
    cracked = RAMP.replace("f 2 5 6 3", "v 4.01 0 0\nv 4.01 0 4\nf 7 5 6 8\nf 1 1 2\nf 1 2 7")
    summary = server.put(cracked, parameters="?format=obj").summary
    assert (summary["islands"], summary["degenerate_faces"], summary["up"]) == (2, 2, "y")
    assert ramp_cost(server, cracked, "&weld=0.02") == 9


@pytest.mark.parametrize("name, faces", [("unity_sample_navmesh.obj", 35), ("level.nav.obj", 552)])
def test_exported_navigation_meshes_load_with_their_own_islands(server, shared, name, faces):
    text = (shared / "data/meshes" / name).read_text()
    mesh, level = server.put(text, parameters="?format=obj"), Level.read(text)
    corners = [[tuple(level.vertices[i]) for i in triangle] for triangle in level.triangles]
    centres = [[sum(axis) / 3 for axis in zip(*triangle)] for triangle in corners]
    neighbours = [(i, j) for i, j in itertools.combinations(range(faces), 2)
                  if len(set(corners[i]) & set(corners[j])) == 2]
    answers = mesh.batch("path", [{"from": centres[i], "to": centres[j]} for i, j in neighbours])
    sides = csr_matrix((np.ones(len(neighbours)), tuple(zip(*neighbours))), shape=(faces, faces))
    assert mesh.summary["islands"] == csgraph.connected_components(sides, directed=False)[0]
    assert len(corners) == faces and {answer["status"] for answer in answers} == {"ok"}


@pytest.mark.parametrize("up", "yz")
def test_a_baked_house_has_two_floors_joined_by_its_stairs(server, up):
    def turned(x, y, z):
        return [x, y, z] if up == "y" else [x, -z, y]

    house = server.put(Level().house(0, 0).obj(up), parameters=f"{BAKE}&up={up}")
    for target in (house, server.put(house.export())):
        path = target.path(*(turned(*point) for point in UPSTAIRS), waypoints="all")["path"]
        path = path if up == "y" else [[x, z, -y] for x, y, z in path]
        assert path[0] == approx(UPSTAIRS[0], abs=0.21) and path[-1] == approx(UPSTAIRS[1], abs=0.21)
        assert all(3 < x < 13 and z < 4 for x, y, z in path if 0.7 < y < 3.5) and len(path) > 4
    assert server.put(Level().house(0, 0).obj(up), parameters=f"{BAKE}&up={up}&max_climb=0.2").path(
        *(turned(*point) for point in UPSTAIRS))["reason"] == "disconnected"


def test_an_obstacle_on_a_bake_grows_by_the_agent(server):
    house = server.put(Level().house(0, 0).obj(), parameters=BAKE + "&agent_radius=0.9")
    house.patch({"op": "add_obstacle", "id": "post", "box": [[17, 9], [19, 11]], "heights": [3, 5]}).ok()
    assert house.ask("raycast", {"from": [14, 4, 10], "to": [22, 4, 10]})["hit"][0] == approx(16.1)
    assert house.ask("raycast", {"from": [14, 0, 10], "to": [22, 0, 10]})["clear"]


def test_a_bake_keeps_the_heights_of_hills_and_has_no_seams(server):
    level = Level().hills(Random(1), 90, 0)
    hills = server.put(level.obj(), parameters=BAKE + "&max_slope=70")
    inner = [point for point in level.vertices[::28] if 3 < min(point[0], point[2]) and max(point[0], point[2]) < 87]
    found = [answer["point"] for answer in hills.batch("nearest", [{"point": point} for point in inner])]
    errors = [math.dist(*pair) for pair in zip(inner, found)]
    assert hills.summary["islands"] == 1 and max(errors) < 0.8 and sum(errors) / len(errors) < 0.35
    rays = [{"from": a, "to": b} for a, b in zip(found, reversed(found))]
    assert all(answer["clear"] for answer in hills.batch("raycast", rays))


def check_beside_detour(server, level, text):
    agreement, ours, theirs = beside_detour(server.put(text, parameters=BAKE), level, 1000)
    assert agreement >= 0.99 and ours <= theirs


@pytest.mark.parametrize("seed", range(2))
def test_paths_on_a_bake_are_as_good_as_detours(server, seed):
    level = Level().hills(Random(seed), 80, 40).house(90, 10)
    check_beside_detour(server, level, level.obj())


@pytest.mark.parametrize("name", ["dungeon.obj", "nav_test.obj", "level.obj"])
def test_paths_on_public_levels_are_as_good_as_detours(server, shared, name):
    text = (shared / "data/levels" / name).read_text()
    check_beside_detour(server, Level.read(text), text)


@pytest.mark.threaded
def test_a_bake_is_the_same_on_any_number_of_threads():
    text, exports = Level().hills(Random(2), 100, 20).obj(), []
    for threads in (1, 4):
        with Server("--threads", threads) as server:
            exports.append(server.put(text, parameters=BAKE).export())
    assert exports[0] == exports[1]


def test_a_level_far_from_the_origin_bakes_as_one_near_it(server):
    near, far = (server.put(Level().house(x, x).obj(), parameters=BAKE).path([x + 20, 0, x + 10], [x + 20, 4, x + 10])
                 for x in (0, 3e7))
    assert far["cost"] == approx(near["cost"], rel=0.03)


FLOOR = "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n"


@pytest.mark.parametrize("text, options, status, named", [
    (FLOOR, "&agent_radius=5", 400, "agent_radius"), (FLOOR, "&up=z", 400, "max_slope"),
    (FLOOR.replace("1 2 3 4", "4 3 2 1"), "", 400, "winding"), (FLOOR.replace("v 9 0", "v 9 20"), "", 400, "max_slope"),
    (FLOOR, "&bounds=20,0,20&bounds=30,5,30", 400, "bounds"), (FLOOR, "&bounds=0,0&bounds=9,9", 400, "bounds"),
    (FLOOR.replace("9", "90000"), "", 413, "cell_size"), (FLOOR.replace("9", "9000"), "", 413, "cell_size"),
    (FLOOR + "v 0 5000 0\nf 1 2 5\n", "", 413, "cell_height"), (FLOOR, "&agent_height=90", 413, "cell_height"),
    (FLOOR, "&cell_size=0.002", 413, "cell_size"), (FLOOR, "&max_slope=91", 400, "max_slope"),
    (FLOOR, "&bounds=0,0,0,9,9,9", 400, "twice")])
def test_a_bake_that_cannot_work_names_what_to_change(server, text, options, status, named):
    problem = server.call("PUT", f"/v1/maps/bad{BAKE}{options}", text).json
    assert problem["status"] == status and named in problem["detail"]


def test_bounds_make_a_huge_level_small_and_bake_options_need_bake(server):
    corner = server.put(FLOOR.replace("9", "90000"), parameters=BAKE + "&bounds=10,-1,10&bounds=30,1,20")
    assert [[x, z] for x, _, z in corner.summary["bounds"]] == [[10, 10], [30, 20]]
    assert "bake=true" in server.call("PUT", "/v1/maps/bad?format=obj&agent_radius=1", FLOOR).json["detail"]


def test_bakes_of_neighbouring_bounds_stitch_into_one(server):
    text = Level().hills(Random(3), 60, 0).obj()
    whole, west, east = (server.put(text, parameters=f"{BAKE}&max_slope=70&bounds={low},-99,0&bounds={high},99,60")
                         for low, high in ((0, 60), (0, 31), (31, 60)))
    joined = server.put({"kind": "mesh", "stitch": [{"map": west.name}, {"map": east.name}]})
    assert joined.summary["islands"] == 1
    for z in range(4, 58, 3):
        ends = [5, 0, z], [55, 0, 60 - z]
        answer = joined.path(*ends, snap_height=9)
        assert len(answer["path"]) == 2 and answer["cost"] == approx(whole.path(*ends, snap_height=9)["cost"], rel=0.02)


def test_stitched_parts_keep_their_costs_doors_and_links(server):
    room = server.put({"kind": "mesh", "vertices": [[0, 0], [10, 0], [10, 4], [0, 4]],
                       "polygons": [{"vertices": [0, 1, 2, 3], "cost": 2, "area": "mud"}],
                       "links": [{"id": "hop", "from": [1, 3], "to": [3, 3], "cost": 1}],
                       "world": {"obstacles": [{"id": "door", "box": [[5, 0], [6, 4]], "enabled": False}]}})
    field = server.put({"kind": "mesh", "world": {"bounds": [[0, -5], [7, 9]]}})
    home = {"id": "home", "from": [27, 3], "to": [0, 3], "cost": 2, "directed": True}
    zone = server.put({"kind": "mesh", "links": [home],
                       "stitch": [{"map": room.name}, {"map": field.name, "offset": [10.0005, 0]},
                                  {"map": room.name, "offset": [17, 0]}]})
    server.call("DELETE", room.url).ok()
    answer = zone.path([0, 3], [27, 3])
    assert answer["cost"] == approx(41, abs=0.01) and [link["id"] for link in answer["links"]] == ["hop", "2:hop"]
    assert zone.path([27, 3], [0, 3])["cost"] == 2 and zone.path([0, 3], [27, 3], area_costs={"mud": 2})["cost"] > 70
    zone.patch({"op": "set_obstacle", "id": "2:door", "enabled": True}).ok()
    assert zone.path([0, 3], [21, 3])["status"] == "ok" and zone.path([0, 3], [27, 3])["status"] == "unreachable"


def test_stitching_refuses_what_does_not_go_together(server):
    ramp = server.put(RAMP, parameters="?format=obj")
    flat = server.put({"kind": "mesh", "world": {"bounds": [[0, 0], [1, 1]]}})
    grid = server.put({"kind": "grid", "size": [1, 1]})
    for part, status, pointer in [({"map": "nowhere"}, 404, "map"), ({"map": grid.name}, 422, "map"),
                                  ({"map": flat.name}, 400, "map"),
                                  ({"map": ramp.name, "offset": [1, 2]}, 400, "offset"),
                                  ({"map": ramp.name, "offset": [1e9, 0, 0]}, 413, "offset")]:
        problem = server.call("PUT", "/v1/maps/bad", {"kind": "mesh", "stitch": [{"map": ramp.name}, part]}).json
        assert (problem["status"], problem["pointer"]) == (status, f"/stitch/1/{pointer}")
    higher = server.put({"kind": "mesh", "stitch": [{"map": ramp.name}, {"map": ramp.name, "offset": [8, 3, 0]}]})
    assert higher.path([0, 0, 2], [16, 6, 2])["cost"] == 18


def test_a_store_with_levels_opens(store):
    """The fixture has the house of level_model.py, baked, with a door upstairs; and RAMP with a degenerate face."""
    shutil.copy(ROOT / "tests/api/fixtures/format-1-levels.db", store)
    with Server(store=store) as server:
        house, ramp = Map(server, "house"), Map(server, "ramp")
        assert house.path(*UPSTAIRS)["reason"] == "disconnected"
        house.patch({"op": "remove_obstacle", "id": "door"}).ok()
        assert house.path(*UPSTAIRS)["cost"] == approx(36.405545)
        assert ramp.path([0, 0, 2], [8, 3, 2])["cost"] == 9 and ramp.get().ok()["degenerate_faces"] == 1
