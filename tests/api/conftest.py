import pytest

from faults import FaultyServer
from navd import SHARED, Server


@pytest.fixture(scope="module")
def server():
    with Server("--idle-timeout", 3600) as running:
        yield running


@pytest.fixture
def shared():
    """The folder of public maps and cases beside the checkout, which is not part of it."""
    if not SHARED.is_dir():
        pytest.skip("there is no ../shared with the public maps")
    return SHARED


@pytest.fixture
def faulty():
    with FaultyServer("--threads", 2) as running:
        yield running


@pytest.fixture
def store(tmp_path):
    return tmp_path / "navd.db"
