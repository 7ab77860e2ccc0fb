"""Real servers on loopback, started as a user starts one."""

import os
import subprocess
import sys
import time

import grpc
import pytest
from grpc_health.v1 import health_pb2_grpc

from smallboard_service.v1 import solver_pb2_grpc


class Server:
    def __init__(self, log_file, flags, environment=None):
        self._log_file = log_file
        inherited = {k: v for k, v in os.environ.items() if k != "SMALLBOARD_TOKEN"}
        command = [sys.executable, "-m", "smallboard", "serve", "--port", "0", "--memory", "64M"]
        with log_file.open("w") as log:
            self.process = subprocess.Popen(
                [*command, *map(str, flags)],
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                env=inherited | (environment or {}),
            )
        ready = self.process.stdout.readline()
        assert ready.startswith("listening on 127.0.0.1:"), self.log()
        self.address = ready.split()[-1]
        self.channel = grpc.insecure_channel(self.address)
        self.stub = solver_pb2_grpc.SolverServiceStub(self.channel)
        self.health = health_pb2_grpc.HealthStub(self.channel)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.channel.close()
        self.process.kill()
        self.process.communicate()
        assert "Traceback" not in self.log()

    def log(self):
        return self._log_file.read_text()

    def await_log(self, text, count=1):
        give_up = time.monotonic() + 20
        while self.log().count(text) < count:
            assert time.monotonic() < give_up, self.log()
            time.sleep(0.01)


@pytest.fixture(autouse=True)
def _no_token(monkeypatch):
    monkeypatch.delenv("SMALLBOARD_TOKEN", raising=False)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A server with the default limits, shared by the tests. It searches for every answer."""
    with Server(tmp_path_factory.mktemp("server") / "log", ["--no-tables"]) as started:
        yield started


@pytest.fixture
def start_server(tmp_path):
    """Starts a server with the given flags and environment, to be used in a `with`."""
    return lambda *flags, **environment: Server(tmp_path / "log", flags, environment)
