import socket
import tempfile
from pathlib import Path

import pytest
from world import World


@pytest.fixture(scope="session", autouse=True)
def only_loopback():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run these through `task e2e`"


@pytest.fixture
def world():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        world = World(Path(folder) / "home")
        world.build()
        yield world


@pytest.fixture
def guarded(world):
    world.sh("$HH install --yes --agent claude")
    return world
