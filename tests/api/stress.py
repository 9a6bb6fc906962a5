"""`./dev stress SECONDS`: clients mix queries, edits, tables, clones and deletions on every kind of map.

Half of the time is spent on one server with SQLite, and half on two that share PostgreSQL. It fails if a server
crashes, leaks or gives an unexpected error; if a table and a search disagree; if one version has two exports or two
costs; or if a server that starts afterwards has other maps. SEED repeats each client's choices, but not their timing.
"""

import collections
import contextlib
import itertools
import math
import os
import pathlib
import random
import sys
import tempfile
import threading
import time

import pytest

from cluster import Postgres
from faults import FaultyServer
from navd import Map
from wire import ASYNC, Wire, eventually, everything, in_threads, metric

CLIENTS, COPIES, WIDTH, DEPTH = 6, 2, 70, 20  # wider than a tile
TIGHT_MEMORY = "3M"  # of the second server, which must keep dropping maps
WORLD = {"bounds": [[0, 0], [WIDTH, DEPTH]], "agent_radius": 0.25,
         "obstacles": [{"id": f"o{i}", "box": [[10 + 18 * i, 4 * i], [13 + 18 * i, 9 + 4 * i]]} for i in range(3)]}
FLOOR = [[0, 0, 0], [40, 0, 0], [40, 0, DEPTH], [0, 0, DEPTH], [WIDTH, 2, 0], [WIDTH, 2, DEPTH]]
NODES = [{"id": i, "pos": [2 + 11 * (i % 7), 2 + 5 * (i // 7)]} for i in range(28)]
DOCUMENTS = {
    "grid": {"kind": "grid", "size": [WIDTH, DEPTH]},
    "lattice": {"kind": "grid", "world": WORLD},
    "voxel": {"kind": "voxel", "size": [WIDTH, DEPTH, 3]},
    "graph": {"kind": "graph", "nodes": NODES,
              "edges": [{"from": i, "to": i + step} for i in range(28) for step in (1, 7) if i + step < 28]},
    "corners": {"kind": "graph", "generate": "corners", "world": WORLD},
    "voronoi": {"kind": "graph", "generate": "voronoi", "world": WORLD},
    "sight": {"kind": "graph", "generate": "sight", "world": WORLD, "nodes": NODES[::3]},
    "quadtree": {"kind": "quadtree", "world": WORLD},
    "mesh": {"kind": "mesh", "world": WORLD},
    "floors": {"kind": "mesh", "vertices": FLOOR, "polygons": [[0, 1, 2, 3], [1, 4, 5, 2]]},
    "stitched": {"kind": "mesh", "stitch": [{"map": "mesh-0"}, {"map": "mesh-1", "offset": [WIDTH - 0.5, 0]}]},
}
STEPPED = ("grid", "lattice", "voxel", "graph", "corners", "voronoi", "sight")  # where all exact searches agree
REFUSALS = {"invalid", "not_found", "exists", "would_disconnect", "version_mismatch", "unknown_id", "unsupported"}


class Client:
    """It does not know what a kind of map takes, or what the others have done, so many requests are refused."""

    def __init__(self, servers, seen, seed):
        self.servers, self.seen, self.chance = servers, seen, random.Random(seed)
        self.counts, self.kind, self.map = collections.Counter(), None, None

    def step(self):
        self.kind = self.chance.choice(list(DOCUMENTS))
        self.map = Map(self.chance.choice(self.servers), self.name())
        actions = {self.edit: 45, self.ask: 20, self.compare: 15, self.export: 6, self.define: 6, self.create: 0.5,
                   self.clone: 2, self.delete: 0.3, self.drop_table: 1, self.watch: 1}
        action = self.chance.choices(list(actions), actions.values())[0]
        if action() is not None:
            self.counts[action.__name__] += 1
            self.counts[self.kind] += 1

    def name(self):
        return f"{self.kind}-{self.chance.randrange(COPIES)}"

    def is_earned(self, problem):
        is_tight = self.map.server in self.servers[1:]
        return problem["code"] in REFUSALS or (is_tight and problem["code"] == "out_of_memory")

    def accept(self, reply):
        """The reply, or None for a refusal that the request may have earned."""
        assert reply.status < 300 or self.is_earned(reply.json), (self.map.name, reply.body)
        return reply if reply.status < 300 else None

    def cell(self):
        return [self.chance.randrange(size) for size in (WIDTH, DEPTH, 3)[:3 if self.kind == "voxel" else 2]]

    def point(self):
        x, y, *z = (round(each + self.chance.choice([0, self.chance.random() / 2]), 2) for each in self.cell())
        return [x, max(x - 40, 0) / 15, y] if self.kind == "floors" else [x, y, *z]

    def shape(self):
        corner, size = self.point(), self.chance.choice([1, 2, 2.5, 6])
        if self.kind == "floors":
            corner = corner[::2]
        if len(corner) == 3 or self.chance.random() < 0.5:
            return {"box": [corner, [each + size for each in corner]]}
        return {"circle": {"center": corner, "radius": size / 2}}

    def any_edit(self):
        pick = self.chance.choice
        node, other, cost, number = pick(range(32)), pick(range(32)), pick([0.5, 1, 3, 7.25]), pick(range(6))
        edits = [{"op": "add_obstacle", "id": f"o{number}", **self.shape()},
                 {"op": "set_obstacle", "id": f"o{number}", **pick([self.shape(), {"enabled": pick([False, True])}])},
                 {"op": "remove_obstacle", "id": f"o{number}"}]
        if DOCUMENTS[self.kind]["kind"] == "graph":
            return pick(edits + [{"op": "add_node", "id": node, "pos": self.point(), **pick([{}, {"link": "sight"}])},
                                 {"op": "set_node", "id": node, **pick([{"pos": self.point()}, {"enabled": cost > 1}])},
                                 {"op": "remove_node", "id": node},
                                 {"op": "remove_obstacle", "id": f"o{number}", "bridge": True},
                                 {"op": "add_edge", "from": node, "to": other, "directed": cost > 1},
                                 {"op": pick(["set_edge", "add_edge"]), "from": node, "to": node + 1, "cost": cost},
                                 {"op": "remove_edge", "from": node, "to": node + 7}])
        edits += [{"op": pick(["add_region", "set_region"]), "id": f"r{number % 2}", **self.shape(), "cost": cost,
                   "area": "mud"}, {"op": "remove_region", "id": f"r{number % 2}"}]
        if DOCUMENTS[self.kind]["kind"] == "mesh":
            edits += [{"op": "add_link", "id": f"l{number}", "from": self.point(), "to": self.point(), "cost": cost},
                      {"op": "remove_link", "id": f"l{number}"}]
        elif self.kind != "quadtree":
            cell = self.cell()
            edits += [{"op": "set_cells", "cells": [self.cell() for _ in range(9)], "blocked": cost > 1},
                      {"op": "set_cells", "cells": [cell], "cost": cost},
                      {"op": "set_wall", "between": [cell, [cell[0] + 1, *cell[1:]]]}]
        return pick(edits)

    def edit(self):
        edits = [self.any_edit() for _ in range(self.chance.choice([1, 1, 2]))]
        members = self.chance.choice([{}, {}, {"dry_run": True},
                                      {"require_connected": [{"from": self.point(), "to": self.point()}]}])
        key = {"Idempotency-Key": str(self.chance.random())}
        return self.accept(self.map.patch(*edits, headers=key, **members))

    def ask(self):
        here, there, pick = self.point(), self.point(), self.chance.choice
        table = pick(["t0", "t1"])
        query, members = pick([
            ("path", {"from": here, "to": there, "smooth": pick(["none", "next", "full"]), "partial": True, "snap": 3}),
            ("path", {"from": here, "to": there, "algorithm": pick(["astar", "bfs", "greedy", "jps", "polyanya"])}),
            ("path", {"from": here, "to": there, "heuristic": "cluster"}),
            ("path", {"from": here, "to": there, "avoid": [self.shape()], "area_costs": {"mud": 4}}),
            ("path", {"from": here, "table": table}),
            ("flow", {"table": table, "points": [here, there], "stale": pick([False, True])}),
            ("matrix", {"from": [here, there], "to": [self.point(), self.point()]}),
            ("nearest", {"point": here, "reachable_from": there}),
            ("raycast", {"from": here, "to": there}),
            ("reach", {"from": here, "max_cost": 6}),
            ("follow", {"pos": here, "path": [there], "distance": 5}),
            ("random", {"from": here, "radius": 9, "count": 3}),
            (pick(["hide", "flee"]), {"from": here, "threats": [there], "max_cost": 12}),
        ])
        return self.accept(self.map.post(query, {**members, "timeout_ms": 60000}))

    def compare(self):
        """The trips are few, so that they come again on the same version, on either server."""
        trip = self.chance.randrange(3)
        ends = [[1 + trip, 1 + 5 * trip], [WIDTH - 2, DEPTH - 2 - 6 * trip]]
        ends = [{"voxel": [x, y, 1], "floors": [x, max(x - 40, 0) / 15, y]}.get(self.kind, [x, y]) for x, y in ends]
        members = {"from": ends[0], "to": ends[1], "timeout_ms": 60000}
        searches = ["auto", "dijkstra", "astar"] if self.kind in STEPPED else ["auto"]
        queries = [{"map": self.map.name, "query": "path", **members, "algorithm": each} for each in searches]
        reply = self.accept(self.map.server.call("POST", "/v1/batch", {"queries": queries}))
        answers = reply and reply.json["results"]
        for answer in answers or []:
            if "error" in answer:
                assert self.is_earned(answer["error"]), answer
                return None
            first = self.seen.setdefault((self.map.name, answer["version"], trip), answer)
            assert answer.get("cost") == pytest.approx(first.get("cost"), rel=1e-6), (self.map.name, first, answer)
        return answers

    def export(self):
        if reply := self.accept(self.map.get("/export")):
            first = self.seen.setdefault((self.map.name, reply.headers["ETag"]), reply.body)
            assert reply.body == first, (self.map.name, first, reply.body)
        return reply

    def define(self):
        field = {"type": "fmm", "goals": [self.point()]}
        definition = self.chance.choice([field, field, {**field, "compact": True}, {**field, "area_costs": {"mud": 2}},
                                         {"type": "clusters"}, {"type": "floyd_warshall"}, {"type": "index"}])
        name, headers = self.chance.choice(["t0", "t1"]), self.chance.choice([{}, ASYNC])
        return self.accept(self.map.table(name, definition, headers))

    def create(self):
        return self.accept(self.map.server.call("PUT", self.map.url, DOCUMENTS[self.kind]))

    def clone(self):
        return self.accept(self.map.server.call("PUT", self.map.url, {"clone": self.name()}))

    def delete(self):
        return self.accept(self.map.server.call("DELETE", self.map.url))

    def drop_table(self):
        return self.accept(self.map.server.call("DELETE", f"{self.map.url}/tables/t0"))

    def watch(self):
        with Wire(self.map.server) as wire:
            return wire.send("GET", self.map.url + "/events").response().status


def everything_if_room(server):
    """A server that is short of memory may refuse an export until its builds have ended."""
    try:
        return everything(server)
    except AssertionError as refusal:
        assert "out_of_memory" in str(refusal)
        return None


def strain(store, server_count, seed, seconds=math.inf, steps=math.inf):
    """Gives how many requests of each sort, and on each kind of map, succeeded."""
    def keep_going(index):
        client = Client(servers, seen, seed * CLIENTS + index)
        try:
            while time.monotonic() < end and next(taken) < steps and not failed.is_set():
                client.step()
        except BaseException:
            failed.set()
            raise
        return client.counts

    def start(*flags):
        patient = "--idle-timeout", 86400  # this thread's connection rests while the clients run
        return stack.enter_context(FaultyServer("--threads", 2, "--http-threads", 2, *patient, *flags, store=store))

    seen, taken, failed = {}, itertools.count(), threading.Event()
    with contextlib.ExitStack() as stack:
        servers = [start(), *(start("--max-memory", TIGHT_MEMORY) for _ in range(server_count - 1))]
        for kind, document in DOCUMENTS.items():
            for copy in range(COPIES):
                servers[0].put(document, f"{kind}-{copy}")
        end = time.monotonic() + seconds
        counts = sum(in_threads(CLIENTS, keep_going), collections.Counter())
        counts["unloads"] = int(metric(servers[-1], "map_unloads_total"))
        if server_count == 1:
            expected = everything(servers[0])
            servers[0].stop()
            assert everything(start()) == expected
        else:
            expected = everything(start())
            for server in servers:
                eventually(lambda: everything_if_room(server) == expected)
    return counts


def main(seconds):
    seed = int(os.environ.get("SEED", random.randrange(1 << 20)))
    print(f"SEED={seed}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        print("SQLite:", dict(strain(pathlib.Path(folder, "navd.db"), 1, seed, seconds / 2)), flush=True)
    with Postgres() as postgres:
        print("PostgreSQL:", dict(strain(postgres.new_store(), 2, seed, seconds / 2)))


if __name__ == "__main__":
    main(float(sys.argv[1]))
