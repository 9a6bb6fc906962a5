"""image.png and geometry show a map as it is."""

import io
from random import Random

import numpy
import pytest
import shapely.geometry
import shapely.ops
from PIL import Image
from pytest import approx

BLOCKED, PATH, START = [0x1B, 0x22, 0x32], [0xFF, 0x4D, 0x36], [0x12, 0xB7, 0x6A]
WORLD = {"bounds": [[0, 0], [40, 20]], "obstacles": [{"id": "rock", "polygon": [[10, 2], [30, 5], [14, 17]]}]}
FLOORS = {"kind": "mesh", "polygons": [[0, 1, 2, 3], [4, 5, 6, 7]], "vertices": [
    [0, 0, 0], [6, 0, 0], [6, 0, 4], [0, 0, 4], [4, 5, 0], [10, 5, 0], [10, 5, 4], [4, 5, 4]]}


def picture(made, parameters=""):
    reply = made.get("/image.png?" + parameters)
    assert (reply.status, reply.headers["Content-Type"]) == (200, "image/png"), reply.body
    return numpy.asarray(Image.open(io.BytesIO(reply.body))).astype(int)


def is_open(pixels):
    return (pixels != BLOCKED).any(axis=-1)


def test_a_grid_is_drawn_cell_for_cell_and_reads_back(server):
    random = Random(1)
    rows = ["".join(random.choices(".#~", k=100)) for _ in range(70)]
    grid = server.put({"kind": "grid", "rows": rows, "legend": {"~": 4}, "origin": [7, -3], "cell_size": 0.1})
    symbols = numpy.array([list(row) for row in rows])
    pixels = picture(grid)
    assert pixels.shape == (700, 1000, 3)
    assert (is_open(pixels) == (symbols != "#").repeat(10, 0).repeat(10, 1)).all()
    light = pixels[::10, ::10].sum(axis=-1)
    assert light[symbols == "~"].max() < light[symbols == "."].min()
    again = server.put(grid.get("/image.png?width=100").body, parameters="?format=png")
    assert again.export()["rows"] == [row.replace("~", ".") for row in rows]


@pytest.mark.parametrize("members", [{"kind": "mesh"}, {"kind": "quadtree"}, {"kind": "grid"}], ids=str)
def test_a_pixel_is_open_where_its_point_is_walkable(server, members):
    made = server.put({"world": WORLD} | members)
    made.patch({"op": "add_obstacle", "id": "new", "circle": {"center": [33, 12], "radius": 4}}).ok()
    drawn = is_open(picture(made, "plain=true&bounds=5.1,-2.1&bounds=45.1,17.9&width=50"))
    points = [{"point": [5.5 + 0.8 * x, -1.7 + 0.8 * y], "max_distance": 0} for y in range(25) for x in range(50)]
    assert drawn.ravel().tolist() == [answer["status"] == "ok" for answer in made.batch("nearest", points)]


def test_a_path_is_drawn_where_it_runs(server):
    mesh = server.put({"kind": "mesh", "world": WORLD})
    pixels = picture(mesh, "bounds=0,0&bounds=40,20&width=400&from=2,10&to=38,10")
    line = shapely.geometry.LineString(numpy.array(mesh.path([2, 10], [38, 10])["path"]) * 10)
    red = numpy.argwhere((pixels == PATH).all(axis=-1))
    assert len(red) > line.length and max(line.distance(shapely.geometry.Point(x, y)) for y, x in red) < 7
    assert pixels[100, 20].tolist() == START
    assert not (picture(mesh, "from=2,10&to=18,8") == PATH).all(axis=-1).any()


@pytest.mark.parametrize("positions", [True, False])
def test_a_graph_is_drawn_with_or_without_positions(server, positions):
    nodes = [{"id": i, "pos": [i, i * i] if positions else None} for i in range(3)]
    graph = server.put({"kind": "graph", "nodes": nodes, "edges": [{"from": 0, "to": 1}]})
    bare, routed = picture(graph), picture(graph, "from=0&to=1&algorithm=floyd_warshall")
    assert 200 < is_open(bare).sum() < (routed == PATH).all(axis=-1).sum() * 3


def test_a_field_has_one_colour_for_a_time_in_every_picture(server):
    grid = server.put({"kind": "grid", "rows": ["." * 39 + "#."] * 21})
    grid.table("t", {"type": "fmm", "goals": [[10, 10]]}).ok()
    whole = picture(grid, "table=t&plain=true&width=41")
    assert abs(whole[10, 18] - whole[2, 10]).max() <= 2 and abs(whole[10, 18] - whole[10, 36]).max() > 50
    assert (whole[:, 40] == picture(grid, "width=41")[:, 40]).all()  # cut off from the goal
    part = picture(grid, "table=t&plain=true&width=11&bounds=4.5,4.5&bounds=15.5,15.5")
    assert abs(part - whole[5:16, 5:16])[1:-1, 1:-1].max() <= 2
    assert (picture(grid, "table=t") != picture(grid, "table=t&plain=true")).any()  # the arrows
    assert (picture(grid, "table=t&from=30,3") == PATH).all(axis=-1).any()
    assert (picture(grid, "table=t&from=30,3&to=30,18") == PATH).all(axis=-1)[:, :600].sum() == 0


@pytest.mark.parametrize("document, members", [
    ({"kind": "grid"}, {"turn_radius": 0.5}), ({"kind": "grid"}, {"compact": True}), ({"kind": "mesh"}, {})], ids=str)
def test_each_sort_of_field_looks_much_like_the_plain_one(server, document, members):
    pictures = []
    for kind, more in ({"kind": "grid"}, {}), (document, members):
        made = server.put(kind | {"world": WORLD})
        made.table("t", {"type": "fmm", "goals": [[5.5, 5.5]]} | more).ok()
        pictures.append(picture(made, "table=t&plain=true&bounds=-2,-2&bounds=42,22&width=200"))
    differences = abs(pictures[0] - pictures[1]).max(axis=-1)[is_open(pictures[0])]
    assert numpy.median(differences) < 12 and abs(pictures[1][30, 30] - pictures[1][80, 180]).max() > 80


def test_a_level_picks_a_slice_or_cuts_floors_away(server):
    voxels = server.put({"kind": "voxel", "layers": [["#.."], [".#."], ["..#"]], "origin": [0, 0, 10], "cell_size": 2})
    slices = [is_open(picture(voxels, f"width=3&level={z}"))[0].tolist() for z in (10, 12, 14.9)]
    assert [row.index(False) for row in slices] == [0, 1, 2]
    assert not is_open(picture(voxels, "level=16")).any()
    floors = server.put(FLOORS)
    frame = "plain=true&bounds=0,0&bounds=10,4&width=10"
    both, lower = picture(floors, frame)[2], picture(floors, frame + "&level=3")[2]
    assert is_open(lower).tolist() == [True] * 6 + [False] * 4
    assert (both[5] == both[8]).all() and both[2].sum() < both[5].sum()


@pytest.mark.parametrize("parameters, status, pointer", [
    ("width=5000", 400, "/width"), ("width=4096&bounds=0,0&bounds=1,2", 400, "/width"), ("bounds=1,1", 400, "/bounds"),
    ("bounds=1,1&bounds=1,2", 400, "/bounds"), ("to=1,1", 400, "/to"), ("level=1", 422, "/level"),
    ("table=absent", 404, None), ("from=1,1", 400, "/to"),
])
def test_a_picture_that_cannot_be_made_is_refused(server, parameters, status, pointer):
    reply = server.put({"kind": "grid", "size": [4, 4]}).get("/image.png?" + parameters)
    assert (reply.status, reply.json.get("pointer")) == (status, pointer)


def test_maps_with_next_to_nothing_in_them_are_drawn(server):
    for nodes in [], [{"id": 1, "pos": [1e9, 1e9]}], [{"id": 1, "pos": [0, 0]}, {"id": 2, "pos": [0, 1e9]}]:
        assert max(picture(server.put({"kind": "graph", "nodes": nodes})).shape) == 1024
    assert picture(server.put({"kind": "grid", "size": [1, 9000]})).shape == (4096, 1, 3)


def test_geometry_has_what_navd_made_of_a_world(server):
    ground = shapely.geometry.box(0, 0, 40, 20) - shapely.geometry.Polygon(WORLD["obstacles"][0]["polygon"])
    mesh = server.put({"kind": "mesh", "world": WORLD})
    polygons = [shapely.geometry.Polygon(ring) for ring in mesh.get("/geometry").ok()["polygons"]]
    assert len(polygons) == mesh.summary["node_count"]
    assert (shapely.ops.unary_union(polygons) ^ ground).area == approx(0, abs=1e-4)
    graph = server.put({"kind": "graph", "generate": "corners", "world": WORLD}).get("/geometry").ok()
    assert (len(graph["nodes"]), len(graph["edges"]), graph["world"]["obstacles"]) == (3, 3, WORLD["obstacles"])


def test_geometry_has_walls_areas_and_closed_edges(server):
    grid = server.put({"kind": "grid", "rows": [".~"], "legend": {"~": {"area": "water"}}, "walls": [[[0, 0], [1, 0]]]})
    shown = grid.get("/geometry").ok()
    assert shown["size"] == [2, 1] and shown["walls"] == [[[0.5, -0.5], [0.5, 0.5]]]
    assert shown["areas"] == [{"name": "water", "color": "#%02x%02x%02x" % tuple(picture(grid)[9, -9])}]
    graph = server.put({"kind": "graph", "nodes": [{"id": "a"}, {"id": "b"}, {"id": "c", "enabled": False}],
                        "edges": [{"from": "b", "to": "a", "directed": True}, {"from": "b", "to": "c"}]})
    assert graph.get("/geometry").ok()["edges"] == [{"from": "b", "to": "a", "cost": 1, "directed": True},
                                                    {"from": "b", "to": "c", "cost": 1, "enabled": False}]
