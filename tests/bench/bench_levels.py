"""3D levels: baking beside Recast, paths beside Detour, and the tick of an MMO."""

import itertools
import json
import math
import pathlib
import statistics
from collections.abc import Iterator
from random import Random
from typing import Any

from harness import Row, best_of, public_file, server_cpu_seconds, share, wall_seconds
from level_model import Level, Maze, beside_detour
from navd import Map, Server

BAKE = "?format=obj&bake=true"


def levels() -> Iterator[tuple[str, Level, str]]:
    hills = Level().hills(Random(1), 300, 500)
    yield "hills", hills, hills.obj()
    for name in ("dungeon.obj", "nav_test.obj", "level.obj"):
        text = public_file(f"levels/{name}").read_text()
        yield name, Level.read(text), text


def bench_bake(folder: pathlib.Path) -> Iterator[Row]:
    def bake(server: Server, text: str) -> tuple[float, float]:
        before = server_cpu_seconds(server)
        seconds = wall_seconds(lambda: server.put(text, "level", BAKE))
        return server_cpu_seconds(server) - before, seconds

    def read(server: Server, text: str) -> float:
        """With bounds that hold nothing, the PUT ends when the file has been read."""
        before = server_cpu_seconds(server)
        server.call("PUT", f"/v1/maps/none{BAKE}&bounds=1e8,0,0&bounds=1e8,0,0", text).problem(400, "invalid")
        return server_cpu_seconds(server) - before

    for name, level, text in levels():
        with Server("--threads", 1) as alone, Server("--threads", 2) as pair:
            one, two, reading, recast = best_of(7, lambda: bake(alone, text), lambda: bake(pair, text),
                                                lambda: read(alone, text), lambda: level.peer()[0])
            agreement, ours, theirs = beside_detour(Map(alone, "level"), level, 1000)
        yield share(f"bake of {name}, CPU", one[0] - reading, "s", "Recast", recast, at_most=1.3)
        yield share(f"bake of {name}, with the upload and its parsing", one[0], "s", "Recast", recast)
        yield share(f"bake of {name}, on two threads", two[1], "s", "one", one[1])
        yield Row(f"{name}: agrees with Detour on whether there is a way", 100 * agreement, "%", at_least=99)
        yield share(f"{name}: mean length of a path", ours, "", "Detour", theirs, at_most=1)


def tick_of(dungeon: Map, level: Level, names: list[str]) -> list[dict[str, Any]]:
    """Half chases of up to 10 units, a quarter wanders and a quarter rays."""
    starts = level.peer(2000)[1]
    wanders = [{"from": at, "radius": 10, "seed": i, "snap": 0.01} for i, at in enumerate(starts)]
    nearby = dungeon.batch("random", wanders)
    queries = []
    for i, (start, near) in enumerate(zip(starts, nearby)):
        kind = ("path", "random", "path", "raycast")[i % 4]
        members = {"radius": 10} if kind == "random" else {"to": near["points"][0]}
        queries.append({"map": names[i // 10], "query": kind, "from": start, **members})
    return queries


def bench_tick(folder: pathlib.Path) -> Iterator[Row]:
    text = public_file("levels/dungeon.obj").read_text()
    level = Level.read(text)
    with Server() as server:
        dungeon = server.put(text, "dungeon", BAKE)
        queries = tick_of(dungeon, level, [dungeon.clone().name for _ in range(200)])
        body = json.dumps({"queries": queries})
        results = server.call("POST", "/v1/batch", body).ok()["results"]
        assert sum(result.get("status", "ok") == "ok" and "error" not in result for result in results) >= 1990

        def ticks() -> float:
            before = server_cpu_seconds(server)
            for _ in range(10):
                assert server.call("POST", "/v1/batch", body).status == 200
            return (server_cpu_seconds(server) - before) / 10 / len(queries)

        chases = [(query["from"], query["to"]) for query in queries if query["query"] == "path"]
        ours, detour = best_of(5, ticks, lambda: level.peer(0, chases * 3)[2][len(chases):, 0].mean())
    yield share("tick of 2,000 on 200 dungeons, server CPU a query", ours, "s", "Detour, a chase", detour, at_most=8)


def bench_slopes(folder: pathlib.Path) -> Iterator[Row]:
    """Paths among steep ramps, against a dense graph along the ground."""
    ratios = []
    with Server() as server:
        for seed in range(16):
            maze = Maze(Random(seed), 150)
            places = maze.places(10)
            points, best = [point for _, point in places], maze.lengths(places)
            costs = server.put(maze.document()).ask("matrix", {"from": points, "to": points})["costs"]
            ratios += [costs[i][j] / best[i, j] for i, j in itertools.combinations(range(10), 2)]
    assert all(map(math.isfinite, ratios))
    yield Row("mesh with ramps and floors, mean excess", 100 * (statistics.mean(ratios) - 1), "%", at_most=5)
    yield Row("mesh with ramps and floors, worst", 100 * (max(ratios) - 1), "%")
