"""The index: that its answers are the searches', and when it is made, kept and given up."""

import itertools
import math
import shutil
from random import Random

import pytest
from pytest import approx

from faults import INDEXERS
from indexing import INDEX
from models import Grid, steps_of
from navd import ROOT, Map, Server
from wire import OPEN_GRID, eventually, line_graph, logged, metric, set_cell
from world_model import World

ACROSS = [0, 0], [127, 127]


def pillars(side=128):
    """Enough of them for an index to pay."""
    return {"kind": "grid", "rows": ["".join(".#"[x % 9 == y % 7 == 3] for x in range(side)) for y in range(side)]}


def index_of(owner):
    return next((table for table in owner.get().ok()["tables"] if table["name"] == "index"), None)


def ready_index(owner):
    return eventually(lambda: (table := index_of(owner)) and table["state"] == "ready" and table)


def indexed(server, document):
    made = server.put(document)
    made.table("index", INDEX).ok()
    server.call("DELETE", made.url + "/tables/all-pairs")
    return made


def compare(owner, queries, search):
    """Returns the index's answers."""
    answers = owner.batch("path", queries)
    expected = owner.batch("path", [query | {"algorithm": search} for query in queries])
    for query, answer, right in zip(queries, answers, expected):
        assert (answer["status"], answer.get("reason")) == (right["status"], right.get("reason")), query
        assert answer.get("cost") == approx(right.get("cost"), abs=2e-6), query
        assert answer["algorithm"] == "index" or "max_cost" in query and "partial" in query
    return answers


@pytest.mark.parametrize("seed", range(12))
def test_a_mesh_has_the_paths_of_polyanya(server, seed):
    random = Random(seed)
    styles = [("lattice",), ("lattice", "star", "slanted"), ("circle", "segment", "lattice")][seed % 3]
    world = World(random, 35, styles, radius=0.4 * (seed % 4 == 3), offset=1e6 * (seed == 7), outline=seed % 2)
    points = list(map(world.out, world.open_points(14)))
    links = [{"id": f"l{i}", "from": points[i], "to": points[i + 1], "cost": random.choice([0, 3, 200]),
              "directed": i > 0} for i in range(4)] if seed >= 8 else []
    mesh = indexed(server, world.document(kind="mesh", links=links))
    # Corners too, where parts of the ground may touch.
    points += random.sample([corner for each in mesh.export()["world"]["obstacles"]
                             for corner in each.get("polygon") or each.get("box", [])], 10)
    points += [world.out([4 * random.randrange(17), 4 * random.randrange(17)]) for _ in range(8)]
    trips = [{"from": a, "to": b} for a, b in itertools.product(points, points)]
    answers = compare(mesh, trips, "polyanya")
    for answer in random.sample([each for each in answers if "path" in each], 40):
        jumps = {link["index"]: link["id"] for link in answer.get("links", [])}
        legs = list(itertools.pairwise(answer["path"]))
        walked = [leg for i, leg in enumerate(legs) if i not in jumps]
        assert answer["cost"] == approx(sum(math.dist(*leg) for leg in walked) +
                                        sum(links[int(name[1:])]["cost"] for name in jumps.values()), abs=1e-4)
        for leg in walked:
            world.check_clear(leg)
    costs = mesh.ask("matrix", {"from": points, "to": points})["costs"]
    assert sum(costs, []) == approx([answer.get("cost") for answer in answers], abs=2e-6)


@pytest.mark.parametrize("linked", [False, True])
def test_a_field_of_pebbles_is_searched_over_its_corners(server, linked):
    """Each sees hundreds of others, which is too many to contract. One wall divides it, and two shut a part in."""
    random = Random(3)
    spots = [[random.uniform(0, 300), random.uniform(0, 300)] for _ in range(730)]
    shapes = [{"polygon": [[x, y], [x + 0.4, y + 0.1], [x + 0.1, y + 0.4]]} for x, y in spots[30:]]
    shapes += [{"box": [[150, 0], [151, 280]]}, {"box": [[0, 270], [30, 271]]}, {"box": [[29, 270], [30, 300]]}]
    points = spots[:29] + [[5, 295]]
    links = [{"id": i, "from": points[i], "to": points[i + 1], "cost": 20 * i, "directed": True} for i in range(3)]
    mesh = indexed(server, {"kind": "mesh", "links": links * linked, "world": {
        "bounds": [[0, 0], [300, 300]], "obstacles": [shape | {"id": f"o{i}"} for i, shape in enumerate(shapes)]}})
    trips = [{"from": a, "to": b} for a, b in zip(points, points[7:] + points)]
    trips += [{"from": a, "to_any": random.sample(points, 3)} for a in points]
    answers = compare(mesh, trips, "polyanya")
    assert {answer["status"] for answer in answers} == {"ok", "unreachable"}
    assert any(answer.get("links") for answer in answers) == linked


OPTIONS = [{"max_cost": 25}, {"partial": True}, {"partial": True, "max_cost": 25}, {"stop_within": 2.5}]


@pytest.mark.parametrize("symbols, moves, walls", [("....#", 8, 0), ("..r~#", 8, 0), ("...~#", 4, 0), ("....#", 8, 99)])
def test_a_grid_obeys_every_option(server, symbols, moves, walls):
    model = Grid(Random(walls + moves), 45, 40, symbols, moves, walls)
    grid, network = indexed(server, model.document()), model.network()
    queries = [{"from": model.random_cell(), "to_any": [model.random_cell() for _ in range(count)], "waypoints": "all",
                **options} for options in [{}, *OPTIONS] for count in [1, 3] * 15]
    for answer in compare(grid, queries, "dijkstra"):
        assert "path" not in answer or network.walk(steps_of(answer)) == approx(answer["cost"], abs=1e-6)


@pytest.mark.parametrize("members, search", [({"kind": "graph", "generate": "corners"}, "dijkstra"),
                                             ({"kind": "graph", "generate": "voronoi"}, "dijkstra"),
                                             ({"kind": "mesh"}, "polyanya")])
def test_a_world_obeys_every_option(server, members, search):
    world = World(Random(5), 25)
    made, points = indexed(server, world.document(**members)), world.open_points(9) + [[-1, -1]]
    options = [{}, *OPTIONS[:3]] + OPTIONS[3:] * (members["kind"] == "mesh")
    compare(made, [{"from": a, "to": b, **each} for each in options for a in points for b in points], search)


def test_what_it_cannot_serve_is_searched(server):
    grid = server.put(pillars())
    grid.table("index", INDEX).ok()
    plain = grid.path(*ACROSS)
    assert plain["algorithm"] == grid.path(*ACROSS, forbid=["lava"])["algorithm"] == "index"  # the map has none
    for members in {"agent_radius": 0.1}, {"max_expansions": 1e6}, {"max_depth": 1000}, {"heuristic": "zero"}:
        answer = grid.path(*ACROSS, **members)
        assert answer["algorithm"] != "index" and answer["cost"] == plain["cost"]
    assert grid.path(*ACROSS, avoid=[{"box": [[20, 20], [99, 99]]}])["cost"] > plain["cost"]


def test_a_mesh_of_several_costs_has_none(server):
    mesh = indexed(server, World(Random(1), 5).document(kind="mesh"))
    mesh.patch({"op": "add_region", "id": "bog", "box": [[0, 0], [30, 30]], "cost": 3}).ok()
    assert "one cost" in mesh.table("other", INDEX).problem(422, "unsupported")["detail"]
    eventually(lambda: index_of(mesh)["state"] == "failed")
    mesh.patch({"op": "remove_region", "id": "bog"}).ok()
    ready_index(mesh)


def test_it_is_made_unasked_only_where_it_pays():
    random = Random(1)
    noise = {"kind": "grid", "rows": ["".join(".#"[random.random() < 0.1] for _ in range(128)) for _ in range(128)]}
    with Server() as server:
        for document in noise, OPEN_GRID, {"kind": "grid", "size": [128, 128]}:
            without = server.put(document)
            assert without.summary["tables"] == []
            without.get("/tables/index").problem(404, "not_found")
            server.call("DELETE", without.url + "/tables/index").problem(404, "not_found")
        assert metric(server, "tables") == 0
        without.patch({"op": "set_cells", "rect": [[30, 30], [60, 60]], "cost": 2}).ok()
        for made in server.put(pillars()), server.put(line_graph(5000)), without:
            assert ready_index(made)["bytes"] > 0
        assert server.put(noise).table("index", INDEX).status == 201
    with Server("--no-index") as server:
        assert server.put(pillars()).summary["tables"] == []


@pytest.mark.threaded
def test_auto_searches_while_it_is_behind_and_an_edit_ends_its_build(faulty):
    with faulty.holding(INDEXERS):
        grid = faulty.put(pillars())
        eventually(lambda: faulty.control.waiting)
        grid.patch(set_cell(1, 1)).ok()
        searched = grid.path(*ACROSS)
    assert searched["algorithm"] == "jps"
    assert eventually(lambda: index_of(grid)["version"]) == 2
    answer = grid.path(*ACROSS)
    assert (answer["algorithm"], answer["version"], answer["cost"]) == ("index", 2, searched["cost"])
    with faulty.holding(INDEXERS):
        grid.patch(set_cell(1, 0), set_cell(0, 1)).ok()
        assert grid.path(*ACROSS)["status"] == "unreachable"
        eventually(lambda: index_of(grid)["bytes"] == 0)


@pytest.mark.threaded
def test_clones_share_it_and_an_edited_one_earns_its_own(faulty):
    with faulty.holding(INDEXERS):
        source = faulty.put(pillars())
        early = source.clone()
    ready_index(source)
    with faulty.holding(INDEXERS):
        late = source.clone()
        assert early.path(*ACROSS)["algorithm"] == late.path(*ACROSS)["algorithm"] == "index"
    late.patch(set_cell(1, 0), set_cell(0, 1)).ok()
    assert (late.path(*ACROSS)["status"], source.path(*ACROSS)["status"]) == ("unreachable", "ok")
    late.batch("path", [{"from": [5, 0], "to": [2, 0]}] * 1000)
    assert ready_index(late)["version"] == 2


def test_it_is_saved_and_stays_deleted(store):
    with Server(store=store) as server:
        kept, deleted = server.put(pillars(), "kept"), server.put(pillars(130), "deleted")
        size, answer = ready_index(kept)["bytes"], kept.path(*ACROSS)
        server.call("DELETE", deleted.url + "/tables/index").ok()
    with Server(store=store) as server:
        kept = Map(server, "kept")
        assert ready_index(kept)["bytes"] == size and kept.path(*ACROSS) == answer
        assert len(logged(server, "table_loaded")) == 1 and index_of(Map(server, "deleted")) is None


def test_the_indexes_of_format_1_open(store):
    shutil.copy(ROOT / "tests/api/fixtures/format-1-index.db", store)
    with Server(store=store) as server:
        assert index_of(Map(server, "blank")) is None
        Map(server, "blank").patch(set_cell(5, 5, cost=2)).ok()
        for name in "asked", "unasked", "clone", "blank":
            ready_index(Map(server, name))
            assert Map(server, name).path([0, 0], [7, 0])["algorithm"] == "index"


@pytest.mark.parametrize("kind", ["grid", "graph", "mesh"])
def test_trips_of_every_length_on_a_large_map(server, kind):
    """The short ones begin with a search, which may give up."""
    random = Random(2)
    if kind == "grid":
        document = Grid(random, 130, 130, "..r~#", patch=8).document()
    elif kind == "graph":
        cells = list(itertools.product(range(100), repeat=2))
        document = {"kind": "graph", "nodes": [{"id": f"{x}/{y}", "pos": [x, y]} for x, y in cells], "edges": [
            {"from": f"{x}/{y}", "to": f"{x + dx}/{y + 1 - dx}", "cost": random.randint(1, 3)}
            for x, y in cells for dx in (0, 1) if max(x, y) < 99 and random.random() < 0.6]}
    else:
        corners = [[x, y] for y in range(121) for x in range(121)]
        document = {"kind": "mesh", "vertices": corners, "polygons": [
            [i, i + 1, i + 122, i + 121] for i, at in enumerate(corners) if max(at) < 120 and random.random() < 0.65]}
    made = indexed(server, document)
    assert made.summary["node_count"] > 8192
    starts = [[random.uniform(10, 60), random.uniform(10, 60)] for _ in range(300)]
    trips = [{"from": a, "to": [value + random.uniform(-0.2, 1) * i / 8 for value in a]} for i, a in enumerate(starts)]
    assert sum("cost" in answer for answer in compare(made, trips, "polyanya" if kind == "mesh" else "dijkstra")) > 50


def test_one_that_does_not_fit_is_done_without():
    with Server("--max-memory", "4M") as server:
        grid = server.put(pillars(500))
        eventually(lambda: logged(server, "index_skipped") and not index_of(grid))
        assert grid.path(*ACROSS)["algorithm"] == "jps" and metric(server, "tables_failed") == 0
        grid.table("index", INDEX).problem(507, "out_of_memory")


@pytest.mark.threaded
def test_it_gives_its_memory_to_a_table_that_was_asked_for():
    with Server("--max-memory", "8M") as server:
        grid = server.put(pillars(200))
        assert ready_index(grid)["bytes"] > 2e6
        for number in itertools.count():
            reply = grid.table(f"t{number}", {"type": "fmm", "goals": [[number, 0]]})
            if reply.status != 201:
                break
        assert reply.problem(507, "out_of_memory") and index_of(grid) is None
        assert sum(table["bytes"] for table in grid.get().ok()["tables"]) > 5e6
