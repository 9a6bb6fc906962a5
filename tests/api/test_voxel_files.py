"""Voxel maps in documents, files and the store, and what is refused on them."""

import math
import shutil

import pytest
from pytest import approx

from navd import ROOT, Map, Server

BOX = {"box": [[1, 1, 1], [2, 2, 2]]}
SPHERE = {"circle": {"center": [1, 1, 1], "radius": 1}}
CUBE = {"kind": "voxel", "size": [4, 4, 4]}


def test_layers_are_rows_of_symbols_or_numbers(server):
    made = server.put({"kind": "voxel", "layers": [["·~", "##"], [[None, 2], [None, 7]]], "moves": 6,
                       "legend": {"·": 1, "~": {"cost": 3, "area": "water"}, "7": 5}})
    answer = made.path([0, 0, 0], [1, 1, 1])
    assert answer["path"] == [[0, 0, 0], [1, 0, 0], [1, 0, 1], [1, 1, 1]] and answer["cost"] == 2 + 2.5 + 3.5


def test_many_costs_are_exported_as_numbers(server):
    layers = [[[1 + x / 7 + y + 3 * z for x in range(18)] for y in range(3)] for z in range(17)]
    assert server.put({"kind": "voxel", "layers": layers}).export()["layers"] == layers


def test_empty_space_and_solids_take_next_to_no_memory(server):
    made = server.put({"kind": "voxel", "size": [640, 640, 640]})
    assert made.summary["bytes"] < 640 ** 3 / 40 and made.summary["node_count"] == 640 ** 3
    made.patch({"op": "add_obstacle", "id": "rock", "box": [[15.5, 15.5, 15.5], [623.5, 623.5, 623.5]]}).ok()
    assert made.get().ok()["bytes"] < 640 ** 3 / 20 and made.get().ok()["node_count"] == 640 ** 3 - 608 ** 3
    assert server.put(made.export()).path([10, 30, 300], [30, 10, 300])["cost"] == approx(20 + 10 * math.sqrt(2))


@pytest.mark.parametrize("members, pointer", [
    ({}, "/layers"), ({"size": [2, 2, 2], "layers": [["."]]}, "/layers"), ({"layers": []}, "/layers"),
    ({"layers": ["..", ".."]}, "/layers/0"), ({"layers": [[".."], ["..", ".."]]}, "/layers/1"),
    ({"layers": [[".."], [".x"]]}, "/layers/1/0"), ({"layers": [[[1, 0]]]}, "/layers/0/0/1"),
    ({"size": [2, 2]}, "/size"), ({"size": [2, 2, 0]}, "/size"), ({"size": [2, 2, 1.5]}, "/size"),
    (CUBE | {"moves": 8}, "/moves"), (CUBE | {"origin": [0, 0]}, "/origin"), (CUBE | {"rows": ["."]}, "/rows"),
    (CUBE | {"cell_size": 1e-9}, "/cell_size")])
def test_bad_documents(server, members, pointer):
    assert server.call("PUT", "/v1/maps/bad", {"kind": "voxel"} | members).problem(400, "invalid")["pointer"] == pointer


@pytest.mark.parametrize("size", [[1000, 1000, 1000], [1e9, 1e9, 1e9], [1, 1, 200000000]])
def test_maps_past_the_limits(server, size):
    server.call("PUT", "/v1/maps/big", {"kind": "voxel", "size": size}).problem(413, "too_large")
    server.call("PUT", "/v1/maps/big?format=movingai3d", "voxel %d %d %d\n" % tuple(size)).problem(413, "too_large")


def test_what_voxels_do_not_take(server):
    made, trip = server.put(CUBE), {"from": [0, 0, 0], "to": [3, 3, 3]}
    for shape in ({"box": [[1, 1], [2, 2]]}, {"polygon": [[0, 0], [2, 0], [0, 2]]}, BOX | {"heights": [0, 1]}):
        made.patch({"op": "add_obstacle", "id": "a", **shape}).problem(422, "unsupported")
        assert made.post("path", trip | {"avoid": [shape]}).problem(422, "unsupported")["pointer"] == "/avoid/0"
    made.patch({"op": "set_wall", "between": [[0, 0, 0], [1, 0, 0]]}).problem(422, "unsupported")
    made.post("path", trip | {"algorithm": "jps"}).problem(422, "unsupported")
    made.post("path", trip | {"to": [3, 3]}).problem(400, "invalid")
    for definition in ({"type": "clusters"}, {"type": "floyd_warshall"}):
        made.table("t", definition).problem(422, "unsupported")
    for world in ({"bounds": [[0, 0], [4, 4]]}, {"agent_radius": 1}):
        server.call("PUT", made.url, CUBE | {"world": world}).problem(422, "unsupported")
    for members, pointer in [({"cells": [[0, 0]]}, "cells/0"), ({"cells": [[0, 0, 0], [0, 0]]}, "cells/1"),
                             ({"cells": [[0, 0, 4]]}, "cells/0"), ({"cells": [[0, 0, 0.5]]}, "cells/0"),
                             ({"rect": [[0, 0, 2], [3, 3, 1]]}, "rect")]:
        problem = made.patch({"op": "set_cells", "blocked": True, **members}).problem(400, "invalid")
        assert problem["pointer"] == f"/edits/0/{pointer}"


@pytest.mark.parametrize("document, point", [
    ({"kind": "grid", "size": [9, 9]}, [5, 5]), ({"kind": "mesh", "world": {"bounds": [[0, 0], [9, 9]]}}, [5, 5]),
    ({"kind": "graph", "nodes": [{"id": 1, "pos": [5, 5, 5]}]}, [5, 5, 5])])
def test_other_maps_take_no_solids(server, document, point):
    made = server.put(document)
    for solid in (BOX, SPHERE):
        made.patch({"op": "add_obstacle", "id": "a", **solid}).problem(400, "invalid")
        problem = made.post("path", {"from": point, "to": point, "avoid": [solid]}).problem(400, "invalid")
        assert problem["pointer"].startswith("/avoid/0/")
        if document["kind"] == "grid":
            made.table("t", {"type": "fmm", "goals": [solid]}).problem(400, "invalid")
            made.table("t", {"type": "clusters", "rooms": [solid]}).problem(400, "invalid")
            made.patch({"op": "set_cells", "cells": [[1, 1, 0]], "cost": 2}).problem(400, "invalid")


def test_a_file_lists_the_blocked_voxels(server):
    made = server.put("\ufeffVoxel 17 2 2\r\n\r\n16 1 0\r\n0\t0 1 \r\n16 1 0", parameters="?format=movingai3d")
    assert made.export()["layers"] == [["." * 17, "." * 16 + "#"], ["#" + "." * 16, "." * 17]]


@pytest.mark.parametrize("text, code, line", [
    ("type octile\n", "malformed", 1), ("voxel 2 2\n", "malformed", 1), ("voxel 2 0 2\n", "invalid", 1),
    ("voxel 2 2 2\n1 1\n", "malformed", 2), ("voxel 2 2 2\n1 1 1 1\n", "malformed", 2),
    ("voxel 2 2 2\n\n1 1 2\n", "invalid", 3), ("voxel 2 2 2\n-1 1 1\n", "invalid", 2)])
def test_bad_files(server, text, code, line):
    assert server.call("PUT", "/v1/maps/bad?format=movingai3d", text).problem(400, code)["line"] == line


@pytest.mark.parametrize("name, count", [("Simple", 2000), ("A1", 60)])
def test_scenarios_have_their_published_lengths(server, shared, name, count):
    file = shared / f"data/voxels/{name}.3dmap"
    made = server.put(file.read_bytes(), parameters="?format=movingai3d")
    trips = [list(map(float, line.split())) for line in open(f"{file}.3dscen").readlines()[2:2 + count]]
    answers = made.batch("path", [{"from": trip[:3], "to": trip[3:6], "timeout_ms": 60000} for trip in trips])
    assert [answer["cost"] for answer in answers] == approx([trip[6] for trip in trips], abs=2e-6)


STORED = {"kind": "voxel", "origin": [1, 2, 3], "cell_size": 2, "moves": 26,
          "legend": {"a": {"cost": 3, "area": "fog"}},
          "layers": [["." * 50] * 2, ["#a" + "." * 48, "." * 50], ["." * 50] * 2],
          "world": {"agent_radius": 0, "obstacles": [{"id": "crate", "box": [[20, 1, 2], [24, 5, 6]]}], "regions": [
              {"id": "smoke", "circle": {"center": [60, 3, 5], "radius": 4}, "cost": 2, "area": "fog"}]}}


@pytest.mark.parametrize("fixture", [None, "format-1-voxels.db"])
def test_a_stored_map_opens_whole(store, fixture):
    if fixture:
        shutil.copy(ROOT / "tests/api/fixtures" / fixture, store)
    else:
        with Server(store=store) as server:
            server.put(STORED, "cave").clone("copy").patch({"op": "set_cells", "cells": [[1, 0, 1]], "cost": 1}).ok()
    with Server(store=store) as server:
        assert Map(server, "cave").export() == STORED
        assert Map(server, "copy").export()["legend"] == {"a": {"cost": 1, "area": "fog"}}
        trip = [1, 2, 3], [99, 4, 5]
        assert Map(server, "cave").path(*trip)["cost"] == server.put(STORED).path(*trip)["cost"] > 100
