"""`navd copy`, and the PostgreSQL stores and URLs that are refused."""

import shutil

import pytest

from cluster import query
from navd import ROOT, Map, Server
from test_server_store import sql
from wire import OPEN_GRID, everything, refusal, run_navd, set_cell

FIXTURES = sorted((ROOT / "tests/api/fixtures").glob("format-*.db"))


def copy(source, target):
    run = run_navd("copy", "--from", source, "--to", target)
    assert (run.returncode, run.stderr) == (0, "") and run.stdout.startswith("copied ")


def refused_copy(source, target):
    run = run_navd("copy", "--from", source, "--to", target)
    assert run.returncode == 1 and run.stderr.count("\n") == 1, run
    return run.stderr


def rows(store):
    return [sorted(sql(store, f"SELECT * FROM {table}")) for table in ("maps", "versions", "tables", "receipts")]


def summaries(server):
    return [{**each, "tables": 0, "bytes": 0} for each in server.call("GET", "/v1/maps").ok()["maps"]]


@pytest.fixture
def filled(store, shared_store):
    shutil.copy(FIXTURES[0].with_name("format-1.db"), store)
    copy(store, shared_store)
    return shared_store


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
def test_a_store_goes_into_postgresql_and_comes_back_row_for_row(fixture, store, shared_store, tmp_path):
    shutil.copy(fixture, store)
    copy(store, shared_store)
    assert store.read_bytes() == fixture.read_bytes()
    copy(shared_store, tmp_path / "back.db")
    assert rows(tmp_path / "back.db") == rows(store)
    with Server(store=tmp_path / "back.db") as embedded, Server(store=shared_store) as shared:
        assert summaries(shared) == summaries(embedded)
        for each in summaries(shared):  # an unasked index is listed only once its map is loaded
            Map(shared, each["name"]).get().ok()
        assert everything(shared) == everything(embedded) != {}


def test_the_schema_of_format_1_opens(store, shared_store):
    """The fixture is pg_dump's of a copy of format-1.db."""
    query(shared_store, FIXTURES[0].with_name("format-1-postgres.sql").read_text())
    shutil.copy(FIXTURES[0].with_name("format-1.db"), store)
    with Server(store=store) as embedded, Server(store=shared_store) as shared:
        assert everything(shared) == everything(embedded) != {}
        assert Map(shared, "town").patch(set_cell(1, 1), headers={"Idempotency-Key": "k"}).ok()["version"] == 4


def test_a_copy_carries_on_with_its_keys_and_versions_and_can_be_taken_while_it_serves(filled, tmp_path):
    with Server(store=filled) as server:
        repeated = server.call("PATCH", "/v1/maps/roads", b'{"edits":[{"op":"set_node","id":"d","enabled":true}]}',
                               {"Idempotency-Key": "open-d"})
        assert repeated.ok()["version"] == 2
        assert server.put(OPEN_GRID, "dungeon").summary["version"] == 3
        Map(server, "town").clone().patch(set_cell(1, 1)).ok()
        copy(filled, tmp_path / "backup.db")
        with Server(store=tmp_path / "backup.db") as restored:
            assert everything(restored) == everything(server)


def test_a_copy_overwrites_nothing_and_invents_nothing(filled, store, tmp_path):
    before = rows(store)
    assert "has been used" in refused_copy(store, filled) and "has been used" in refused_copy(filled, store)
    assert rows(store) == before
    assert "--from" in refused_copy(tmp_path / "absent.db", tmp_path / "new.db")
    assert "keeps nothing" in refused_copy(store, "memory")
    assert list(tmp_path.iterdir()) == [store]
    with Server(store=store):
        assert "in use" in refused_copy(store, tmp_path / "new.db")
    for flags in (["copy"], ["copy", "--from", store], ["--from", store, "--to", store]):
        assert "navd copy --from STORE --to STORE" in run_navd(*flags).stderr


@pytest.mark.parametrize("spoil", ["UPDATE tables SET name = name || 'x'",
                                   "DELETE FROM versions WHERE map = 'town' AND version = 2"])
def test_a_damaged_store_is_not_half_copied(store, shared_store, spoil):
    shutil.copy(FIXTURES[0].with_name("format-1.db"), store)
    assert "no navd store" in refused_copy(shared_store, store)
    sql(store, spoil)
    assert "damaged" in refused_copy(store, shared_store)
    assert rows(shared_store) == [[]] * 4


@pytest.mark.parametrize("spoil", ["UPDATE versions SET body = body || 'x' WHERE map = 'town'",
                                   "UPDATE tables SET upkeep = 0, name = name || 'x' WHERE map = 'town'",
                                   "DELETE FROM versions WHERE map = 'town' AND version = 2",
                                   "DELETE FROM versions WHERE map = 'town' AND version = 3"])
def test_a_damaged_map_is_refused_alone_and_can_be_replaced(filled, spoil):
    query(filled, spoil)
    with Server(store=filled) as server:
        for reply in (Map(server, "town").get(), server.call("PUT", "/v1/maps/twin", {"clone": "town"})):
            assert "damaged" in reply.problem(503, "store_unavailable")["detail"]
        assert Map(server, "roads").path("a", "c")["cost"] == 5
        assert server.put(OPEN_GRID, "town").summary["version"] == 4


def test_a_schema_that_is_newer_or_not_navds_is_refused(filled):
    query(filled, "UPDATE format SET number = 99")
    assert "format 99, which is newer" in refusal("--store", filled)
    query(filled, "DROP TABLE format")
    assert "not a navd store" in refusal("--store", filled)


@pytest.mark.parametrize("url, message", [
    ("postgresql://navd:SECRET@{here}/postgres", "password authentication failed"),
    ("postgres://{here}/postgres?user=navd&password=SECRET", "password authentication failed"),
    ("postgresql://navd:SECRET%zz@{here}/postgres", "not of the form"),
    ("postgresql://navd:a@SECRET@{here}/postgres", "%40"),
    ("postgresql://127.0.0.1:SECRET/SECRET@{here}/postgres", "%2F"),
    ("postgresql://{here}/postgres?password=a&SECRET=b", "%26"),
    ("postgresql://127.0.0.1:SECRET", "not of the form"),
    ("mysql://navd:SECRET@{here}/postgres", "a postgresql:// URL"),
])
def test_no_refusal_shows_a_password(postgres, store, url, message):
    url = url.format(here=f"127.0.0.1:{postgres.port}")
    said = [refusal("--store", url), refused_copy(url, store), refusal(url), refusal(f"--stroe={url}")]
    assert message in said[0] and message in said[1] and "SECRET" not in "".join(said)
