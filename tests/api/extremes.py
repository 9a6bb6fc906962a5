"""
Sound requests with some of their numbers made tiny, vast or nearly equal, which a fuzzer of bytes seldom arrives at.

Run by itself, it goes on for longer: extremes.py FIRST_SEED COUNT.
"""

import json
import sys
from random import Random

from contract import GAP, GOAL, IN_GAP, KINDS, START, THREAT
from navd import Map, Server

FLAGS = ("--max-cells", "200K", "--max-polygons", "20K", "--max-memory", "512M", "--write-timeout", 5,
         "--build-timeout", 5)
EXTREMES = [0, 5e-324, 1e-300, 1e-200, 1e-160, 1e-100, 1e-31, 1e-29, 1e-17, 1e-9, 1e-4, 1e6, 1e9]
SHAPES = [{"segment": [[3, 3], [5, 4]]}, {"box": [[3, 3], [5, 4]]}, {"circle": {"center": [4, 4], "radius": 1}},
          {"polygon": [[0, 0], [5, 3], [4, 4], [5, 6], [2, 5]]}]
CAR = {"pos": START, "heading": 0.5, "speed": 1, "radius": 0.2, "max_speed": 2, "accel": 1, "braking": 4,
       "turn_radius": 0.5, "grip": 20}


def parts_of(value):
    """Each (container, key) in it."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from parts_of(value[key])


def is_number(value):
    return type(value) in (int, float)


def distorted(random, request):
    request = json.loads(json.dumps(request))
    for _ in range(random.randint(1, 2)):
        parent, key = random.choice([(parent, key) for parent, key in parts_of([request])
                                     if is_number(parent[key]) or isinstance(parent[key], (list, dict))])
        numbers = [(c, k) for c, k in [(parent, key), *parts_of(parent[key])] if is_number(c[k])]
        extreme, centre = random.choice(EXTREMES), random.choice([0, 0, 5])
        for container, place in random.choice([numbers, numbers[::2]]):
            container[place] = centre + extreme * (container[place] if len(numbers) > 1 else 1)
    return request


def edits_on(random, kind):
    solid = kind.document["kind"] == "voxel"
    shape = {"box": kind.box(GAP)} if solid else random.choice(SHAPES)
    ends = {"from": kind.lift(START), "to": kind.lift(GOAL)}
    return [{"op": "add_obstacle", "id": "new", **shape}, {"op": "add_region", "id": "new", **shape, "cost": 2},
            {"op": "add_link", "id": "new", **ends, "cost": 3}, {"op": "set_cells", "cells": [[3, 3]], "cost": 2},
            {"op": "add_node", "id": "new", "pos": kind.lift(THREAT), "link": "sight"},
            {"op": "set_edge", "from": "start", "to": "gap", "cost": 2},
            {"op": "remove_obstacle", "id": "wall", "bridge_points": [kind.lift((9, 4)), kind.lift((13, 4))]}]


def queries_on(random, kind):
    start, goal, gap, threat = map(kind.lift, (START, GOAL, IN_GAP, THREAT))
    trip, escape = {"from": start, "to": goal}, {"from": start, "threats": [threat, goal], "max_cost": 9}
    algorithm = random.choice(["auto", "astar", "fmm", "greedy", "dfs"])
    return [("path", trip | {"algorithm": algorithm}), ("path", trip | {"stop_within": 2, "weight": 2}),
            ("path", trip | {"partial": True, "smooth": "full", "max_cost": 9}),
            ("path", {"from": start, "table": "field"}), ("flow", {"table": "field", "points": [start, gap]}),
            ("matrix", {"from": [start, gap], "to": [goal, threat]}), ("raycast", trip), ("hide", escape),
            ("flee", escape), ("nearest", {"point": gap, "max_distance": 5, "reachable_from": start}),
            ("reach", {"from": start, "max_cost": 5}), ("random", {"from": start, "radius": 5}),
            ("follow", {"pos": start, "path": [gap, goal], "distance": 8}),
            ("steer", {"table": "field", "dt": 0.05, "vehicles": [CAR, CAR | {"pos": THREAT}]})]


def check(reply):
    """json.loads would take NaN and Infinity."""
    assert reply.status in (200, 201, 400, 404, 413, 422, 503, 507), reply.body
    json.loads(reply.body, parse_constant=lambda word: 1 / 0)
    return reply.status < 300


def play(server, seed):
    """Returns how many requests were answered without a refusal."""
    random = Random(seed)
    kind = KINDS[random.choice(list(KINDS))]

    def perhaps(request, chance):
        return distorted(random, request) if random.random() < chance else request

    target, document = Map(server, "extreme"), kind.document
    if "bounds" in document.get("world", {}):
        document = document | {"world": document["world"] | {"agent_radius": random.choice([0, 0.25])}}
    if not check(server.call("PUT", target.url, perhaps(document, 0.4))):
        return 0
    replies = [target.patch(distorted(random, edit)) for edit in edits_on(random, kind) if random.random() < 0.5]
    goal = random.choice([kind.lift(GOAL), random.choice(SHAPES)])
    sort = random.choice([{}, {}, {"compact": True}, {"turn_radius": 1}, {"area_costs": {"water": 2}}])
    replies.append(target.table("field", perhaps({"type": "fmm", "goals": [goal], **sort}, 0.5)))
    if random.random() < 0.3:
        replies.append(target.table("index", {"type": random.choice(["index", "clusters"])}))
    for query, members in queries_on(random, kind):
        extra = random.choice([{}, {}, {"snap": 1}, {"area_costs": {"water": 2}}, {"agent_radius": 0.4},
                               {"avoid": [random.choice(SHAPES)]}])
        replies.append(target.post(query, perhaps(members | extra, 0.7) | {"timeout_ms": 500}))
    replies += [target.get("/export"), target.get("/geometry")]
    assert target.get("/image.png?width=32").status in (200, 400)
    return sum(map(check, replies))


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    with Server(*FLAGS) as running:
        for each in range(first, first + count):
            print(each, play(running, each), flush=True)
