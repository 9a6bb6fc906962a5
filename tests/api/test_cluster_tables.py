"""The cache of built tables that servers share in PostgreSQL. A server that stops has saved and swept all it will."""

import contextlib

import psycopg2
import pytest

from cluster import query
from navd import Map, Server
from test_cluster_copy import FIXTURES, copy
from test_index import ACROSS, pillars, ready_index
from wire import FIELD, OPEN_GRID, eventually, logged, set_cell

pytestmark = pytest.mark.threaded

YARD = {"kind": "grid", "size": [100, 100]}
DEAR = {"type": "fmm", "goals": [[0, 0]], "turn_radius": 2}  # many times slower to build than to fetch
FLOW = {"table": "t", "points": [[x, 99 - x] for x in range(0, 100, 9)], "timeout_ms": 60000}


def entries(store):
    with contextlib.suppress(psycopg2.errors.UndefinedTable):
        return query(store, "SELECT map, name, version FROM built_tables ORDER BY 1, 2")


def flow(server, name="yard"):
    answer = Map(server, name).ask("flow", FLOW)
    return answer["times"], answer["directions"]


def outcome(server):
    return len(logged(server, "table_loaded")), len(logged(server, "table_damaged"))


def make_yard(server, name="yard", **members):
    made = server.put(YARD, name)
    made.table("t", DEAR | members).ok()
    return made


@pytest.fixture
def expected(shared_store):
    """The answer of the server that built the table of "yard", and has saved it."""
    with Server("--no-index", store=shared_store) as server:
        make_yard(server)
        return flow(server)


def test_a_second_server_loads_what_the_first_has_built(shared_store):
    with Server(store=shared_store) as first, Server(store=shared_store) as second:
        make_yard(first).clone("twin")
        first.put(OPEN_GRID, "small").table("t", FIELD).ok()
        ready_index(first.put(pillars(), "hall"))
        eventually(lambda: {("hall", "index", 1)} < set(entries(shared_store) or []))
        assert flow(second) == flow(first) and outcome(second) == (1, 0)
        ready_index(Map(second, "hall"))
        answer = Map(second, "hall").path(*ACROSS)
        assert answer == Map(first, "hall").path(*ACROSS) and answer["algorithm"] == "index"
        assert outcome(second) == (2, 0)
    assert len(entries(shared_store)) == 2, "a clone shares its source's, and a small table is not worth one"


def test_a_repaired_table_replaces_its_entry_but_not_at_each_edit(shared_store, expected):
    query(shared_store, "CREATE TABLE saves (version BIGINT); CREATE FUNCTION note() RETURNS trigger AS"
          " 'BEGIN INSERT INTO saves VALUES (NEW.version); RETURN NEW; END' LANGUAGE plpgsql;"
          " CREATE TRIGGER note AFTER INSERT OR UPDATE ON built_tables FOR EACH ROW EXECUTE FUNCTION note()")
    with Server("--no-index", store=shared_store) as server:
        for x in range(6):
            Map(server, "yard").patch(set_cell(x, 4)).ok()
            edited = flow(server)
    assert edited != expected and entries(shared_store) == [("yard", "t", 7)]
    assert len(query(shared_store, "SELECT * FROM saves")) <= 2
    with Server("--no-index", store=shared_store) as server:
        assert flow(server) == edited and outcome(server) == (1, 0)


def test_the_entry_of_other_content_is_not_used(shared_store, expected):
    query(shared_store, "CREATE TABLE kept AS SELECT * FROM built_tables")
    with Server("--no-index", store=shared_store) as server:
        Map(server, "yard").patch({"op": "set_cells", "rect": [[0, 4], [60, 4]], "blocked": True}).ok()
        edited = flow(server)
    query(shared_store, "UPDATE built_tables SET file = kept.file, body = kept.body FROM kept")
    with Server("--no-index", store=shared_store) as server:
        assert flow(server) == edited != expected and outcome(server) == (0, 0)


@pytest.mark.parametrize("body", ["''", "substr(body, 1, length(body) - 1)",
                                  "set_bit(body, 999, 1 - get_bit(body, 999))"], ids=["empty", "short", "flipped"])
def test_a_damaged_entry_is_built_and_saved_again(shared_store, expected, body):
    query(shared_store, f"UPDATE built_tables SET body = {body}")
    for counts in (0, 1), (1, 0):
        with Server("--no-index", store=shared_store) as server:
            assert flow(server) == expected and outcome(server) == counts


def test_an_entry_over_the_limit_is_not_fetched(shared_store, expected):
    query(shared_store, "UPDATE built_tables SET body = body || CAST(repeat('0', 64 << 20) AS BYTEA)")
    with Server("--no-index", store=shared_store) as server:
        assert flow(server) == expected and outcome(server) == (0, 0)


def test_entries_go_with_their_versions_tables_and_maps(shared_store):
    names = ["deleted", "dropped", "edited", "kept", "redefined", "replaced"]
    with Server("--no-index", store=shared_store) as server:
        for x, name in enumerate(names):
            make_yard(server, name, goals=[[x, 0]])
    query(shared_store, "CREATE TABLE before AS SELECT file FROM built_tables")

    def survivors():
        return sorted(name for name, in query(shared_store, "SELECT map FROM built_tables JOIN before USING (file)"))

    assert survivors() == names
    with Server("--no-index", store=shared_store) as server:
        server.call("DELETE", "/v1/maps/deleted").ok()
        server.call("DELETE", "/v1/maps/dropped/tables/t").ok()
        Map(server, "edited").patch(set_cell(9, 9)).ok()
        Map(server, "redefined").table("t", {"type": "clusters"}).ok()
        server.put(OPEN_GRID, "replaced")
        eventually(lambda: survivors() == ["kept"])


def test_a_cache_that_hangs_holds_up_no_write_and_fails_no_query(shared_store, expected):
    with contextlib.closing(psycopg2.connect(shared_store)) as holder:
        holder.cursor().execute("LOCK TABLE navd.built_tables")
        with Server("--no-index", "--store-timeout", 600, store=shared_store) as server:
            assert flow(server) == expected and outcome(server) == (0, 0)
            Map(server, "yard").patch(set_cell(9, 9)).ok()
            Map(server, "yard").table("t", DEAR).ok()
            server.call("DELETE", "/v1/maps/yard").ok()
            holder.rollback()
    assert entries(shared_store) == []


def test_a_cache_that_refuses_entries_is_only_logged(shared_store, expected):
    query(shared_store, "DELETE FROM built_tables; ALTER TABLE built_tables ADD CHECK (false)")
    with Server("--no-index", store=shared_store) as server:
        assert flow(server) == expected
    assert len(logged(server, "table_not_saved")) == 1 and entries(shared_store) == []


def test_a_copy_leaves_it_behind(postgres, shared_store, expected):
    target = postgres.new_store()
    copy(shared_store, target)
    assert entries(shared_store) and not entries(target)
    with Server("--no-index", store=target) as server:
        assert flow(server) == expected and outcome(server) == (0, 0)
    postgres.recycle(target)


def test_a_database_from_before_the_cache_gains_one(shared_store):
    query(shared_store, FIXTURES[0].with_name("format-1-postgres.sql").read_text())
    assert entries(shared_store) is None
    with Server("--no-index", store=shared_store) as server:
        make_yard(server)
    assert ("yard", "t", 1) in entries(shared_store)
