"""Real gRPC servers, each with a channel to it."""

import grpc
import pytest
from grpc_health.v1 import health_pb2_grpc

from smallboard_service.v1 import solver_pb2_grpc
from support.servers import ServerProcess


class Server(ServerProcess):
    def __init__(self, *flags, **environment):
        super().__init__("serve", flags, environment)
        self.channel = grpc.insecure_channel(self.address, [("grpc.enable_http_proxy", 0)])
        self.stub = solver_pb2_grpc.SolverServiceStub(self.channel)
        self.health = health_pb2_grpc.HealthStub(self.channel)

    def close(self):
        self.channel.close()
        super().close()


@pytest.fixture(autouse=True)
def _no_token(monkeypatch):
    monkeypatch.delenv("SMALLBOARD_TOKEN", raising=False)


@pytest.fixture(scope="session")
def server():
    """A server with the default limits, shared by the tests. It searches for every answer."""
    with Server("--no-tables") as started:
        yield started


@pytest.fixture
def start_server():
    """Starts a server with the given flags and environment, to be used in a `with`."""
    return Server
