"""
Every kind of map with every query, filter and edit: as it is made, as a clone, from its export and after a restart.

All the maps are one place. A wall has a gap at each end, and the nearer gap is water. Each probe asks one query and
says whether its answer treats that gap as open, so the right answer follows from the drawing.

    10 +---------~~---------+
       | T  S    ~~    G    |
       |         ##         |
       |         ##         |
     0 +--------------------+ 20
"""

import dataclasses
import itertools
import math

import pytest
from pytest import approx

from navd import Map, Server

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


def world(box=list, **members):
    return {"obstacles": [{"id": "wall", "box": box(WALL)}],
            "regions": [{"id": "ford", "box": box(GAP), "cost": 1, "area": "water"}], **members}


def tilted(point):
    return [point[0], point[0] / 8, point[1]]


def solid(corners):
    return [[*corners[0], 0], [*corners[1], 3]]


BOUNDS = {"bounds": [[0, 0], [20, 10]]}
GROUND = {"positions", "sight", "regions"}
KINDS = {
    "graph": Kind(graph(), {"nodes", "clusters"}),
    "graph with positions": Kind(graph(list), {"nodes", "clusters", "positions"}),
    "graph in 3D": Kind(graph(lambda at: [at[0], 5, at[1]]), {"nodes", "clusters", "positions"},
                        lambda at: [at[0], 5, at[1]], lambda at: (at[0], at[2])),
    "graph in a world": Kind({"kind": "graph", "nodes": graph(list)["nodes"], "generate": "sight",
                              "world": world(regions=None, **BOUNDS)}, {"nodes", "clusters", "positions", "sight"}),
    "grid": Kind({"kind": "grid", "world": world(**BOUNDS)},
                 GROUND | {"cells", "walls", "clusters", "fmm", "steer", "jps"}),
    "voxel": Kind({"kind": "voxel", "size": [20, 10, 3], "origin": [0.5] * 3, "world": world(solid)},
                  GROUND | {"cells", "fmm"}, lambda at: [*at, 1.5], lambda at: at[:2], solid),
    "quadtree": Kind({"kind": "quadtree", "world": world(**BOUNDS)}, GROUND),
    "mesh": Kind({"kind": "mesh", "world": world(**BOUNDS)}, GROUND | {"links", "fmm", "steer", "polyanya"}),
    "mesh in 3D": Kind({"kind": "mesh", "vertices": list(map(tilted, FLOOR)), "polygons": [[0, 1, 2, 3]],
                        "world": world()}, GROUND | {"links", "fmm", "polyanya"}, tilted, lambda at: (at[0], at[2])),
}


class Refused(Exception):
    pass


def result(reply):
    if reply.status == 422:
        raise Refused(reply.problem(422, "unsupported")["detail"])
    return reply.ok()


@dataclasses.dataclass
class Trial:
    kind: Kind
    target: Map
    filters: dict

    def ask(self, query, **members):
        return result(self.target.post(query, members | self.filters))

    def path(self, **members):
        return self.ask("path", **{"from": self.kind.place(START), "to": self.kind.place(GOAL)} | members)

    def from_start(self, query, **members):
        return self.ask(query, **{"from": self.kind.place(START)}, **members)

    def points(self, answer, member="path"):
        return list(map(self.kind.plan, answer[member]) if member in answer else map(NODES.get, answer["nodes"]))

    def takes_gap(self, answer):
        """By where it crosses the middle of the wall."""
        assert answer["status"] == "ok" and answer["cost"] > 11.9
        crossings = [ay + (by - ay) * (11 - ax) / (bx - ax)
                     for (ax, ay), (bx, by) in itertools.pairwise(self.points(answer)) if (ax < 11) != (bx < 11)]
        assert crossings and not any(2.01 < y < 6.99 for y in crossings)
        return any(y > 5 for y in crossings)

    def field(self):
        result(self.target.table("field", {"type": "fmm", "goals": [self.kind.lift(GOAL)], **self.filters}))
        return "field"


def probe_table_path(trial):
    result(trial.target.table("all-pairs", {"type": "floyd_warshall"}))
    return trial.takes_gap(trial.path(algorithm="floyd_warshall"))


def probe_clusters(trial):
    result(trial.target.table("rooms", {"type": "clusters"}))
    return trial.takes_gap(trial.path(heuristic="cluster"))


def probe_index(trial):
    trial.target.table("index", {"type": "index"})
    return trial.takes_gap(trial.path())


def probe_matrix(trial):
    ((cost,),) = trial.ask("matrix", **{"from": [trial.kind.place(START)], "to": [trial.kind.place(GOAL)]})["costs"]
    assert cost == approx(trial.path()["cost"])
    return cost < 13


def probe_flow(trial):
    answer = trial.ask("flow", table=trial.field(), points=[trial.kind.lift(START)])
    assert answer["times"][0] == approx(trial.path(smooth="full")["cost"], rel=0.2)
    return trial.kind.plan(answer["directions"][0])[1] > -0.3


def probe_steer(trial):
    vehicle = {"pos": START, "heading": 0, "speed": 1, "radius": 0.2, "max_speed": 2, "accel": 1, "braking": 4,
               "turn_radius": 0.5, "grip": 20}
    return trial.ask("steer", table=trial.field(), dt=0.05, vehicles=[vehicle])["controls"][0]["steer"] > -0.3


def probe_random(trial):
    points = trial.points(trial.from_start("random", radius=7.4, count=3000, seed=1), "points")
    return any(x > 10.01 and y > 7 for x, y in points)


def probe_reach(trial):
    return any(x > 12 and y > 5 for x, y in trial.points(trial.from_start("reach", max_cost=13), "points"))


def probe_follow(trial):
    path = [trial.kind.lift(point) for point in (IN_GAP, NODES["beyond"])]
    return trial.ask("follow", pos=trial.kind.lift(START), path=path, distance=1)["status"] == "moving"


def probe_escape(query, **members):
    def probe(trial):
        x, y = trial.points(trial.from_start(query, threats=[trial.kind.lift(THREAT)], **members))[-1]
        return x > 11 and y > 5
    return probe


def probe_path(**members):
    return lambda trial: trial.takes_gap(trial.path(**members))


# What each needs of a map; the probe; and whether it shuns a gap that is only dear. None if it may go either way.
PROBES = {
    **{name: (None, probe_path(algorithm=name), True) for name in ("auto", "astar", "dijkstra", "ida_star")},
    **{name: (None, probe_path(algorithm=name), None) for name in ("bfs", "dfs", "greedy")},
    **{name: (name, probe_path(algorithm=name), True) for name in ("jps", "polyanya", "fmm")},
    "weight": (None, probe_path(weight=1.1), True),
    "stop_within": ("positions", probe_path(stop_within=0.001), True),
    "smooth": ("sight", probe_path(smooth="full"), True),
    "floyd_warshall": ("nodes", probe_table_path, True),
    "clusters": ("clusters", probe_clusters, None),
    "index": (None, probe_index, True),
    "matrix": (None, probe_matrix, True),
    "reach": (None, probe_reach, True),
    "nearest": ("positions", lambda t: t.ask("nearest", point=t.kind.lift(IN_GAP),
                                             reachable_from=t.kind.place(START))["distance"] == 0, False),
    "raycast": ("sight", lambda t: t.from_start("raycast", to=t.kind.place(GOAL))["clear"], False),
    "random": ("positions", probe_random, False),
    "follow": ("positions", probe_follow, False),
    "hide": ("sight", probe_escape("hide"), True),
    "flee": ("positions", probe_escape("flee", max_cost=13), True),
    "flow": ("fmm", probe_flow, True),
    "descent": ("fmm", lambda t: t.takes_gap(t.path(to=None, table=t.field())), True),
    "steer": ("steer", probe_steer, True),
}
# These take one cost only, and the table is for the map as it is.
REFUSED_WITH = {"jps": {"area_costs"}, "polyanya": {"area_costs"}, "floyd_warshall": {"area_costs", "forbid", "avoid"}}


def filters_for(kind):
    """For each: what it needs of a map, its members, and what it makes of the gap."""
    shunned = {"box": kind.box(GAP)} if "positions" in kind.has else {"node": "gap"}
    filters = {"none": (None, {}, "open"), "avoid": (None, {"avoid": [shunned]}, "shut"),
               "agent_radius": ("cells", {"agent_radius": 0.4}, "open")}
    if kind.is_linked_by_sight:
        return filters  # its ground has no water
    return filters | {"area_costs": (None, {"area_costs": {"water": 40}}, "dear"),
                      "forbid": (None, {"forbid": ["water"]}, "shut")}


def check_probes(kind, target, gap, filter_name="none"):
    filter_needs, filters, _ = filters_for(kind)[filter_name]
    wrong = {}
    for name, (needs, probe, minds_cost) in PROBES.items():
        works = {needs, filter_needs} <= kind.has | {None} and filter_name not in REFUSED_WITH.get(name, ())
        is_open = gap == "open" or (gap == "dear" and not minds_cost)
        wanted = ["refused"] if not works else [is_open] if gap == "shut" or minds_cost is not None else [True, False]
        try:
            found = probe(Trial(kind, target, filters))
        except Refused:
            found = "refused"
        if found not in wanted:
            wrong[name] = found
    assert not wrong


def each_life(store, document, prepare, check):
    """Checks a map as it is made, as a clone, from its export, and all three after a restart."""
    with Server(store=store) as server:
        made = server.put(document, "made")
        prepare(made)
        check(made)
        check(made.clone("clone"))
        check(server.put(made.export(), "exported"))
    with Server(store=store) as server:
        for name in ("made", "clone", "exported"):
            check(Map(server, name))


@pytest.mark.parametrize("name", KINDS)
def test_each_query_works_with_each_filter_or_is_unsupported(store, name):
    kind = KINDS[name]

    def check(target):
        for filter_name, (_, _, gap) in filters_for(kind).items():
            check_probes(kind, target, gap, filter_name)

    each_life(store, kind.document, lambda made: None, check)


def edits_for(kind):
    """For each: what it needs of a map, the edits, and what they make of the gap. Together they use every op."""
    door = {"id": "door", "box": kind.box(GAP)}
    cells = [[10, 7], [11, 9]] if kind.box is list else [[10, 7, 0], [11, 9, 2]]
    sides = [[[x, y], [x + 1, y]] for x in (9, 11) for y in (7, 8, 9)]
    gap_edge, detour = {"from": "start", "to": "gap"}, {"from": "gap", "to": "beyond"}
    link = {"id": "hop", "from": kind.lift((9.5, 8.5)), "to": kind.lift((12.5, 8.5))}
    position = {"pos": kind.lift(IN_GAP)} if "positions" in kind.has else {}
    return {
        "add_obstacle": ("positions", [("add_obstacle", door)], "shut"),
        "set_obstacle": ("positions", [("add_obstacle", door), ("set_obstacle", door | {"enabled": False})], "open"),
        "remove_obstacle": ("positions", [("add_obstacle", door), ("remove_obstacle", {"id": "door"})], "open"),
        "add_region": ("regions", [("add_region", door | {"cost": 40})], "dear"),
        "set_region": ("regions", [("set_region", {"id": "ford", "cost": 40})], "dear"),
        "remove_region": ("regions", [("add_region", door | {"cost": 40}), ("remove_region", {"id": "door"})], "open"),
        "set_cells": ("cells", [("set_cells", {"rect": cells, "blocked": True})], "shut"),
        "set_wall": ("walls", [("set_wall", {"between": side}) for side in sides], "shut"),
        "set_node": ("nodes", [("set_node", {"id": "gap", "enabled": False})], "shut"),
        "remove_node": ("nodes", [("remove_node", {"id": "gap"})], "shut"),
        "add_node": ("nodes", [("remove_node", {"id": "gap"}), ("add_node", {"id": "gap", **position}),
                               ("add_edge", gap_edge | {"cost": 6}), ("add_edge", detour | {"cost": 2})], "open"),
        "set_edge": ("nodes", [("set_edge", gap_edge | {"cost": 240})], "dear"),
        "remove_edge": ("nodes", [("remove_edge", gap_edge), ("remove_edge", detour)], "shut"),
        "set_link": ("links", [("add_link", link | {"cost": 99}), ("set_link", {"id": "hop", "cost": 50})], "open"),
        "remove_link": ("links", [("add_link", link | {"cost": 0}), ("remove_link", {"id": "hop"})], "open"),
    }


# A graph that is linked by sight goes straight from point to point, whatever becomes of its nodes.
@pytest.mark.parametrize("name, op", [
    (name, op) for name, kind in KINDS.items() for op, (needs, *_) in edits_for(kind).items()
    if not (kind.is_linked_by_sight and needs == "nodes")])
def test_each_edit_shows_in_each_query_or_is_unsupported(server, store, name, op):
    kind = KINDS[name]
    needs, steps, gap = edits_for(kind)[op]
    edits = [{"op": step, **members} for step, members in steps]
    if needs not in kind.has:
        server.put(kind.document).patch(edits[0]).problem(422, "unsupported")
        return

    def prepare(made):
        check_probes(kind, made, "open")  # so that there are tables to go stale
        for edit in edits:
            made.patch(edit).ok()

    lost = {"jps", "polyanya"} if gap == "dear" else {"jps"} if op == "set_wall" else set()
    edited = dataclasses.replace(kind, has=kind.has - lost)
    each_life(store, kind.document, prepare, lambda target: check_probes(edited, target, gap))
