"""Versions, and what is built on them: ETags, keys, events, batches, clones."""

import pytest

from faults import BUILDERS
from navd import Map, Server
from wire import (FIELD, HEAVY_GRID, HEAVY_MATRIX, OPEN_GRID, Events, Wire, await_metric, eventually, in_threads,
                  line_graph, metric, set_cell)


@pytest.fixture(scope="module", params=["memory", "postgres"])
def server(request):
    store = "memory" if request.param == "memory" else request.getfixturevalue("postgres").new_store()
    with Server(store=store) as running:
        yield running


def test_the_version_is_the_etag(server):
    made = server.call("PUT", "/v1/maps/tagged", OPEN_GRID)
    grid = Map(server, "tagged")
    replies = [made, grid.patch(set_cell(1, 1)), grid.table("t", FIELD), grid.get(), grid.get("/export")]
    assert [reply.headers["ETag"] for reply in replies] == ['"1"', '"2"', '"2"', '"2"', '"2"']


@pytest.mark.parametrize("tag, matches", [('"1"', True), ("1", True), ('W/"1"', True), ('"7", "1"', True), ("*", True),
                                          ('"2"', False), ('"11"', False), ('""', False)])
@pytest.mark.parametrize("method, path, body", [("PUT", "", OPEN_GRID), ("PATCH", "", {"edits": [set_cell(1, 1)]}),
                                                ("DELETE", "", None), ("PUT", "/tables/t", FIELD)])
def test_if_match_guards_every_write(server, method, path, body, tag, matches):
    grid = server.put(OPEN_GRID)
    reply = server.call(method, grid.url + path, body, {"If-Match": tag})
    reply.ok() if matches else reply.problem(412, "version_mismatch")
    assert (grid.get().json == grid.summary) != matches


def test_if_none_match_makes_put_create_only(server):
    server.call("PUT", "/v1/maps/once", OPEN_GRID, {"If-Match": "*"}).problem(412, "version_mismatch")
    for url, body in (("/v1/maps/once", OPEN_GRID), ("/v1/maps/once/tables/t", FIELD)):
        assert [server.call("PUT", url, body, {"If-None-Match": "*"}).status for _ in range(2)] == [201, 412]


def test_a_version_never_repeats(server):
    grid = server.put(OPEN_GRID)
    grid.patch(set_cell(1, 1)).ok()
    assert server.put(OPEN_GRID, grid.name).summary["version"] == 3
    server.call("DELETE", grid.url).ok()
    assert server.put(OPEN_GRID).clone(grid.name).summary["version"] == 4


@pytest.mark.threaded
def test_of_writers_racing_on_one_version_one_wins(server):
    grid = server.put(OPEN_GRID)
    for version in range(1, 11):
        replies = in_threads(6, lambda x: grid.patch(set_cell(x, 1), headers={"If-Match": f'"{version}"'}))
        assert sorted(reply.status for reply in replies) == [200] + [412] * 5


@pytest.mark.threaded
def test_of_two_towers_that_close_the_road_one_is_built(server):
    road = [{"from": [0, 0], "to": [4, 0]}]
    for _ in range(25):
        grid = server.put({"kind": "grid", "size": [5, 2]})
        replies = in_threads(2, lambda y: grid.patch(set_cell(2, y), require_connected=road))
        assert sorted(reply.json.get("code", "built") for reply in replies) == ["built", "would_disconnect"]
        assert grid.path([0, 0], [4, 0])["status"] == "ok"


@pytest.mark.threaded
def test_a_repeated_key_gets_the_first_answer(server):
    graph = server.put(line_graph(2))
    headers = {"Idempotency-Key": "k", "If-Match": '"1"'}
    replies = in_threads(8, lambda _: graph.patch({"op": "add_node", "id": "c"}, headers=headers))
    assert {(reply.status, reply.body) for reply in replies} == {(200, replies[0].body)}
    graph.patch({"op": "add_node", "id": "d"}, headers=headers).problem(422, "key_reused")
    assert graph.get().ok()["version"] == 2


def test_a_key_is_not_spent_by_a_refusal_or_a_dry_run(server):
    grid, key = server.put(OPEN_GRID), {"Idempotency-Key": "k"}
    assert grid.patch(set_cell(99, 0), headers=key).status == 400
    grid.patch(set_cell(1, 0), dry_run=True, headers=key).ok()
    assert grid.patch(set_cell(2, 0), headers=key).ok()["version"] == 2


def test_a_key_lasts_for_a_thousand_versions_and_across_restarts(any_store):
    def keyed(server):
        return Map(server, "m").patch(set_cell(1, 1), headers={"Idempotency-Key": "k"}).ok()["version"]

    with Server(store=any_store) as server:
        grid = server.put(OPEN_GRID, "m")
        assert keyed(server) == 2
        in_threads(20, lambda row: [grid.patch(set_cell(0, 0), headers={"Idempotency-Key": f"{row} {i}"}).ok()
                                    for i in range(50)])
        assert keyed(server) == 2
        server.kill()
    with Server(store=any_store) as server:
        assert keyed(server) == 2
        Map(server, "m").patch(set_cell(0, 0)).ok()
        assert [keyed(server), keyed(server)] == [1004, 1004]


def test_min_version_waits_for_the_edit(server):
    grid = server.put(OPEN_GRID)
    assert "min_version" in grid.get("/path?from=0,0&to=1,0&min_version=2&timeout_ms=30").problem(503, "timeout")[
        "detail"]
    with Wire(server) as wire:
        wire.send("GET", grid.url + "/path?from=0,0&to=1,0&min_version=3&timeout_ms=60000")
        await_metric(server, "parked_requests", 1)
        grid.patch(set_cell(5, 5)).ok()
        grid.patch(set_cell(1, 0, cost=3)).ok()
        answer = wire.reply().ok()
    assert (answer["version"], answer["cost"]) == (3, 2)


def test_a_wait_ends_with_its_map_or_its_client(server):
    grid = server.put(OPEN_GRID)
    with Wire(server) as staying, Wire(server) as leaving:
        for wire in (staying, leaving):
            wire.send("GET", grid.url + "/path?from=0,0&to=1,0&min_version=9&timeout_ms=600000")
        await_metric(server, "parked_requests", 2)
        leaving.close()
        await_metric(server, "parked_requests", 1)
        server.call("DELETE", grid.url).ok()
        staying.reply().problem(404, "not_found")


def test_events_tell_each_version_and_the_end(server):
    grid = server.put(OPEN_GRID)
    with Events(grid) as events:
        assert events.next() == {"version": 1, "changed": grid.summary["bounds"]}
        grid.patch(set_cell(0, 0), dry_run=True).ok()
        answers = [grid.patch(set_cell(x, 2)).ok() for x in range(3)]
        assert [events.next() for _ in answers] == answers
        server.put({"kind": "grid", "size": [2, 2]}, grid.name)
        assert events.next() == {"version": 5, "changed": grid.summary["bounds"]}
        server.call("DELETE", grid.url).ok()
        assert [events.next(), events.next()] == [{"deleted": True}, None]


@pytest.mark.threaded
def test_every_watcher_gets_every_version_and_is_forgotten_when_it_leaves():
    with Server("--http-threads", 2) as server:
        grid = server.put(OPEN_GRID)
        watchers = [Events(grid) for _ in range(8)]
        assert {events.next()["version"] for events in watchers} == {1}
        in_threads(4, lambda y: [grid.patch(set_cell(0, y)).ok() for _ in range(25)])
        for events in watchers:
            assert [events.next()["version"] for _ in range(100)] == list(range(2, 102))
            events.close()
        await_metric(server, "parked_requests", 0)


def test_a_batch_keeps_its_order_and_its_errors_apart(server):
    grid, graph = server.put(OPEN_GRID), server.put(line_graph(5))
    good = [{"map": grid.name, "query": "path", "from": [0, 0], "to": [7, 0]},
            {"map": graph.name, "query": "path", "from": 0, "to": 4}]
    bad = [{**good[0], "map": "absent"}, {**good[0], "query": "teleport"}, {**good[1], "to": "x"}, 7,
           {**good[0], "min_version": 5, "timeout_ms": 20}]
    results = server.call("POST", "/v1/batch", {"queries": [good[0], *bad, good[1]] * 100}).ok()["results"]
    assert [each.get("cost") or each["error"]["code"] for each in results] == [
        7, "not_found", "invalid", "unknown_id", "invalid", "timeout", 4] * 100
    assert results[8]["error"]["pointer"] == "/queries/8/map"


def test_a_batch_has_a_deadline_for_the_whole(server):
    grid = server.put(HEAVY_GRID)
    slow = [{"map": grid.name, "query": "matrix", **HEAVY_MATRIX}] * 50
    waiting = {"map": grid.name, "query": "nearest", "point": [0, 0], "min_version": 9, "timeout_ms": 600000}
    for queries in (slow, [waiting]):
        results = server.call("POST", "/v1/batch", {"queries": queries, "timeout_ms": 100}).ok()["results"]
        assert len(results) == len(queries) and all("whole batch" in each["error"]["detail"] for each in results)
    quick = {**waiting, "min_version": 1}
    results = server.call("POST", "/v1/batch", {"queries": [quick], "timeout_ms": 60000}).ok()["results"]
    assert results[0]["version"] == 1
    server.call("POST", "/v1/batch", {"queries": [quick], "timeout_ms": -1}).problem(400, "invalid")
    server.call("DELETE", grid.url).ok()


@pytest.mark.parametrize("parameters, status", [("map=any", 200), ("map=", 400), ("map=a/b", 400), ("mop=a", 400)])
def test_a_batch_may_name_a_map_for_a_proxy(server, parameters, status):
    assert server.call("POST", f"/v1/batch?{parameters}", {"queries": []}).status == status


def test_only_the_waiting_queries_of_a_batch_see_a_later_version(server):
    grid = server.put(OPEN_GRID)
    query = {"map": grid.name, "query": "path", "from": [0, 0], "to": [1, 0], "timeout_ms": 60000}
    with Wire(server) as wire:
        wire.send("POST", "/v1/batch", {"queries": [query, {**query, "min_version": 2}, query]})
        await_metric(server, "parked_requests", 1)
        grid.patch(set_cell(1, 0, cost=3)).ok()
        assert [(each["version"], each["cost"]) for each in wire.reply().ok()["results"]] == [(1, 1), (2, 2), (1, 1)]


@pytest.mark.threaded
def test_a_batch_sees_one_version_while_edits_arrive(server):
    graph = server.put(line_graph(30))

    def work(index):
        for cost in range(2, 42):
            if index == 0:
                graph.patch({"op": "set_edge", "from": 0, "to": 1, "cost": cost}).ok()
                continue
            results = graph.batch("path", [{"from": 0, "to": 29, "algorithm": "dijkstra"}, {"from": 29, "to": 0}] * 50)
            assert {(each["version"], each["cost"]) for each in results} == {
                (results[0]["version"], 28 + results[0]["version"])}

    in_threads(3, work)


def test_clones_share_memory_and_repair_a_table_only_when_it_is_wanted():
    with Server() as server:
        source = server.put({"kind": "grid", "size": [300, 300]})
        table = source.table("t", FIELD).ok()
        before = metric(server, "memory_used_bytes")
        clones = [source.clone() for _ in range(20)]
        assert clones[0].summary["tables"][0]["state"] == "ready"
        for clone in clones:
            clone.patch(set_cell(1, 0)).ok()
        eventually(lambda: metric(server, "memory_used_bytes") - before < 2 * table["bytes"])
        assert {clone.get().ok()["tables"][0]["version"] for clone in clones} == {1}
        flow = {"table": "t", "points": [[1, 0]]}
        assert (clones[0].ask("flow", flow)["times"], source.ask("flow", flow)["times"]) == ([None], [1])
        assert [clone.get().ok()["tables"][0]["version"] for clone in clones[:2]] == [2, 1]


def test_a_clones_table_that_was_wanted_during_its_repair_is_idle_after_the_next_edit(faulty):
    source = faulty.put(OPEN_GRID)
    source.table("t", FIELD).ok()
    clone = source.clone()
    clone.patch(set_cell(1, 0)).ok()
    with faulty.holding(BUILDERS):
        clone.get("/tables/t").ok()
        eventually(lambda: faulty.control.waiting)
        clone.get("/tables/t").ok()
    clone.ask("flow", {"table": "t", "points": [[0, 0]]})
    with faulty.holding(BUILDERS):
        clone.patch(set_cell(2, 0)).ok()
        assert metric(faulty, "tables_behind") == 0
        assert clone.get().ok()["tables"][0]["progress"] == 0
