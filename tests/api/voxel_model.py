"""A slow, obvious model of a voxel map, in NumPy arrays indexed [x, y, z]."""

import itertools
import math
from fractions import Fraction

import numpy as np
from scipy.sparse import csgraph, csr_matrix

LEGEND = {"~": {"cost": 4, "area": "water"}, "r": {"cost": 0.5, "area": "draught"}}
HALF = Fraction(1, 2)


def block(low, high):
    return tuple(slice(a, b + 1) for a, b in zip(low, high))


class Voxels:
    def __init__(self, random, size, symbols="#", moves=26, blocks=25, specks=0.02):
        self.random, self.size, self.moves = random, size, moves
        self.symbols = np.full(size, ".")
        for _ in range(blocks):
            self.symbols[block(*self.box())] = random.choice(symbols)
        for _ in range(int(specks * math.prod(size))):
            self.symbols[self.cell()] = random.choice(symbols)
        self.open = self.symbols != "#"
        self.cost = np.ones(size)
        self.area = np.full(size, "", object)
        for symbol, terrain in LEGEND.items():
            self.cost[self.symbols == symbol], self.area[self.symbols == symbol] = terrain["cost"], terrain["area"]
        self.centres = np.stack(np.indices(size), -1)
        self.overlays = {}

    def document(self):
        layers = [["".join(row) for row in layer] for layer in self.symbols.transpose()]
        return {"kind": "voxel", "layers": layers, "legend": LEGEND, "moves": self.moves}

    def cell(self):
        return tuple(self.random.randrange(side) for side in self.size)

    def box(self):
        """Mostly slabs, some of which reach across the map."""
        low = [self.random.choice([0, at, at]) for at in self.cell()]
        lengths = self.random.sample([0, self.random.randrange(12), self.random.randrange(40)], 3)
        return low, [min(a + length, side - 1) for a, length, side in zip(low, lengths, self.size)]

    def shape(self):
        low = [at + self.random.choice([-0.5, 0, 0.3]) for at in self.cell()]
        if self.random.random() < 0.5:
            return {"circle": {"center": low, "radius": self.random.choice([0.5, 2.2, 6.1])}}
        return {"box": [low, [at + self.random.choice([0.6, 3, 19]) for at in low]]}

    def touched(self, shape, half):
        """The voxels whose inside the shape overlaps or, with `half` 0, whose centre it holds."""
        slack = -1e-9 if half else 1e-9
        if "box" in shape:
            low, high = np.array(shape["box"])
            return ((self.centres + half + slack > low) & (self.centres - half - slack < high)).all(-1)
        gaps = np.maximum(abs(self.centres - shape["circle"]["center"]) - half, 0)
        return np.linalg.norm(gaps, axis=-1) < shape["circle"]["radius"] + slack

    def random_edit(self):
        random = self.random
        choice = random.random()
        if choice < 0.5:
            edit = random.choice([{"blocked": True}, {"blocked": False}, {"cost": 2.5}, {"area": "water"}])
            low, high = self.box()
            cells = [self.cell() for _ in range(30)]
            where, members = (block(low, high), {"rect": [low, high]})
            if choice < 0.15:
                where, members = tuple(np.transpose(cells)), {"cells": cells}
            self.open[where] = not edit["blocked"] if "blocked" in edit else self.open[where]
            self.cost[where] = edit.get("cost", self.cost[where])
            self.area[where] = edit.get("area", self.area[where])
            return {"op": "set_cells", **members, **edit}
        key = kind, name = random.choice(["obstacle", "region"]), random.choice("abc")
        if key in self.overlays and choice > 0.85:
            del self.overlays[key]
            return {"op": f"remove_{kind}", "id": name}
        verb = "set" if key in self.overlays else "add"
        terrain = {"cost": random.choice([0.5, 3]), "area": "smoke"} if kind == "region" else {}
        self.overlays[key] = self.shape() | terrain | {"enabled": random.random() < 0.85}
        return {"op": f"{verb}_{kind}", "id": name, **self.overlays[key]}

    def costs(self, area_costs=None, forbid=(), avoid=(), agent_radius=0):
        """Infinite where blocked."""
        cost, area, blocked = self.cost.copy(), self.area.copy(), ~self.open
        for (kind, _), overlay in self.overlays.items():
            if overlay["enabled"] and kind == "region":
                inside = self.touched(overlay, 0)
                cost[inside], area[inside] = overlay["cost"], overlay["area"]
            elif overlay["enabled"]:
                blocked |= self.touched(overlay, 0.5)
        for name, factor in (area_costs or {}).items():
            cost[area == name] *= factor
        for closed in [area == name for name in forbid] + [self.touched(shape, 0.5) for shape in avoid]:
            blocked |= closed
        reach = math.ceil(agent_radius + 0.5)
        padded = np.pad(blocked, reach, constant_values=True)
        for offset in itertools.product(range(-reach, reach + 1), repeat=3):
            if math.hypot(*(max(abs(step) - 0.5, 0) for step in offset)) < agent_radius - 1e-9:
                blocked |= self.shifted(padded, reach, offset)
        return np.where(blocked, math.inf, cost)

    def shifted(self, padded, padding, offset):
        return padded[tuple(slice(padding + step, padding + step + side) for step, side in zip(offset, self.size))]

    def steps(self, costs):
        """The cost of every open step, as a sparse matrix."""
        numbers = np.arange(costs.size).reshape(self.size)
        padded, padded_numbers = np.pad(costs, 1, constant_values=math.inf), np.pad(numbers, 1)
        found = []
        for step in itertools.product((-1, 0, 1), repeat=3):
            if any(step) and (self.moves == 26 or sum(map(abs, step)) == 1):
                box = itertools.product(*({0, each} for each in step))
                free = np.all([np.isfinite(self.shifted(padded, 1, corner)) for corner in box], 0)
                cost = math.hypot(*step) * (costs + self.shifted(padded, 1, step)) / 2
                found.append((cost[free], numbers[free], self.shifted(padded_numbers, 1, step)[free]))
        cost, tails, heads = map(np.concatenate, zip(*found))
        return csr_matrix((cost, (tails, heads)), shape=(costs.size,) * 2)

    def number(self, cell):
        return np.ravel_multi_index(tuple(cell), self.size)

    def costs_from(self, steps, start, **options):
        return csgraph.dijkstra(steps, indices=self.number(start), **options).reshape(self.size)

    def open_cell(self, costs):
        return tuple(map(int, self.random.choice(np.argwhere(np.isfinite(costs)))))


def line_cost(costs, start, end):
    """Exact, over every voxel near the line. Returns the cost and, if that is infinite, the share of the way got."""
    start, end = ([Fraction(str(value)) for value in point] for point in (start, end))
    near = [range(max(math.floor(min(a, b)) - 1, 0), min(math.ceil(max(a, b)) + 2, side))
            for a, b, side in zip(start, end, costs.shape)]
    total, stops = 0, []
    for cell in itertools.product(*near):
        enter, leave, weight = 0, 1, 1
        for a, b, at in zip(start, end, cell):
            if a != b:
                first, second = sorted((at + face - a) / (b - a) for face in (-HALF, HALF))
                enter, leave = max(enter, first), min(leave, second)
            elif abs(a - at) >= HALF:
                weight *= HALF if abs(a - at) == HALF else 0
            if enter > leave or not weight:
                break
        else:
            if math.isfinite(costs[cell]):
                total += (leave - enter) * weight * costs[cell]
            elif leave > 0 and enter < 1:
                stops.append(enter)
    return (math.inf, min(stops)) if stops else (total * math.dist(start, end), None)
