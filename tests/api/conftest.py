import pytest

from cluster import Postgres
from faults import FaultyServer
from indexing import IndexingServer
from navd import SHARED, Server
from schema import check_reply


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="keep the maps of the usual servers in PostgreSQL")
    parser.addoption("--index", choices=["on", "off"], help="give every map of the usual servers an index, or none")


@pytest.fixture(scope="session", autouse=True)
def replies_fit_the_schema():
    unchecked = Server.call

    def call(server, method, target, body=None, headers=None):
        reply = unchecked(server, method, target, body, headers)
        check_reply(method, target, reply)
        return reply

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Server, "call", call)
        yield


def usual_store(request):
    return request.getfixturevalue("postgres").new_store() if request.config.getoption("postgres") else "memory"


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture(scope="module")
def server(request):
    index = request.config.getoption("index")
    flags = ["--no-index"] if index == "off" else []
    kind = IndexingServer if index == "on" else Server
    with kind("--idle-timeout", 3600, *flags, store=usual_store(request)) as running:
        yield running


@pytest.fixture
def shared():
    """The folder of public maps and cases beside the checkout, which is not part of it."""
    if not SHARED.is_dir():
        pytest.skip("there is no ../shared with the public maps")
    return SHARED


@pytest.fixture
def faulty(request):
    with FaultyServer("--threads", 2, store=usual_store(request)) as running:
        yield running


@pytest.fixture
def store(tmp_path):
    return tmp_path / "navd.db"


@pytest.fixture
def shared_store(postgres):
    url = postgres.new_store()
    yield url
    postgres.recycle(url)


@pytest.fixture(params=["sqlite", "postgres"])
def any_store(request, store):
    return store if request.param == "sqlite" else request.getfixturevalue("shared_store")
