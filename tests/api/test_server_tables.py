"""Tables that are behind their maps. The builders are held still, so nothing here depends on how long a build takes."""

import pytest

from faults import BUILDERS, FaultyServer
from navd import Map, Server
from wire import ASYNC, FIELD, OPEN_GRID, Wire, await_metric, eventually, in_threads, line_graph, metric, set_cell

FLOW = {"table": "t", "points": [[2, 0]], "timeout_ms": 60000}
OTHER_FIELD = {"type": "fmm", "goals": [[3, 0]]}


def time_of(answer):
    return answer["version"], answer["times"][0]


def state_of(owner, name="t"):
    return owner.get(f"/tables/{name}").ok()["state"]


@pytest.fixture
def grid(faulty):
    made = faulty.put(OPEN_GRID)
    made.table("t", FIELD).ok()
    return made


@pytest.mark.threaded
def test_a_query_waits_for_its_table_unless_it_accepts_a_stale_one(faulty, grid):
    with Wire(faulty) as single, Wire(faulty) as batch:
        with faulty.holding(BUILDERS):
            grid.patch(set_cell(2, 0)).ok()
            assert time_of(grid.ask("flow", {**FLOW, "stale": True})) == (1, 2)
            late = grid.post("flow", {**FLOW, "timeout_ms": 20})
            assert "stale" in late.problem(503, "timeout")["detail"] and late.headers["Retry-After"]
            assert (state_of(grid), metric(faulty, "table_lag_versions")) == ("building", 1)
            single.send("POST", grid.url + "/flow", FLOW)
            batch.send("POST", "/v1/batch", {"queries": [{"map": grid.name, "query": "flow", **FLOW}]})
            await_metric(faulty, "parked_requests", 2)
        assert time_of(single.reply().ok()) == time_of(batch.reply().ok()["results"][0]) == (2, None)


def test_auto_searches_while_the_table_is_behind(faulty):
    graph = faulty.put(line_graph(5))
    assert graph.path(0, 4, algorithm="floyd_warshall")["cost"] == 4
    with faulty.holding(BUILDERS):
        graph.patch({"op": "add_edge", "from": 0, "to": 4}).ok()
        answer = graph.path(0, 4)
        assert (answer["version"], answer["cost"]) == (2, 1) and answer["algorithm"] != "floyd_warshall"
    eventually(lambda: state_of(graph, "all-pairs") == "ready")
    assert graph.path(0, 4)["algorithm"] == "floyd_warshall"


def test_only_a_small_graph_gets_all_pairs_unasked_and_it_stays_deleted(store):
    with Server(store=store) as server:
        assert server.put(line_graph(2049)).summary["tables"] == []
        graph = server.put(line_graph(5))
        server.call("DELETE", graph.url + "/tables/all-pairs").ok()
    with Server(store=store) as server:
        server.call("GET", graph.url + "/path?from=0&to=4&algorithm=floyd_warshall").problem(404, "not_found")


@pytest.mark.threaded
@pytest.mark.parametrize("method, path, body, outcome", [
    ("PUT", "/tables/t", OTHER_FIELD, (2, 1)), ("DELETE", "/tables/t", None, None), ("PUT", "", OPEN_GRID, None),
    ("DELETE", "", None, None)])
def test_a_wait_follows_what_happens_to_its_table(faulty, grid, method, path, body, outcome):
    with Wire(faulty) as wire:
        with faulty.holding(BUILDERS):
            grid.patch(set_cell(7, 7)).ok()
            wire.send("POST", grid.url + "/flow", FLOW)
            await_metric(faulty, "parked_requests", 1)
            faulty.call(method, grid.url + path, body, ASYNC).ok()
        reply = wire.reply()
    assert time_of(reply.ok()) == outcome if outcome else reply.problem(404, "not_found")


@pytest.mark.threaded
def test_servers_that_put_the_same_table_together_are_all_told_when_it_is_ready(faulty):
    grid = faulty.put(OPEN_GRID)
    with Wire(faulty) as first, Wire(faulty) as second:
        with faulty.holding(BUILDERS):
            for count, wire in enumerate((first, second), 1):
                wire.send("PUT", grid.url + "/tables/t", FIELD)
                await_metric(faulty, "parked_requests", count)
        replies = [first.reply(), second.reply()]
    assert [(reply.status, reply.json.get("state")) for reply in replies] == [(201, "ready"), (200, "ready")]


def test_respond_async_reports_real_progress(server):
    grid = server.put({"kind": "grid", "size": [2000, 2000]})
    reply = grid.table("t", FIELD, ASYNC)
    assert (reply.status, reply.json["state"]) == (202, "building")
    shares = [reply.json["progress"]]
    eventually(lambda: shares.append(grid.get("/tables/t").ok()["progress"]) or shares[-1] == 1)
    assert shares == sorted(shares) and any(0 < share < 1 for share in shares) and state_of(grid) == "ready"


def test_a_table_that_fails_to_build_leaves_the_old_one(faulty, grid):
    with faulty.starving(BUILDERS):
        for name in ("t", "new"):
            grid.table(name, OTHER_FIELD).problem(507, "out_of_memory")
        assert [table["name"] for table in grid.get().ok()["tables"]] == ["t"]
        assert time_of(grid.ask("flow", FLOW)) == (1, 2)


@pytest.mark.threaded
@pytest.mark.parametrize("puts", [1, 3])
def test_a_table_that_fails_in_the_background_brings_the_old_one_back(any_store, puts):
    with FaultyServer(store=any_store) as server:
        grid = server.put(OPEN_GRID)
        grid.table("t", FIELD).ok()
        with server.starving(BUILDERS):
            with server.holding(BUILDERS):
                for name in ["t"] * puts + ["new"]:
                    assert grid.table(name, OTHER_FIELD, ASYNC).status == 202
            table = eventually(lambda: "rejected" in (seen := grid.get().ok()["tables"][1]) and seen)
            assert (table["state"], table["rejected"]["code"]) == ("ready", "out_of_memory")
            assert time_of(grid.ask("flow", FLOW)) == (1, 2)
            eventually(lambda: grid.get().ok()["tables"][0]["state"] == "failed")
    with Server(store=any_store) as server:
        grid = Map(server, grid.name)
        assert time_of(grid.ask("flow", FLOW)) == (1, 2)
        assert "rejected" not in grid.table("t", OTHER_FIELD).ok()


def test_a_failed_repair_is_reported_and_tried_again(faulty, grid):
    with faulty.starving(BUILDERS):
        grid.patch(set_cell(2, 0)).ok()
        grid.post("flow", FLOW).problem(507, "out_of_memory")
        await_metric(faulty, "tables_failed", 1)
        table = eventually(lambda: (seen := grid.get().ok()["tables"][0])["state"] == "failed" and seen)
        assert table["error"]["code"] == "out_of_memory"
    eventually(lambda: grid.post("flow", FLOW).status == 200)
    assert time_of(grid.ask("flow", FLOW)) == (2, None)


@pytest.mark.threaded
def test_long_builds_leave_builders_for_short_ones(faulty, grid):
    large = faulty.put({"kind": "grid", "size": [600, 600]})
    with faulty.holding(BUILDERS):
        for index in range(8):
            large.table(f"t{index}", FIELD, ASYNC).ok()
        eventually(lambda: faulty.control.waiting >= 3)
        assert time_of(grid.ask("flow", FLOW)) == (1, 2) and faulty.call("GET", "/healthz").ok()
        assert faulty.control.waiting == 3
        grid.patch(set_cell(2, 0)).ok()
        eventually(lambda: faulty.control.waiting == 4)
    assert time_of(grid.ask("flow", FLOW)) == (2, None)


@pytest.mark.threaded
def test_no_answer_from_a_table_is_older_than_the_last_acknowledged_edit(server):
    graph = server.put(line_graph(40))

    def work(index):
        for _ in range(40):
            version = graph.get().ok()["version"]
            if index == 0:
                version = graph.patch({"op": "set_edge", "from": 0, "to": 1, "cost": version + 1}).ok()["version"]
            answer = graph.path(0, 39, algorithm="floyd_warshall" if index < 3 else "auto", timeout_ms=60000)
            assert answer["version"] >= version and answer["cost"] == 38 + answer["version"]

    in_threads(5, work)
