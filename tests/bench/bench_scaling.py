"""Each kind of map at ten times its usual size: time and memory should grow about as the map does."""

import json
import math
import pathlib
from collections.abc import Callable, Iterator
from random import Random

from bench_levels import BAKE
from bench_worlds import rocky_world
from harness import Row, best_of, server_cpu_seconds, share
from level_model import Level
from navd import Server


def network(size: int) -> str:
    side, random = math.isqrt(size), Random(1)
    arcs = [f"a {a + 1} {b + 1} {random.randint(1, 9)}\n" for i in range(side * (side - 1))
            for a, b in ((i, i + 1), (i + 1, i), (i, i + side), (i + side, i))]
    return f"p sp {side * side} {len(arcs)}\n" + "".join(arcs)


def grid(size: int) -> str:
    side, random = math.isqrt(size), Random(1)
    rows = ("".join(random.choices(".@", [9, 1], k=side)) for _ in range(side))
    return f"type octile\nheight {side}\nwidth {side}\nmap\n" + "\n".join(rows)


def voxels(size: int) -> str:
    side, random = round(size ** (1 / 3)), Random(1)
    blocked = (" ".join(str(random.randrange(side)) for _ in "xyz") for _ in range(size // 100))
    return f"voxel {side} {side} {side}\n" + "\n".join(blocked)


def hills(size: int) -> str:
    return Level().hills(Random(1), math.isqrt(size), 0).obj()


def rocks(**members: object) -> Callable[[int], str]:
    return lambda size: json.dumps({"world": rocky_world(size), **members})


# For each: the usual size and its unit, what makes a map of a size, and the parameters of its PUT.
KINDS = {
    "graph": (50_000, "nodes", network, "?format=dimacs"),
    "grid": (1_000_000, "cells", grid, "?format=movingai"),
    "voxel": (2_000_000, "voxels", voxels, "?format=movingai3d"),
    "quadtree": (300, "rocks", rocks(kind="quadtree", cell_size=0.5), ""),
    "roadmap": (100, "rocks", rocks(kind="graph", generate="voronoi"), ""),
    "3D mesh": (20_000, "square units", hills, "?format=obj"),
    "bake": (10_000, "square units", hills, BAKE),
}


def load(body: str, parameters: str) -> tuple[float, int]:
    """The CPU seconds of the PUT, and the map's bytes."""
    with Server("--threads", 1, "--no-index", "--max-table-nodes", 1) as server:
        before = server_cpu_seconds(server)
        summary = server.put(body, parameters=parameters).summary
        return server_cpu_seconds(server) - before, summary["bytes"]


def bench_scaling(folder: pathlib.Path) -> Iterator[Row]:
    for name, (size, unit, make, parameters) in KINDS.items():
        bodies = make(size), make(10 * size)
        usual, large = best_of(2, *(lambda body=body: load(body, parameters) for body in bodies))
        yield share(f"{name} of {10 * size:,} {unit}, CPU of its PUT", large[0], "s", "a tenth", usual[0], at_most=15)
        yield share(f"{name} of {10 * size:,} {unit}, its bytes", large[1], "B", "a tenth", usual[1], at_most=15)
