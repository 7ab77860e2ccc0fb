"""Real gRPC servers, each with a channel to it."""

import pytest

from support.servers import GrpcServer


@pytest.fixture(autouse=True)
def _no_token(monkeypatch):
    monkeypatch.delenv("SMALLBOARD_TOKEN", raising=False)


@pytest.fixture(scope="session")
def server():
    """A server with the default limits, shared by the tests. It searches for every answer."""
    with GrpcServer("--no-tables") as started:
        yield started


@pytest.fixture
def start_server():
    """Starts a server with the given flags and environment, to be used in a `with`."""
    return GrpcServer
