"""Runs each function `bench_NAME` of the files bench_*.py here, or those whose NAME or file is given; or lists them.

A benchmark takes a temporary folder and yields rows (see harness.py). The exit status is 1 if a row misses its target.
"""

import importlib
import os
import pathlib
import sys
import tempfile
from collections.abc import Callable, Iterator

HERE = pathlib.Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "api"))
os.environ.setdefault("NAVD_BUILD", "build/bench")

from harness import HEADING, Row, Skipped, hardware  # noqa: E402 (it needs the path and the build set above)

Benchmark = Callable[[pathlib.Path], Iterator[Row | str]]


def discover() -> Iterator[tuple[str, str, Benchmark]]:
    for file in sorted(HERE.glob("bench_*.py")):
        for name, function in vars(importlib.import_module(file.stem)).items():
            if name.startswith("bench_") and callable(function):
                yield file.stem.removeprefix("bench_"), name.removeprefix("bench_"), function


def main(wanted: set[str]) -> int:
    benchmarks = list(discover())
    known = {word for group, name, _ in benchmarks for word in (group, name)}
    if wanted == {"--list"}:
        print(*(f"{group:<10}{name}" for group, name, _ in benchmarks), sep="\n")
        return 0
    if wanted - known:
        print(f"No benchmark is called {', '.join(wanted - known)}. There are: {', '.join(sorted(known))}")
        return 2
    print(hardware(), HEADING, sep="\n\n")
    missed = 0
    for group, name, benchmark in benchmarks:
        if wanted and not wanted & {group, name}:
            continue
        print(f"[{name}]", flush=True)
        try:
            with tempfile.TemporaryDirectory() as folder:
                for row in benchmark(pathlib.Path(folder)):
                    print(row, flush=True)
                    missed += isinstance(row, Row) and not row.holds
        except Skipped as reason:
            print(f"skipped: {reason}")
    print(f"\nRows that missed their target: {missed}")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(set(sys.argv[1:])))
