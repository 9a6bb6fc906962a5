"""Searches on public game maps, in the engine alone."""

import pathlib
import statistics
from collections.abc import Iterator

import numpy as np

from harness import Row, best_of, public_file, run_timer, speedup, time_paths
from workloads import scenarios

GAME_MAPS = ["brc202d", "Aurora", "16room_000"]


def bench_grid_paths(folder: pathlib.Path) -> Iterator[Row]:
    """The mean time of a path, each at its best of nine runs. All must find the same costs."""
    means: dict[str, list[float]] = {"jps": [], "astar": [], "boost": []}
    for name in GAME_MAPS:
        file, trips = public_file(f"grids/{name}.map"), scenarios(name, 80)
        jps, astar, boost = best_of(
            9,
            lambda: time_paths(file, [{"from": a, "to": b, "algorithm": "jps"} for a, b in trips]),
            lambda: time_paths(file, [{"from": a, "to": b, "algorithm": "astar"} for a, b in trips]),
            lambda: np.array(run_timer("boost_astar", [file], ("{} {} {} {}".format(*a, *b) for a, b in trips))),
        )
        for algorithm, results in ("jps", jps), ("astar", astar), ("boost", boost):
            np.testing.assert_allclose(results[:, 1], boost[:, 1], rtol=1e-12)
            means[algorithm].append(results[:, 0].mean())
        for algorithm in "jps", "astar":
            yield speedup(f"{algorithm} on {name}", means[algorithm][-1], "Boost's A*", means["boost"][-1])
    overall = {algorithm: statistics.geometric_mean(times) for algorithm, times in means.items()}
    for algorithm, target in ("jps", 40), ("astar", 2):
        yield speedup(f"{algorithm}, geometric mean", overall[algorithm], "Boost's A*", overall["boost"], target)


def bench_algorithms(folder: pathlib.Path) -> Iterator[str]:
    """The table of docs/algorithms.md."""
    file, trips = public_file("grids/brc202d.map"), scenarios("brc202d", 20)
    choices = [
        {"algorithm": "jps"},
        {"algorithm": "astar"},
        {"algorithm": "astar", "heuristic": "euclidean"},
        {"algorithm": "astar", "heuristic": "manhattan"},
        {"algorithm": "astar", "heuristic": "cluster"},
        {"algorithm": "astar", "weight": 1.5},
        {"algorithm": "astar", "weight": 3},
        *({"algorithm": name} for name in ("dijkstra", "greedy", "bfs", "dfs", "ida_star", "fmm")),
        {"algorithm": "jps", "smooth": "full"},
    ]
    cheapest = time_paths(file, [{"from": a, "to": b, "algorithm": "dijkstra"} for a, b in trips])[:, 1]
    yield "| On brc202d | Mean time, µs | Mean `expanded` | Mean cost excess | Worst |\n|---|--:|--:|--:|--:|"
    for choice in choices:
        queries = [{"from": a, "to": b, **choice} for a, b in trips]
        rounds = 1 if choice["algorithm"] == "ida_star" else 3
        seconds, costs, expanded = best_of(rounds, lambda: time_paths(file, queries, {"type": "clusters"}))[0].T
        excess = (costs / cheapest - 1).round(9) + 0
        label = ", ".join(f"`{value}`" if key == "algorithm" else f"{key} `{value}`" for key, value in choice.items())
        yield (f"| {label} | {seconds.mean() * 1e6:,.0f} | {expanded.mean():,.0f} "
               f"| {excess.mean():.1%} | {excess.max():.1%} |")
