"""Seeded worlds of polygons, and what Shapely and a brute-force visibility graph make of them."""

import itertools
import math

import numpy as np
from scipy.sparse import csgraph, csr_matrix
from shapely.geometry import LineString, Point, Polygon, box
from shapely.ops import unary_union
from shapely.prepared import prep

SIDE = 64


def geometry_of(shape):
    if "box" in shape:
        return box(*shape["box"][0], *shape["box"][1])
    if "circle" in shape:
        return Point(shape["circle"]["center"]).buffer(shape["circle"]["radius"], 64)
    return LineString(shape["segment"]) if "segment" in shape else Polygon(shape["polygon"])


class World:
    """It is modelled at the origin, and shown to the server moved by `offset`."""

    def __init__(self, random, count, styles=("lattice", "star", "slanted"), radius=0, offset=0, outline=False):
        self.random, self.styles, self.radius, self.offset = random, styles, radius, offset
        self.border = {"box": [[0, 0], [SIDE, SIDE]]}
        if outline:
            self.border = {"polygon": [[0, 0], [30, 9], [SIDE, 0], [SIDE, 41.5], [40, 40], [37, SIDE], [0, 59]]}
        self.made = itertools.count()
        self.obstacles, self.regions = {}, {}
        for _ in range(count):
            self.apply(self.new_obstacle())

    def shape(self):
        random = self.random
        style = random.choice(self.styles)
        x, y = random.randrange(-4, SIDE, 4), random.randrange(-4, SIDE, 4)
        if style == "lattice":  # these touch, overlap and line up
            return {"box": [[x, y], [x + 4 * random.randint(1, 3), y + 4 * random.randint(1, 2)]]}
        if style == "slanted":  # a corner of one lies on a side of another, as nearly as thirds allow
            return {"polygon": random.choice([[[x, y], [x + 12, y + 4], [x, y + 4]],
                                              [[x + 4, y + 4 / 3], [x + 4, y - 4], [x + 7, y - 4]]])}
        x, y = x + random.random(), y + random.random()
        if style == "circle":
            return {"circle": {"center": [x, y], "radius": random.uniform(1, 5)}}
        if style == "segment":
            return {"segment": [[x, y], [x + random.uniform(-15, 15), y + random.uniform(-15, 15)]]}
        corners = random.randint(4, 8)
        angles = [(i + random.random() * 0.8) * 2 * math.pi / corners for i in range(corners)]
        return {"polygon": [[x + (r := random.uniform(1.5, 8)) * math.cos(a), y + r * math.sin(a)] for a in angles]}

    def new_obstacle(self):
        return {"op": "add_obstacle", "id": f"o{next(self.made)}", **self.shape()}

    def new_region(self):
        while "segment" in (shape := self.shape()):
            pass
        cost = self.random.choice([0.5, 2, 3, 6])
        return {"op": "add_region", "id": f"r{next(self.made)}", "cost": cost, "area": f"a{cost}", **shape}

    def random_edit(self, regions=False):
        random = self.random
        if regions and random.random() < 0.3:
            gone = self.regions and random.random() < 0.4
            return {"op": "remove_region", "id": random.choice(list(self.regions))} if gone else self.new_region()
        name = random.choice(list(self.obstacles))
        return random.choice([self.new_obstacle(), {"op": "remove_obstacle", "id": name},
                              {"op": "set_obstacle", "id": name, "enabled": random.random() < 0.5},
                              {"op": "set_obstacle", "id": name, **self.shape()}])

    def apply(self, edit):
        """Returns the edit as the server is to get it."""
        verb, kind = edit["op"].split("_")
        items = self.obstacles if kind == "obstacle" else self.regions
        members = {name: value for name, value in edit.items() if name != "op"}
        if verb == "remove":
            del items[edit["id"]]
        elif "enabled" in edit:
            items[edit["id"]] |= members
        else:
            items[edit["id"]] = members | {"enabled": items.get(edit["id"], {}).get("enabled", True)}
        return self.moved(edit)

    def out(self, point):
        return [value + self.offset for value in point]

    def back(self, point):
        return [value - self.offset for value in point]

    def moved(self, item):
        item = item | {name: list(map(self.out, item[name])) for name in ("box", "polygon", "segment") if name in item}
        if "circle" in item:
            item["circle"] = item["circle"] | {"center": self.out(item["circle"]["center"])}
        return item

    def document(self, **members):
        ((name, points),) = self.moved(self.border).items()
        return members | {"world": {
            "bounds" if name == "box" else "outline": points, "agent_radius": self.radius,
            "obstacles": list(map(self.moved, self.obstacles.values())),
            "regions": list(map(self.moved, self.regions.values()))}}

    def solids(self):
        return [geometry_of(item) for item in self.obstacles.values() if item["enabled"]]

    def ground(self):
        """Obstacles are grown by a hair, so that those that touch leave no gap."""
        grown = [solid.buffer(self.radius, 6) if self.radius else solid.buffer(1e-6, cap_style=3, join_style=2)
                 for solid in self.solids()]
        return geometry_of(self.border).buffer(-self.radius, 6).difference(unary_union(grown))

    def open_points(self, count, clearance=0.05):
        ground, points = prep(self.ground().buffer(-clearance - 0.01 * self.radius)), []
        while len(points) < count:
            point = [round(self.random.uniform(0, SIDE), 3) for _ in range(2)]
            points += [point] * ground.contains(Point(point))
        return points

    def check_clear(self, path):
        line = LineString(list(map(self.back, path))) if len(path) > 1 else Point(self.back(path[0]))
        border = geometry_of(self.border)
        assert border.buffer(2e-6).covers(line) and border.exterior.distance(line) >= self.radius - 2e-6
        for solid in self.solids():
            if self.radius:
                assert solid.distance(line) >= self.radius - 2e-6
            elif solid.area:
                assert not solid.buffer(-2e-6).intersects(line)
            else:
                assert not solid.crosses(line)

    def shortest(self, points):
        """The lengths between all the points, by trying every pair of corners for sight."""
        ground = self.ground()
        rings = [ring for part in getattr(ground, "geoms", [ground]) for ring in (part.exterior, *part.interiors)]
        nodes = list(points) + [corner for ring in rings for corner in ring.coords[:-1]]
        sight = prep(ground.buffer(1e-8, join_style=2))
        lengths = np.zeros((len(nodes),) * 2)
        for i, j in itertools.combinations(range(len(nodes)), 2):
            if sight.covers(LineString([nodes[i], nodes[j]])):
                lengths[i, j] = math.dist(nodes[i], nodes[j]) + 1e-12
        return csgraph.dijkstra(csr_matrix(lengths), directed=False, indices=range(len(points)))[:, :len(points)]

    def terrains(self):
        left, found = self.ground(), []
        for region in reversed(self.regions.values()):
            found.append((left.intersection(geometry_of(region)), region["cost"]))
            left = left.difference(geometry_of(region))
        return found + [(left, 1)]

    def cost_of(self, path, terrains):
        """Along the border of two terrains, the cheaper counts."""
        total, left = 0, LineString(path)
        for area, cost in sorted(terrains, key=lambda terrain: terrain[1]):
            wider = area.buffer(4e-6, 1)
            total += cost * left.intersection(wider).length
            left = left.difference(wider)
        assert left.length < 1e-4
        return total

    def cheapest(self, points, spacing=0.6):
        """The costs between all the points, by way of points close together along every terrain's outline."""
        index, arcs = {tuple(point): i for i, point in enumerate(points)}, {}
        terrains = self.terrains()
        outlines = [ring for area, _ in terrains for part in getattr(area, "geoms", [area]) if part.area
                    for ring in (part.exterior, *part.interiors)]
        walls = prep(self.ground().boundary.buffer(1e-7))
        for a, b in (side for ring in outlines for side in itertools.pairwise(ring.coords)):
            parts = 1 if walls.covers(LineString([a, b])) else math.ceil(math.dist(a, b) / spacing)
            for i in range(parts + 1):
                index.setdefault(tuple(round(p + (q - p) * i / parts, 8) for p, q in zip(a, b)), len(index))
        for area, cost in terrains:
            sight = prep(area.buffer(1e-7, join_style=2))
            for a, b in itertools.combinations([at for at in index if sight.covers(Point(at))], 2):
                if sight.covers(LineString([a, b])):
                    pair = index[a], index[b]
                    arcs[pair] = min(arcs.get(pair, math.inf), cost * math.dist(a, b))
        matrix = csr_matrix((list(arcs.values()), tuple(zip(*arcs))), shape=(len(index),) * 2)
        return csgraph.dijkstra(matrix, directed=False, indices=range(len(points)))[:, :len(points)]
