"""Seeded tracks, and a game that moves vehicles by the documented model and measures what they touch."""

import dataclasses
import itertools
import math

import numpy as np
from scipy import ndimage, spatial

CAR = {"radius": 2, "max_speed": 60, "accel": 30, "braking": 60, "turn_radius": 8, "grip": 80}


def rows_of(cells):
    return ["".join(row) for row in np.where(cells, ".", "#")]


@dataclasses.dataclass
class Track:
    """`cells[y, x]` is true where it is open. A lap runs from `start` along `heading`, to a line just behind."""

    cells: np.ndarray
    start: np.ndarray
    heading: float

    def __post_init__(self):
        padded = np.pad(self.cells, 1)
        self.kerbs = np.argwhere(~padded & ndimage.binary_dilation(padded, np.ones((3, 3))))[:, ::-1] - 1
        self.tree = spatial.cKDTree(self.kerbs)
        self.along = np.array([math.cos(self.heading), math.sin(self.heading)])
        self.across = np.array([-self.along[1], self.along[0]])

    @classmethod
    def spielberg(cls, greys):
        """The image shows only the kerbs, so the track is the part that holds the start."""
        parts = ndimage.label(greys >= 128)[0]
        return cls(parts == parts[938, 1450], np.array([1450.0, 938.0]), 0)

    def clearance(self, points):
        """To the nearest point of a blocked cell."""
        points = np.array(points, float)
        near = self.kerbs[self.tree.query(points, 8)[1]]
        return np.linalg.norm(np.maximum(abs(near - points[:, None]) - 0.5, 0), axis=-1).min(1)

    def line(self, behind):
        """From wall to wall."""
        ends = []
        for side in (-1, 1):
            steps = (self.start - behind * self.along + side * out * self.across for out in itertools.count(0, 0.5))
            wall = next(at for at in steps if not self.cells[round(at[1]), round(at[0])])
            ends.append((wall + 0.5 * side * self.across).tolist())
        return {"segment": ends}

    def table(self):
        return {"type": "fmm", "goals": [self.line(8)], "avoid": [self.line(5)]}

    def grid(self, count, **car):
        """Vehicles at rest, two abreast."""
        places = [self.start + i // 2 * 7 * self.along + (count > 1) * (i % 2 * 6 - 3) * self.across
                  for i in range(count)]
        return [CAR | car | {"pos": place.tolist(), "heading": self.heading, "speed": 0} for place in places]


def winding_track(seed, width, size=420):
    """A closed curve whose distance from the middle is a sum of waves, with a straight for the start."""
    random = np.random.default_rng(seed)
    angles = np.linspace(-math.pi, math.pi, 6000)
    waves = sum(random.uniform(0.3, 1) * np.sin(k * angles + random.uniform(0, 7)) for k in range(2, 9))
    waves *= np.clip(abs(angles) * 2.5 - 1, 0, 1) / abs(waves).max()
    radii = (size / 2 - width) * (0.62 + 0.38 * waves)
    points = size / 2 + np.stack([radii * np.cos(angles), radii * np.sin(angles)], 1)
    middle = np.ones((size, size), bool)
    middle[tuple(points.round().astype(int).T[::-1])] = False
    return Track(ndimage.distance_transform_edt(middle) <= width / 2, points[len(points) // 2] - [1, 8], math.pi / 2)


def move(vehicle, control, dt):
    assert 0 <= control["throttle"] <= 1 and 0 <= control["brake"] <= 1 and -1 <= control["steer"] <= 1
    change = control["throttle"] * vehicle["accel"] - control["brake"] * vehicle["braking"]
    speed = vehicle["speed"] = min(max(vehicle["speed"] + change * dt, 0), vehicle["max_speed"])
    if speed:
        vehicle["heading"] += control["steer"] * min(speed / vehicle["turn_radius"], vehicle["grip"] / speed) * dt
    x, y = vehicle["pos"]
    vehicle["pos"] = [x + speed * math.cos(vehicle["heading"]) * dt, y + speed * math.sin(vehicle["heading"]) * dt]


@dataclasses.dataclass
class Race:
    times: list  # of each vehicle, infinite if it did not finish
    trails: list
    controls: list
    least_gap: float  # between two bodies

    def wall_gap(self, track, radius=CAR["radius"]):
        return min(track.clearance(trail).min() for trail in self.trails) - radius


def race(made, vehicles, has_finished, seconds, table="lap", dt=1 / 30, deaf=()):
    """Finishers leave. The vehicles whose indices are in `deaf` ignore their controls, and need not finish."""
    result = Race([math.inf] * len(vehicles), [[each["pos"]] for each in vehicles], [[] for _ in vehicles], math.inf)
    racing = dict(enumerate(vehicles))
    for tick in range(1, int(seconds / dt)):
        controls = made.ask("steer", {"table": table, "dt": dt, "vehicles": list(racing.values())})["controls"]
        for (i, vehicle), control in zip(racing.items(), controls, strict=True):
            move(vehicle, dict.fromkeys(control, 0) if i in deaf else control, dt)
            result.trails[i].append(vehicle["pos"])
            result.controls[i].append(control)
        for a, b in itertools.combinations(racing.values(), 2):
            result.least_gap = min(result.least_gap, math.dist(a["pos"], b["pos"]) - a["radius"] - b["radius"])
        for i in [i for i in racing if i not in deaf and has_finished(*result.trails[i][-2:])]:
            result.times[i] = tick * dt
            del racing[i]
        if racing.keys() <= set(deaf) or all(result.trails[i][-9:] == [result.trails[i][-1]] * 9 for i in racing):
            break
    return result


def crosses(line):
    (ax, ay), (bx, by) = line["segment"]

    def has_finished(before, after):
        sides = [(bx - ax) * (y - ay) - (by - ay) * (x - ax) for x, y in (before, after)]
        middle = [(ax + bx) / 2, (ay + by) / 2]
        return sides[0] * sides[1] <= 0 and math.dist(after, middle) < math.dist(middle, (ax, ay)) + 1
    return has_finished


def lap(made, track, vehicles, seconds, **options):
    return race(made, vehicles, crosses(track.line(8.5)), seconds, **options)
