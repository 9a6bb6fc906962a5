"""What benchmarks share: rows of results, clocks, and the timer programs."""

import dataclasses
import json
import os
import pathlib
import re
import subprocess
import time
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from navd import BUILD, SHARED, Server

COLUMNS = "{:<66} {:>12} {:>12} {:<18} {:>8} {:>10}  {}"
HEADING = COLUMNS.format("work", "navd", "beside", "", "ratio", "target", "")


class Skipped(Exception):
    """Ends a benchmark that cannot run here."""


def show(value: float, unit: str) -> str:
    """Seconds ("s") and bytes ("B") are scaled; any other unit is printed as it is."""
    scales = {"s": [(1, "s"), (1e-3, "ms"), (1e-6, "us")], "B": [(1e6, "MB"), (1e3, "kB"), (1, "B")]}
    choices = scales.get(unit, [(1, unit)])
    scale, name = next((choice for choice in choices if abs(value) >= choice[0]), choices[-1])
    value /= scale
    return f"{value:,.0f} {name}" if abs(value) >= 100 else f"{value:.3g} {name}"


@dataclasses.dataclass
class Row:
    """The target is for the ratio or, without a peer, for our own figure. A row without a target only informs."""

    work: str
    ours: float
    unit: str
    peer: str = ""
    theirs: float | None = None
    ratio: float | None = None
    at_least: float | None = None
    at_most: float | None = None

    @property
    def holds(self) -> bool:
        figure = self.ours if self.ratio is None else self.ratio
        return (self.at_least is None or figure >= self.at_least) and (self.at_most is None or figure <= self.at_most)

    def __str__(self) -> str:
        sign, bound = (">=", self.at_least) if self.at_most is None else ("<=", self.at_most)
        target = verdict = ""
        if bound is not None:
            target = f"{sign} {show(bound, self.unit)}" if self.ratio is None else f"{sign} {bound:.3g}x"
            verdict = "holds" if self.holds else "MISSED"
        theirs = "" if self.theirs is None else show(self.theirs, self.unit)
        ratio = "" if self.ratio is None else show(self.ratio, "x").replace(" ", "")
        return COLUMNS.format(self.work, show(self.ours, self.unit), theirs, self.peer, ratio, target, verdict).rstrip()


def speedup(work: str, ours: float, peer: str, theirs: float, at_least: float | None = None) -> Row:
    """From two times in seconds: how many times faster we are."""
    return Row(work, ours, "s", peer, theirs, theirs / ours, at_least)


def share(work: str, ours: float, unit: str, peer: str, theirs: float, **target: float) -> Row:
    """Our figure as a multiple of the other."""
    return Row(work, ours, unit, peer, theirs, ours / theirs, **target)


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", pathlib.Path("/proc/cpuinfo").read_text())
    cores = len(os.sched_getaffinity(0))
    return f"{model[1] if model else os.uname().machine}, {cores} cores, load {os.getloadavg()[0]:.2f}"


def public_file(name: str) -> pathlib.Path:
    """A file of the public maps, such as "grids/Aurora.map"."""
    path = SHARED / "data" / name
    if not path.is_file():
        raise Skipped(f"there is no ../shared/data/{name}")
    return path


def cpu_seconds(work: Callable[[], Any]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def server_cpu_seconds(server: Server) -> float:
    """What all its threads have used so far."""
    threads = pathlib.Path(f"/proc/{server.process.pid}/task").glob("*/schedstat")
    return sum(int(each.read_text().split()[0]) for each in threads) * 1e-9


def wall_seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_of(rounds: int, *contenders: Callable[[], Any]) -> list[Any]:
    """The least result of each, element by element. They take turns, so that a busy spell falls on all of them."""
    results = [[contender() for contender in contenders] for _ in range(rounds)]
    return [np.min(own, axis=0) for own in zip(*results)]


def run_timer(program: str, arguments: Iterable[Any], lines: Iterable[str] = ()) -> list[list[float]]:
    """Runs a program of this folder, and gives the numbers of each line that it prints."""
    command = [str(BUILD / "tests/bench" / program), *map(str, arguments)]
    done = subprocess.run(command, input="\n".join(lines), stdout=subprocess.PIPE, text=True, check=True)
    return [[float(word) for word in line.split()] for line in done.stdout.splitlines()]


def time_build(map_file: pathlib.Path, table: dict[str, Any], builds: int = 3) -> float:
    """The least CPU seconds of some builds on one thread."""
    return min(seconds for seconds, _ in run_timer("engine_timer", [map_file, json.dumps(table), builds]))


def time_paths(map_file: pathlib.Path, queries: list[dict[str, Any]],
               table: dict[str, Any] | None = None) -> np.ndarray:
    """For each path query, a row of CPU seconds, cost and expansions."""
    arguments = [map_file, json.dumps(table), 1] if table else [map_file]
    return np.array(run_timer("engine_timer", arguments, map(json.dumps, queries))[-len(queries):])


def resident_bytes(server: Server) -> int:
    return int(pathlib.Path(f"/proc/{server.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
