"""Many clients, heavy work, limits and shutdown."""

import contextlib
import http.client
import json
import resource
import signal
import socket

import pytest

from faults import BUILDERS, WORKERS, WRITERS, FaultyServer
from navd import Map, Server
from wire import (FIELD, HEAVY_GRID, HEAVY_MATRIX, OPEN_GRID, Events, Wire, await_metric, eventually, in_threads,
                  line_graph, metric, set_cell)


@contextlib.contextmanager
def wires(server, count):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with contextlib.ExitStack() as stack:
        yield [stack.enter_context(Wire(server)) for _ in range(count)]


def stays_queued(server, count):
    """Light jobs pass through the queue too, but do not stay."""
    return all(metric(server, "queued_searches") == count for _ in range(30))


def refuses_connections(server):
    try:
        Wire(server).close()
    except (ConnectionRefusedError, ConnectionResetError):
        return True
    return False


@pytest.mark.threaded
@pytest.mark.parametrize("loops, count", [(1, 128), (1, 256), (2, 256)])
def test_clients_in_lock_step(loops, count):
    with Server("--http-threads", loops) as server, wires(server, count) as clients:
        grid = server.put(OPEN_GRID)
        for tick in range(5):
            server.process.send_signal(signal.SIGSTOP)  # so that it finds them all ready at once
            for index, wire in enumerate(clients):
                wire.send("GET", f"{grid.url}/path?from=0,0&to={(index + tick) % 8},0&timeout_ms=60000")
            server.process.send_signal(signal.SIGCONT)
            assert [wire.reply().ok()["cost"] for wire in clients] == [(index + tick) % 8 for index in range(count)]


def test_two_thousand_idle_connections():
    with Server() as server, wires(server, 2000) as idle:
        await_metric(server, "connections", 2001)
        assert server.put(OPEN_GRID).path([0, 0], [3, 0])["cost"] == 3
        assert all(wire.send("GET", "/healthz").reply().status == 200 for wire in idle[::50])


def test_a_connection_past_the_limit_is_told_so():
    with Server("--max-connections", 3) as server:
        with wires(server, 3) as allowed:
            assert all(wire.send("GET", "/healthz").reply().ok() for wire in allowed)
            assert "--max-connections" in server.call("GET", "/healthz").problem(503, "overloaded")["detail"]
        eventually(lambda: server.call("GET", "/healthz").status == 200)


@pytest.mark.threaded
def test_heavy_searches_stop_no_cheaper_ones_and_end_with_their_clients():
    with Server("--threads", 1, "--max-queue", 4) as server:
        heavy, small = server.put(HEAVY_GRID), server.put({"kind": "grid", "size": [64, 64]})
        with wires(server, 6) as clients:
            for waiting, wire in enumerate(clients[:5]):
                wire.send("POST", heavy.url + "/matrix", HEAVY_MATRIX)
                eventually(lambda: stays_queued(server, waiting))
            refused = clients[5].send("POST", heavy.url + "/matrix", HEAVY_MATRIX).reply()
            assert "--max-queue" in refused.problem(503, "overloaded")["detail"] and refused.headers["Retry-After"]
            assert small.path([0, 0], [3, 0])["cost"] == 3
            assert small.batch("path", [{"from": [0, 0], "to": [3, 0]}] * 3)[2]["cost"] == 3
            assert server.call("GET", "/healthz").ok() and small.patch(set_cell(9, 9)).ok()
            assert not any(wire.has_news() for wire in clients[:5])
        await_metric(server, "connections", 1)


@pytest.mark.threaded
def test_work_that_is_stopped_and_taken_up_again_gives_the_same_answer():
    with Server("--threads", 1) as server, wires(server, 2) as (exporter, batcher):
        heavy = server.put(HEAVY_GRID)
        rough = server.put({"kind": "grid", "rows": [[1 + (x * y) % 7 / 3 for x in range(500)] for y in range(500)]})
        queries = [{"map": rough.name, "query": "path", "from": [0, 0], "to": [x, x], "algorithm": "dijkstra",
                    "timeout_ms": 60000} for x in (1, 499, 2, 400)]
        expected = rough.export(), server.call("POST", "/v1/batch", {"queries": queries}).ok()
        with wires(server, 2) as hogs:
            for hog in hogs:
                hog.send("POST", heavy.url + "/matrix", HEAVY_MATRIX)
            eventually(lambda: stays_queued(server, 1))
            exporter.send("GET", rough.url + "/export")
            batcher.send("POST", "/v1/batch", {"queries": queries})
            eventually(lambda: stays_queued(server, 3 - exporter.has_news() - batcher.has_news()))
        assert (exporter.reply().ok(), batcher.reply().ok()) == expected


def test_a_search_ends_at_its_deadline(server):
    heavy = server.put(HEAVY_GRID)
    heavy.post("matrix", {**HEAVY_MATRIX, "timeout_ms": 50}).problem(503, "timeout")
    results = heavy.batch("matrix", [{**HEAVY_MATRIX, "timeout_ms": 50}, {"from": [[0, 0]], "to": [[2, 0]]}])
    assert (results[0]["error"]["code"], results[1]["costs"]) == ("timeout", [[2]])


@pytest.mark.parametrize("role, flag, method, path, body", [
    (BUILDERS, "--build-timeout", "PUT", "/tables/t", FIELD),
    (WRITERS, "--write-timeout", "PATCH", "",
     {"edits": [{"op": "set_cells", "rect": [[0, 0], [299, 299]], "cost": 2}]}),
])
def test_a_build_or_a_write_ends_at_its_deadline(role, flag, method, path, body):
    with FaultyServer(flag, 1) as server, Wire(server) as wire:
        grid = server.put({"kind": "grid", "size": [300, 300]})
        with server.holding(role):
            wire.send(method, grid.url + path, body)
            eventually(lambda: server.control.waiting)
            assert not wire.has_news(1.1)
        assert flag in wire.reply().problem(503, "timeout")["detail"]
        assert grid.get().ok() == grid.summary


@pytest.mark.threaded
def test_the_queues_are_bounded():
    with FaultyServer("--threads", 1, "--max-queue", 2) as server, wires(server, 4) as clients:
        grid = server.put(OPEN_GRID)
        for role, threads, gauge, request in [
                (WORKERS, 2, "queued_searches", ("GET", grid.url + "/path?from=0,0&to=7,7&timeout_ms=60000")),
                (WRITERS, 1, "queued_writes", ("PATCH", grid.url, {"edits": [set_cell(1, 1)]}))]:
            with server.holding(role):
                for index, wire in enumerate(clients[:threads + 2], 1):
                    wire.send(*request)
                    eventually(lambda: server.control.waiting == min(index, threads))
                    await_metric(server, gauge, max(index - threads, 0))
                refused = server.call(*request)
                assert refused.problem(503, "overloaded") and refused.headers["Retry-After"]
            assert all(wire.reply().status == 200 for wire in clients[:threads + 2])
            server.call(*request).ok()


@pytest.mark.threaded
def test_long_puts_leave_a_writer_for_other_maps_and_are_not_overtaken(faulty):
    other = faulty.put(OPEN_GRID)
    with wires(faulty, 5) as clients:
        with faulty.holding(WRITERS):
            for index, wire in enumerate(clients[:4], 1):
                wire.send("PUT", f"/v1/maps/m{index}", OPEN_GRID)
                eventually(lambda: faulty.control.waiting == min(index, 3))
            await_metric(faulty, "queued_writes", 1)
            clients[4].send("DELETE", "/v1/maps/m4")
            await_metric(faulty, "queued_writes", 2)
            faulty.call("DELETE", other.url).ok()  # it allocates nothing, so it is not held
        assert [wire.reply().status for wire in clients] == [201] * 4 + [204]


def test_a_batch_takes_one_place_in_the_queue():
    with FaultyServer("--threads", 8, "--max-queue", 2) as server, wires(server, 3) as clients:
        grid = server.put(OPEN_GRID)
        query = {"map": grid.name, "query": "path", "from": [0, 0], "to": [1, 0], "timeout_ms": 60000}
        batch = {"queries": [query] * 8}
        with server.holding(WORKERS):
            clients[0].send("POST", "/v1/batch", batch)
            eventually(lambda: server.control.waiting == 8)
            clients[1].send("POST", "/v1/batch", batch)
            await_metric(server, "queued_searches", 7)
            clients[2].send("POST", "/v1/batch", batch)
            await_metric(server, "queued_searches", 15)
        assert [wire.reply().status for wire in clients] == [200] * 3


@pytest.mark.threaded
def test_a_search_finishes_on_its_version_when_the_map_is_replaced_and_deleted(faulty):
    grid = faulty.put(OPEN_GRID)
    with Wire(faulty) as wire:
        with faulty.holding(WORKERS):
            wire.send("GET", grid.url + "/path?from=0,0&to=7,0&timeout_ms=60000")
            eventually(lambda: faulty.control.waiting)
            faulty.put(line_graph(2), grid.name)
            faulty.call("DELETE", grid.url).ok()
        answer = wire.reply().ok()
    assert (answer["version"], answer["cost"]) == (1, 7)


@pytest.mark.threaded
def test_maps_and_tables_come_and_go_under_queries(store):
    with FaultyServer("--http-threads", 2, "--threads", 3, store=store) as server:
        grid, costs, answers = Map(server, "m"), {}, []

        def write():
            for cost in range(1, 31):
                costs[server.put({"kind": "grid", "rows": [[cost] * 70] * 70}, "m").summary["version"]] = 69 * cost
                grid.table("t", FIELD).ok()
                costs[grid.patch(set_cell(9, 9)).ok()["version"]] = 69 * cost
                grid.clone("copy")
                if cost % 3 == 0:
                    server.call("DELETE", grid.url).ok()
            costs["done"] = True

        def read(index):
            while "done" not in costs:
                reply = grid.get("/path?from=69,0&timeout_ms=60000&" + ("to=0,0" if index % 2 else "table=t"))
                answers.append(reply.ok()) if reply.status == 200 else reply.problem(404, "not_found")

        def work(index):
            try:
                read(index) if index else write()
            finally:
                costs["done"] = True

        in_threads(5, work)
        assert answers and all(answer["cost"] == pytest.approx(costs[answer["version"]], 0.01) for answer in answers)


@pytest.mark.threaded
def test_sigterm_finishes_every_kind_of_request_in_hand(store):
    with FaultyServer("--http-threads", 1, store=store) as server, wires(server, 4) as clients:
        building, waiting, hopeless, uploading = clients
        grid = server.put(OPEN_GRID, "m")
        body = json.dumps({"edits": [set_cell(7, 7)]}).encode()
        with Events(grid) as events, server.holding(BUILDERS):
            assert events.next()["version"] == 1
            building.send("PUT", grid.url + "/tables/t", FIELD)
            await_metric(server, "parked_requests", 2)
            waiting.send("GET", grid.url + "/flow?table=t&points=2,0&timeout_ms=600000")
            hopeless.send("GET", grid.url + "/path?from=0,0&to=1,1&min_version=9&timeout_ms=600000")
            uploading.send("PATCH", grid.url, body[:5], {"Content-Length": len(body)})
            await_metric(server, "parked_requests", 4)
            server.process.terminate()
            assert events.next() is None
            assert "shutting down" in hopeless.reply().problem(503, "overloaded")["detail"]
            assert refuses_connections(server)
            server.call("GET", "/readyz").problem(503, "overloaded")
            assert uploading.write(body[5:]).reply().ok()["version"] == 2
        assert building.reply().status == 201 and waiting.reply().ok()["times"] == [2]
    with Server(store=store) as server:
        assert Map(server, "m").ask("flow", {"table": "t", "points": [[7, 7]]})["times"] == [None]


@pytest.mark.threaded
def test_sigterm_under_load_loses_no_accepted_request(store):
    with Server("--http-threads", 2, store=store) as server, wires(server, 200) as clients:
        graph = server.put(line_graph(2), "m")
        server.process.send_signal(signal.SIGSTOP)
        for index, wire in enumerate(clients):
            if index % 2:
                wire.send("PATCH", graph.url, {"edits": [{"op": "add_node", "id": f"n{index}"}]})
            else:
                wire.send("GET", graph.url + "/path?from=0&to=1&algorithm=dijkstra&timeout_ms=60000")
        server.process.terminate()
        server.process.send_signal(signal.SIGCONT)
        assert [wire.reply().status for wire in clients] == [200] * 200
    with Server(store=store) as server:
        assert Map(server, "m").get().ok()["node_count"] == 102


@pytest.mark.threaded
def test_a_write_at_shutdown_is_answered_or_not_made(store):
    with Server(store=store) as server:
        graph = server.put(line_graph(2), "m")

        def add_nodes(index):
            for count in range(10000):
                if (index, count) == (0, 30):
                    server.process.terminate()
                try:
                    graph.patch({"op": "add_node", "id": f"{index} {count}"}).ok()
                except (OSError, http.client.HTTPException):
                    return count

        acknowledged = sum(in_threads(6, add_nodes))
    with Server(store=store) as server:
        assert Map(server, "m").get().ok()["node_count"] == 2 + acknowledged


def test_clients_that_leave_at_any_point_leave_nothing_behind(faulty):
    grid = faulty.put(OPEN_GRID)
    for request in [("PUT", "/v1/maps/half", b"{", {"Content-Length": 99}), ("GET", grid.url + "/events"),
                    ("GET", grid.url + "/export"), ("PUT", grid.url + "/tables/t", FIELD)]:
        for lingers in (b"\0" * 8, b"\1" + b"\0" * 7):  # an orderly close, and a reset
            with Wire(faulty) as wire:
                wire.send(*request).socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, lingers)
    await_metric(faulty, "connections", 1)
    faulty.call("GET", "/v1/maps/half").problem(404, "not_found")
