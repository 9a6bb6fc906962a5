"""The viewer, in Chromium, as a level designer uses it."""

import json
import re
import subprocess

import pytest
from selenium.webdriver.common.keys import Keys

from browser import Browser
from faults import BUILDERS
from navd import Map, Server
from test_files import WALLS, tiled, tiles
from test_pictures import FLOORS, WORLD
from wire import ASYNC, FIELD, OPEN_GRID, eventually, set_cell

GROUND, BLOCKED, PATH = (0xE6, 0xE1, 0xD3), (0x1B, 0x22, 0x32), (0xFF, 0x4D, 0x36)


@pytest.fixture(scope="module")
def chromium():
    with Browser() as running:
        yield running


@pytest.fixture
def page(chromium):
    yield chromium
    chromium.visit("about:blank")
    assert chromium.errors() == []


def await_cost(page, cost):
    eventually(lambda: page.text("cost") == f"{cost:.5g}")


def use(page, tool):
    page.find(f"tool-{tool}").click()


def test_two_clicks_give_a_path_whose_request_can_be_copied(server, page):
    grid = server.put(OPEN_GRID)
    page.show(grid)
    page.click([0, 0], [7, 2])
    await_cost(page, 5 + 2 * 2 ** 0.5)
    page.choose("algorithm", "dijkstra")
    page.choose("smooth", "full")
    await_cost(page, 53 ** 0.5)
    page.await_colour([3.5, 1], PATH)
    page.find("copy").click()
    page.find("open-token").click()  # for a field to paste into
    page.find("token").send_keys(Keys.CONTROL, "v")
    answer = json.loads(subprocess.check_output(page.find("token").get_attribute("value") + " -s", shell=True))
    assert answer == grid.path([0, 0], [7, 2], algorithm="dijkstra", smooth="full")
    assert (page.text("used"), page.text("expanded")) == ("dijkstra", str(answer["expanded"]))


def test_the_path_follows_paint_and_the_edits_of_others(server, page):
    grid = server.put(OPEN_GRID)
    page.show(grid, "&from=0,0&to=7,0")
    await_cost(page, 7)
    use(page, "Paint")
    page.drag([3, 0], [3, 6])
    eventually(lambda: [row[3] for row in grid.export()["rows"]] == list("#######."))
    await_cost(page, grid.path([0, 0], [7, 0])["cost"])
    page.await_colour([3, 2], BLOCKED)
    grid.patch(set_cell(3, 7)).ok()
    page.await_text("outcome", "No route")
    server.call("DELETE", grid.url).ok()
    page.await_text("alert", "no map named")


def test_obstacles_are_drawn_and_destroyed(server, page):
    mesh = server.put({"kind": "mesh", "world": WORLD})
    page.show(mesh, "&from=2,10&to=38,10")
    use(page, "Remove")
    page.click([18, 8])
    await_cost(page, 36)
    use(page, "Obstacle")
    page.drag([18, 5], [22, 15])
    page.await_text("facts", "version\xa03")
    page.drag([30, 3], [32, 3], shift=True)
    page.await_text("facts", "version\xa04")
    box, circle = mesh.export()["world"]["obstacles"]
    assert sum(box["box"], []) == pytest.approx([18, 5, 22, 15], abs=0.1)
    assert circle["circle"]["radius"] == pytest.approx(2, abs=0.1)
    await_cost(page, mesh.path([2, 10], [38, 10])["cost"])
    eventually(lambda: sum(page.colour_at([30, 3])) < sum(GROUND) / 2)


def test_nodes_and_edges_are_added_and_removed_and_names_stay_text(server, page):
    name = """<img src=x onerror="document.title='ran'">'$(exit 3)&to=b"""
    graph = server.put({"kind": "graph", "nodes": [{"id": name, "pos": [0, 0]}, {"id": "b", "pos": [8, 6]}]})
    page.show(graph)
    page.click([0, 0], [8, 6])
    page.await_text("outcome", "No route")
    use(page, "Node")
    page.click([8, 0])
    page.await_text("facts", "3 nodes")
    use(page, "Edge")
    page.drag([0, 0], [8, 0])
    page.drag([8, 0], [8, 6], shift=True)
    eventually(lambda: page.text("cost").startswith(("14", "13.9")))
    assert json.loads(subprocess.check_output(page.text("curl") + " -s", shell=True))["nodes"] == [name, "node-1", "b"]
    assert graph.path("b", name)["reason"] == "disconnected"
    use(page, "Remove")
    page.click([4, 0])
    page.await_text("outcome", "No route")
    page.click([0, 0])
    page.await_text("outcome", "<img src=x")
    page.show(server.put({"kind": "grid", "rows": ["~"], "legend": {"~": {"area": name}}}))
    assert page.text("areas") == name and not page.driver.find_elements("css selector", "img[src=x]")


def test_a_large_grid_pans_and_zooms(server, page):
    grid = server.put({"kind": "grid", "size": [1024, 1024]})
    grid.patch(set_cell(700, 300)).ok()
    page.show(grid)
    x, y = page.pixel_of([700, 300])
    page.scroll([700, 300], -1800)
    eventually(lambda: page.pixel_of([701, 300])[0] > x + 10)
    assert page.pixel_of([700, 300]) == pytest.approx([x, y], abs=40)
    before = page.pixel_of([695, 303])
    page.drag([700, 300], [695, 303])
    assert page.pixel_of([700, 300]) == pytest.approx(before, abs=2)
    page.await_colour([701, 300], GROUND)
    assert page.colour_at([700, 300]) == BLOCKED and page.text("cost") == "–"


def test_a_field_is_built_and_shown_and_racers_drive_down_it(server, page):
    grid = server.put({"kind": "grid", "size": [60, 30]})
    page.show(grid, "&from=10,15")
    use(page, "Field")
    page.click([50, 15])
    await_cost(page, 40)
    eventually(lambda: page.colour_at([3.1, 3.1]) not in (GROUND, BLOCKED))
    page.find("racer-radius").send_keys("0.8")
    page.find("race").click()
    ticks = re.compile(rb'requests_total{route="batch",status="200"} (\d+)')
    eventually(lambda: int((ticks.findall(server.call("GET", "/metrics").body) or [0])[0]) > 20)
    page.await_text("race", "Start")  # all have reached the goal
    assert page.text("alert") == ""


def test_a_table_shows_its_progress_while_it_builds(faulty, page):
    grid = faulty.put(OPEN_GRID)
    page.show(grid, "&table=t&from=3,0")
    with faulty.holding(BUILDERS):
        grid.table("t", FIELD, ASYNC).ok()
        page.await_text("tables", "%")
        assert page.driver.find_elements("css selector", "#tables progress") and page.text("cost") == "–"
    await_cost(page, 3)
    assert " ms" in page.text("tables")


def test_the_field_of_a_clone_is_built_when_it_is_shown(store, page):
    with Server(store=store) as server:
        source = server.put(OPEN_GRID)
        source.table("t", FIELD).ok()
        source.clone("instance")
    with Server(store=store) as server:
        page.show(Map(server, "instance"), "&from=3,0")
        page.await_text("tables", "waiting")
        page.driver.find_element("css selector", "#tables button").click()
        await_cost(page, 3)


def test_three_dimensions_are_shown_a_level_at_a_time(server, page):
    voxels = server.put({"kind": "voxel", "layers": [["...", "..."], [".#.", "..."], ["...", "..."]]})
    page.show(voxels)
    page.await_colour([0, 0], GROUND)
    assert page.colour_at([1, 0]) == BLOCKED
    page.click([0, 0])
    page.slide("level", 2)
    page.await_colour([1, 0], GROUND)
    page.click([2, 1])
    page.await_text("curl", "from=0,0,1&to=2,1,2")
    await_cost(page, voxels.path([0, 0, 1], [2, 1, 2])["cost"])
    page.show(server.put(FLOORS))
    page.click([5, 1], [5, 3])
    page.await_text("curl", "from=5,5,1&to=5,5,3")
    page.await_colour([8, 2], GROUND)
    page.slide("level", 2)
    page.await_colour([8, 2], BLOCKED)
    page.click([5, 2], [1, 2])
    page.await_text("curl", "from=5,0,2&to=1,0,2")
    await_cost(page, 4)


def test_a_dropped_file_becomes_a_map(server, page):
    page.visit(server.url)
    page.drop("My roads.csv", b"from;to\na;b\nb;c\n")
    page.await_text("facts", "graph · 3 nodes")
    page.drop("My roads.csv", b"from;to\na;b\n")
    page.await_text("upload-problem", "There is a map named My-roads")
    assert Map(server, "My-roads").get().ok()["node_count"] == 3
    page.find("upload").click()
    page.await_text("facts", "graph · 2 nodes")
    page.drop("level.json", tiled(tiles("floor", [1] * 6), tiles("<b>walls & doors", WALLS)).encode())
    page.await_text("upload-options", "<b>walls & doors")
    page.find("upload").click()
    page.await_text("upload-problem", "say what blocks")
    page.driver.find_elements("name", "layer")[1].click()
    page.find("upload").click()
    page.await_text("facts", "grid 3×2 · 4 open cells")
    page.drop("bad.csv", b"from,to,cost\na,b,1\nb,c,dear\n")
    page.await_text("upload-problem", "Line 3: ")
    page.drop("bad.json", b'{"kind":"graph","nodes":[{"id":"a"},{}]}')
    page.await_text("upload-problem", "/nodes/1")


def test_a_token_is_asked_for_and_used_for_events_too(page, tmp_path):
    (tmp_path / "tokens").write_text("read looker\nwrite maker\n")
    maker = {"Authorization": "Bearer maker"}
    with Server("--token-file", tmp_path / "tokens") as server:
        server.call("PUT", "/v1/maps/m", OPEN_GRID, maker).ok()
        page.visit(server.url + "/#map=m&from=0,0&to=2,0")
        for token, reason in ("wrong", "needs a token"), ("looker", "not one of"):
            page.await_text("token-reason", reason)
            page.find("token").send_keys(token, Keys.ENTER)
        await_cost(page, 2)
        assert "$NAVD_TOKEN" in page.text("curl") and "looker" not in page.text("curl")
        eventually(lambda: b"navd_parked_requests 1" in server.call("GET", "/metrics", None, maker).body)
        use(page, "Paint")
        page.click([1, 0])
        page.await_text("alert", "may only read")


def test_the_page_needs_nothing_from_elsewhere_and_cannot_be_framed(server):
    policy = server.call("GET", "/").headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy and "frame-ancestors 'none'" in policy
    for name in "absent.js", "..%2Fmain.c", "embed.py":
        server.call("GET", f"/viewer/{name}").problem(404, "not_found")
