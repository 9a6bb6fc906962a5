"""Each allocation of a request fails in turn: it ends in an error or the right answer, and nothing leaks."""

import http.client
import itertools
import json

import pytest

from faults import FaultyServer
from navd import ROOT, Map
from wire import Wire, await_metric

# For each kind of map: a document, a table for it, edits, and queries. The table is named "t".
KINDS = {
    "grid": {
        "document": {"kind": "grid", "rows": ["..#" + "." * 67, ".~#" + "." * 67, "." * 70],
                     "legend": {"~": {"cost": 3, "area": "water"}}, "walls": [[[0, 0], [1, 0]]]},
        "tables": [{"type": "fmm", "goals": [[0, 0]], "area_costs": {"water": 2}}, {"type": "clusters"}],
        "edits": [{"op": "set_cells", "rect": [[62, 0], [66, 1]], "cost": 2, "area": "mud"},
                  {"op": "set_cells", "cells": [[5, 1]], "blocked": True},
                  {"op": "set_wall", "between": [[7, 0], [8, 0]], "blocked": True}],
        "connected": {"from": [0, 0], "to": [69, 0]},
        "queries": [
            ("path", {"from": [0, 0], "to": [69, 0], "smooth": "full", "agent_radius": 0.4, "forbid": ["water"],
                      "avoid": [{"circle": {"center": [30, 0], "radius": 0.6}}]}),
            ("path", {"from": [0, 0], "to": [2, 0], "partial": True}),
            ("path", {"from": [0, 0], "to_any": [[4, 0], [9, 2]], "algorithm": "ida_star"}),
            ("path", {"from": [69, 0], "table": "t"}),
            ("matrix", {"from": [[0, 0], [9, 1]], "to": [[69, 2], [2, 0]]}),
            ("flow", {"table": "t", "points": [[4, 1]]}),
            ("nearest", {"point": [2, 0], "reachable_from": [0, 0]}),
            ("raycast", {"from": [0, 1], "to": [9, 1]}),
            ("reach", {"from": [0, 0], "max_cost": 9}),
            ("follow", {"pos": [0, 2], "path": [[9, 2], [9, 0]], "distance": 4}),
        ],
    },
    "graph": {
        "document": {"kind": "graph", "nodes": [{"id": i, "pos": [i, i % 3]} for i in range(12)],
                     "edges": [{"from": i, "to": i + 1, "area": "road", "directed": i == 5} for i in range(11)]},
        "tables": [{"type": "floyd_warshall"}, {"type": "clusters"}],
        "edits": [{"op": "add_node", "id": "x", "pos": [5, 5]}, {"op": "add_edge", "from": 0, "to": "x", "area": "air"},
                  {"op": "add_edge", "from": "x", "to": 11}, {"op": "set_node", "id": 3, "pos": [3, 7]},
                  {"op": "remove_node", "id": 7}, {"op": "remove_edge", "from": 1, "to": 2}],
        "connected": {"from": 0, "to": 11},
        "queries": [
            ("path", {"from": 0, "to": 11, "algorithm": "floyd_warshall"}),
            ("path", {"from": [0, 0], "to": 11, "algorithm": "astar", "area_costs": {"road": 2}}),
            ("path", {"from": 11, "to": 0, "partial": True, "avoid": [{"node": 7}]}),
            ("path", {"from": 0, "to": 4, "algorithm": "dfs"}),
            ("matrix", {"from": [0, 11], "to": [3, 9], "next": True, "forbid": ["lava"]}),
            ("nearest", {"point": [4, 4]}),
            ("reach", {"from": 0, "max_cost": 9}),
        ],
    },
}
WORLD = {"bounds": [[0, 0], [8, 4]],
         "obstacles": [{"id": "crate", "polygon": [[3, 1], [5, 1], [4, 2], [5, 3], [3, 3]]}]}
ACROSS = {"from": [1, 2], "to": [7, 2]}
ON_ANY_WORLD = {
    "tables": [],
    "edits": [{"op": "add_obstacle", "id": "post", "box": [[6, 0], [6.5, 1]]}],
    "connected": ACROSS,
    "queries": [
        ("path", ACROSS | {"avoid": [{"segment": [[4, 3], [4, 4]]}]}),
        ("path", ACROSS | {"algorithm": "astar", "smooth": "full"}),
        ("path", ACROSS | {"partial": True, "max_cost": 3}),
        ("matrix", {"from": [[1, 2]], "to": [[7, 2], [7, 3]]}),
        ("reach", {"from": [1, 2], "max_cost": 4}),
    ],
}
KINDS |= {
    "mesh": ON_ANY_WORLD | {"document": {
        "kind": "mesh", "vertices": [[0, 0], [2, 0], [2, 4], [0, 4], [2, 0.5], [8, 0.5], [8, 4]],
        "polygons": [[0, 1, 2, 3], {"vertices": [4, 5, 6, 2], "cost": 2}],
        "links": [{"id": "jump", "from": [1, 1], "to": [7, 1.5], "cost": 30}],
        "world": {"obstacles": WORLD["obstacles"]}}},
    "quadtree": ON_ANY_WORLD | {"document": {"kind": "quadtree", "world": WORLD},
                                "queries": ON_ANY_WORLD["queries"][1:2]},
    "lattice": ON_ANY_WORLD | {"document": {"kind": "grid", "world": WORLD}, "queries": ON_ANY_WORLD["queries"][:1]},
    "corners": ON_ANY_WORLD | {"document": {"kind": "graph", "generate": "corners", "world": WORLD},
                               "edits": [{"op": "remove_obstacle", "id": "crate", "bridge": True}]},
}
INDEXED = {"tables": [{"type": "index"}], "queries": [
    ("path", ACROSS), ("path", {"from": [1, 2], "to_any": [[7, 2], [4, 2]], "stop_within": 1}),
    ("matrix", {"from": [[1, 2]], "to": [[7, 2], [7, 3]]})]}
UP = {"from": [1, 1, 0], "to": [7, 3, 2]}
KINDS["floors"] = {
    "document": json.loads((ROOT / "tests/fuzz/seeds/map/stairs.json").read_text()),
    "tables": [],
    "edits": [{"op": "add_region", "id": "ice", "box": [[4, 2], [8, 4]], "heights": [1, 2], "cost": 3}],
    "connected": UP,
    "queries": [
        ("path", UP | {"waypoints": "all", "smooth": "full"}),
        ("random", {"from": [1, 1, 0], "radius": 6, "count": 3, "seed": 1, "forbid": ["water"]}),
        ("hide", {"from": [1, 1, 0], "threats": [[1, 3, 0], [3, 3, 0]]}),
        ("flee", {"from": [1, 1, 0], "threats": [[1, 3, 0], [3, 3, 0]], "max_cost": 6}),
    ],
}
KINDS["grid"]["queries"] += [("random", {"from": [0, 0], "radius": 6, "seed": 1, "forbid": ["water"]}),
                             ("hide", {"from": [3, 0], "threats": [[5, 0]]})]
THROUGH = {"from": [0, 0, 0], "to": [17, 1, 2]}
KINDS["voxel"] = {
    "document": json.loads((ROOT / "tests/fuzz/seeds/map/voxels.json").read_text()),
    "tables": [],
    "edits": json.loads((ROOT / "tests/fuzz/seeds/patch/voxels.json").read_text())["edits"],
    "connected": THROUGH,
    "queries": [("path", THROUGH | {"smooth": "full", "area_costs": {"water": 2}, "agent_radius": 0.6, "snap": 9})],
}
KINDS["space"] = KINDS["voxel"] | {"document": {"kind": "voxel", "size": [18, 2, 3]}, "queries": [("path", THROUGH)]}
RACER = {"heading": 3, "speed": 2, "radius": 0.3, "max_speed": 6, "accel": 3, "braking": 6, "turn_radius": 1, "grip": 8}
KINDS["grid"]["queries"].append(
    ("steer", {"table": "t", "dt": 0.1, "vehicles": [RACER | {"pos": [x, 1]} for x in (20, 22)]}))
FILES = {"movingai3d": "voxel 18 2 2\n17 1 1\n",
         "polyanya": "mesh\n3\n3 1\n0 0\n4 0\n4 3\n1 3 1 2 3 0 0 0\n",
         "movingai": "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n", "dimacs": "p sp 3 2\na 1 2 5\na 2 3 1\n"}
URL = "/v1/maps/m"


def requests_of(kind):
    for index, table in enumerate(kind["tables"]):
        yield f"table{index}", ("PUT", URL + "/tables/t", table)
    yield "put", ("PUT", URL, kind["document"])
    yield "create", ("PUT", "/v1/maps/new", kind["document"])
    yield "clone", ("PUT", "/v1/maps/new", {"clone": "m"})
    yield "patch", ("PATCH", URL, {"edits": kind["edits"], "require_connected": [kind["connected"]]},
                    {"Idempotency-Key": "k"})
    yield "delete", ("DELETE", URL)
    yield "export", ("GET", URL + "/export")
    yield "geometry", ("GET", URL + "/geometry")
    shows_field = any(table["type"] == "fmm" for table in kind["tables"][:1])
    yield "image", ("GET", URL + "/image.png?width=40" + "&table=t" * shows_field)
    for index, (query, members) in enumerate(kind["queries"]):
        yield f"{query}{index}", ("POST", f"{URL}/{query}", members)
    yield "batch", ("POST", "/v1/batch", {"queries": [{"map": "m", "query": query, **members}
                                                      for query, members in kind["queries"][:3]]})


CASES = [pytest.param(kind, request, id=f"{name}-{label}")
         for name, kind in KINDS.items() for label, request in requests_of(kind)]
CASES += [pytest.param(kind | INDEXED, request, id=f"index-{name}-{label}")
          for name, kind in [("lattice", KINDS["lattice"]), ("grid", KINDS["grid"]), ("mesh", KINDS["mesh"] | {
              "document": {"kind": "mesh", "world": WORLD, "links": [{"id": "jump", "from": [1, 1], "to": [7, 1]}]}})]
          for label, request in requests_of(kind | INDEXED) if label.startswith(("path", "matrix")) or
          (label, name) == ("table0", "mesh")]
CASES += [pytest.param(KINDS["grid"], ("PUT", f"{URL}?format={name}", text.encode()), id=name)
          for name, text in FILES.items()]
CASES += [pytest.param(KINDS["grid"], ("PUT", f"{URL}?format={options}",
                                       (ROOT / "tests/fuzz/seeds/map" / name).read_bytes()), id=name)
          for name, options in [("roads.csv", "csv"), ("greys.png", "png"), ("ramp.obj", "obj"),
                                ("ramp.obj", "obj&bake=true"), ("level.tmj", "tiled&layer=walls")]]
CASES += [pytest.param(KINDS["floors"], ("PUT", "/v1/maps/new", {
    "kind": "mesh", "stitch": [{"map": "m"}, {"map": "m", "offset": [0, 4, 0]}]}), id="stitch")]
# Small, since each band of a march is an allocation.
NECK = {"document": {"kind": "mesh", "vertices": [[0, 0], [4, 2], [4, 2.02], [0, 4], [8, 0], [8, 4]],
                     "polygons": [[0, 1, 2, 3], [1, 4, 5, 2]],
                     "links": [{"id": "jump", "from": [7, 3], "to": [1, 2], "cost": 1}]}}
FIELDS = {
    "compact": (KINDS["lattice"], {"goals": [[1, 2]], "compact": True}, [7, 2]),
    "facing": ({"document": {"kind": "grid", "size": [4, 1]}}, {"goals": [[0, 0]], "turn_radius": 1}, [3, 0]),
    "voxels": ({"document": {"kind": "voxel", "size": [18, 2, 2]}}, {"goals": [[0, 0, 0]]}, [17, 1, 1]),
    "mesh": (NECK, {"goals": [[1, 2], {"box": [[0, 0], [1, 1]]}]}, [7, 2]),
}
for name, (kind, members, start) in FIELDS.items():
    table = {"type": "fmm", **members}
    CASES += [pytest.param(kind | {"tables": [table]}, request, id=f"field-{name}-{label}") for label, request in [
        ("table", ("PUT", URL + "/tables/t", table)), ("path", ("POST", URL + "/path", {"from": start, "table": "t"}))]]
CASES += [pytest.param(NECK | {"tables": []}, ("POST", URL + "/path", ACROSS | {"algorithm": "fmm"}), id="field-march")]


def reset(server, kind):
    for name in ("m", "new"):
        server.call("DELETE", f"/v1/maps/{name}")
    made = server.put(kind["document"], "m")
    for table in kind["tables"][:1]:
        made.table("t", table).ok()
    await_metric(server, "tables_behind", 0)


def versions(server):
    return [each["version"] for each in server.call("GET", "/v1/maps").ok()["maps"]]


def contents(server):
    return [(each["name"], Map(server, each["name"]).export(), [(t["name"], t["type"]) for t in each["tables"]])
            for each in server.call("GET", "/v1/maps").ok()["maps"]]


def answers(reply):
    """Without versions, which differ from one attempt to the next."""
    if reply.headers["Content-Type"] == "image/png":
        return [reply.body]
    return [{**each, "version": 0} for each in reply.json.get("results", [reply.json])]


def attempt(server, request, first, last):
    """The reply, or None if there was no memory even for the connection; and whether any allocation failed."""
    with server.failing(first, last), Wire(server) as wire:
        try:
            reply = wire.send(*request).reply()
        except (ConnectionError, http.client.HTTPException):
            reply = None
        return reply, server.control.counted >= first


@pytest.mark.parametrize("kind, sent", CASES)
def test_each_allocation_fails_in_turn(store, kind, sent):
    reads = sent[0] in ("GET", "POST")
    with FaultyServer("--threads", 1, store="memory" if reads else store) as server:
        reset(server, kind)
        before, versions_before = contents(server), versions(server)
        refusals, successes = 0, []
        for number in itertools.count(1):
            # Alone twice, since what one attempt leaves in a scratch shifts the numbers; then with all that follow.
            for last in (number, number, 1 << 60):
                reply, failed = attempt(server, sent, number, last)
                if reply is None or reply.status >= 300:
                    assert failed and (reply is None or reply.problem(507, "out_of_memory"))
                    assert versions(server) == versions_before
                    refusals += 1
                    if not reads and contents(server) != before:
                        assert "/tables/" in sent[1] and last > number  # there was no memory to put the old one back
                        reset(server, kind)
                        versions_before = versions(server)
                elif reads:
                    successes.append(answers(reply))
                else:
                    successes.append(contents(server))
                    reset(server, kind)
                    versions_before = versions(server)
            if not failed:
                break
        assert refusals > 0 and contents(server) == before
        for success in successes:
            assert all(got == right or got["error"]["code"] == "out_of_memory"
                       for got, right in zip(success, successes[-1], strict=True))
