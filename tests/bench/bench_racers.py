"""Laps by steer, under the vehicle model of the manual."""

import math
import pathlib
from collections.abc import Iterator

import numpy as np
from PIL import Image

from harness import Row, public_file, server_cpu_seconds
from navd import Map, Server
from racing import CAR, Track, lap, rows_of, winding_track


def rows_for(name: str, server: Server, circuits: list[tuple[Map, Track]]) -> Iterator[Row]:
    paces, finishers, gaps, seconds, controls = [], 0, [], 0.0, 0
    for made, track in circuits:
        made.table("lap", track.table()).ok()
        length = made.ask("flow", {"table": "lap", "points": [track.start.tolist()]})["times"][0]
        alone = lap(made, track, track.grid(1), length / 20)
        seconds -= server_cpu_seconds(server)
        together = lap(made, track, track.grid(8), length / 20)
        seconds += server_cpu_seconds(server)
        controls += sum(map(len, together.controls))
        paces.append(100 * length / alone.times[0] / CAR["max_speed"])
        finishers += sum(time < math.inf for time in together.times)
        gaps += [alone.wall_gap(track), together.wall_gap(track), together.least_gap]
    yield Row(f"{name}: a lone racer's share of top speed, mean", float(np.mean(paces)), "%")
    yield Row(f"{name}: the same, least", min(paces), "%", at_least=60)
    yield Row(f"{name}: finishers in races of 8", finishers, "cars", at_least=8 * len(circuits))
    yield Row(f"{name}: least gap to a wall or a racer", min(gaps), "cells", at_least=0.001)
    yield Row(f"{name}: server's CPU time for a control", seconds / controls, "s")


def bench_racers(folder: pathlib.Path) -> Iterator[Row]:
    with Server() as server:
        tracks = [winding_track(seed, width=14 + 2 * seed) for seed in range(8)]
        circuits = [(server.put({"kind": "grid", "rows": rows_of(track.cells)}), track) for track in tracks]
        yield from rows_for("winding tracks", server, circuits)
        image = public_file("images/Spielberg_map.png")
        made = server.put(image.read_bytes(), parameters="?format=png")
        yield from rows_for("Spielberg", server, [(made, Track.spielberg(np.array(Image.open(image))))])
