"""
Every kind of map with every query, filter and edit: as it is made, as a clone, from its export and after a restart.

Each probe asks one query and says whether its answer treats the gap of water as open, so the right answer follows
from the drawing in contract.py.
"""

import dataclasses
import itertools

import pytest
from pytest import approx

from contract import GAP, GOAL, IN_GAP, KINDS, NODES, START, THREAT, Kind
from navd import Map, Server
from schema import expanded_at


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
    filter_name: str = "none"

    def ask(self, query, **members):
        return result(self.target.post(query, members | self.filters))

    def path(self, **members):
        return self.ask("path", **{"from": self.kind.place(START), "to": self.kind.place(GOAL)} | members)

    def from_start(self, query, **members):
        return self.ask(query, **{"from": self.kind.place(START)}, **members)

    def points(self, answer, member="path"):
        if member in answer:
            return list(map(self.kind.plan, answer[member]))
        placed = NODES if set(answer["nodes"]) <= set(NODES) else self.generated_nodes()
        return [placed[node] for node in answer["nodes"]]

    def generated_nodes(self):
        """What is avoided gives a graph the nodes that the same obstacles would."""
        twin = self.target.clone("twin")
        twin.patch(*({"op": "add_obstacle", "id": "avoided", **each} for each in self.filters.get("avoid", []))).ok()
        return {node["id"]: node["pos"] for node in twin.get("/geometry").ok()["nodes"]}

    def takes_gap(self, answer):
        """By where it crosses the middle of the wall."""
        assert answer["status"] == "ok" and answer["cost"] > 11.9
        crossings = [ay + (by - ay) * (11 - ax) / (bx - ax)
                     for (ax, ay), (bx, by) in itertools.pairwise(self.points(answer)) if (ax < 11) != (bx < 11)]
        assert crossings and not any(2.01 < y < 6.99 for y in crossings)
        return any(y > 5 for y in crossings)

    def table(self, name, definition):
        """It is made once, so that later probes meet it as an edit, a clone or a restart has left it."""
        if name not in [table["name"] for table in self.target.get().ok()["tables"]]:
            result(self.target.table(name, definition))
        return name

    def field(self, **members):
        definition = {"type": "fmm", "goals": [self.kind.lift(GOAL)], **members, **self.filters}
        return self.table("-".join([self.filter_name, *members]), definition)


def probe_table_path(trial):
    trial.table("all-pairs", {"type": "floyd_warshall"})
    return trial.takes_gap(trial.path(algorithm="floyd_warshall"))


def probe_clusters(trial):
    trial.table("rooms", {"type": "clusters"})
    return trial.takes_gap(trial.path(heuristic="cluster"))


def probe_index(trial):
    """An edit may leave a map with an index that it would now refuse. Then `auto` searches."""
    if "index" in trial.kind.has:
        trial.table("index", {"type": "index"})
    else:
        trial.target.table("other", {"type": "index"}).problem(422, "unsupported")
    return trial.takes_gap(trial.path())


def probe_next(trial):
    start = (4.5, 8.4) if trial.kind.is_linked_by_sight else trial.kind.place(START)
    ((node,),) = trial.ask("matrix", **{"from": [start], "to": [trial.kind.place(GOAL)]}, next=True)["next"]
    return node is None or trial.points({"nodes": [node]})[0][1] > 5  # by sight it may need no node


def probe_descent(**members):
    return lambda trial: trial.takes_gap(trial.path(to=None, table=trial.field(**members)))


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


def probe_nearest(trial):
    answer = trial.ask("nearest", point=trial.kind.lift(IN_GAP), reachable_from=trial.kind.place(START))
    x, y = trial.kind.plan(answer["point"])
    return 10.01 < x < 11.99 and y > 7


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
    **{name: ("positions", probe_path(algorithm="astar", heuristic=name), None)
       for name in ("euclidean", "manhattan", "octile")},
    "zero": (None, probe_path(heuristic="zero"), True),
    "bias": ("positions", lambda t: t.takes_gap(t.path(algorithm="dfs", bias=t.kind.lift((1, 0)))), None),
    "to_any": (None, lambda t: t.takes_gap(t.path(to=None, to_any=[t.kind.place(GOAL)] * 2)), True),
    "max_cost": (None, lambda t: t.path(max_cost=13)["status"] == "ok", True),
    "partial": ("positions", probe_path(partial=True), True),
    "waypoints": (None, probe_path(waypoints="all"), True),
    "stop_within": ("positions", probe_path(stop_within=0.001), True),
    "smooth": ("sight", probe_path(smooth="full"), True),
    "smooth next": ("sight", probe_path(smooth="next"), True),
    "floyd_warshall": ("nodes", probe_table_path, True),
    "clusters": ("clusters", probe_clusters, None),
    "index": (None, probe_index, True),
    "matrix": (None, probe_matrix, True),
    "next": ("nodes", probe_next, True),
    "reach": (None, probe_reach, True),
    "nearest": ("positions", probe_nearest, False),
    "raycast": ("sight", lambda t: t.from_start("raycast", to=t.kind.place(GOAL))["clear"], False),
    "random": ("positions", probe_random, False),
    "follow": ("positions", probe_follow, False),
    "hide": ("sight", probe_escape("hide"), True),
    "flee": ("positions", probe_escape("flee", max_cost=13), True),
    "flow": ("fmm", probe_flow, True),
    "descent": ("fmm", probe_descent(), True),
    "order": ("cells", probe_descent(order=1), True),
    "compact": ("walls", probe_descent(compact=True), True),
    "turn_radius": ("walls", probe_descent(turn_radius=1), True),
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
        if works and name == "hide" and kind.document.get("generate") == "voronoi":
            wanted = [False]  # the roadmap's first node in the shade is in the far gap
        try:
            found = probe(Trial(kind, target, filters, filter_name))
        except Refused:
            found = "refused"
        if found not in wanted:
            wrong[name] = found
    assert not wrong


IN_WALL = (10.3, 4.5)


def queries_from(kind, start):
    """For each query: its members, and how its answer says that it could not set out."""
    def lost(answer):
        return answer.get("reason") == "start_not_walkable"

    beside = kind.lift((8.5, 2.5))
    return [
        ("path", {"from": start, "to": beside}, lost),
        ("matrix", {"from": [start], "to": [beside]}, lambda answer: answer["costs"] == [[None]]),
        ("nearest", {"point": beside, "reachable_from": start}, lambda answer: answer["status"] == "none"),
        ("raycast", {"from": start, "to": beside}, lambda answer: not any(answer.get("normal", [1]))),
        ("reach", {"from": start, "max_cost": 30}, lambda answer: not answer["costs"]),
        ("random", {"from": start, "radius": 30}, lost),
        ("hide", {"from": start, "threats": [beside]}, lost),
        ("flee", {"from": start, "threats": [beside]}, lost),
        ("follow", {"pos": start, "path": [beside]}, lambda answer: answer["status"] == "blocked"),
    ]


def check_footing(kind, target):
    """The members that decide whether a point is walkable, each with a point for which it changes that."""
    above = [value + 3 * (axis == 1) for axis, value in enumerate(kind.lift(START))]
    cases = [("sight", {"snap": 1}, kind.lift(IN_WALL)), ("floors", {"snap_height": 4}, above),
             ("cells", {"agent_radius": 0.9}, kind.lift((4.5, 0.5)))]
    trial = Trial(kind, target, {})
    for needs, member, start in cases:
        if needs in kind.has:
            for query, members, is_lost in queries_from(kind, start):
                assert is_lost(trial.ask(query, **members)) == ("agent_radius" not in member), (query, member)
                assert is_lost(trial.ask(query, **members, **member)) == ("agent_radius" in member), (query, member)
        elif "positions" in kind.has and "snap" not in member:
            for query, members, _ in queries_from(kind, kind.lift(START)):
                target.post(query, members | member).problem(422, "unsupported")


@pytest.mark.parametrize("name", KINDS)
def test_each_query_works_with_each_filter_or_is_unsupported(store, name):
    kind = KINDS[name]

    def check(target):
        check_footing(kind, target)
        for filter_name, (_, _, gap) in filters_for(kind).items():
            check_probes(kind, target, gap, filter_name)

    with Server(store=store) as server:
        made = server.put(kind.document, "made")
        check(made)
        check(made.clone("clone"))
        check(server.put(made.export(), "exported"))
    with Server(store=store) as server:
        for life in ("made", "clone", "exported"):
            check(Map(server, life))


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
        "set_link": ("links", [("add_link", link | {"cost": 0}), ("set_link", {"id": "hop", "cost": 50})], "open"),
        "remove_link": ("links", [("add_link", link | {"cost": 0}), ("remove_link", {"id": "hop"})], "open"),
    }


def check_each_life(store, kind, edits, check):
    """The edits come before and after each of a clone, an export and a restart, on maps whose tables they outdate."""
    def edit(target):
        check_probes(kind, target, "open")
        for each in edits:
            target.patch(each).ok()
        check(target)

    with Server(store=store) as server:
        made = server.put(kind.document, "made")
        check_probes(kind, made, "open")
        made.clone("unedited")
        edit(made.clone("edited-clone"))
        edit(server.put(made.export()))
        edit(made)
        check(made.clone("clone"))
        check(server.put(made.export(), "exported"))
    with Server(store=store) as server:
        for life in ("made", "edited-clone", "clone", "exported"):
            check(Map(server, life))
        edit(Map(server, "unedited"))


def test_the_edits_use_every_op():
    options = expanded_at("#/components/schemas/Edit")["oneOf"]
    ops = {op for option in options for op in option["properties"]["op"]["enum"]}
    assert ops == {op for _, steps, _ in edits_for(KINDS["grid"]).values() for op, _ in steps}


# A graph that is linked by sight goes straight from point to point, whatever becomes of its nodes.
@pytest.mark.parametrize("name, op", [
    (name, op) for name, kind in KINDS.items() for op, (needs, *_) in edits_for(kind).items()
    if not (kind.is_linked_by_sight and needs == "nodes")])
def test_each_edit_shows_in_each_query_or_is_unsupported(server, store, name, op):
    kind = KINDS[name]
    needs, steps, gap = edits_for(kind)[op]
    edits = [{"op": step, **members} for step, members in steps]
    if needs not in kind.has:
        target = server.put(kind.document)
        for edit in edits:  # any graph can say that it has no such obstacle
            target.patch(edit).problem(422, "unknown_id" if edit["op"] == "remove_obstacle" else "unsupported")
        return
    lost = {"jps"} if gap == "dear" or op == "set_wall" else set()
    if gap == "dear" and not kind.has & {"nodes", "cells"}:
        lost |= {"polyanya", "index"}
    edited = dataclasses.replace(kind, has=kind.has - lost)
    check_each_life(store, kind, edits, lambda target: check_probes(edited, target, gap))


@pytest.mark.parametrize("name", [name for name, kind in KINDS.items() if "links" in kind.has])
def test_a_link_shows_in_each_query_that_walks(store, name):
    kind = KINDS[name]
    edits = [{"op": "add_obstacle", "id": "door", "box": GAP},
             {"op": "add_link", "id": "hop", "from": kind.lift((9.5, 8.5)), "to": kind.lift((12.5, 8.5))}]

    def check(target):
        trial = Trial(kind, target, {})
        for probe in "auto astar dijkstra ida_star polyanya fmm smooth index matrix descent".split():
            assert PROBES[probe][1](trial), probe
        assert [link["id"] for link in trial.path()["links"]] == ["hop"] and not PROBES["raycast"][1](trial)

    check_each_life(store, kind, edits, check)
