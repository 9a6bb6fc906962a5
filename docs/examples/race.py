#!/usr/bin/env python3
"""Races cars round the demo track, with navd at the wheel. Start the server first: ./dev serve"""

import argparse
import dataclasses
import http.client
import json
import math
import sys
from typing import Any

DT = 1 / 30
FINISH_X = 100
# The avoided line just past the finish leaves the field only one way to go: all the way round.
LAP_TABLE = {
    "type": "fmm",
    "goals": [{"segment": [[FINISH_X, 145], [FINISH_X, 175]]}],
    "avoid": [{"segment": [[FINISH_X + 1, 145], [FINISH_X + 1, 175]]}],
}
LONGEST_LAP_SECONDS = 60


@dataclasses.dataclass
class Car:
    """Its fields are those of a vehicle in the steer query."""

    pos: tuple[float, float]
    heading: float = 0
    speed: float = 0
    radius: float = 2
    max_speed: float = 60
    accel: float = 30
    braking: float = 60
    turn_radius: float = 8
    grip: float = 80

    def drive(self, throttle: float, brake: float, steer: float) -> None:
        """The game's physics, which would take a player's controls just the same."""
        self.speed = min(max(self.speed + (throttle * self.accel - brake * self.braking) * DT, 0), self.max_speed)
        if self.speed > 0:
            self.heading += steer * min(self.speed / self.turn_radius, self.grip / self.speed) * DT
        x, y = self.pos
        self.pos = (x + self.speed * math.cos(self.heading) * DT, y + self.speed * math.sin(self.heading) * DT)


def call(navd: http.client.HTTPConnection, method: str, route: str, body: object) -> Any:
    navd.request(method, f"/v1/maps/track/{route}", json.dumps(body))
    response = navd.getresponse()
    answer = json.load(response)
    if response.status >= 300:
        sys.exit(f"navd answered {response.status}: {answer['detail']}")
    return answer


def race(navd: http.client.HTTPConnection, car_count: int, laps: int) -> None:
    call(navd, "PUT", "tables/lap", LAP_TABLE)
    cars = {i + 1: Car(pos=(108 + 7 * (i // 2), 156 + 8 * (i % 2))) for i in range(car_count)}
    crossings = {number: [0.0] for number in cars}
    for tick in range(1, int(laps * LONGEST_LAP_SECONDS / DT)):
        vehicles = [dataclasses.asdict(car) for car in cars.values()]
        controls = call(navd, "POST", "steer", {"table": "lap", "dt": DT, "vehicles": vehicles})["controls"]
        for (number, car), control in zip(list(cars.items()), controls):
            before = car.pos
            car.drive(control["throttle"], control["brake"], control["steer"])
            if before[0] < FINISH_X <= car.pos[0] and car.pos[1] > 145:
                times = crossings[number]
                print(f"car {number}  lap {len(times)}  {tick * DT - times[-1]:5.2f} s")
                times.append(tick * DT)
                if len(times) > laps:
                    del cars[number]
        if not cars:
            return
    sys.exit(f"{len(cars)} of the cars did not finish. Is the track blocked?")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--server", default="127.0.0.1:7070", metavar="HOST:PORT")
    parser.add_argument("--cars", type=int, default=4, choices=range(1, 17), metavar="1..16")
    parser.add_argument("--laps", type=int, default=2, choices=range(1, 101), metavar="1..100")
    options = parser.parse_args()
    try:
        race(http.client.HTTPConnection(options.server, timeout=30), options.cars, options.laps)
    except (OSError, http.client.HTTPException) as error:
        sys.exit(f"cannot talk to navd at {options.server}: {error}")


if __name__ == "__main__":
    main()
