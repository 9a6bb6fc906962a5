"""Seeded 3D meshes and levels, a slow search over the first, and Recast and Detour on the second."""

import collections
import itertools
import math
import subprocess

import numpy as np
from scipy.sparse import csgraph, csr_matrix

from navd import BUILD

CELL = 2
SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]


class Maze:
    """Square cells, level or sloping, that grow out of one another and pass over and under themselves. z is up."""

    def __init__(self, random, count, side=7, up="z"):
        self.random, self.up = random, up
        self.cells, self.stacks = [], collections.defaultdict(list)
        self.add(0, 0, [0, 0, 0, 0])
        while len(self.cells) < count:
            x, y, heights = random.choice(self.cells[-12:] if random.random() < 0.8 else self.cells)
            dx, dy = random.choice([(1, 0), (-1, 0), (0, 1), (0, -1)])
            shared = {(cx - dx, cy - dy): height for (cx, cy), height in zip(SQUARE, heights)}
            rise = random.choice([0, 0, 0, 1.5, -1.5, 1.5]) * (len(set(heights)) == 1 or random.random() < 0.5)
            grown = [shared[at] if at in shared else shared[at[0] - dx, at[1] - dy] + rise for at in SQUARE]
            apart = all(min(grown) > max(other) + 1 or max(grown) < min(other) - 1
                        for other in self.stacks[x + dx, y + dy])
            if 0 <= x + dx < side and 0 <= y + dy < side and apart:
                self.add(x + dx, y + dy, grown)

    def add(self, x, y, heights):
        self.cells.append((x, y, heights))
        self.stacks[x, y].append(heights)

    def turned(self, point):
        """To the server's axes, or back."""
        return list(point) if self.up == "z" else [point[0], point[2], point[1]]

    @staticmethod
    def at(cell, u, v):
        x, y, (first, second, _, last) = cell
        return CELL * (x + u), CELL * (y + v), first + u * (second - first) + v * (last - first)

    def document(self):
        vertices = [self.turned(self.at(cell, *corner)) for cell in self.cells for corner in SQUARE]
        return {"kind": "mesh", "up": self.up, "vertices": vertices,
                "polygons": [list(range(i, i + 4)) for i in range(0, len(vertices), 4)]}

    def places(self, count):
        """Each is a cell's index and a point in it."""
        chosen = self.random.sample(range(len(self.cells)), count)
        return [(i, self.at(self.cells[i], *(round(self.random.uniform(0.1, 0.9), 3) for _ in "uv"))) for i in chosen]

    def holds(self, point):
        x, y, z = self.turned(point)
        around = {(math.floor((x + dx) / CELL), math.floor((y + dy) / CELL))
                  for dx in (-1e-5, 1e-5) for dy in (-1e-5, 1e-5)}
        return any(abs(self.at((i, j, heights), x / CELL - i, y / CELL - j)[2] - z) < 1e-4
                   for i, j in around for heights in self.stacks[i, j])

    def check_on_ground(self, path):
        for a, b in itertools.pairwise(path):
            steps = math.ceil(4 * math.dist(a, b)) + 1
            assert all(self.holds(point) for point in np.linspace(a, b, steps + 1)), (a, b)

    def lengths(self, places, axes=3):
        """By way of points along the sides: along the ground, or with two axes in the plan. A little too long."""
        shares = np.linspace(0.0005, 0.9995, 11)
        index, arcs = {point: i for i, (_, point) in enumerate(places)}, {}
        for i, cell in enumerate(self.cells):
            points = [point for holder, point in places if holder == i]
            for (a, b), (c, d) in zip(SQUARE, SQUARE[1:] + SQUARE[:1]):
                slope = self.at(cell, c, d)[2] - self.at(cell, a, b)[2]  # sides that only cross do not join
                slope *= c - a + d - b
                points += [(*np.round(self.at(cell, a + (c - a) * t, b + (d - b) * t), 7), slope) for t in shares]
            for p, q in itertools.combinations(points, 2):
                arcs[index.setdefault(p, len(index)), index.setdefault(q, len(index))] = math.dist(p[:axes], q[:axes])
        matrix = csr_matrix((list(arcs.values()), tuple(zip(*arcs))), shape=(len(index),) * 2)
        return csgraph.dijkstra(matrix, directed=False, indices=range(len(places)))[:, :len(places)]


class Level:
    """Geometry to bake. y is up."""

    def __init__(self):
        self.vertices, self.triangles = [], []

    @classmethod
    def read(cls, text):
        level = cls()
        for word, *rest in filter(None, map(str.split, text.splitlines())):
            if word == "v":
                level.vertices.append(list(map(float, rest[:3])))
            elif word == "f":
                corners = [int(corner.split("/")[0]) - 1 for corner in rest]
                level.triangles += [[corners[0], *pair] for pair in itertools.pairwise(corners[1:])]
        return level

    def quad(self, *corners):
        first = len(self.vertices)
        self.vertices += corners
        self.triangles += [[first, first + 1, first + 2], [first, first + 2, first + 3]]

    def block(self, x0, y0, z0, x1, y1, z1):
        self.quad([x0, y1, z0], [x0, y1, z1], [x1, y1, z1], [x1, y1, z0])
        self.quad([x0, y0, z0], [x1, y0, z0], [x1, y0, z1], [x0, y0, z1])
        for (ax, az), (bx, bz) in itertools.pairwise([(x0, z0), (x0, z1), (x1, z1), (x1, z0), (x0, z0)]):
            self.quad([ax, y0, az], [bx, y0, bz], [bx, y1, bz], [ax, y1, az])
        return self

    def house(self, x, z):
        """A floor at 0, and stairs along its side to a deck at 4 that lies over its far half."""
        self.block(x, -1, z, x + 24, 0, z + 16).block(x + 12, 3.7, z, x + 24, 4, z + 16)
        for step in range(10):
            self.block(x + 4 + 0.8 * step, 0, z, x + 12, 0.4 * (step + 1), z + 4)
        return self

    def hills(self, random, side, rocks):
        waves = [(random.uniform(0.05, 0.25), random.uniform(0.05, 0.25), random.uniform(0, 6)) for _ in range(4)]

        def ground(x, z):
            height = sum(1.4 * math.sin(a * x + b * z * (-1) ** i + c) for i, (a, b, c) in enumerate(waves))
            return [x, round(height, 3), z]

        for x, z in itertools.product(range(0, side, 2), repeat=2):
            self.quad(ground(x, z), ground(x, z + 2), ground(x + 2, z + 2), ground(x + 2, z))
        for _ in range(rocks):
            x, y, z = ground(random.uniform(0, side - 8), random.uniform(0, side - 8))
            self.block(x, y - 4, z, x + random.uniform(1, 8), y + 5, z + random.uniform(1, 8))
        return self

    def obj(self, up="y"):
        turned = self.vertices if up == "y" else [[x, -z, y] for x, y, z in self.vertices]
        return "".join([f"v {x} {y} {z}\n" for x, y, z in turned] +
                       [f"f {a + 1} {b + 1} {c + 1}\n" for a, b, c in self.triangles])

    def peer(self, point_count=0, trips=()):
        """Recast's seconds; random points of its mesh; and for each trip Detour's seconds and length."""
        rows = [[len(self.vertices), len(self.triangles)], *self.vertices, *self.triangles]
        rows += [[*a, *b] for a, b in trips]
        text = "\n".join(" ".join(map(str, row)) for row in rows)
        command = [BUILD / "tests/peers/recast_level", str(point_count)]
        lines = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
        numbers = [list(map(float, line.split())) for line in lines]
        return numbers[0][0], numbers[1:1 + point_count], np.array(numbers[1 + point_count:])


def beside_detour(mesh, level, pair_count):
    """The share of pairs on which the two agree that there is a way or none; our mean length and Detour's."""
    points = level.peer(2 * pair_count)[1]
    trips = list(zip(points[::2], points[1::2]))
    theirs = level.peer(0, trips)[2][:, 1]
    answers = mesh.batch("path", [{"from": a, "to": b, "snap": 0.01, "waypoints": "none"} for a, b in trips])
    ours = np.array([answer.get("length", math.inf) for answer in answers])
    both = np.isfinite(ours) & np.isfinite(theirs)
    return np.mean(np.isfinite(ours) == np.isfinite(theirs)), ours[both].mean(), theirs[both].mean()
