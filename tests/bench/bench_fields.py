"""Fast Marching beyond the plain grid: voxels, meshes, facing and compact tables; and the cost of a look-up."""

import io
import json
import pathlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import skfmm

from driving import dubins_length, random_poses, tightest_turn
from harness import Row, best_of, cpu_seconds, public_file, server_cpu_seconds, share, speedup, time_build
from navd import Map, Server
from workloads import scenarios

MESHES = {"brc202d": ("brc202d-merged.mesh", "brc202d-merged.computed.scen"),
          "Iron Harvest": ("scene_mp_2p_01.mesh", "scene_mp_2p_01.mesh.scen")}


def descents(made: Map, table: str, starts: list[Any], goal: list[float]) -> np.ndarray:
    """The cost of each, which is NaN unless it ends on the goal."""
    answers = made.batch("path", [{"from": start, "table": table} for start in starts])
    return np.array([answer["cost"] if np.allclose(answer.get("path", [np.nan])[-1], goal) else np.nan
                     for answer in answers])


def flow_seconds(made: Map, members: dict[str, Any]) -> float:
    """The server's CPU time for one request, as a mean of five."""
    body, before = json.dumps({"table": "field", **members}), server_cpu_seconds(made.server)
    for _ in range(5):
        assert made.post("flow", body).status == 200
    return (server_cpu_seconds(made.server) - before) / 5


def bench_fmm_voxels(folder: pathlib.Path) -> Iterator[Row]:
    document, table = {"kind": "voxel", "size": [128] * 3}, {"type": "fmm", "goals": [[64, 64, 64]]}
    file = folder / "space.json"
    file.write_text(json.dumps(document))
    exact = np.linalg.norm(np.indices((128,) * 3) - 64, axis=0)
    level, speed = np.sign(exact), np.ones(exact.shape)
    ours, theirs = best_of(2, lambda: time_build(file, table),
                           lambda: cpu_seconds(lambda: skfmm.travel_time(level, speed, order=2)))
    yield speedup("FMM on 128x128x128 voxels, order 2", ours, "scikit-fmm", theirs, 5)
    with Server() as server:
        space = server.put(document)
        space.table("field", table).ok()
        times = np.load(io.BytesIO(space.get("/tables/field/times.npy").body))
    worst = 100 * np.abs(times[exact >= 10] / exact[exact >= 10] - 1).max()
    yield Row("FMM's worst error in open space from 10 cells out", worst, "%", at_most=2)


def bench_fmm_meshes(folder: pathlib.Path) -> Iterator[Row]:
    for name, (mesh_file, scenario_file) in MESHES.items():
        file = public_file(f"meshes/{mesh_file}")
        trips = np.loadtxt(public_file(f"meshes/{scenario_file}"), skiprows=1, usecols=range(4, 9))
        trips = trips[trips[:, 4] > 0][::len(trips) // 100]
        times, costs = [], []
        with Server() as server:
            mesh = server.put(file.read_bytes(), parameters="?format=polyanya")
            for start, goal in zip(trips[:, :2].tolist(), trips[:, 2:4].tolist()):
                table = {"type": "fmm", "goals": [goal]}
                mesh.table("field", table).ok()
                times += mesh.ask("flow", {"table": "field", "points": [start]})["times"]
                costs += descents(mesh, "field", [start], goal).tolist()
            look_up = flow_seconds(mesh, {"points": np.resize(trips[:, :2], (10000, 2)).tolist()}) / 10000
        for what, values in ("times", times), ("paths", costs):
            errors = 100 * np.abs(np.array(values, float) / trips[:, 4] - 1)
            yield Row(f"FMM on {name}'s mesh: mean error of {what}", errors.mean(), "%", at_most=2)
            yield Row(f"FMM on {name}'s mesh: worst error of {what}", errors.max(), "%")
        yield Row(f"FMM on {name}'s mesh: build", time_build(file, table), "s")
        yield Row(f"FMM on {name}'s mesh: flow, a point", look_up, "s")


def bench_fmm_facing(folder: pathlib.Path) -> Iterator[Row]:
    radius, goal = 8, [128, 128]
    document, table = {"kind": "grid", "size": [256, 256]}, {"type": "fmm", "goals": [goal], "turn_radius": radius}
    file = folder / "open.json"
    file.write_text(json.dumps(document))
    points, headings = random_poses(np.random.default_rng(1), 1000, goal, 3 * radius, 127 - 2 * radius)
    exact = np.array([dubins_length(np.array(at), heading, goal, radius) for at, heading in zip(points, headings)])
    with Server() as server:
        grid = server.put(document)
        grid.table("field", table).ok()
        times = grid.ask("flow", {"table": "field", "points": points, "headings": headings})["times"]
        answers = grid.batch("path", [{"from": at, "heading": heading, "table": "field"}
                                      for at, heading in zip(points, headings)])
        look_up = flow_seconds(grid, {"points": points, "headings": headings}) / len(points)
    for what, values in ("paths", [answer["length"] for answer in answers]), ("times", times):
        yield Row(f"facing: mean error of {what}, against Dubins", 100 * np.abs(values / exact - 1).mean(), "%",
                  at_most=3)
    tightest = min(tightest_turn(answer["path"], radius) for answer in answers)
    yield Row("facing: the tightest turn, of the radius", 100 * tightest / radius, "%", at_least=90)
    yield Row("facing: build on 256x256", time_build(file, table), "s")
    yield Row("facing: flow, a point", look_up, "s")


def bench_fmm_compact(folder: pathlib.Path) -> Iterator[Row]:
    file = public_file("grids/TheFrozenSea.map")
    trips = scenarios("TheFrozenSea", 300)
    starts, goal = [start for start, _ in trips], trips[-1][1]
    table = {"type": "fmm", "goals": [goal]}
    with Server() as server:
        grid = server.put(file.read_bytes(), parameters="?format=movingai")
        grid.table("whole", table).ok()
        size = grid.table("compact", table | {"compact": True}).ok()["bytes"]
        longer = descents(grid, "compact", starts, goal) / descents(grid, "whole", starts, goal) - 1
    yield Row("compact table of TheFrozenSea, bytes a cell", size / 1024**2, "B", at_most=1.5)
    yield Row("compact table: descents are longer on average by", 100 * longer.mean(), "%", at_most=2)
    compact, whole = best_of(3, lambda: time_build(file, table | {"compact": True}), lambda: time_build(file, table))
    yield share("compact table: build", compact, "s", "a whole table", whole)


def bench_flow(folder: pathlib.Path) -> Iterator[Row]:
    shares = np.random.default_rng(1).random((10000, 2))
    with Server() as server:
        grids = {side: server.put({"kind": "grid", "size": [side, side]}) for side in (2048, 128)}
        for side, grid in grids.items():
            grid.table("field", {"type": "fmm", "goals": [[side // 2, side // 2]]}).ok()
        large, small = best_of(5, *(
            lambda side=side: flow_seconds(grids[side], {"points": (shares * (side - 1)).round(3).tolist()})
            for side in grids))
    yield share("flow for 10,000 points on 2048x2048", large, "s", "on 128x128", small, at_most=2)
