"""Servers that share a PostgreSQL store. The database is on this machine, and flushes its commits to the disk."""

import concurrent.futures
import contextlib
import itertools
import json
import pathlib
import select
import time
from collections.abc import Iterator

import numpy as np

from bench_service import requests_a_second, trip_of
from cluster import Postgres, Proxy, query
from harness import Row, public_file, resident_bytes, server_cpu_seconds, share, wall_seconds
from navd import Map, Server
from wire import Wire, await_metric, metric, set_cell
from workloads import graph_document, road_graph, scenarios

PATHS = 'requests_total{route="path",status="200"}'


def cpu_a_request(server: Server, target: str, *options: str) -> float:
    seconds, count = server_cpu_seconds(server), metric(server, PATHS)
    requests_a_second(server.url + target, *options)
    return (server_cpu_seconds(server) - seconds) / (metric(server, PATHS) - count)


def bench_shared_query(folder: pathlib.Path) -> Iterator[Row]:
    document = graph_document(*road_graph(300))
    with Postgres(durable=True) as postgres, Server(store=postgres.new_store()) as shared, \
            Server(store=folder / "navd.db") as embedded:
        for server in (shared, embedded):
            graph = server.put(document, "roads")
            graph.path(0, 1, algorithm="floyd_warshall")
            trip = trip_of(graph, 10)
        for work, target in (("a table path", trip), ("a short A* search", trip + "&algorithm=astar")):
            ours, theirs = np.median([[cpu_a_request(server, target) for server in (shared, embedded)]
                                      for _ in range(9)], axis=0)
            yield share(f"CPU time of {work}, with PostgreSQL", ours, "s", "with SQLite", theirs, at_most=1.1)


def seconds_until_answered(start: float, *wires: Wire) -> list[float]:
    seconds: dict[Wire, float] = {}
    while waiting := [wire for wire in wires if wire not in seconds]:
        ready, _, _ = select.select([wire.socket for wire in waiting], [], [])
        seconds |= {wire: time.perf_counter() - start for wire in waiting if wire.socket in ready}
    return [seconds[wire] for wire in wires]


def bench_shared_edit(folder: pathlib.Path) -> Iterator[Row]:
    """Both times count from the sending of the PATCH. The other server has a query waiting for the new version."""
    with Postgres(durable=True) as postgres, Server(store=(store := postgres.new_store())) as near, \
            Server(store=store) as far, Wire(near) as writer, Wire(far) as reader:
        grid, times = near.put({"kind": "grid", "size": [256, 256]}), []
        Map(far, grid.name).get().ok()
        for version in range(2, 302):
            reader.send("GET", f"{grid.url}/path?from=0,0&to=1,0&min_version={version}")
            await_metric(far, "parked_requests", 1)
            start = time.perf_counter()
            writer.send("PATCH", grid.url, {"edits": [set_cell(1, 0, cost=version)]})
            times.append(seconds_until_answered(start, writer, reader))
            assert writer.reply().ok()["version"] == version and reader.reply().ok()["cost"] == (1 + version) / 2
    patched, visible = np.median(times, axis=0)
    yield share("an edit is visible on another server", visible, "s", "its PATCH", patched, at_most=5)


def edits_a_second(places: list[Map], each: int) -> float:
    """One client for each place, which waits for its answers."""
    keys = itertools.count(time.monotonic_ns())

    def edit(place: Map) -> None:
        for turn in range(each):
            place.patch(set_cell(turn, 0), headers={"Idempotency-Key": str(next(keys))}).ok()

    with concurrent.futures.ThreadPoolExecutor(len(places)) as clients:
        return len(places) * each / wall_seconds(lambda: list(clients.map(edit, places)))


def bench_shards(folder: pathlib.Path) -> Iterator[Row]:
    """A hundred shards of 512x512 cells, each uploaded by itself, on three servers behind HAProxy."""
    level, trips = public_file("grids/AR0011SR.map").read_bytes(), scenarios("AR0011SR", 100)
    with Postgres(durable=True) as postgres, contextlib.ExitStack() as stack:
        store = postgres.new_store()
        servers = [stack.enter_context(Server(store=store)) for _ in range(3)]
        proxy = stack.enter_context(Proxy(servers))
        shards = [proxy.put(level, f"shard-{number}", "?format=movingai") for number in range(100)]
        for shard in shards:
            while any(table["state"] == "building" for table in shard.get().ok()["tables"]):
                time.sleep(0.1)
        yield Row("100 shards on 3 servers: the fullest has", max(metric(each, "maps") for each in servers), "maps")
        yield Row("a shard's map", shards[0].summary["bytes"], "B")
        yield Row("a shard's resident memory, with its unasked tables", sum(map(resident_bytes, servers)) / 100, "B")
        stored = query(store, "SELECT pg_total_relation_size('versions')")[0][0]
        yield Row("a shard in PostgreSQL", stored / 100, "B")

        script = folder / "shards.lua"
        targets = [f"{shard.url}/path?from={a[0]},{a[1]}&to={b[0]},{b[1]}" for shard, (a, b) in zip(shards, trips)]
        script.write_text(f"targets = {{{json.dumps(targets)[1:-1]}}}\n"
                          "request = function() return wrk.format(nil, targets[math.random(#targets)]) end\n")
        before = sum(map(server_cpu_seconds, servers)), server_cpu_seconds(proxy)
        rate = np.median([requests_a_second(proxy.url, "--script", str(script)) for _ in range(3)])
        answered = sum(metric(each, PATHS) for each in servers)
        yield Row("published trips through HAProxy, all on this machine", rate, "/s")
        yield Row("navd's CPU time for one", (sum(map(server_cpu_seconds, servers)) - before[0]) / answered, "s")
        yield Row("HAProxy's CPU time for one", (server_cpu_seconds(proxy) - before[1]) / answered, "s")

        field = shards[0].table("field", {"type": "fmm", "goals": [trips[0][0]]}).ok()
        yield Row("an FMM table on a shard", field["bytes"], "B")
        yield Row("its build", field["build_ms"] / 1000, "s")
        with Server("--no-index", store=store) as cold:
            loads = [wall_seconds(lambda: cold.call("GET", target).ok()) for target in targets]
            searched = cpu_a_request(cold, "", "--script", str(script))
        yield Row("CPU time for one, on a server without indexes, asked directly", searched, "s")
        yield Row("a first path on a shard that is not loaded", np.median(loads), "s")

        small = [proxy.put({"kind": "grid", "size": [256, 8]}) for _ in range(16)]
        yield Row("keyed edits, one client", edits_a_second(small[:1], 200), "/s")
        yield Row("16 clients, 16 maps", edits_a_second(small, 100), "/s")
        yield Row("16 clients, one map", edits_a_second(small[:1] * 16, 100), "/s")
        racing = [Map(servers[number % 3], small[0].name) for number in range(16)]
        yield Row("16 clients, one map, on all three servers", edits_a_second(racing, 100), "/s")
