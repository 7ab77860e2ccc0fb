"""Real web servers on loopback, started as a user starts one."""

import http.client
import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from itertools import count

import pytest

# These need Chromium, so they run only when named, as .ci/browser names them.
collect_ignore = ["browser"]


class WebServer:
    def __init__(self, log_file, flags, token=None):
        self._log_file = log_file
        environment = os.environ | {"SMALLBOARD_TOKEN": token or ""}
        command = [sys.executable, "-m", "smallboard", "web", "--port", "0"]
        with log_file.open("w") as log:
            self.process = subprocess.Popen(
                [*command, "--threads", "1", "--memory", "64M", *map(str, flags)],
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                env=environment,
            )
        ready = self.process.stdout.readline()
        assert ready.startswith("listening on 127.0.0.1:"), self.log()
        self.address = ready.split()[-1]
        self.port = int(self.address.split(":")[1])
        self.url = f"http://{self.address}/"

    def close(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        assert "Traceback" not in self.log()

    def send(self, path, body=None, headers=None):
        """The connection of a request that has been sent: a POST if it has a body."""
        connection = http.client.HTTPConnection(self.address, timeout=20)
        data = json.dumps(body) if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", path, data, headers or {})
        return connection

    def fetch(self, path, body=None, headers=None):
        with closing(self.send(path, body, headers)) as connection:
            response = connection.getresponse()
            response.text = response.read().decode()
        return response

    def call(self, method, body, headers=None):
        """The status and the last reply."""
        response = self.fetch(f"/v1/{method}", body, headers)
        return response.status, json.loads(response.text.splitlines()[-1])

    def log(self):
        return self._log_file.read_text()

    def await_log(self, text):
        give_up = time.monotonic() + 10
        while text not in self.log():
            assert time.monotonic() < give_up, self.log()
            time.sleep(0.01)


@pytest.fixture(scope="session")
def web(tmp_path_factory):
    """A server shared by the tests."""
    flags = ["--allow-host", "Board.example"]
    with closing(WebServer(tmp_path_factory.mktemp("web") / "log", flags)) as server:
        yield server


@pytest.fixture
def start_web(tmp_path):
    """Starts a server with the given flags, which lasts until the end of the test."""
    logs = (tmp_path / f"log{number}" for number in count())
    with ExitStack() as stack:
        yield lambda *flags, token=None: stack.enter_context(
            closing(WebServer(next(logs), flags, token))
        )
