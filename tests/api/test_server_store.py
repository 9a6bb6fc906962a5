"""What survives a restart, a crash and a full disk, and which stores are refused."""

import contextlib
import http.client
import itertools
import random
import resource
import shutil
import sqlite3
import threading

import pytest

from cluster import query
from faults import WRITERS, FaultyServer
from navd import ROOT, Map, Server
from wire import (FIELD, OPEN_GRID, Wire, await_metric, eventually, everything, in_threads, line_graph, logged, metric,
                  refusal, set_cell)

FIXTURE = ROOT / "tests/api/fixtures/format-1.db"


def sql(store, statement):
    if str(store).startswith("postgresql://"):
        return query(store, statement)
    with contextlib.closing(sqlite3.connect(store)) as database, database:
        return database.execute(statement).fetchall()


def churn(grid, rounds):
    """Enough bytes of edits to bring on a compaction every few rounds."""
    for cost in range(1, rounds + 1):
        grid.patch({"op": "set_cells", "cells": [[7, 7]] * 8000, "cost": cost}).ok()


def write_at_random(server, chance):
    grid, other = (Map(server, chance.choice("abcde")) for _ in range(2))
    reply = chance.choice([
        lambda: server.call("PUT", grid.url, OPEN_GRID),
        lambda: server.call("PUT", grid.url, {"clone": other.name}),
        lambda: server.call("PUT", grid.url, {"clone": other.name}),
        lambda: server.call("DELETE", grid.url),
        lambda: grid.patch(set_cell(chance.randrange(1, 8), chance.randrange(8))),
        lambda: grid.patch({"op": "set_cells", "cells": [[3, 3]] * 20000, "cost": chance.randrange(1, 9)}),
        lambda: grid.table(other.name, FIELD),
        lambda: server.call("DELETE", f"{grid.url}/tables/{other.name}"),
    ])()
    assert reply.status in (200, 201, 204, 404), reply.body


def test_the_store_of_format_1_opens(store):
    shutil.copy(FIXTURE, store)
    with Server(store=store) as server:
        town, roads, instance = Map(server, "town"), Map(server, "roads"), Map(server, "instance")
        assert {name: kept[:2] for name, kept in everything(server).items()} == {
            "town": (3, ["exit"]), "roads": (2, ["all-pairs"]), "instance": (2, [])}
        assert town.path([10, 20], [12, 20])["cost"] == 3 + 3 + 2  # round a wall, and through water
        assert town.path([10, 20], [12, 20], forbid=["water"])["status"] == "unreachable"
        assert town.path([14, 20], [148, 20])["cost"] == 130
        assert town.ask("flow", {"table": "exit", "points": [[14, 20], [16, 22]]})["times"] == [0, None]
        assert roads.path("a", "c", algorithm="floyd_warshall")["cost"] == 5
        assert roads.path("c", "a")["status"] == "unreachable"
        assert roads.path("a", "d", area_costs={"ferry": 2})["cost"] == 9
        assert instance.export()["rows"] == ["#.#", ".#."]
        repeated = server.call("PATCH", roads.url, b'{"edits":[{"op":"set_node","id":"d","enabled":true}]}',
                               {"Idempotency-Key": "open-d"})
        assert repeated.ok()["version"] == 2
        assert server.put(OPEN_GRID, "dungeon").summary["version"] == 3


def test_the_worlds_of_format_1_open(store):
    shutil.copy(FIXTURE.with_name("format-1-worlds.db"), store)
    with Server(store=store) as server:
        for name in ("mesh", "quadtree", "lattice", "corners"):
            world = Map(server, name)
            round_the_crate = 7 + 2 * 2 ** 0.5 + 2 if name == "lattice" else 2 + 2 * (4.5 ** 2 + 0.5 ** 2) ** 0.5
            assert world.path([0.5, 4.5], [11.5, 4.5])["cost"] == pytest.approx(round_the_crate, abs=1e-5)
            assert world.path([2, 1.5], [11.5, 4.5])["reason"] == "start_not_walkable"
            assert world.patch({"op": "set_obstacle", "id": "door", "enabled": True}).ok()["version"] == 3
            assert world.path([0.5, 4.5], [11.5, 4.5])["reason"] == "disconnected"
        assert Map(server, "islands").path([3, 1], [13, 3], area_costs={"mud": 2})["cost"] == 1 + 1 + 8
        assert Map(server, "islands").path([13, 3], [3, 1])["reason"] == "disconnected"
        assert Map(server, "bridged").path("west", "east")["cost"] == 5 + 4 + 5


def test_random_writes_come_back_after_each_restart(any_store):
    chance, kept = random.Random(1), {}
    for _ in range(6):
        with Server(store=any_store) as server:
            assert everything(server) == kept
            for _ in range(50):
                write_at_random(server, chance)
            kept = everything(server)


def test_fifty_crashes_lose_no_acknowledged_write_and_leave_none_half_made(any_store):
    """Each write sets cells far apart to the number of the version that it makes."""
    chance, corners = random.Random(2), [[0, 0], [99, 0], [0, 1]]
    acknowledged = dict.fromkeys(["put0", "put1", "patch0", "patch1"], 0)

    def write(server, name, version):
        if version == 1 or name.startswith("put"):
            return server.put({"kind": "grid", "rows": [[version] * 100] * 2}, name).summary
        edits = [{"op": "set_cells", "cells": [cell] * 300, "cost": version} for cell in corners]
        return Map(server, name).patch(*edits).ok()

    for _ in range(51):
        with Server(store=any_store) as server:
            for name, least in acknowledged.items():
                grid = Map(server, name)
                acknowledged[name] = version = grid.get().json.get("version", 0)
                assert least <= version <= least + 1
                if version:
                    costs = grid.batch("path", [{"from": [x - 0.25, y], "to": [x + 0.25, y], "smooth": "full"}
                                                for x, y in corners])
                    assert [each["cost"] for each in costs] == [version / 2] * 3
            writes, fatal = itertools.count(), chance.randrange(4, 30)
            killer = threading.Timer(chance.random() / 300, server.process.kill)

            def keep_writing(index):
                name = list(acknowledged)[index]
                with contextlib.suppress(OSError, http.client.HTTPException):
                    while True:
                        acknowledged[name] = write(server, name, acknowledged[name] + 1)["version"]
                        if next(writes) == fatal:
                            killer.start()

            in_threads(len(acknowledged), keep_writing)
            assert server.process.wait() == -9
            server.kill()
    assert min(acknowledged.values()) > 10


@pytest.mark.threaded
def test_concurrent_writes_share_commits(store):
    with FaultyServer(store=store) as server, contextlib.ExitStack() as stack:
        grid = server.put(OPEN_GRID)
        before = metric(server, "store_commits_total")
        with server.holding(WRITERS):
            clients = [stack.enter_context(Wire(server)) for _ in range(20)]
            for wire in clients:
                wire.send("PATCH", grid.url, {"edits": [set_cell(1, 1)]})
                eventually(lambda: server.control.waiting)
            await_metric(server, "queued_writes", 19)
        assert sorted(wire.reply().ok()["version"] for wire in clients) == list(range(2, 22))
        assert metric(server, "store_commits_total") - before in (2, 3)  # a compaction may follow


def test_compaction_keeps_the_store_small(any_store, store):
    with Server(store=any_store) as server:
        churn(server.put(OPEN_GRID, "m"), 60)
        kept = everything(server)
    assert any_store != store or store.stat().st_size < 500000
    assert sql(any_store, "SELECT count(*) FROM versions")[0][0] < 8
    with Server(store=any_store) as server:
        assert everything(server) == kept
        server.call("DELETE", "/v1/maps/m").ok()
    assert sql(any_store, "SELECT count(*) FROM versions") == [(0,)]
    with Server(store=any_store) as server:
        assert server.put(OPEN_GRID, "m").summary["version"] == 62


def test_a_clone_is_stored_without_a_copy_and_outlives_its_source(any_store):
    with Server(store=any_store) as server:
        source = server.put(OPEN_GRID, "source")
        source.patch(set_cell(1, 1)).ok()
        source.table("t", FIELD).ok()
        source.clone("child").patch(set_cell(2, 2)).ok()
        Map(server, "child").clone("grandchild")
        assert sql(any_store, "SELECT sum(length(body)) FROM versions WHERE version = 1 AND map <> 'source'") == [(0,)]
        churn(source, 8)
        churn(Map(server, "child"), 8)
        server.call("DELETE", source.url).ok()
        kept = everything(server)
        server.kill()
    with Server(store=any_store) as server:
        assert everything(server) == kept
        flow = Map(server, "grandchild").ask("flow", {"table": "t", "points": [[1, 1], [2, 2], [2, 0]]})
        assert flow["times"] == [None, None, 2]


@pytest.mark.parametrize("damage", [None, lambda data: data[:-1], lambda data: b"",
                                    lambda data: data[:99] + bytes([data[99] ^ 1]) + data[100:]],
                         ids=["whole", "short", "empty", "flipped"])
def test_a_restart_uses_table_files_unless_they_are_damaged(store, damage):
    def ask(server):
        return (Map(server, "grid").get("/tables/t/times.npy").body,
                Map(server, "graph").path(0, 29, algorithm="floyd_warshall"))

    with Server(store=store) as server:
        server.put(line_graph(30), "graph")
        grid = server.put(OPEN_GRID, "grid")
        grid.table("t", FIELD).ok()
        grid.patch(set_cell(7, 7)).ok()
        expected = ask(server)
    files = list(store.with_name("navd.db-tables").iterdir())
    assert len(files) == 2
    for file in files if damage else []:
        file.write_bytes(damage(file.read_bytes()))
    with Server(store=store) as server:
        assert ask(server) == expected
        counts = len(logged(server, "table_loaded")), len(logged(server, "table_damaged"))
        assert counts == ((0, 2) if damage else (2, 0))
        for name in ("grid", "graph"):
            server.call("DELETE", f"/v1/maps/{name}").ok()
    assert not any(file.exists() for file in files)


def test_the_table_files_of_clones_outlast_restarts_in_which_nobody_wants_them(store):
    with Server(store=store) as server:
        source = server.put(OPEN_GRID, "source")
        source.table("t", FIELD).ok()
        source.clone("same")
        source.clone("twin")
        edited = source.clone("edited")
        edited.patch(set_cell(1, 0)).ok()
        expected = {name: Map(server, name).get("/tables/t/times.npy").body for name in ("same", "twin", "edited")}
        server.call("DELETE", source.url).ok()
    unused = store.with_name("navd.db-tables") / ("0" * 32 + ".table")
    unused.touch()
    with Server(store=store):
        eventually(lambda: not unused.exists())
    with Server(store=store) as server:
        assert {name: Map(server, name).get("/tables/t/times.npy").body for name in expected} == expected
        assert [line["map"] for line in logged(server, "table_loaded")] == ["same", "edited"]


def overwrite(store, start, data):
    with open(store, "r+b") as file:
        file.seek(start)
        file.write(data)


@pytest.mark.parametrize("spoil, message", [
    (lambda store: sql(store, "PRAGMA user_version = 99"), "format 99, which is newer"),
    (lambda store: sql(store, "PRAGMA application_id = 0"), "not a navd store"),
    (lambda store: store.write_text("a letter to a friend\n" * 99), "not a navd store"),
    (lambda store: store.write_bytes(store.read_bytes()[:10000]), "damaged"),
    (lambda store: overwrite(store, 3 * 4096, b"\x55" * 4096), "damaged"),
    (lambda store: sql(store, "UPDATE versions SET body = replace(body, 'true', 'null') WHERE kind = 2"), "checksum"),
    (lambda store: sql(store, "UPDATE tables SET name = name || 'x'"), "checksum"),
    (lambda store: sql(store, "UPDATE versions SET kind = 1 WHERE kind = 2"), "damaged"),
    (lambda store: sql(store, "DELETE FROM versions WHERE map = 'town' AND version = 2"), "damaged"),
    (lambda store: sql(store, "DELETE FROM versions WHERE map = 'town' AND version = 3"), "damaged"),
], ids=["newer", "foreign", "text", "cut", "page", "body", "table", "kind", "middle", "last"])
def test_a_store_that_cannot_be_trusted_is_refused_and_left_untouched(store, spoil, message):
    shutil.copy(FIXTURE, store)
    spoil(store)
    before = store.read_bytes()
    said = refusal("--store", store)
    assert message in said and str(store) in said
    assert store.read_bytes() == before and list(store.parent.iterdir()) == [store]


def test_a_refused_store_keeps_the_log_of_its_crash(store):
    with Server(store=store) as server:
        server.put(line_graph(30000))
        server.kill()
    files = [store, store.with_name("navd.db-wal")]
    before = [file.read_bytes() for file in files]
    assert "--max-memory" in refusal("--store", store, "--max-memory", "1M")
    assert [file.read_bytes() for file in files] == before


def test_a_store_in_use_is_refused_but_can_be_backed_up(store, tmp_path):
    with Server(store=store) as server:
        grid = server.put(OPEN_GRID)
        assert "in use by another navd" in refusal("--store", store)
        grid.patch(set_cell(1, 1)).ok()
        sql(store, f"VACUUM INTO '{tmp_path}/backup.db'")
        with Server(store=tmp_path / "backup.db") as restored:
            assert everything(restored) == everything(server)


def test_a_write_that_cannot_get_the_store_is_refused_and_not_made(store):
    with Server(store=store) as server:
        grid = server.put(OPEN_GRID)
        with contextlib.closing(sqlite3.connect(store)) as intruder:
            intruder.execute("BEGIN IMMEDIATE")
            reply = grid.patch(set_cell(1, 1))
        assert reply.problem(503, "store_unavailable") and reply.headers["Retry-After"]
        assert grid.patch(set_cell(2, 2)).ok()["version"] == 2


def test_a_full_disk_stops_writes_only_until_there_is_room(store):
    with Server(store=store) as server:
        graph = server.put(line_graph(3), "m")
        _, most = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (200000, most))
        for count in range(1000):
            reply = graph.patch(*[{"op": "add_node", "id": f"{count} {i}"} for i in range(100)])
            if reply.status != 200:
                break
        reply.problem(507, "store_full")
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4096, most))
        kept = everything(server)
        for method, path, body in [("PUT", "", OPEN_GRID), ("PUT", "2", {"clone": "m"}), ("DELETE", "", None),
                                   ("PUT", "/tables/t", {"type": "clusters"})]:
            server.call(method, graph.url + path, body).problem(507, "store_full")
        assert everything(server) == kept and graph.path(0, 2)["version"] == count + 1
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (most, most))
        assert graph.patch({"op": "add_node", "id": "last"}).ok()["version"] == count + 2
        kept = everything(server)
        server.kill()
    with Server(store=store) as server:
        assert everything(server) == kept
