"""Voxel maps: what a large one costs to hold, and to search."""

import pathlib
import re
from collections.abc import Iterator

import numpy as np

from harness import Row, public_file, speedup, time_paths
from navd import Server


def bench_voxel_memory(folder: pathlib.Path) -> Iterator[Row]:
    text = public_file("voxels/A1.3dmap").read_bytes()
    with Server() as server:
        summary = server.put(text, parameters="?format=movingai3d").summary
        peak = re.findall(r"VmHWM:\s*(\d+)", pathlib.Path(f"/proc/{server.process.pid}/status").read_text())[0]
    yield Row("A1.3dmap: the whole server's peak resident memory", int(peak) * 1024, "B", at_most=100e6)
    yield Row("A1.3dmap: the map", summary["bytes"], "B")


def bench_voxel_paths(folder: pathlib.Path) -> Iterator[Row]:
    """The published trips, which must all have their published lengths."""
    for name in "Simple", "A1":
        file = public_file(f"voxels/{name}.3dmap")
        trips = np.loadtxt(f"{file}.3dscen", skiprows=2)
        queries = [{"from": trip[:3], "to": trip[3:6]} for trip in trips.tolist()]
        seconds, costs, _ = time_paths(file, queries).T
        np.testing.assert_allclose(costs, trips[:, 6], atol=1e-6, rtol=0)
        for label, figure in ("median", np.median), ("mean", np.mean), ("worst", np.max):
            yield Row(f"auto on {name}, {label} of {len(trips):,} trips", figure(seconds), "s")
        plain = time_paths(file, [query | {"algorithm": "astar"} for query in queries[:50]])
        yield speedup(f"auto on {name}, mean of the first 50", seconds[:50].mean(), "navd's astar", plain[:, 0].mean())
