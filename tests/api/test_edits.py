"""Edits of graphs and grids: right after any sequence, all or none, and never stale."""

import threading
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from pytest import approx

from models import Graph, Grid

MODELS = {
    "graph": lambda random: Graph(random, 40),
    "graph without positions": lambda random: Graph(random, 25, positions=False, degree=1.6),
    "grid": lambda random: Grid(random, 70, 9, "......~#"),
    "walled grid": lambda random: Grid(random, 9, 70, ".......#", walls=80),
}


@pytest.mark.parametrize("kind", MODELS)
def test_a_map_and_its_export_agree_with_the_model_after_any_edits(server, kind):
    model = MODELS[kind](Random(kind))
    random, edited = model.random, server.put(model.document())
    for version in range(2, 50):
        edits = [model.apply(model.random_edit()) for _ in range(random.choice([1, 1, 1, 6]))]
        assert edited.patch(*edits).ok()["version"] == version
        network = model.network()
        assert edited.get().ok()["node_count"] == len(network.nodes)
        start, goals = random.choice(network.nodes), random.choices(network.nodes, k=12)
        costs = network.costs_from(start)
        for copy in [edited] + ([server.put(edited.export())] if version % 8 == 0 else []):
            for algorithm in ["auto", "astar"] + ["floyd_warshall"] * ("graph" in kind):
                answers = copy.batch("path", [{"from": start, "to": goal, "algorithm": algorithm} for goal in goals])
                assert [answer.get("cost") for answer in answers] == approx([costs.get(g) for g in goals], abs=1e-6)
                assert all(answer["expanded"] == 0 for answer in answers if answer["status"] == "unreachable")


@pytest.mark.threaded
@pytest.mark.parametrize("kind", ["graph", "grid"])
def test_each_answer_is_right_for_the_version_that_it_names(server, kind):
    model = MODELS[kind](Random(7))
    live, networks, acknowledged, done = server.put(model.document()), {1: model.network()}, [1], threading.Event()
    places = list(networks[1].nodes)

    def read(seed):
        random, seen = Random(seed), []
        while not done.is_set() and len(seen) < 3000:
            start, goal, floor = random.choice(places), random.choice(places), acknowledged[0]
            algorithm = random.choice(["auto", "dijkstra", "floyd_warshall" if kind == "graph" else "astar"])
            reply = live.post("path", {"from": start, "to": goal, "algorithm": algorithm})
            if reply.status == 200:
                assert reply.json["version"] >= floor
                seen.append((start, goal, reply.json))
            else:
                reply.problem(422, "unknown_id")
        return seen

    with ThreadPoolExecutor(8) as pool:
        readers = [pool.submit(read, seed) for seed in range(8)]
        try:
            for _ in range(60):
                acknowledged[0] = live.patch(model.apply(model.random_edit())).ok()["version"]
                networks[acknowledged[0]] = model.network()
        finally:
            done.set()
    answers = [answer for reader in readers for answer in reader.result()]
    assert len({answer["version"] for _, _, answer in answers}) > 10
    for start, goal, answer in answers[::max(1, len(answers) // 1500)]:
        assert answer.get("cost") == approx(networks[answer["version"]].costs_from(start).get(goal), abs=1e-6)


def test_components_follow_edits_on_a_large_graph(server):
    count = 6000
    edges = [{"from": i, "to": i + 1} for i in range(count - 1)]
    chain = server.put({"kind": "graph", "nodes": [{"id": i} for i in range(count)], "edges": edges})
    assert chain.path(0, count - 1)["cost"] == count - 1
    chain.patch({"op": "remove_edge", "from": 3000, "to": 3001, "directed": True}).ok()
    assert chain.path(10, 12)["cost"] == 2
    assert chain.path(0, count - 1)["expanded"] == 0
    assert chain.path(count - 1, 0)["cost"] == count - 1
    chain.patch({"op": "add_node", "id": "x"}, {"op": "add_edge", "from": 0, "to": "x"},
                {"op": "add_edge", "from": "x", "to": count - 1}).ok()
    assert chain.path(3000, 3001)["cost"] == count


def test_a_rect_over_whole_tiles_stays_small_and_right(server):
    grid = server.put({"kind": "grid", "size": [4096, 4096]})
    change = grid.patch({"op": "set_cells", "cells": [[70, 70]], "cost": 9},
                        {"op": "set_cells", "rect": [[10, 0], [4000, 4095]], "blocked": True},
                        {"op": "set_cells", "rect": [[0, 70], [4095, 70]], "blocked": False}).ok()
    assert change["changed"] == [[-0.5, -0.5], [4095.5, 4095.5]]
    assert grid.path([0, 70], [4095, 70])["cost"] == 4095 + 8
    summary = grid.get().ok()
    assert summary["node_count"] == 4096 * 105 + 3991 and summary["bytes"] < 1 << 20


GRAPH = {"kind": "graph", "nodes": [{"id": "a", "pos": [0, 0]}, {"id": "b", "pos": [3, 4]}, {"id": "c", "pos": [9, 9]}],
         "edges": [{"from": "a", "to": "b", "directed": True}]}
GRID = {"kind": "grid", "size": [3, 2]}


@pytest.mark.parametrize("document, edit, status, code, pointer", [
    (GRAPH, {"op": "add_node", "id": "a", "pos": [1, 1]}, 409, "exists", "/id"),
    (GRAPH, {"op": "add_node", "id": "d"}, 400, "invalid", "/pos"),
    (GRAPH, {"op": "add_node", "id": "d,e", "pos": [1, 1]}, 400, "invalid", "/id"),
    (GRAPH, {"op": "set_node", "id": "a", "pos": [1, 1, 1]}, 400, "invalid", "/pos"),
    (GRAPH, {"op": "remove_node", "id": "z"}, 422, "unknown_id", "/id"),
    (GRAPH, {"op": "add_edge", "from": "b", "to": "a"}, 409, "exists", ""),
    (GRAPH, {"op": "add_edge", "from": "a", "to": "a"}, 400, "invalid", "/to"),
    (GRAPH, {"op": "add_edge", "from": "a", "to": "c", "cost": -1}, 400, "invalid", "/cost"),
    (GRAPH, {"op": "add_edge", "from": "a", "to": "c", "cost": 2e9}, 413, "too_large", "/cost"),
    (GRAPH, {"op": "remove_edge", "from": "b", "to": "a", "directed": True}, 422, "unknown_id", ""),
    (GRAPH, {"op": "set_cells", "cells": [[0, 0]], "blocked": True}, 422, "unsupported", "/op"),
    (GRID, {"op": "add_node", "id": "a"}, 422, "unsupported", "/op"),
    (GRID, {"op": "explode"}, 400, "invalid", "/op"),
    (GRID, {"op": "set_cells", "cells": [[0, 0], [3, 0]], "blocked": True}, 400, "invalid", "/cells/1"),
    (GRID, {"op": "set_cells", "cells": [[0.5, 0]], "blocked": True}, 400, "invalid", "/cells/0"),
    (GRID, {"op": "set_cells", "rect": [[2, 0], [1, 1]], "blocked": True}, 400, "invalid", "/rect"),
    (GRID, {"op": "set_cells", "cells": [[0, 0]], "cost": 0}, 400, "invalid", "/cost"),
    (GRID, {"op": "set_cells", "cells": [[0, 0]], "blokked": True}, 400, "invalid", "/blokked"),
    (GRID, {"op": "set_cells", "cells": [[0, 0]]}, 400, "invalid", ""),
    (GRID, {"op": "set_wall", "between": [[0, 0], [1, 1]]}, 400, "invalid", "/between"),
])
def test_a_bad_edit_is_named_and_nothing_changes(server, document, edit, status, code, pointer):
    target = server.put(document)
    before = target.export()
    good = {"op": "set_node", "id": "c", "enabled": False} if document is GRAPH else {
        "op": "set_cells", "cells": [[1, 1]], "cost": 7}
    assert target.patch(good, edit).problem(status, code)["pointer"] == "/edits/1" + pointer
    assert (target.export(), target.get().ok()["version"]) == (before, 1)


def test_a_dry_run_checks_everything_and_changes_nothing(server):
    graph, pair = server.put(GRAPH), [{"from": "a", "to": "b"}]
    move = {"op": "set_node", "id": "b", "pos": [6, 8]}
    assert graph.patch(move, dry_run=True).ok() == {"version": 1, "changed": [[0, 0], [6, 8]], "dry_run": True}
    removal = graph.patch({"op": "remove_node", "id": "b"}, require_connected=pair, dry_run=True)
    assert removal.problem(409, "would_disconnect")["pointer"] == "/require_connected/0"
    assert graph.path("a", "b")["cost"] == 5
    graph.patch(move, require_connected=pair).ok()
    assert graph.path("a", "b")["cost"] == 10
