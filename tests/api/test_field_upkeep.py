"""What holds for every sort of Fast Marching table: edits, filters, restarts, memory and refusals."""

import pytest

from navd import Map, Server
from wire import logged

WORLD = {"bounds": [[0, 0], [40, 30]], "regions": [{"id": "bog", "box": [[10, 0], [14, 22]], "cost": 2, "area": "mud"}]}
GRID, MESH = {"kind": "grid", "world": WORLD}, {"kind": "mesh", "world": WORLD}
VOXELS = {"kind": "voxel", "layers": [["." * 10 + "~" * 4 + "." * 26] * 22 + ["." * 40] * 8] * 3,
          "legend": {"~": {"cost": 2, "area": "mud"}}}
SORTS = {"compact": (GRID, {"compact": True}), "facing": (GRID, {"turn_radius": 2}), "voxel": (VOXELS, {}),
         "mesh": (MESH, {})}


class Sort:
    def __init__(self, name):
        self.document, self.members = SORTS[name]
        self.depth = name == "voxel"
        self.wall = {"box": [[25, -1] + [-1] * self.depth, [26, 24] + [9] * self.depth]}

    def table(self, **members):
        return {"type": "fmm", "goals": [[35, 5] + [1] * self.depth], **self.members, **members}

    def ask(self, made):
        points = [[x, y] + [1] * self.depth for x, y in [(3, 4), (20, 27), (34, 6)]]
        flow = made.ask("flow", {"table": "t", "points": points})
        return flow["times"], flow["directions"], made.ask("path", {"table": "t", "from": points[0]})["path"]

    def fresh(self, made, **members):
        made.table("t", self.table(**members)).ok()
        return self.ask(made)


@pytest.fixture(params=SORTS)
def sort(request):
    return Sort(request.param)


def test_it_follows_edits_and_obeys_its_filter(server, sort):
    made = server.put(sort.document)
    before = sort.fresh(made)
    made.patch({"op": "add_obstacle", "id": "wall", **sort.wall}).ok()
    walled = sort.ask(made)
    assert walled == sort.fresh(made) and walled[0][0] > before[0][0] + 10
    made.patch({"op": "remove_obstacle", "id": "wall"}).ok()
    assert sort.ask(made) == before
    assert sort.fresh(made, avoid=[sort.wall])[0] == pytest.approx(walled[0])
    assert sort.fresh(made, area_costs={"mud": 0.5})[0][0] == pytest.approx(32, rel=0.02)
    assert max(y for _, y, *_ in sort.fresh(made, forbid=["mud"])[2]) >= 21.5


def test_it_is_saved_and_loaded(store, sort):
    with Server(store=store) as server:
        made = server.put(sort.document, "m")
        expected = sort.fresh(made, avoid=[sort.wall]), made.get("/tables/t").ok()["bytes"]
    with Server(store=store) as server:
        made = Map(server, "m")
        assert (sort.ask(made), made.get("/tables/t").ok()["bytes"]) == expected
        assert len(logged(server, "table_loaded")) == 1


@pytest.mark.parametrize("document, members", [({"kind": "grid", "size": [2000, 2000]}, {"turn_radius": 5}),
                                               ({"kind": "grid", "size": [9000, 9000]}, {"compact": True}),
                                               ({"kind": "voxel", "size": [400, 400, 400]}, {})])
def test_one_that_cannot_fit_is_refused(document, members):
    with Server("--max-memory", "128M") as server:
        made = server.put(document)
        made.table("t", {"type": "fmm", "goals": [[1] * len(document["size"])], **members}).problem(
            507, "out_of_memory")
        assert made.get().ok()["tables"] == []


@pytest.mark.parametrize("document, members, status, pointer", [
    (GRID, {"turn_radius": -1}, 400, "/turn_radius"),
    (GRID, {"turn_radius": 2000}, 413, "/turn_radius"),
    (GRID, {"turn_radius": 2, "compact": True}, 422, "/compact"),
    (GRID, {"turn_radius": 2, "order": 1}, 422, "/order"),
    (GRID, {"type": "clusters", "goals": None, "compact": True}, 422, "/compact"),
    (GRID, {"type": "clusters", "goals": None, "turn_radius": 2}, 422, "/turn_radius"),
    (MESH, {"turn_radius": 2}, 422, "/turn_radius"),
    (MESH, {"compact": True}, 422, "/compact"),
    (MESH, {"order": 1}, 422, "/order"),
    (MESH, {"agent_radius": 1}, 422, "/agent_radius"),
    (MESH, {"avoid": [{"node": "a"}]}, 422, "/avoid"),
    (MESH, {"goals": [{"box": [[0, 0], [1, 1]], "heights": [0, 1]}]}, 422, "/goals"),
    (VOXELS, {}, 400, "/goals/0"),
    (VOXELS, {"goals": [[1, 1, 1]], "compact": True}, 422, "/compact"),
    ({"kind": "quadtree", "world": WORLD}, {}, 422, "/type"),
])
def test_what_has_no_meaning_is_refused(server, document, members, status, pointer):
    reply = server.put(document).table("t", {"type": "fmm", "goals": [[1, 1]], **members})
    assert (reply.status, reply.json["pointer"]) == (status, pointer)
