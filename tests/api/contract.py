"""
One place, as every kind of map. A wall has a gap at each end, and the nearer gap is water.

    10 +---------~~---------+
       | T  S    ~~    G    |
       |         ##         |
       |         ##         |
     0 +--------------------+ 20
"""

import dataclasses
import math

START, GOAL, THREAT, IN_GAP = (4.5, 8.5), (16.5, 8.5), (1.5, 8.5), (10.5, 8.5)
WALL, GAP = [[10, 2], [12, 7]], [[10, 7], [12, 10]]
NODES = {"start": START, "goal": GOAL, "gap": IN_GAP, "beyond": (12.5, 8.5), "cover": (12.5, 5.5),
         "near": (9.5, 1), "far": (12.5, 1)}
EDGES = [("start", "gap"), ("gap", "beyond"), ("beyond", "goal"), ("beyond", "cover"), ("start", "near"),
         ("near", "far"), ("far", "cover"), ("far", "goal")]
FLOOR = [[0, 0], [20, 0], [20, 10], [0, 10]]


@dataclasses.dataclass
class Kind:
    """`has` names its columns of "What works where" in docs/api.md."""

    document: dict
    has: set
    lift: callable = list
    plan: callable = tuple
    box: callable = list

    @property
    def is_linked_by_sight(self):
        return "generate" in self.document

    def place(self, point):
        return self.lift(point) if "positions" in self.has else next(n for n in NODES if NODES[n] == point)


def graph(lift=None, **members):
    nodes = [{"id": name} | ({"pos": lift(at)} if lift else {}) for name, at in NODES.items()]
    edges = [{"from": a, "to": b, "cost": math.dist(NODES[a], NODES[b]), "area": "water" if "gap" in (a, b) else None}
             for a, b in EDGES]
    return {"kind": "graph", "nodes": nodes, "edges": edges, **members}


def generated(generation):
    """With the nodes that the probes look for among navd's own."""
    return {"kind": "graph", "nodes": graph(list)["nodes"], "generate": generation,
            "world": world(regions=None, **BOUNDS)}


def world(box=list, **members):
    return {"obstacles": [{"id": "wall", "box": box(WALL)}],
            "regions": [{"id": "ford", "box": box(GAP), "cost": 1, "area": "water"}], **members}


def rows():
    """The top of the drawing is the last row."""
    return ["." * 10 + 2 * ("~" if y >= 7 else "#" if y >= 2 else ".") + "." * 8 for y in range(10)]


def polygons():
    strips = [(0, 0, 10, 10), (10, 0, 12, 2), (10, 7, 12, 10), (12, 0, 20, 6), (12, 6, 20, 10)]
    return {"vertices": [at for a, b, c, d in strips for at in ([a, b], [c, b], [c, d], [a, d])],
            "polygons": [list(range(first, first + 4)) for first in range(0, 20, 4)], "world": world(obstacles=None)}


def tilted(point):
    return [point[0], point[0] / 8, point[1]]


def solid(corners):
    return [[*corners[0], 0], [*corners[1], 3]]


BOUNDS = {"bounds": [[0, 0], [20, 10]]}
GROUND = {"positions", "sight", "regions"}
NETWORK = {"nodes", "clusters", "index"}
GRID = GROUND | {"cells", "walls", "clusters", "index", "fmm", "steer"}
MESH = GROUND | {"links", "fmm", "polyanya"}
KINDS = {
    "graph": Kind(graph(), NETWORK),
    "graph with positions": Kind(graph(list), NETWORK | {"positions"}),
    "graph in 3D": Kind(graph(lambda at: [at[0], 5, at[1]]), NETWORK | {"positions"},
                        lambda at: [at[0], 5, at[1]], lambda at: (at[0], at[2])),
    "graph in a world": Kind(generated("sight"), NETWORK | {"positions", "sight"}),
    "graph of corners": Kind(generated("corners"), NETWORK | {"positions", "sight"}),
    "roadmap": Kind(generated("voronoi") | {"nodes": None}, NETWORK | {"positions", "sight"}),
    "grid": Kind({"kind": "grid", "world": world(**BOUNDS)}, GRID | {"jps"}),
    "grid of rows": Kind({"kind": "grid", "rows": rows(), "legend": {"~": {"area": "water"}}, "origin": [0.5, 0.5],
                          "moves": 4, "world": world(obstacles=None)}, GRID),
    "voxel": Kind({"kind": "voxel", "size": [20, 10, 3], "origin": [0.5] * 3, "world": world(solid)},
                  GROUND | {"cells", "index", "fmm"}, lambda at: [*at, 1.5], lambda at: at[:2], solid),
    "quadtree": Kind({"kind": "quadtree", "world": world(**BOUNDS)}, GROUND | {"index"}),
    "mesh": Kind({"kind": "mesh", "world": world(**BOUNDS)}, MESH | {"index", "steer"}),
    "mesh of polygons": Kind({"kind": "mesh", **polygons()}, MESH | {"index", "steer"}),
    "mesh in 3D": Kind({"kind": "mesh", "vertices": list(map(tilted, FLOOR)), "polygons": [[0, 1, 2, 3]],
                        "world": world()}, MESH | {"floors"}, tilted, lambda at: (at[0], at[2])),
}
