"""Every search against SciPy, on seeded maps. Each path is walked step by step."""

import math
from random import Random

import pytest
from pytest import approx

from models import Graph, Grid, steps_of

MODELS = {
    "graph": lambda random: Graph(random, 60),
    "graph without positions": lambda random: Graph(random, 40, positions=False),
    "even grid": lambda random: Grid(random, 70, 67, "...#"),
    "costly grid": lambda random: Grid(random, 67, 20, "...r~!#"),
    "walled grid": lambda random: Grid(random, 20, 66, ".....r~#", walls=250),
    "four-way grid": lambda random: Grid(random, 24, 20, "....r~!#", moves=4),
}


class Scene:
    def __init__(self, server, kind):
        self.random = Random(kind)
        self.kind = kind
        self.model = MODELS[kind](self.random)
        self.map = server.put(self.model.document())
        self.network = self.model.network()
        self.is_graph = isinstance(self.model, Graph)
        self.exact = ["auto", "astar", "dijkstra", "ida_star"] + ["jps"] * (kind == "even grid")
        self.inexact = ["bfs", "dfs", "greedy"]
        self.with_table = self.exact + ["floyd_warshall"] * self.is_graph

    def trips(self, count, network=None):
        network = network or self.network
        for _ in range(count):
            start, goal = self.random.choice(network.nodes), self.random.choice(network.nodes)
            yield start, goal, network.costs_from(start)

    def position(self, node):
        return self.model.nodes[node]["pos"] if self.is_graph else node

    def ask(self, start, network=None, **members):
        answer = self.map.ask("path", {"from": start, "waypoints": "all", "timeout_ms": 60000, **members})
        if answer["status"] == "unreachable":
            assert "cost" not in answer and "path" not in answer and "nodes" not in answer
        else:
            assert steps_of(answer)[0] == start
            assert (network or self.network).walk(steps_of(answer)) == approx(answer["cost"], abs=1e-6)
        return answer


@pytest.fixture(scope="module", params=MODELS)
def scene(request, server):
    return Scene(server, request.param)


@pytest.fixture(scope="module", params=[kind for kind in MODELS if "without" not in kind])
def placed(request, server):
    return Scene(server, request.param)


def test_each_algorithm_keeps_its_promise(scene):
    for start, goal, costs in scene.trips(25):
        for algorithm in scene.with_table + scene.inexact:
            answer = scene.ask(start, to=goal, algorithm=algorithm)
            assert algorithm in ("auto", answer["algorithm"])
            if goal not in costs:
                assert (answer["reason"], answer["expanded"]) == ("disconnected", 0)
                continue
            assert steps_of(answer)[-1] == goal
            if algorithm not in scene.inexact:
                assert answer["cost"] == approx(costs[goal], abs=1e-6)
            if algorithm == "bfs":
                assert len(steps_of(answer)) - 1 == scene.network.costs_from(start, unweighted=True)[goal]


def test_a_weight_bounds_the_excess(placed):
    for start, goal, costs in placed.trips(20):
        for algorithm in set(placed.exact) - {"dijkstra"} if goal in costs else ():
            assert placed.ask(start, to=goal, weight=1.5, algorithm=algorithm)["cost"] <= 1.5 * costs[goal] + 1e-6
            for heuristic in ("zero", "euclidean", "manhattan", "octile"):
                answer = placed.ask(start, to=goal, heuristic=heuristic, algorithm=algorithm)
                assert heuristic != "zero" or answer["cost"] == approx(costs[goal], abs=1e-6)


def test_to_any_takes_the_cheapest(scene):
    for start, _, costs in scene.trips(12):
        goals = scene.random.sample(scene.network.nodes, scene.random.choice([2, 5, 20]))
        best = min((costs[goal] for goal in goals if goal in costs), default=None)
        for algorithm in scene.with_table:
            answer = scene.ask(start, to_any=goals, algorithm=algorithm)
            assert answer.get("cost") == approx(best, abs=1e-6)
            assert best is None or steps_of(answer)[-1] == goals[answer["goal"]]


def test_max_cost_is_inclusive_and_complete(scene):
    for start, goal, costs in scene.trips(10):
        for algorithm in scene.with_table + scene.inexact if costs.get(goal, 0) > 0.1 else ():
            bound = round(costs[goal], 6)
            assert scene.ask(start, to=goal, algorithm=algorithm, max_cost=bound)["cost"] == approx(bound, abs=2e-6)
            assert scene.ask(start, to=goal, algorithm=algorithm, max_cost=bound - 0.001)["reason"] == "max_cost"


def test_max_depth_finds_the_cheapest_way_of_so_few_steps(scene):
    for start, _, _ in scene.trips(6):
        depth = scene.random.randint(2, 9)
        costs = scene.network.costs_within_depth(start, depth)
        fewest = scene.network.costs_from(start, unweighted=True)
        for goal in [node for node, steps in fewest.items() if depth - 1 <= steps <= depth + 1][::3][:6]:
            for algorithm in scene.exact + scene.inexact:
                answer = scene.ask(start, to=goal, algorithm=algorithm, max_depth=depth)
                if goal not in costs:
                    assert answer["reason"] == "max_depth"
                    continue
                assert len(steps_of(answer)) - 1 <= depth
                assert algorithm in scene.inexact or answer["cost"] == approx(costs[goal], abs=1e-6)


def test_max_expansions_is_inclusive(scene):
    for start, goal, costs in scene.trips(8):
        for algorithm in scene.exact[1:] + scene.inexact if goal in costs and goal != start else ():
            needed = scene.ask(start, to=goal, algorithm=algorithm)["expanded"]
            assert scene.ask(start, to=goal, algorithm=algorithm, max_expansions=needed)["status"] == "ok"
            short = scene.ask(start, to=goal, algorithm=algorithm, max_expansions=needed - 1)
            assert (short["reason"], short["expanded"]) == ("max_expansions", needed - 1)


def test_a_partial_path_ends_nearest_and_then_cheapest(placed):
    everything = list(placed.model.nodes if placed.is_graph else placed.model.cells)
    for start, _, costs in placed.trips(12):
        goal = placed.random.choice([node for node in everything if node not in costs])
        for bound in (None, 30):
            within = {node: cost for node, cost in costs.items() if bound is None or cost <= bound + 1e-9}
            best = min((round(math.dist(placed.position(n), placed.position(goal)), 9), c) for n, c in within.items())
            for algorithm in placed.with_table + placed.inexact[::2]:
                answer = placed.ask(start, to=goal, partial=True, max_cost=bound, algorithm=algorithm)
                assert answer["status"] == "partial" and answer["reason"]
                assert math.dist(answer["path"][-1], placed.position(goal)) == approx(best[0])
                assert algorithm in placed.inexact or answer["cost"] == approx(best[1], abs=1e-6)


def test_stop_within_ends_near_and_in_sight(placed):
    open_costs = None if placed.is_graph else placed.model.open_costs()
    for start, goal, costs in placed.trips(8):
        radius = 25 if placed.is_graph else placed.random.choice([1, 3.5, 5])
        near = [node for node in costs if math.dist(placed.position(node), placed.position(goal)) <= radius]
        seen = [node for node in near if placed.is_graph or placed.model.first_touch(node, goal, open_costs) is None]
        for algorithm in placed.with_table:
            answer = placed.ask(start, to=goal, stop_within=radius, algorithm=algorithm)
            assert answer.get("cost") == approx(min((costs[node] for node in seen), default=None), abs=1e-6)


def random_filters(scene):
    random = scene.random
    filters = [{"area_costs": {"water": 0.05, "road": 9}}, {"forbid": ["lava", "nowhere"]}]
    if scene.is_graph:
        filters.append({"avoid": [{"node": node} for node in random.sample(scene.network.nodes, 4)]})
    else:
        x, y = scene.model.random_cell()
        circle = {"center": scene.model.random_cell(), "radius": 4.2}
        filters.append({"avoid": [{"box": [[x - 5.5, y - 1.2], [x + 4.5, y + 2]]}, {"circle": circle}]})
        filters += [{"agent_radius": radius} for radius in (0.5, 0.6, 0.75, 1.5)]
    return filters + [filters[0] | filters[1] | filters[2] | (filters[4] if len(filters) > 3 else {})]


def test_every_query_obeys_the_filters(scene):
    for filters in random_filters(scene):
        network = scene.model.network(**filters)
        for start, goal, costs in scene.trips(4, network) if network.nodes else ():
            for algorithm in scene.exact:
                answer = scene.ask(start, network, to=goal, algorithm=algorithm, **filters)
                assert answer.get("cost") == approx(costs.get(goal), abs=1e-6)
            reach = scene.map.ask("reach", {"from": start, "max_cost": 1e6, **filters})
            reached = reach.get("nodes") or map(tuple, reach["points"])
            assert dict(zip(reached, reach["costs"])) == approx(costs, abs=1e-6)
            matrix = scene.map.ask("matrix", {"from": [start], "to": [goal, start], **filters})
            assert matrix["costs"][0] == approx([costs.get(goal), 0], abs=1e-6)


def test_a_wide_agent_is_kept_clear_across_tiles(server):
    model = Grid(Random(1), 150, 140, "." * 2500 + "#", patch=1)
    grid = server.put(model.document())
    for radius in (2.2, 9.5):
        costs = model.network(agent_radius=radius).costs_from(max(model.open_costs(agent_radius=radius)))
        reach = grid.ask("reach", {"from": max(costs), "max_cost": 1e6, "agent_radius": radius})
        assert set(map(tuple, reach["points"])) == set(costs)
    field = server.put({"kind": "grid", "size": [200, 200]})
    assert len(field.ask("reach", {"from": [99, 99], "max_cost": 1e6, "agent_radius": 70})["points"]) == 60 * 60
    assert field.path([99, 99], [99, 99], agent_radius=1e9)["reason"] == "start_not_walkable"


@pytest.mark.parametrize("shape", [(3, 40), (40, 3), (30, 30)])
def test_a_matrix_agrees_with_scipy(scene, shape):
    everything = list(scene.model.nodes if scene.is_graph else scene.model.cells)
    sources, targets = (scene.random.choices(everything, k=count) for count in shape)
    answer = scene.map.ask("matrix", {"from": sources, "to": targets})
    for source, row in zip(sources, answer["costs"], strict=True):
        costs = scene.network.costs_from(source)
        assert row == approx([costs.get(target) for target in targets], abs=1e-6)


@pytest.mark.parametrize("with_table", [True, False])
def test_next_hops_arrive_over_free_edges(server, with_table):
    model = Graph(Random(5), 50, degree=4)
    graph, network, nodes = server.put(model.document()), model.network(), list(model.nodes)
    graph.path(nodes[0], nodes[1], algorithm="floyd_warshall")
    if not with_table:
        server.call("DELETE", graph.url + "/tables/all-pairs").ok()
    answer = graph.ask("matrix", {"from": nodes, "to": nodes, "next": True})
    for i, source in enumerate(nodes):
        for j, target in enumerate(nodes):
            route = [source]
            while (hop := answer["next"][nodes.index(route[-1])][j]) and len(route) <= len(nodes):
                route.append(hop)
            cost = answer["costs"][i][j]
            assert route == [source] if cost is None else (route[-1], network.walk(route)) == (target, approx(cost))


def test_a_bias_is_tried_first(server):
    grid = server.put({"kind": "grid", "size": [5, 5], "moves": 4})
    for algorithm in ("bfs", "dfs"):
        for bias in ([1, 0], [0, 1]):
            assert grid.path([0, 0], [4, 4], algorithm=algorithm, bias=bias, waypoints="all")["path"][1] == bias


@pytest.mark.parametrize("members, pointer", [
    ({"algorithm": "dijkstra", "weight": 2}, "/weight"),
    ({"algorithm": "bfs", "heuristic": "octile"}, "/heuristic"),
    ({"bias": [1, 0]}, "/bias"),
    ({"algorithm": "fmm", "max_depth": 3}, "/max_depth"),
    ({"algorithm": "floyd_warshall"}, "/algorithm"),
    ({"algorithm": "polyanya"}, "/algorithm"),
    ({"algorithm": "jps"}, "/algorithm"),
    ({"avoid": [{"node": "a"}]}, "/avoid"),
    ({"snap_height": 3}, "/snap_height"),
])
def test_an_option_without_effect_is_refused(server, members, pointer):
    grid = server.put({"kind": "grid", "rows": [[1, 2, 1]]})
    reply = grid.post("path", {"from": [0, 0], "to": [2, 0], **members})
    assert reply.problem(422, "unsupported")["pointer"] == pointer


def test_members_at_their_defaults_are_accepted_everywhere(server):
    graph = server.put({"kind": "graph", "nodes": [{"id": 1}, {"id": 2}], "edges": [{"from": 1, "to": 2.0}]})
    defaults = {"snap": 0, "snap_height": 2, "area_costs": {}, "forbid": [], "avoid": [], "agent_radius": 0,
                "heuristic": "auto", "weight": 1, "smooth": "none", "partial": False, "stop_within": 0, "bias": None}
    assert graph.path("1", 2, algorithm="dijkstra", **defaults)["nodes"] == ["1", "2"]


def test_a_query_may_repeat_its_table_s_areas_in_another_order(server):
    legend = {symbol: {"cost": 1, "area": symbol} for symbol in "abcd"}
    grid = server.put({"kind": "grid", "rows": [".ab.", "cd.."], "legend": legend})
    grid.table("t", {"type": "fmm", "goals": [[3, 0]], "area_costs": {"a": 2, "b": 3}, "forbid": ["c", "d"]}).ok()
    flow = {"table": "t", "points": [[0, 0]]}
    assert grid.ask("flow", flow | {"area_costs": {"b": 3, "a": 2}, "forbid": ["d", "c"]}) == grid.ask("flow", flow)
    for member, other in (("area_costs", {"b": 2, "a": 3}), ("area_costs", {"a": 2}), ("forbid", ["c", "c"])):
        assert grid.post("flow", flow | {member: other}).problem(422, "unsupported")["pointer"] == "/" + member
