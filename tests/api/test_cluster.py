"""Servers that share one PostgreSQL store: racing writers, following, and loading on demand."""

import contextlib
import json
import random

import pytest

from cluster import query
from faults import WRITERS, FaultyServer
from navd import Map, Server
from test_server_allocations import KINDS
from test_server_store import write_at_random
from wire import (FIELD, OPEN_GRID, Events, Wire, await_metric, eventually, everything, in_threads, line_graph, logged,
                  metric, set_cell)

pytestmark = pytest.mark.threaded

STEP = "/path?from=0,0&to=1,0"


@pytest.fixture(scope="module")
def world(postgres):
    return postgres.new_store()


@pytest.fixture(scope="module")
def servers(world):
    with contextlib.ExitStack() as stack:
        yield [stack.enter_context(FaultyServer("--threads", 1, store=world)) for _ in range(3)]


def everywhere(servers, document):
    """A new map, loaded by each server."""
    name = servers[0].put(document).name
    maps = [Map(server, name) for server in servers]
    for each in maps:
        each.get().ok()
    return maps


def export_at(watched, version):
    eventually(lambda: watched.get().ok()["version"] == version)
    return watched.export()


def race(loser, request, winning_write):
    """The loser is held still after it has read the store, since it allocates nothing before that."""
    server = loser.server
    before = metric(server, "store_races_lost_total")
    with Wire(server) as wire:
        with server.holding(WRITERS):
            wire.send(request[0], loser.url + request[1], *request[2:])
            eventually(lambda: server.control.waiting)
            winning_write().ok()
        reply = wire.reply()
    assert metric(server, "store_races_lost_total") == before + 1
    return reply


def test_what_one_server_makes_the_others_find_at_once(servers):
    first, second, third = servers
    for _ in range(5):
        grid = first.put(OPEN_GRID)
        assert Map(second, grid.name).path([0, 0], [7, 0])["cost"] == 7
        assert Map(third, grid.name).batch("path", [{"from": [0, 0], "to": [7, 0]}])[0]["cost"] == 7
        grid.table("t", FIELD).ok()
        assert Map(second, grid.name).ask("flow", {"table": "t", "points": [[2, 0]]})["times"] == [2]
        assert Map(third, grid.name).batch("flow", [{"table": "t", "points": [[2, 0]]}])[0]["times"] == [2]
        Map(second, grid.name).get("/tables/absent").problem(404, "not_found")
    Map(second, "absent").get(STEP).problem(404, "not_found")
    assert Map(second, "absent").batch("nearest", [{"point": [0, 0]}])[0]["error"]["code"] == "not_found"


def test_min_version_reads_a_write_on_any_server(servers):
    maps = everywhere(servers, OPEN_GRID)
    for cost in range(2, 40):
        version = maps[cost % 3].patch(set_cell(1, 0, cost=cost), set_cell(0, 0, cost=cost)).ok()["version"]
        answer = maps[(cost + 1) % 3].get(f"/path?from=0,0&to=1,0&min_version={version}&timeout_ms=60000").ok()
        assert (answer["version"], answer["cost"]) == (cost, cost)


def test_events_report_writes_made_elsewhere(servers):
    here, there, _ = everywhere(servers, OPEN_GRID)
    with Events(there) as events:
        assert events.next()["version"] == 1
        answers = [here.patch(set_cell(x, 2)).ok() for x in range(5)]
        assert [events.next() for _ in answers] == answers
        here.server.put({"kind": "grid", "size": [2, 2]}, here.name)
        assert events.next() == {"version": 7, "changed": [[-0.5, -0.5], [7.5, 7.5]]}
        here.server.call("DELETE", here.url).ok()
        assert [events.next(), events.next()] == [{"deleted": True}, None]


def test_tables_follow_their_definitions_and_are_repaired_everywhere(servers):
    here, there, _ = everywhere(servers, OPEN_GRID)
    flow = {"table": "t", "points": [[2, 0]], "timeout_ms": 60000}
    here.table("t", FIELD).ok()
    assert there.ask("flow", flow)["times"] == [2]
    here.table("t", {"type": "fmm", "goals": [[3, 0]]}).ok()
    eventually(lambda: there.ask("flow", flow)["times"] == [1])
    here.patch(set_cell(2, 0)).ok()
    assert there.ask("flow", {**flow, "min_version": 2})["times"] == [None]
    here.server.call("DELETE", here.url + "/tables/t").ok()
    eventually(lambda: there.get().ok()["tables"] == [])


def test_the_loser_applies_its_edits_to_the_winners_version(servers):
    loser, winner, _ = everywhere(servers, {"kind": "grid", "size": [3, 1]})
    reply = race(loser, ("PATCH", "", {"edits": [set_cell(0, 0)]}), lambda: winner.patch(set_cell(2, 0)))
    assert reply.ok()["version"] == 3
    assert loser.export()["rows"] == export_at(winner, 3)["rows"] == ["#.#"]


@pytest.mark.parametrize("method, path, body", [("PUT", "", OPEN_GRID), ("PATCH", "", {"edits": [set_cell(1, 1)]}),
                                                ("PUT", "/tables/t", FIELD)])
@pytest.mark.parametrize("guarded", [False, True])
def test_a_loser_is_refused_only_if_it_was_guarded(servers, method, path, body, guarded):
    loser, winner, _ = everywhere(servers, OPEN_GRID)
    reply = race(loser, (method, path, body, {"If-Match": '"1"'} if guarded else {}),
                 lambda: winner.patch(set_cell(2, 0)))
    reply.problem(412, "version_mismatch") if guarded else reply.ok()
    assert loser.get().ok()["version"] == (2 if guarded or path else 3)


def test_of_two_towers_on_two_servers_one_is_built(servers):
    road = [{"from": [0, 0], "to": [4, 0]}]
    loser, winner, _ = everywhere(servers, {"kind": "grid", "size": [5, 2]})
    race(loser, ("PATCH", "", {"edits": [set_cell(2, 0)], "require_connected": road}),
         lambda: winner.patch(set_cell(2, 1), require_connected=road)).problem(409, "would_disconnect")


def test_a_key_holds_across_servers(servers):
    loser, winner, third = everywhere(servers, line_graph(2))
    edit, key = {"op": "add_node", "id": "c"}, {"Idempotency-Key": "k\xff'"}
    first = []
    request = ("PATCH", "", {"edits": [edit]}, {"Idempotency-Key": "k"})
    reply = race(loser, request, lambda: first.append(winner.patch(edit, headers=request[3])) or first[0])
    assert reply.body == first[0].body and loser.get().ok()["version"] == 2
    third.patch({**edit, "id": "d"}, headers=request[3]).problem(422, "key_reused")
    assert {each.patch({**edit, "id": "e"}, headers=key).ok()["version"] for each in (loser, winner, third)} == {3}


def test_one_of_many_creates_a_map_and_one_deletes_it(servers):
    for round in range(10):
        made = in_threads(3, lambda i: servers[i].call("PUT", "/v1/maps/once", OPEN_GRID, {"If-None-Match": "*"}))
        assert sorted((reply.status, reply.json.get("version")) for reply in made) == [
            (201, round + 1), (412, None), (412, None)]
        assert sorted(in_threads(3, lambda i: servers[i].call("DELETE", "/v1/maps/once").status)) == [204, 404, 404]


def test_racing_edits_are_each_applied_once(servers):
    maps = everywhere(servers, line_graph(2))
    versions = in_threads(6, lambda i: [maps[i % 3].patch({"op": "add_node", "id": f"{i} {j}"}).ok()["version"]
                                        for j in range(25)])
    assert sorted(sum(versions, [])) == list(range(2, 152))
    exports = [export_at(each, 151) for each in maps]
    assert exports[0] == exports[1] == exports[2] and len(exports[0]["nodes"]) == 152


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_every_kind_of_map_is_the_same_where_it_was_edited_followed_and_loaded(servers, kind):
    edited, followed = everywhere(servers[:2], kind["document"])
    edited.patch(*kind["edits"]).ok()
    loaded = Map(servers[2], edited.name)
    listed = [each for each in servers[2].call("GET", "/v1/maps").ok()["maps"] if each["name"] == edited.name]
    assert listed == [{**edited.get().ok(), "tables": listed[0]["tables"]}]
    assert edited.export() == export_at(followed, 2) == loaded.export()


def test_the_list_has_every_map_and_loads_none(shared_store):
    with Server(store=shared_store) as first, Server(store=shared_store) as second:
        for name in ("b", "Z", "a", "gone"):
            first.put(OPEN_GRID, name).table("t", FIELD).ok()
        first.call("DELETE", "/v1/maps/gone").ok()
        Map(second, "a").get("/tables/t/times.npy")
        listed = second.call("GET", "/v1/maps").ok()["maps"]
        assert [(each["name"], each["node_count"], [(table["name"], table["state"]) for table in each["tables"]])
                for each in listed] == [("Z", 64, [("t", "building")]), ("a", 64, [("t", "ready")]),
                                        ("b", 64, [("t", "building")])]
        assert second.call("PUT", "/v1/maps/b", OPEN_GRID).status == 200
        second.call("DELETE", "/v1/maps/Z").ok()
        assert metric(second, "map_loads_total") == 1


def test_random_writes_on_all_servers_leave_one_world_and_no_stray_rows(shared_store):
    def write(index):
        chance, server = random.Random(index), servers[index % 3]
        for _ in range(60):
            write_at_random(server, chance)

    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(FaultyServer("--threads", 1, store=shared_store)) for _ in range(4)]
        in_threads(6, write)
        expected = everything(servers[3])
        eventually(lambda: all(everything(server) == expected for server in servers[:3]))
    assert query(shared_store, "SELECT id FROM versions v WHERE NOT EXISTS (SELECT FROM versions WHERE parent = v.id)"
                               " AND (map, version) NOT IN (SELECT name, version FROM maps WHERE live = 1)") == []


def rough_grid(seed, side=256):
    chance = random.Random(seed)
    return json.dumps({"kind": "grid", "legend": {"~": {"cost": 2}},
                       "rows": [f"{'.' * seed}#" + "".join(chance.choices(".~", k=side - seed - 1))] * side})


def test_clones_that_are_loaded_share_their_source(shared_store):
    with Server(store=shared_store) as first, Server(store=shared_store) as second:
        source = first.put(rough_grid(1, 512))
        clones = [source.clone() for _ in range(8)]
        for clone in clones:
            clone.patch(set_cell(0, 0)).ok()
        first.call("DELETE", source.url).ok()
        before = metric(second, "memory_used_bytes")
        for clone in clones:
            assert Map(second, clone.name).get().ok()["node_count"] == source.summary["node_count"] - 1
        assert metric(second, "memory_used_bytes") - before < 2 * source.summary["bytes"]


def test_a_world_larger_than_memory_is_served_by_dropping_idle_maps(shared_store):
    count = 24
    with FaultyServer("--max-memory", "6M", "--threads", 1, store=shared_store) as small:
        maps = [small.put(rough_grid(seed, 512), f"m{seed}") for seed in range(count)]
        assert sum(each.summary["bytes"] for each in maps) > 2 * metric(small, "memory_limit_bytes")

        def visit(index):
            for seed in random.Random(index).sample(range(count), count):
                assert maps[seed].ask("nearest", {"point": [seed, 9], "timeout_ms": 60000})["distance"] > 0
                maps[seed].patch(set_cell(99 + index, 99)).ok()

        with Events(maps[0]) as events:
            in_threads(2, visit)
            assert [events.next()["version"] for _ in range(3)] == [1, 2, 3]  # a watched map stays
        assert metric(small, "map_unloads_total") > count > metric(small, "maps")
        assert [each["version"] for each in small.call("GET", "/v1/maps").ok()["maps"]] == [3] * count
        assert maps[1].clone("twin").summary["node_count"] == maps[1].summary["node_count"] - 2


def test_maps_that_nobody_asks_for_leave_half_of_the_memory_free(shared_store):
    with FaultyServer("--max-memory", "16M", "--unload-after", 1, "--no-index", store=shared_store) as server:
        maps = [server.put(rough_grid(seed, 512)) for seed in range(20)]
        assert sum(each.summary["bytes"] for each in maps) > 10 << 20
        eventually(lambda: metric(server, "memory_used_bytes") <= 8 << 20)
        assert metric(server, "maps") > 5


def test_a_server_that_loses_a_race_to_a_map_too_large_for_it_still_replaces_it(shared_store):
    chance = random.Random(1)
    huge = {"kind": "graph", "nodes": [{"id": chance.randbytes(60).hex()} for _ in range(40000)]}
    with Server(store=shared_store) as large, FaultyServer("--max-memory", "2M", store=shared_store) as small:
        graph = small.put(line_graph(2))
        reply = race(graph, ("PUT", "", line_graph(3)), lambda: large.call("PUT", graph.url, huge))
        assert (reply.ok()["version"], reply.json["node_count"]) == (3, 3)
        assert logged(small, "map_not_loaded")


def test_a_map_too_large_for_a_server_is_refused_there_but_can_be_deleted(shared_store):
    with Server(store=shared_store) as large, FaultyServer("--max-memory", "2M", store=shared_store) as small:
        graph = Map(small, large.put(line_graph(2)).name)
        with Events(graph) as events:
            events.next()
            large.put(line_graph(30000), graph.name)
            assert events.next() is None  # and not "deleted"
        graph.get("/path?from=0&to=1").problem(507, "out_of_memory")
        assert graph.batch("path", [{"from": 0, "to": 1}])[0]["error"]["code"] == "out_of_memory"
        assert logged(small, "map_not_loaded")
        small.call("DELETE", graph.url).ok()


def test_a_query_waits_for_its_map_only_until_its_timeout(servers):
    cold = Map(servers[1], servers[0].put(OPEN_GRID).name)
    with Wire(cold.server) as patient:
        with cold.server.holding(WRITERS):
            patient.send("GET", cold.url + STEP + "&timeout_ms=60000")
            await_metric(cold.server, "parked_requests", 1)
            assert "being loaded" in cold.get(STEP + "&timeout_ms=20").problem(503, "timeout")["detail"]
            assert cold.batch("nearest", [{"point": [0, 0], "timeout_ms": 20}])[0]["error"]["code"] == "timeout"
        assert patient.reply().ok()["cost"] == 1


def test_a_write_during_a_load_is_not_missed(servers):
    grid = servers[0].put(OPEN_GRID)
    cold = Map(servers[1], grid.name)
    with Wire(cold.server) as wire:
        with cold.server.holding(WRITERS):
            wire.send("GET", cold.url + STEP + "&min_version=2&timeout_ms=60000")
            eventually(lambda: cold.server.control.waiting)
            grid.patch(set_cell(5, 5)).ok()
        assert wire.reply().ok()["version"] == 2


def test_each_allocation_of_a_load_fails_in_turn(servers):
    source = servers[0].put(KINDS["grid"]["document"])
    source.table("t", FIELD).ok()
    for number in range(1, 1000):
        grid = source.clone()
        grid.patch(set_cell(5, 0)).ok()
        cold = Map(servers[1], grid.name)
        cold.server.call("GET", "/healthz")
        with cold.server.failing(number, number):
            reply = cold.get()
            failed = cold.server.control.counted >= number
        assert reply.status == 200 or (failed and reply.problem(507, "out_of_memory"))
        assert cold.export() == grid.export()
        cold.server.call("DELETE", cold.url).ok()
        if not failed:
            break
    assert 10 < number < 999


def test_servers_that_start_together_make_one_schema_and_load_a_file_once(shared_store, tmp_path):
    file = tmp_path / "open.json"
    file.write_text(json.dumps(OPEN_GRID))
    with contextlib.ExitStack() as stack:
        started = in_threads(3, lambda _: stack.enter_context(Server("--map", f"m={file}", store=shared_store)))
        assert [Map(server, "m").get().ok()["version"] for server in started] == [1, 1, 1]
