"""Documents and files: what they mean, how people save them, and how they are refused."""

from random import Random

import pytest
from pytest import approx

MOVINGAI = "type octile\nheight 3\nwidth 4\nmap\n.GT.\n.@WS\n....\n"
DIMACS = "c three towns\np sp 3 4\na 1 2 5\na 1 2 4\na 2 3 1.5\na 3 3 1\np aux sp co 3\nv 1 0 0\nv 2 3 0\nv 3 -4 0\n"
DOCUMENT = '{"kind":"grid",\n"rows":[".é#"],\n"legend":{"é":3}}\n'
POLYANYA_2 = "mesh\n2\n4 2\n0 0 3 0 1 -1\n4 0 2 0 -1\n4 3 3 0 1 -1\n0 3 2 1 -1\n3 0 1 2 1 -1 -1\n3 0 2 3 -1 0 -1\n"
POLYANYA_3 = "mesh\n3\n4 2\n0 0\n4 0\n4 3\n0 3\n1 3 1 2 3 -2 0 0\n0 3 1 3 4 0 -1 0\n"
SAMPLES = {"movingai": MOVINGAI, "dimacs": DIMACS, "polyanya": POLYANYA_2, "json": DOCUMENT}

AS_SAVED = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "no last newline": lambda text: text.rstrip(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "tabs": lambda text: text.replace(" ", "\t"),
}


@pytest.mark.parametrize("form", AS_SAVED)
@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_as_people_save_it_gives_the_same_map(server, name, form):
    texts = SAMPLES[name], AS_SAVED[form](SAMPLES[name])
    clean, saved = (server.put(text, parameters=f"?format={name}") for text in texts)
    assert saved.export() == clean.export()


def test_what_the_files_mean(server):
    assert server.put(MOVINGAI, parameters="?format=movingai").export()["rows"] == ["..#.", ".##.", "...."]
    graph = server.put(DIMACS, parameters="?format=dimacs")
    assert graph.path(1, 3)["cost"] == 5.5 and graph.path(1, 3)["path"][-1] == [-4, 0]
    assert graph.path(3, 1)["reason"] == "disconnected"
    assert server.put(POLYANYA_2, parameters="?format=polyanya").path([4, 0], [0, 3])["cost"] == 5
    assert server.put(POLYANYA_3, parameters="?format=polyanya").path([4, 0], [0, 3])["reason"] == "goal_not_walkable"


@pytest.mark.parametrize("name, text, line, words", [
    ("movingai", MOVINGAI.replace(".@WS", ".@W"), 6, "3 cells"),
    ("movingai", MOVINGAI.replace(".@WS", ".@x."), 6, "column 3"),
    ("movingai", MOVINGAI.replace("height 3", "height 4"), 7, "after 3 rows"),
    ("movingai", MOVINGAI + "....\n", 8, "more rows"),
    ("movingai", MOVINGAI.replace("width 4", "width four"), 3, "four"),
    ("movingai", MOVINGAI.replace("\n", ""), 1, "curl -T"),
    ("movingai", MOVINGAI.encode("utf-16"), 1, "UTF-16"),
    ("movingai", "", 1, "empty"),
    ("dimacs", DIMACS.replace("a 2 3 1.5", "a 2 4 1.5"), 5, "no node 4"),
    ("dimacs", DIMACS.replace("1.5", "1,5"), 5, "1,5"),
    ("dimacs", DIMACS.replace("1.5", "-1"), 5, "at least 0"),
    ("dimacs", DIMACS.replace("1.5", "nan"), 5, "nan"),
    ("dimacs", DIMACS.replace("a 3 3 1\n", ""), 9, "3 arcs"),
    ("dimacs", DIMACS.replace("v 3 -4 0\n", ""), 9, "2 of 3"),
    ("dimacs", "a 1 2 3\n", 1, "p sp"),
    ("polyanya", POLYANYA_2.replace("3 0 2 3", "3 0 2 4"), 9, "at most 3"),
    ("polyanya", POLYANYA_2.replace("mesh\n2", "mesh\n4"), 2, "version"),
    ("polyanya", POLYANYA_2[:-10], 9, "missing"),
    ("polyanya", POLYANYA_2 + "3\n", 10, "more here"),
    ("polyanya", "mesh\n3\n4 1\n0 0\n4 0\n0 3\n5 4\n1 4 1 2 3 4 0 0 0 0\n", 8, "crosses"),
    ("json", MOVINGAI, 1, "format=movingai"),
    ("json", DOCUMENT.replace('"],', '"]'), 3, "not JSON"),
    ("json", '{"kind":"grid",\n"kind":"grid"}', 2, "duplicate"),
    ("json", DOCUMENT.encode("latin-1"), 2, "0xe9"),
])
def test_a_bad_file_is_refused_by_line(server, name, text, line, words):
    reply = server.call("PUT", f"/v1/maps/refused?format={name}", text)
    assert (reply.status, reply.json["line"]) == (400, line) and words in reply.json["detail"]
    server.call("GET", "/v1/maps/refused").problem(404, "not_found")


@pytest.mark.parametrize("document, status, pointer", [
    ({"kind": "hexagons"}, 400, "/kind"),
    ({"kind": "grid"}, 400, "/rows"),
    ({"kind": "grid", "rows": ["..", "."]}, 400, "/rows/1"),
    ({"kind": "grid", "rows": ["..", ".?"]}, 400, "/rows/1"),
    ({"kind": "grid", "rows": [[1, 0]]}, 400, "/rows/0/1"),
    ({"kind": "grid", "rows": [[1, "2"]]}, 400, "/rows/0/1"),
    ({"kind": "grid", "rows": ["."], "legend": {"~/": 1}}, 400, "/legend/~0~1"),
    ({"kind": "grid", "rows": ["."], "legend": {"~": {"cost": 0}}}, 400, "/legend/~0/cost"),
    ({"kind": "grid", "size": [2, 0]}, 400, "/size"),
    ({"kind": "grid", "size": [2, 2], "moves": 6}, 400, "/moves"),
    ({"kind": "grid", "size": [2, 2], "walls": [[[0, 0], [0, 1]], [[0, 0], [2, 0]]]}, 400, "/walls/1"),
    ({"kind": "grid", "size": [1e6, 1e6]}, 413, "/size"),
    ({"kind": "graph", "nodes": [{"id": 7}, {"id": "7"}]}, 400, "/nodes/1/id"),
    ({"kind": "graph", "nodes": [{"id": 1.5}]}, 400, "/nodes/0/id"),
    ({"kind": "graph", "nodes": [{"id": 1}, {"id": 2, "pos": [0, 0]}]}, 400, "/nodes/1/pos"),
    ({"kind": "graph", "nodes": [{"id": 1, "pos": [0, 1e10]}]}, 413, "/nodes/0/pos/1"),
    ({"kind": "graph", "nodes": [{"id": 1}], "edges": [{"from": 1, "to": 2}]}, 422, "/edges/0/to"),
    ({"kind": "graph", "nodes": [], "egdes": []}, 400, "/egdes"),
])
def test_a_bad_document_is_refused_by_member_and_the_old_map_stays(server, document, status, pointer):
    old = server.put({"kind": "grid", "size": [5, 1]})
    reply = server.call("PUT", old.url, document)
    assert (reply.status, reply.json.get("pointer")) == (status, pointer), reply.body
    assert old.path([0, 0], [4, 0])["version"] == 1


def test_numbers_in_rows_follow_the_legend(server):
    legend = {"0": 1, "1": {"blocked": True}, "7": {"cost": 2, "area": "mud"}}
    grid = server.put({"kind": "grid", "rows": [[0, 7, 2.5, 1, None], "0.7#1"], "legend": legend, "moves": 4})
    assert grid.summary["node_count"] == 6
    assert grid.path([1, 0], [2, 0], area_costs={"mud": 0.5})["cost"] == 1.75


def test_an_export_keeps_every_bit_of_many_costs(server):
    random = Random(1)
    rows = [[random.choice([None, 5] + [random.uniform(0.001, 9)] * 8) for _ in range(70)] for _ in range(5)]
    document = {"kind": "grid", "rows": rows, "legend": {"5": {"cost": 1 / 3, "area": "a\"b"}}, "cell_size": 0.1}
    exported = server.put(document).export()
    assert exported["legend"] == {"-1": document["legend"]["5"]}
    assert exported["rows"] == [[-1 if cost == 5 else cost for cost in row] for row in rows]
    assert server.put(exported).export() == exported


def test_of_repeated_edges_the_cheapest_stays(server):
    edges = [{"from": "a", "to": "b", "cost": 5}, {"from": "b", "to": "a", "cost": 2, "directed": True},
             {"from": "a", "to": "a"}]
    graph = server.put({"kind": "graph", "nodes": [{"id": "a"}, {"id": "b"}], "edges": edges})
    assert graph.ask("matrix", {"from": ["a", "b"], "to": ["a", "b"]})["costs"] == [[0, 5], [2, 0]]


def test_a_table_tells_small_differences_between_large_costs(server):
    edges = [{"from": a, "to": b, "cost": cost} for a, b, cost in
             [("s", "x", 1e9), ("x", "a", 0.002), ("a", "t", 0.002), ("x", "b", 0.001), ("b", "t", 0.002)]]
    graph = server.put({"kind": "graph", "nodes": [{"id": name} for name in "sxabt"], "edges": edges})
    assert graph.path("s", "t", algorithm="floyd_warshall")["nodes"] == list("sxbt")
    assert graph.ask("matrix", {"from": ["s"], "to": ["t"]})["costs"] == [[approx(1e9 + 0.003, abs=1e-6)]]


def test_url_parameters_mean_what_members_do(server):
    grid = server.put({"kind": "grid", "rows": ["..~..", "....."], "legend": {"~": {"area": "deep water"}}})
    members = {"from": [0, 0], "to_any": [[4, 0], [4, 1]], "forbid": ["deep water"], "partial": True, "weight": 1.5}
    asked = grid.get("/path?from=0,0&to_any=4,0&to_any=4%2C1&forbid=deep+water&partial=true&weight=1.5")
    assert asked.ok() == grid.ask("path", members)
    refused = {"to=1,x": "/to/1", "to=1,1&to=2,1": "/to", "to=1,1&avoid=1": "/avoid", "too=1": "/too"}
    for rest, pointer in refused.items():
        assert grid.get("/path?from=0,0&" + rest).problem(400, "invalid")["pointer"] == pointer


@pytest.mark.parametrize("text", ['// the yard\n{"kind":"graph"}', '```json\n{"kind":"graph"}\n```'])
def test_json_with_something_above_it_is_not_taken_for_another_format(server, text):
    detail = server.call("PUT", "/v1/maps/pasted", text).problem(400, "malformed")["detail"]
    assert f"near '{text[0]}'" in detail and "format=" not in detail


def test_a_link_without_an_end_is_told_so(server):
    mesh = server.put({"kind": "mesh", "world": {"bounds": [[0, 0], [9, 9]]}})
    refusal = mesh.patch({"op": "add_link", "id": "hop", "from": [1, 1]}).problem(400, "invalid")
    assert refusal["detail"] == "edits/0/to: is missing"
