"""Meshes: building one from a world beside GEOS, editing it, and exact paths beside Detour's approximate ones."""

import itertools
import json
import math
import pathlib
import statistics
from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np
from shapely.geometry import Polygon, box

from harness import Row, best_of, public_file, resident_bytes, run_timer, share, time_paths, wall_seconds
from navd import Server
from world_model import SIDE, World

SPACING = 10
NO_INDEX = 0xFFFF


def rock(random: Random, x: float, y: float) -> list[list[float]]:
    corners, turn = random.randint(4, 6), random.uniform(0, math.tau)
    x, y, radius = x + random.uniform(-1, 1), y + random.uniform(-1, 1), random.uniform(1.5, 3.5)
    angles = [turn + math.tau * i / corners for i in range(corners)]
    return [[round(x + radius * math.cos(angle), 4), round(y + radius * math.sin(angle), 4)] for angle in angles]


def rocky_world(count: int) -> dict[str, Any]:
    """Rocks that do not touch, since GEOS cannot triangulate a whole world in which they do."""
    random, across = Random(1), math.ceil(math.sqrt(count))
    obstacles = [{"id": i, "polygon": rock(random, (i % across + 0.5) * SPACING, (i // across + 0.5) * SPACING)}
                 for i in range(count)]
    return {"bounds": [[0, 0], [across * SPACING] * 2], "obstacles": obstacles}


def build(world: dict[str, Any]) -> tuple[float, int]:
    """The seconds of a PUT, and the resident bytes that it adds."""
    body = json.dumps({"kind": "mesh", "world": world})
    with Server("--threads", 1) as server:
        idle = resident_bytes(server)
        return wall_seconds(lambda: server.put(body)), resident_bytes(server) - idle


def bench_worlds(folder: pathlib.Path) -> Iterator[Row]:
    world, larger = rocky_world(5000), rocky_world(50000)
    whole = Polygon(box(0, 0, *world["bounds"][1]).exterior, [item["polygon"] for item in world["obstacles"]]).wkt
    (seconds, size), geos, (larger_seconds, larger_size) = best_of(
        2, lambda: build(world), lambda: run_timer("geos_triangulate", [], [whole])[0][0], lambda: build(larger))
    yield share("mesh of 5,000 obstacles, by PUT", seconds, "s", "GEOS, whole", geos, at_most=1 / 3)
    yield share("mesh of 50,000 obstacles, by PUT", larger_seconds, "s", "5,000", seconds, at_most=15)
    yield share("mesh of 50,000 obstacles, resident memory", larger_size, "B", "5,000", size, at_most=15)

    random, side = Random(2), world["bounds"][1][0]
    with Server("--threads", 1) as server:
        mesh = server.put({"kind": "mesh", "world": world})
        additions = [{"op": "add_obstacle", "id": f"new{i}", "polygon": rock(random, *random.sample(range(side), 2))}
                     for i in range(100)]
        removals = [{"op": "remove_obstacle", "id": i} for i in random.sample(range(5000), 100)]
        for name, edits in (("adding", additions), ("removing", removals)):
            median = statistics.median(wall_seconds(lambda: mesh.patch(edit).ok()) for edit in edits)
            yield share(f"{name} one of 5,000 obstacles, by PATCH", median, "s", "the build", seconds, at_most=1 / 50)


def polygons_for_detour(path: pathlib.Path) -> list[str]:
    """A version 2 mesh, with each polygon of more than Detour's six corners cut into as few as will do."""
    words = iter(path.read_text().split()[2:])
    vertex_count, polygon_count = int(next(words)), int(next(words))
    vertices, polygons = [], []
    for _ in range(vertex_count):
        vertices.append((int(next(words)), int(next(words))))
        list(itertools.islice(words, int(next(words))))
    for _ in range(polygon_count):
        count = int(next(words))
        ring = list(map(int, itertools.islice(words, 2 * count)))[:count][::-1]
        while len(ring) > 6:
            turns = [ring[i:] + ring[:i] for i in range(len(ring))]
            ring = max(turns, key=lambda turn: min(Polygon([vertices[v] for v in part]).area
                                                   for part in (turn[:6], turn[5:] + turn[:1])))
            polygons.append(ring[:6])
            ring = ring[5:] + ring[:1]
        polygons.append(ring)
    owners = {side: i for i, ring in enumerate(polygons) for side in zip(ring, ring[1:] + ring[:1])}
    lines = [f"{vertex_count} {len(polygons)}"] + [f"{x} {y}" for x, y in vertices]
    for ring in polygons:
        beyond = [owners.get(side, NO_INDEX) for side in zip(ring[1:] + ring[:1], ring)]
        padding = [NO_INDEX] * (6 - len(ring))
        lines.append(" ".join(map(str, ring + padding + beyond + padding)))
    return lines


def bench_mesh_paths(folder: pathlib.Path) -> Iterator[Row]:
    for name in ("brc202d", "aurora"):
        path = public_file(f"meshes/{name}-merged.mesh")
        rows = public_file(f"meshes/{name}-merged.computed.scen").read_text().splitlines()[1:]
        trips = np.array([row.split()[-5:] for row in rows], dtype=float)
        queries = [{"from": list(trip[:2]), "to": list(trip[2:4])} for trip in trips]
        lines = polygons_for_detour(path) + [" ".join(map(str, trip[:4])) for trip in trips]
        ours, theirs = best_of(3, lambda: time_paths(path, queries), lambda: run_timer("detour_paths", [], lines))
        assert np.allclose(ours[:, 1], trips[:, 4], rtol=1e-5) and np.all(theirs[:, 1] > trips[:, 4] * 0.999)
        mean, peer_mean = ours[:, 0].mean(), theirs[:, 0].mean()
        yield share(f"exact mesh path on {name}, mean", mean, "s", "Detour", peer_mean, at_most=2)
        yield Row(f"Detour's paths on {name} are longer by, mean", 100 * np.mean(theirs[:, 1] / trips[:, 4] - 1), "%")


def excess_rows(work: str, ratios: list[float]) -> Iterator[Row]:
    yield Row(f"{work}, mean excess", 100 * (statistics.mean(ratios) - 1), "%", at_most=5)
    yield Row(f"{work}, worst", 100 * (max(ratios) - 1), "%")


def bench_mesh_accuracy(folder: pathlib.Path) -> Iterator[Row]:
    """Paths that are not exact, against a brute-force visibility graph or, over several costs, a dense one."""
    tree = {"kind": "quadtree", "cell_size": SIDE / 256}
    ratios: dict[str, list[float]] = {"quadtree": [], "mesh of several costs": [], "quadtree of several costs": []}
    with Server() as server:
        for seed in range(8):
            plain, costly = World(Random(seed), 25), World(Random(seed), 6, ("lattice", "star"))
            for _ in range(12):
                costly.apply(costly.new_region())
            for world, optimum, kinds in ((plain, plain.shortest, {"quadtree": tree}), (costly, costly.cheapest, {
                    "mesh of several costs": {"kind": "mesh"}, "quadtree of several costs": tree})):
                points = world.open_points(10, 0.5)
                best = optimum(points)
                for name, members in kinds.items():
                    question = {"from": points, "to": points, "timeout_ms": 60000}
                    costs = server.put(world.document(**members)).ask("matrix", question)["costs"]
                    ratios[name] += [costs[i][j] / best[i, j] for i, j in itertools.combinations(range(10), 2)
                                     if costs[i][j] is not None]
    for name, found in ratios.items():
        yield from excess_rows(name, found)
