"""Lost connections, commits in doubt, frozen servers, and all of it at once behind HAProxy."""

import concurrent.futures
import contextlib
import http.client
import itertools
import random
import threading
import time

import pytest

from cluster import Proxy, query, reserve_port
from faults import FaultyServer
from navd import Map, Server
from relay import COMMITTED, Relay
from wire import (FIELD, OPEN_GRID, PATIENCE, Events, Wire, await_metric, eventually, line_graph, logged, metric,
                  set_cell)

pytestmark = pytest.mark.threaded

KEY = {"Idempotency-Key": "k"}
NODE = {"op": "add_node", "id": "c"}
INSERTED = b"INSERT 0 1\0"


@pytest.fixture
def relay(postgres, shared_store):
    with Relay(postgres, shared_store) as running:
        yield running


@pytest.fixture
def near(shared_store):
    with Server("--threads", 1, store=shared_store) as server:
        yield server


@pytest.fixture
def far(relay):
    """It reaches the database through the relay."""
    with FaultyServer("--threads", 1, store=relay.url) as server:
        yield server


def retried(call):
    """What a client does: it sends a request again after a broken connection or a 502 to 504."""
    deadline = time.monotonic() + PATIENCE
    while True:
        with contextlib.suppress(OSError, http.client.HTTPException):
            if (reply := call()).status not in (502, 503, 504):
                return reply.ok()
        assert time.monotonic() < deadline, "it never got through"
        time.sleep(0.02)


def test_with_the_database_down_loaded_maps_answer_and_all_recovers(postgres, near, far):
    grid, cold = far.put(OPEN_GRID), Map(far, near.put(OPEN_GRID, "cold").name)
    grid.table("t", FIELD).ok()
    with postgres.stopped():
        await_metric(far, "store_reachable", 0)
        assert grid.path([0, 0], [7, 0])["cost"] == 7 and far.call("GET", "/readyz").ok()
        assert grid.batch("flow", [{"table": "t", "points": [[2, 0]]}])[0]["times"] == [2]
        refused = [grid.patch(set_cell(1, 1)), far.call("PUT", "/v1/maps/new", OPEN_GRID), far.call("DELETE", grid.url),
                   grid.table("u", FIELD), cold.get(), cold.get("/events"), far.call("GET", "/v1/maps")]
        for reply in refused:
            assert "may or may not" not in reply.problem(503, "store_unavailable")["detail"]
            assert reply.headers["Retry-After"]
        assert cold.batch("nearest", [{"point": [0, 0]}])[0]["error"]["code"] == "store_unavailable"
    await_metric(far, "store_reachable", 1)
    assert grid.patch(set_cell(1, 1)).ok()["version"] == 2 and cold.get().ok()
    assert logged(far, "store_lost") and logged(far, "store_connected")
    said = far.log() + near.log() + far.call("GET", "/metrics").body.decode() + str([each.body for each in refused])
    assert postgres.password not in said


def test_a_server_catches_up_unasked_after_a_lost_connection(relay, near, far):
    names = ["edited", "compacted", "replaced", "deleted", "defined"]
    edited, compacted, replaced, deleted, defined = (near.put(OPEN_GRID, name) for name in names)
    for name in names:
        Map(far, name).get().ok()
    with Events(Map(far, "edited")) as edits, Events(Map(far, "deleted")) as deletion:
        assert edits.next()["version"] == deletion.next()["version"] == 1
        with relay.cut():
            await_metric(far, "store_reachable", 0)
            answers = [edited.patch(set_cell(x, 1)).ok() for x in range(3)]
            for cost in range(1, 9):
                compacted.patch({"op": "set_cells", "cells": [[7, 7]] * 8000, "cost": cost}).ok()
            near.put(line_graph(3), replaced.name)
            near.call("DELETE", deleted.url).ok()
            defined.table("t", FIELD).ok()
        assert [edits.next() for _ in answers] == answers and deletion.next() == {"deleted": True}
    assert query(relay.url, "SELECT min(version) > 2 FROM versions WHERE map = 'compacted'") == [(True,)]
    for each in (edited, compacted, replaced):
        eventually(lambda: Map(far, each.name).export() == each.export())
    eventually(lambda: Map(far, "defined").get().ok()["tables"])


def test_a_commit_in_doubt_says_so_and_its_key_settles_it(relay, near, far):
    graph = far.put(line_graph(2))
    relay.once(COMMITTED, lambda: True)
    assert "may or may not have been made" in graph.patch(NODE, headers=KEY).problem(503, "store_unavailable")["detail"]
    eventually(lambda: graph.get().ok()["version"] == 2)  # the server finds out by itself
    for each in (Map(near, graph.name), graph):
        assert retried(lambda: each.patch(NODE, headers=KEY))["version"] == 2


def test_a_write_that_is_cut_off_before_its_commit_has_certainly_failed(relay, far):
    graph = far.put(line_graph(2))
    relay.once(INSERTED, lambda: True)
    assert "changed nothing" in graph.patch(NODE, headers=KEY).problem(503, "store_unavailable")["detail"]
    assert retried(lambda: graph.patch({**NODE, "id": "other"}, headers=KEY))["version"] == 2


def test_a_database_without_room_refuses_a_write_for_certain(shared_store, near):
    grid = near.put(OPEN_GRID)
    query(shared_store, "CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';"
                        " CREATE TRIGGER full_disk BEFORE INSERT ON receipts EXECUTE FUNCTION full_disk()")
    assert "changed nothing" in grid.patch(set_cell(1, 1), headers=KEY).problem(507, "store_full")["detail"]
    query(shared_store, "DROP TRIGGER full_disk ON receipts")
    assert grid.patch(set_cell(2, 2), headers=KEY).ok()["version"] == 2


def test_a_snapshot_of_megabytes_is_stored_whole(shared_store, near, far):
    chance = random.Random(1)
    ids = [chance.randbytes(60).hex() for _ in range(20000)]
    graph = far.put({"kind": "graph", "nodes": [{"id": each} for each in ids]})
    assert query(shared_store, "SELECT length(body) > 1024 * 1024 FROM versions") == [(True,)]
    assert [node["id"] for node in Map(near, graph.name).export()["nodes"]] == ids


def test_a_database_that_goes_silent_counts_as_lost(relay):
    with Server("--store-timeout", 1, store=relay.url) as server:
        grid, version = Map(server, "m"), retried(lambda: server.call("PUT", "/v1/maps/m", OPEN_GRID))["version"]
        with relay.silent():
            grid.patch(set_cell(1, 1)).problem(503, "store_unavailable")
            await_metric(server, "store_reachable", 0)
            assert grid.path([0, 0], [7, 0])["cost"] == 7
        assert retried(lambda: grid.patch(set_cell(1, 1), headers=KEY))["version"] == version + 1


def test_a_server_that_freezes_in_a_write_does_not_keep_its_map_from_the_others(relay, near):
    graph, frozen, thawed = near.put(line_graph(2)), threading.Event(), threading.Event()
    with Server("--store-timeout", 1, store=relay.url) as server, Wire(server) as wire:
        relay.once(INSERTED, lambda: frozen.set() or not thawed.wait(PATIENCE))
        wire.send("PATCH", graph.url, {"edits": [NODE]})
        assert frozen.wait(PATIENCE)
        assert retried(lambda: graph.patch(NODE))["version"] == 2
        thawed.set()
        wire.reply().problem(503, "store_unavailable")


@pytest.mark.parametrize("edits_since", [0, 1, 2])
def test_servers_follow_a_database_that_has_gone_back(shared_store, relay, near, far, edits_since):
    """As after a restore, or a failover that loses the last write: version 2 is made a second time, differently."""
    grid = far.put(OPEN_GRID)
    query(shared_store, "CREATE TABLE saved (LIKE maps INCLUDING ALL); INSERT INTO saved SELECT * FROM maps")
    grid.patch(set_cell(1, 0)).ok()
    with relay.cut():
        await_metric(far, "store_reachable", 0)
        query(shared_store, "DROP TABLE maps; ALTER TABLE saved RENAME TO maps; DELETE FROM versions WHERE version = 2")
        for y in range(edits_since):
            Map(near, grid.name).patch(set_cell(5, y)).ok()
    expected = Map(near, grid.name).export()
    assert expected["rows"][0][1] == "." and eventually(lambda: grid.get("/export").json == expected)


def test_haproxy_sends_each_map_to_one_server_and_a_new_server_takes_a_share(shared_store):
    names = [f"shard-{number}" for number in range(40)]

    def ask_all():
        for name in names:
            Map(proxy, name).path([0, 0], [1, 0])
            batch = {"queries": [{"map": name, "query": "nearest", "point": [0, 0]}]}
            assert proxy.call("POST", f"/v1/batch?map={name}", batch).ok()["results"][0]["version"] == 1
        return [metric(server, "maps") for server in servers]

    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(Server("--threads", 1, store=shared_store)) for _ in range(4)]
        proxy = stack.enter_context(Proxy(servers[:3]))
        for name in names:
            proxy.put(OPEN_GRID, name)
        before = ask_all()
        assert sum(before) == 40 and min(before[:3]) > 5
        assert len(proxy.call("GET", "/v1/maps").ok()["maps"]) == 40
        proxy = stack.enter_context(Proxy(servers))
        after = ask_all()
        assert after[:3] == before[:3] and 3 < after[3] < 20


class World:
    """Roads in a line. A write adds a node, so it cannot be applied twice unseen, and gives one road a new cost."""

    NAMES, ROADS = [f"zone-{number}" for number in range(6)], 12

    def __init__(self, proxy):
        self.writes, self.answers = {name: [] for name in self.NAMES}, []
        self.numbers, self.over = itertools.count(2), threading.Event()
        for name in self.NAMES:
            proxy.put(line_graph(self.ROADS + 1), name)

    def write(self, server, chance):
        name, road, number = chance.choice(self.NAMES), chance.randrange(self.ROADS), next(self.numbers)
        edits = [{"op": "add_node", "id": f"w{number}"},
                 {"op": "set_edge", "from": road, "to": road + 1, "cost": number}]
        answer = retried(lambda: Map(server, name).patch(*edits, headers={"Idempotency-Key": str(number)}))
        self.writes[name].append((answer["version"], road, number))

    def read(self, server, chance):
        name = chance.choice(self.NAMES)
        least = max(self.writes[name], default=[1])[0]
        members = {"from": 0, "to": self.ROADS, "min_version": least, "algorithm": chance.choice(["auto", "dijkstra"])}
        answer = retried(lambda: Map(server, name).post("path", members))
        assert answer["version"] >= least
        self.answers.append((name, answer["version"], answer["cost"]))

    def keep(self, action, server, seed):
        chance = random.Random(seed)
        while not self.over.wait(0.01):
            action(server, chance)

    def progress(self):
        return [len(self.answers) // 6, *map(len, self.writes.values())]

    def costs_by_version(self, name):
        roads, costs = [1] * self.ROADS, {1: self.ROADS}
        for version, road, cost in sorted(self.writes[name]):
            roads[road] = cost
            costs[version] = sum(roads)
        return costs


def test_a_world_outlives_a_killed_server_a_database_restart_and_a_new_server(postgres, shared_store):
    def start_server():
        return stack.enter_context(FaultyServer("--threads", 1, store=shared_store))

    def carry_on():
        goals = [count + 6 for count in world.progress()]
        eventually(lambda: [each.result() for each in clients if each.done()]
                   or all(count >= goal for count, goal in zip(world.progress(), goals)))

    with contextlib.ExitStack() as stack, concurrent.futures.ThreadPoolExecutor(8) as pool:
        servers = [start_server() for _ in range(3)]
        proxy = stack.enter_context(Proxy(servers))
        world = World(proxy)
        # Two go round the proxy, so that writes race and reads are made where the writes were not.
        work = [(world.write, proxy), (world.read, proxy)] * 3 + [(world.write, servers[1]), (world.read, servers[2])]
        clients = [pool.submit(world.keep, action, server, seed) for seed, (action, server) in enumerate(work)]
        try:
            carry_on()
            assert metric(servers[0], "store_commits_total") > 1
            servers[0].kill()
            stack.enter_context(reserve_port(servers[0].port))
            carry_on()
            with postgres.stopped():
                await_metric(servers[1], "store_reachable", 0)
            carry_on()
            servers.append(start_server())
            proxy.route_to(servers)
            eventually(lambda: metric(servers[3], "store_commits_total") > 0)
            carry_on()
        finally:
            world.over.set()
        for each in clients:
            each.result()
        for name, writes in world.writes.items():
            assert sorted(version for version, _, _ in writes) == list(range(2, len(writes) + 2))
            exports = [Map(server, name).get(f"/export?min_version={len(writes) + 1}") for server in servers[1:]]
            assert len({(each.headers["ETag"], each.body) for each in exports}) == 1
            added = {node["id"] for node in exports[0].ok()["nodes"][world.ROADS + 1:]}
            assert added == {f"w{number}" for _, _, number in writes}
    costs = {name: world.costs_by_version(name) for name in world.NAMES}
    assert all(cost == costs[name][version] for name, version, cost in world.answers)
