"""Slow, obvious models of graphs and grids, which the server's answers are held against."""

import itertools
import math
from fractions import Fraction

import numpy as np
from scipy.sparse import csgraph, csr_matrix

HALF = Fraction(1, 2)


class Network:
    """Nodes, and the cost of each open arc."""

    def __init__(self, nodes, arcs):
        self.nodes = list(nodes)
        self.index = {node: i for i, node in enumerate(self.nodes)}
        self.arcs = arcs
        pairs = [(self.index[a], self.index[b]) for a, b in arcs]
        rows, columns = zip(*pairs) if pairs else ((), ())
        shape = (len(self.nodes) or 1,) * 2
        self.matrix = csr_matrix((list(arcs.values()), (rows, columns)), shape=shape, dtype=float)

    def costs_from(self, start, unweighted=False):
        if start not in self.index:
            return {}
        costs = csgraph.dijkstra(self.matrix, indices=self.index[start], unweighted=unweighted)
        return {node: cost for node, cost in zip(self.nodes, costs) if np.isfinite(cost)}

    def costs_within_depth(self, start, depth):
        costs = {start: 0}
        for _ in range(depth):
            before = dict(costs)
            for (a, b), cost in self.arcs.items():
                if a in before:
                    costs[b] = min(costs.get(b, math.inf), before[a] + cost)
        return costs

    def walk(self, nodes):
        """Fails on a step that is no arc."""
        return sum(self.arcs[step] for step in itertools.pairwise(nodes))


class Graph:
    def __init__(self, random, count, positions=True, degree=2.5):
        self.random = random
        self.positioned = positions
        self.made = 0
        self.nodes = {}
        self.arcs = {}
        for _ in range(count):
            self.apply(self.new_node())
        while len(self.arcs) < degree * count:
            edit = self.new_edge()
            if self.fits(edit):
                self.apply(edit)

    def position(self):
        return [round(self.random.uniform(0, 100), 3) for _ in range(2)]

    def new_node(self):
        self.made += 1
        node = {"op": "add_node", "id": f"n{self.made}", "enabled": self.random.random() > 0.05}
        return node | ({"pos": self.position()} if self.positioned else {})

    def edge_members(self):
        random = self.random
        members = {
            "cost": random.choice([None, None, 0, 7, round(random.uniform(0.01, 90), 4)]),
            "area": random.choice([None, None, "water", "lava"]),
            "enabled": random.choice([None] * 6 + [True, False]),
        }
        return {name: value for name, value in members.items() if value is not None}

    def new_edge(self):
        a, b = self.random.sample(sorted(self.nodes), 2)
        return {"op": "add_edge", "from": a, "to": b, "directed": self.random.random() < 0.3} | self.edge_members()

    @staticmethod
    def pairs_of(edit):
        pair = (edit["from"], edit["to"])
        return [pair] if edit["directed"] else [pair, pair[::-1]]

    def fits(self, edit):
        return not any(pair in self.arcs for pair in self.pairs_of(edit))

    def random_edit(self):
        random = self.random
        op = random.choice(["add_node", "remove_node", "set_node", "set_edge", "remove_edge"] + ["add_edge"] * 3)
        if op == "add_node" or len(self.nodes) < 5:
            return self.new_node()
        if op == "add_edge" or not self.arcs:
            edit = self.new_edge()
            return edit if self.fits(edit) else self.random_edit()
        if op.endswith("node"):
            change = {"pos": self.position()} if self.positioned and random.random() < 0.5 else {}
            change = change or {"enabled": random.random() < 0.7}
            return {"op": op, "id": random.choice(sorted(self.nodes))} | (change if op == "set_node" else {})
        a, b = random.choice(sorted(self.arcs))
        edit = {"op": op, "from": a, "to": b, "directed": random.random() < 0.3}
        return edit | (self.edge_members() if op == "set_edge" else {})

    def apply(self, edit):
        members = {name: value for name, value in edit.items() if name not in ("op", "from", "to", "directed")}
        if edit["op"] == "remove_node":
            del self.nodes[edit["id"]]
            self.arcs = {pair: arc for pair, arc in self.arcs.items() if edit["id"] not in pair}
        elif edit["op"].endswith("node"):
            self.nodes[edit["id"]] = self.nodes.get(edit["id"], {}) | members
        else:
            for pair in self.pairs_of(edit):
                if edit["op"] == "remove_edge":
                    self.arcs.pop(pair, None)
                elif edit["op"] == "add_edge" or pair in self.arcs:
                    self.arcs[pair] = self.arcs.get(pair, {}) | members
        return edit

    def document(self):
        edges = [{"from": a, "to": b, "directed": True, **arc} for (a, b), arc in self.arcs.items()]
        return {"kind": "graph", "nodes": list(self.nodes.values()), "edges": edges}

    def network(self, area_costs=None, forbid=(), avoid=()):
        avoided = {item["node"] for item in avoid}
        nodes = [name for name, node in self.nodes.items() if node["enabled"] and name not in avoided]
        arcs = {}
        for (a, b), arc in self.arcs.items():
            if a in nodes and b in nodes and arc.get("enabled", True) and arc.get("area") not in forbid:
                default = math.dist(self.nodes[a]["pos"], self.nodes[b]["pos"]) if self.positioned else 1
                arcs[a, b] = arc.get("cost", default) * (area_costs or {}).get(arc.get("area"), 1)
        return Network(nodes, arcs)


class Grid:
    LEGEND = {"r": {"cost": 0.3, "area": "road"}, "~": {"cost": 4, "area": "water"}, "!": {"cost": 1, "area": "lava"}}

    def __init__(self, random, width, height, symbols="......#", moves=8, walls=0, patch=3):
        self.random, self.width, self.height, self.moves = random, width, height, moves
        patches = {}
        self.rows = [
            "".join(
                patches.setdefault((x // patch, y // patch), random.choice(symbols))
                if random.random() < 0.9 else random.choice(symbols)
                for x in range(width)
            )
            for y in range(height)
        ]
        self.cells = {
            (x, y): {"cost": 1, "blocked": symbol == "#"} | self.LEGEND.get(symbol, {})
            for y, row in enumerate(self.rows) for x, symbol in enumerate(row)
        }
        self.walls = {self.random_wall() for _ in range(walls)}

    def random_cell(self):
        return self.random.randrange(self.width), self.random.randrange(self.height)

    def random_wall(self):
        x, y = self.random.randrange(self.width - 1), self.random.randrange(self.height - 1)
        return (x, y), self.random.choice([(x + 1, y), (x, y + 1)])

    def document(self):
        return {"kind": "grid", "rows": self.rows, "legend": self.LEGEND, "moves": self.moves,
                "walls": sorted(self.walls)}

    def random_edit(self):
        random = self.random
        if self.walls and random.random() < 0.3:
            return {"op": "set_wall", "between": self.random_wall(), "blocked": random.random() < 0.8}
        x, y = self.random_cell()
        reach = random.choice([(0, 0), (3, 3), (self.width, 0), (0, self.height)])
        where = {"rect": [(x, y), (min(x + reach[0], self.width - 1), min(y + reach[1], self.height - 1))]}
        where = random.choice([where, {"cells": [self.random_cell() for _ in range(5)]}])
        change = random.choice([{"blocked": True}, {"blocked": False}, {"cost": 0.5}, {"cost": 3, "area": "water"}])
        return {"op": "set_cells"} | where | change

    def apply(self, edit):
        if edit["op"] == "set_wall":
            (self.walls.add if edit["blocked"] else self.walls.discard)(edit["between"])
            return edit
        (left, top), (right, bottom) = edit.get("rect", [(0, 0), (-1, -1)])
        for cell in edit.get("cells") or itertools.product(range(left, right + 1), range(top, bottom + 1)):
            self.cells[cell] = self.cells[cell] | {k: edit[k] for k in ("blocked", "cost", "area") if k in edit}
        return edit

    def open_costs(self, area_costs=None, forbid=(), avoid=(), agent_radius=0):
        def overlapped(x, y, shape):
            if "box" in shape:
                (left, top), (right, bottom) = shape["box"]
                return left < x + 0.5 and right > x - 0.5 and top < y + 0.5 and bottom > y - 0.5
            return gap(shape["circle"]["center"], (x, y)) < shape["circle"]["radius"]

        def gap(point, cell):
            return math.hypot(*(max(abs(p - c) - 0.5, 0) for p, c in zip(point, cell)))

        costs = {
            at: cell["cost"] * (area_costs or {}).get(cell.get("area"), 1) for at, cell in self.cells.items()
            if not cell["blocked"] and cell.get("area") not in forbid and not any(overlapped(*at, s) for s in avoid)
        }
        span = range(-math.ceil(agent_radius), math.ceil(agent_radius) + 1)
        body = [step for step in itertools.product(span, span) if gap((0, 0), step) < agent_radius]
        return {(x, y): c for (x, y), c in costs.items() if all((x + dx, y + dy) in costs for dx, dy in body)}

    def network(self, **filters):
        costs = self.open_costs(**filters)

        def straight(a, b):
            return a in costs and b in costs and (min(a, b), max(a, b)) not in self.walls

        arcs = {}
        for a in costs:
            for dx, dy in itertools.product((-1, 0, 1), repeat=2):
                b, sides = (a[0] + dx, a[1] + dy), [(a[0] + dx, a[1]), (a[0], a[1] + dy)]
                diagonal = dx and dy and self.moves == 8 and all(straight(a, s) and straight(s, b) for s in sides)
                if diagonal or (abs(dx) + abs(dy) == 1 and straight(a, b)):
                    arcs[a, b] = math.hypot(dx, dy) * (costs[a] + costs[b]) / 2
        return Network(costs, arcs)

    def first_touch(self, a, b, costs):
        """In exact arithmetic, the share of the line before it touches a wall or a blocked cell; None if clear."""
        a, b = [[Fraction(str(value)) for value in point] for point in (a, b)]
        spans = [range(math.floor(min(p, q)) - 1, math.ceil(max(p, q)) + 2) for p, q in zip(a, b)]
        boxes = [[(v - HALF, v + HALF) for v in cell] for cell in itertools.product(*spans) if cell not in costs]
        boxes += [[(p + HALF, p + HALF) if p != q else (p - HALF, p + HALF) for p, q in zip(*w)] for w in self.walls]
        touches = [span[0] for box in boxes if (span := clip(a, b, box)) and span[1] > 0 and span[0] < 1]
        return min(touches, default=None) if a != b else None

    def line_cost(self, a, b, costs):
        assert self.first_touch(a, b, costs) is None, (a, b)
        cuts = {0, 1} | {
            (border + 0.5 - p) / (q - p) for p, q in zip(a, b) if p != q
            for border in range(math.floor(min(p, q)) - 1, math.ceil(max(p, q)) + 1)
        }
        total = 0
        for start, end in itertools.pairwise(sorted(cut for cut in cuts if 0 <= cut <= 1)):
            if end - start > 1e-9:
                cell = tuple(math.floor(p + (q - p) * (start + end) / 2 + 0.5) for p, q in zip(a, b))
                total += (end - start) * costs[cell]
        return total * math.dist(a, b)


def clip(a, b, box):
    enter, leave = Fraction(0), Fraction(1)
    for p, q, (low, high) in zip(a, b, box):
        if max(p, q) < low or min(p, q) > high:
            return None
        if p != q:
            first, second = sorted([(low - p) / (q - p), (high - p) / (q - p)])
            enter, leave = max(enter, first), min(leave, second)
    return (enter, leave) if enter <= leave else None


def steps_of(answer):
    return answer.get("nodes") or [tuple(point) for point in answer["path"]]
