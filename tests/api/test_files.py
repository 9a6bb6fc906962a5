"""Maps from pictures, spreadsheets and the Tiled editor."""

import base64
import gzip
import io
import json
import struct
import subprocess
import zlib
from random import Random

import numpy
import pytest
import shapely.affinity
import shapely.geometry
import zstandard
from PIL import Image
from pytest import approx

from navd import Server


def open_cells(grid):
    """Those that can be walked on, obstacles counted."""
    (left, top), (right, bottom) = grid.summary["bounds"]
    cells = [[x, y] for x in range(round(left + 0.5), round(right + 0.5))
             for y in range(round(top + 0.5), round(bottom + 0.5))]
    answers = grid.batch("nearest", [{"point": cell, "max_distance": 0} for cell in cells])
    return {tuple(cell): answer["status"] == "ok" for cell, answer in zip(cells, answers)}


def blocked_cells(grid):
    return {cell for cell, is_open in open_cells(grid).items() if not is_open}


def refusal(server, parameters, body, status=400):
    reply = server.call("PUT", f"/v1/maps/refused?{parameters}", body)
    assert reply.status == status, reply.body
    server.call("GET", "/v1/maps/refused").problem(404, "not_found")
    return reply.json


def png_of(image, **options):
    file = io.BytesIO()
    image.save(file, "PNG", **options)
    return file.getvalue()


def png_by_hand(width, height, depth, colour_type, rows, interlaced=False):
    """For what Pillow cannot write."""
    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, interlaced)
    data = zlib.compress(b"".join(b"\0" + row for row in rows))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", data) + chunk(b"IEND", b"")


def rows_of(is_open):
    return ["".join("." if cell else "#" for cell in row) for row in is_open]


NOISE = numpy.random.default_rng(1).integers(0, 256, (70, 67, 4), numpy.uint8)


@pytest.mark.parametrize("mode, options", [
    ("1", {}), ("L", {}), ("LA", {}), ("RGB", {}), ("RGBA", {}), ("P", {}), ("P", {"bits": 2}),
    ("P", {"transparency": 3}), ("L", {"transparency": 7}), ("RGB", {"transparency": (9, 9, 9)}),
])
def test_a_picture_blocks_where_it_is_dark_over_white(server, mode, options):
    image = Image.fromarray(NOISE)
    image.putpixel((5, 5), (9, 9, 9, 255))
    file = png_of(image.convert("RGB").quantize(4) if mode == "P" else image.convert(mode), **options)
    colours = numpy.asarray(Image.open(io.BytesIO(file)).convert("RGBA")) / 255
    light = 1 - (1 - colours[..., :3] @ [0.2126, 0.7152, 0.0722]) * colours[..., 3]
    assert server.put(file, parameters="?format=png").export()["rows"] == rows_of(light >= 0.5)


def test_deep_and_interlaced_pictures(server):
    deep = png_by_hand(3, 1, 16, 0, [struct.pack(">3H", 32767, 32768, 65535)])
    assert server.put(deep, parameters="?format=png").export()["rows"] == ["#.."]
    grey = NOISE[..., 0]
    passes = [(0, 8, 0, 8), (0, 8, 4, 8), (4, 8, 0, 4), (0, 4, 2, 4), (2, 4, 0, 2), (0, 2, 1, 2), (1, 2, 0, 1)]
    rows = [row.tobytes() for y, down, x, across in passes for row in grey[y::down, x::across]]
    interlaced = png_by_hand(67, 70, 8, 0, rows, interlaced=True)
    assert server.put(interlaced, parameters="?format=png").export()["rows"] == rows_of(grey >= 128)


def test_greys_cost_from_max_cost_down_to_one(server):
    file = png_by_hand(4, 1, 8, 0, [bytes([50, 51, 153, 255])])
    grid = server.put(file, parameters="?format=png&threshold=0.2&max_cost=5&cell_size=2&origin=10,0")
    assert grid.summary["node_count"] == 3
    assert grid.ask("matrix", {"from": [[14, 0]], "to": [[12, 0], [16, 0]]})["costs"] == [[approx(8), approx(4)]]


def test_a_bad_picture_is_refused_with_its_cause(server):
    file = png_of(Image.fromarray(NOISE))
    assert "cut short" in refusal(server, "format=png", file[:900])["detail"]
    assert "not a PNG" in refusal(server, "format=png", b"GIF89a")["detail"]
    assert "max-cells" in refusal(server, "format=png", png_by_hand(1 << 20, 1 << 20, 8, 0, []), 413)["detail"]
    assert refusal(server, "format=png&threshold=128", file)["pointer"] == "/threshold"
    assert refusal(server, "format=png&layer=walls", file)["pointer"] == "/layer"


CSV = "from,to,cost,directed,area\nharbour,mill,1.5,false,\nmill,café,2.25,true,deep water\ncafé,7,,,\n"
AS_SAVED = {
    "semicolons and decimal commas": CSV.replace(",", ";").replace(".", ","),
    "semicolons": CSV.replace(",", ";"),
    "tabs and decimal commas": CSV.replace(",", "\t").replace(".", ","),
    "quoted decimal commas": CSV.replace("1.5", '"1,5"').replace("2.25", '"2,250"'),
    "quotes": "".join('"' + line.replace(",", '","') + '"\n' for line in CSV.splitlines()),
    "spaces": CSV.replace(",", " , "),
    "other names": CSV.replace("from,to,cost", "Source,TARGET,Weight").replace("true", "YES"),
    "a title": 'sep=,\n"Roads, from the 5" map\n,,,\n' + CSV,
    "empty rows and columns": "".join(f"\t{line}\t\t\n\t\t\n" for line in CSV.replace(",", "\t").splitlines()),
    "notes": CSV.replace("area\n", "area,note\n").replace("water", 'water,"say ""hi"",\nthen go"'),
    "joined files": CSV + CSV,
    "a whole number with a point": CSV.replace(",7,", ",7.0,"),
    "Gephi": CSV.replace("directed", "Type").replace("false", "Undirected").replace("true", "Directed"),
    "Windows": "\ufeff" + CSV.replace("\n", "\r\n").rstrip(),
    "CR": CSV.replace("\n", "\r"),
}


@pytest.mark.parametrize("text", [pytest.param(text, id=name) for name, text in ({"clean": CSV} | AS_SAVED).items()])
def test_a_spreadsheet_as_people_save_it(server, text):
    exported = server.put(text, parameters="?format=csv").export()
    assert [node["id"] for node in exported["nodes"]] == ["harbour", "mill", "café", "7"]
    assert exported["edges"] == [
        {"from": "harbour", "to": "mill", "cost": 1.5},
        {"from": "mill", "to": "café", "cost": 2.25, "area": "deep water", "directed": True},
        {"from": "café", "to": "7"}]


@pytest.mark.parametrize("text, line, words", [
    ("a,b,1\nb,c,2\n", 1, "header"),
    ("from,to\n", 1, "no edges"),
    ("from,to,cost\na,b,1,5\n", 2, "more columns"),
    ('from,to,cost\na,b,2\nb,c,"1,500"\n', 3, "thousands"),
    ("from;to;cost\na;b;2,5\nb;c;1.500\n", 3, "one decimal mark"),
    ("from;to;cost\na;b;1.234,5\n", 2, "1.234,5"),
    ("from,to,distance\na,b,4\n", 2, "named cost"),
    ("from,to,cost,weight\na,b,4,4\n", 1, "keep one"),
    ("Roads\n\nfrom,to,cost\na,b,-1\n", 4, "at least 0"),
    ("from,to,directed\na,b,maybe\n", 2, "maybe"),
    ("from,to\na,b\nTotal,\n", 3, "not empty"),
    ('from,to\na,"b\nc,d\n', 2, "never closed"),
    (CSV.encode("cp1252"), 3, "UTF-8"),
    (CSV.encode("utf-16"), 1, "UTF-16"),
])
def test_a_bad_spreadsheet_is_refused_by_line(server, text, line, words):
    problem = refusal(server, "format=csv", text)
    assert problem["line"] == line and words in problem["detail"]


def tiled(*layers, **members):
    return json.dumps({"width": 3, "height": 2, "tilewidth": 16, "tileheight": 8, "orientation": "orthogonal",
                       "tilesets": [{"firstgid": 1}], "layers": layers} | members, indent=1)


def tiles(name, data, **members):
    return {"type": "tilelayer", "name": name, "width": 3, "height": 2, "data": data} | members


def objects(*items, **members):
    return {"type": "objectgroup", "name": "things", "objects": items} | members


FLIPPED = 0xA0000000
WALLS = [0, 2 | FLIPPED, 0, FLIPPED, 0, 1]
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}


def packed(gids, compression):
    return {"data": base64.b64encode(PACKERS[compression](struct.pack(f"<{len(gids)}I", *gids))).decode(),
            "encoding": "base64", "compression": compression}


@pytest.mark.parametrize("form", [{}] + [packed(WALLS, name) for name in PACKERS], ids=["array", *PACKERS])
def test_the_tiles_of_a_layer_block(server, form):
    file = tiled(tiles("floor", [1] * 6), {"type": "group", "name": "house", "layers": [tiles("a b", WALLS) | form]})
    for layer in "a+b", "house":
        assert server.put(file, parameters=f"?format=tiled&layer={layer}").export()["rows"] == [".#.", "..#"]
    saved = "\ufeff" + file.replace("\n", "\r\n\r\n")
    assert server.put(saved, parameters="?format=tiled&layer=house&layer=floor").summary["node_count"] == 0


@pytest.mark.parametrize("properties", [
    {"tiles": [{"id": i, "properties": [{"name": "solid", "type": "bool", "value": i == 0}]} for i in (0, 1)]},
    {"tileproperties": {"0": {"solid": True}, "1": {"solid": False}}},
])
def test_tiles_with_a_true_property_block(server, properties):
    file = tiled(tiles("a", WALLS), tiles("b", [2, 3, 3, 3, 3, 3]),
                 tilesets=[{"firstgid": 1}, {"firstgid": 2} | properties])
    assert server.put(file, parameters="?format=tiled&property=solid").export()["rows"] == ["##.", "..."]


def test_an_infinite_map_spans_the_tiles_of_all_its_layers(server):
    def layer(name, *chunks):
        return {"type": "tilelayer", "name": name, "compression": "zlib", "chunks": [
            {"x": x, "y": y, "width": 2, "height": 2, "data": packed(gids, "zlib")["data"]} for x, y, gids in chunks]}
    file = tiled(layer("floor", (4, 0, [0, 0, 1, 0])), layer("walls", (-4, -2, [0, 1, 0, 0]), (0, 0, [1, 0, 0, 0])),
                 infinite=True)
    grid = server.put(file, parameters="?format=tiled&layer=walls")
    assert grid.summary["bounds"] == [[-3.5, -2.5], [4.5, 1.5]] and blocked_cells(grid) == {(-3, -2), (0, 0)}


def test_objects_block_the_cells_that_they_overlap(server):
    random = Random(1)
    for index in range(30):
        x, y, width, height = (random.uniform(*span) for span in [(40, 120), (20, 60), (5, 50), (5, 30)])
        corners = [(0, 0), (width, 3), (width / 2, 4), (2, height)]
        points = [{"x": a, "y": b} for a, b in corners]
        half = width / 2, height / 2
        disc = shapely.affinity.scale(shapely.geometry.Point(half).buffer(1, 24), *half)
        members, shape = [({}, shapely.geometry.box(0, 0, width, height)), ({"ellipse": True}, disc),
                          ({"gid": 1}, shapely.geometry.box(0, -height, width, 0)),
                          ({"polygon": points}, shapely.geometry.Polygon(corners)),
                          ({"polyline": points}, shapely.geometry.LineString(corners))][index % 5]
        turn = random.choice([0, 90, random.uniform(-180, 180)])
        shape = shapely.affinity.translate(shapely.affinity.rotate(shape, turn, (0, 0)), x + 5, y - 3)
        item = {"id": 4, "x": x, "y": y, "width": width, "height": height, "rotation": turn} | members
        group = {"type": "group", "offsetx": 5, "layers": [objects(item, offsety=-3)]}
        grid = server.put(tiled(group, width=10, height=10), parameters="?format=tiled&layer=things")
        assert blocked_cells(grid) == {(a, b) for a in range(10) for b in range(10) if shape.intersects(
            shapely.geometry.box(16 * a, 8 * b, 16 * a + 16, 8 * b + 8))}, item


@pytest.mark.parametrize("orientation, width", [("orthogonal", 16), ("isometric", 8)])
def test_an_object_is_an_obstacle_under_its_id(server, orientation, width):
    door = {"id": 12.0, "x": width, "y": 0, "width": width, "height": 16}
    grid = server.put(tiled(objects(door), orientation=orientation), parameters="?format=tiled&layer=things")
    assert blocked_cells(grid) == {(1, 0), (1, 1)}
    grid.patch({"op": "remove_obstacle", "id": 12}).ok()
    assert grid.path([0, 0], [2, 0])["cost"] == 2


def test_a_polygon_that_crosses_itself_blocks_too(server):
    bow_tie = [{"x": 16 * x, "y": 8 * y} for x, y in [(0, 0), (3, 3), (3, 0), (0, 3)]]
    grid = server.put(tiled(objects({"id": 1, "polygon": bow_tie}), height=3), parameters="?format=tiled&layer=things")
    assert grid.export()["rows"] == ["#.#", "###", "#.#"]


@pytest.mark.parametrize("options, file, status, words", [
    ("", tiled(tiles("floor", WALLS), objects()), 400, '"floor", "things"'),
    ("&layer=Floor", tiled(tiles("floor", WALLS)), 400, 'are "floor"'),
    ("&property=solid", tiled(tiles("a", WALLS)), 400, "no tile has"),
    ("&property=solid", tiled(tiles("a", WALLS), tilesets=[{"firstgid": 1, "source": "x.tsx"}]), 422, "Embed"),
    ("&layer=a", tiled(tiles("a", WALLS), orientation="hexagonal"), 422, "hexagonal"),
    ("&layer=a", tiled(tiles("a", WALLS), orientation="staggered"), 422, "staggered"),
    ("&layer=a", tiled(tiles("a", WALLS[1:])), 400, "5 tiles"),
    *[("&layer=a", tiled(tiles("a", 0) | packed(gids, name)), 400, "6 tiles")
      for name in PACKERS for gids in (WALLS[1:], WALLS * 2)],
    ("&layer=a", tiled(tiles("a", "", compression="lzma")), 422, "lzma"),
    ("&layer=a", tiled(tiles("a", WALLS), width=1e6, height=1e6), 413, "max-cells"),
    ("&layer=things", tiled(objects({"template": "door.tx"})), 422, "Detach"),
    ("&layer=things", tiled(objects({"id": 31, "x": 1e30})), 413, "max-magnitude"),
    ("&layer=things", tiled(objects({"width": "16", "height": 8})), 400, "not a number"),
    ("&layer=a", '<?xml version="1.0"?>\n<map>', 400, "JSON"),
    ("&layer=a", '{"kind":"grid"}', 400, "not a map from Tiled"),
], ids=lambda value: value if isinstance(value, str) and len(value) < 24 else "")
def test_a_tiled_map_that_cannot_be_read_is_refused_with_its_cause(server, options, file, status, words):
    assert words in refusal(server, "format=tiled" + options, file, status)["detail"]


@pytest.mark.parametrize("name, file", [
    ("png", png_of(Image.fromarray(NOISE))), ("csv", CSV.encode()), ("csv", b'"from","to"\n1,2\n'),
    ("tiled", tiled(tiles("a", WALLS)).encode()), ("dimacs", b"p sp 3 2\na 1 2 5\na 2 3 5\n"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_file_that_is_sent_wrongly_is_told_how_to_be_sent(server, tmp_path, name, file):
    assert name in refusal(server, "", file)["detail"].split("format=")[1]
    if name != "tiled":  # JSON survives it
        (tmp_path / "file").write_bytes(file)
        command = ["curl", "-sXPUT", "-d", f"@{tmp_path}/file", f"{server.url}/v1/maps/refused?format={name}"]
        assert "curl -T" in json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["detail"]


def test_the_map_flag_takes_options_and_notices_when_they_change(tmp_path, store):
    (tmp_path / "level.tmj").write_text(tiled(tiles("a", WALLS), tiles("b c", [1, 0, 0, 0, 0, 0])))
    for layer, count in ("a", 4), ("b c", 5):
        with Server("--map", f"level={tmp_path}/level.tmj?layer={layer}", store=store) as server:
            assert server.call("GET", "/v1/maps/level").ok()["node_count"] == count


def each_layer(parent):
    for layer in parent.get("layers", []):
        yield layer
        yield from each_layer(layer)


def test_the_public_tiled_maps_load_or_say_why_not(server, shared):
    for path in (shared / "data/tiled").iterdir():
        document = json.loads(path.read_text())
        for layer in each_layer(document):
            reply = server.call("PUT", f"/v1/maps/public?format=tiled&layer={layer['name'].replace(' ', '+')}",
                                path.read_bytes())
            if document["orientation"] == "hexagonal" or any("template" in item for item in layer.get("objects", [])):
                reply.problem(422, "unsupported")
            elif layer["type"] == "imagelayer":
                reply.problem(400, "invalid")
            elif isinstance(layer.get("data"), list):
                assert reply.ok()["node_count"] == layer["data"].count(0)
            else:
                reply.ok()


def test_the_public_pictures_load(server, shared):
    for path in (shared / "data/images").glob("*.png"):
        light = (numpy.asarray(Image.open(path).convert("L")) >= 128).sum()
        assert server.put(path.read_bytes(), parameters="?format=png").summary["node_count"] == light
