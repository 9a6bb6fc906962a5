"""What a vehicle that cannot turn tighter than a radius can do, worked out by other means than the server's."""

import numpy as np


def dubins_length(start, heading, goal, radius):
    """The shortest way to a point at any heading, by the closed forms of Bui and Boissonnat."""
    dx, dy = (np.asarray(goal, float) - start) / radius
    ahead = dx * np.cos(heading) + dy * np.sin(heading)
    aside = abs(dy * np.cos(heading) - dx * np.sin(heading))
    from_near_centre = np.hypot(ahead, aside - 1)
    if from_near_centre >= 1:
        turn = np.arctan2(ahead, 1 - aside) - np.arccos(1 / from_near_centre)
        return radius * ((turn + 1e-9) % (2 * np.pi) + np.sqrt(from_near_centre**2 - 1))
    from_far_centre = np.hypot(ahead, aside + 1)
    away = np.arctan2(ahead, aside + 1) + np.arccos((3 + from_far_centre**2) / (4 * from_far_centre))
    return radius * (away + 2 * np.pi - np.arccos((5 - from_far_centre**2) / 4))


def tightest_turn(path, radius, but_last=0):
    """The least radius of a circle through three points of the path that are half of `radius` apart."""
    path = np.asarray(path, float)
    along = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1))])
    firsts = np.arange(0, along[-1] - but_last - radius, radius / 16)
    a, b, c = (np.stack([np.interp(firsts + k * radius / 2, along, axis) for axis in path.T], 1) for k in range(3))
    sides = np.prod([np.linalg.norm(side, axis=1) for side in (b - a, c - b, c - a)], axis=0)
    return np.min(sides / np.maximum(2 * np.abs(np.cross(b - a, c - a)), 1e-12), initial=np.inf)


def random_poses(random, count, centre, nearest, furthest):
    bearings, distances = random.uniform(-np.pi, np.pi, count), random.uniform(nearest, furthest, count)
    points = np.asarray(centre) + distances[:, None] * np.stack([np.cos(bearings), np.sin(bearings)], 1)
    return points.tolist(), random.uniform(-np.pi, np.pi, count).tolist()
