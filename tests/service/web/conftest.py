"""Real web servers, and calls to them."""

import http.client
import json
from contextlib import ExitStack, closing

import pytest

from support.servers import PATIENCE, ServerProcess

# These need Chromium, so they run only when named, as .ci/browser names them.
collect_ignore = ["browser"]


class WebServer(ServerProcess):
    def __init__(self, *flags, token=None):
        super().__init__("web", ["--threads", 1, *flags], {"SMALLBOARD_TOKEN": token or ""})
        self.port = int(self.address.split(":")[1])
        self.url = f"http://{self.address}/"

    def send(self, path, body=None, headers=None):
        """The connection of a request that has been sent: a POST if it has a body."""
        connection = http.client.HTTPConnection(self.address, timeout=PATIENCE)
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


@pytest.fixture(scope="session")
def web():
    """A server shared by the tests."""
    flags = ["--allow-host", "Board.example", "--allow-origin", "HTTPS://Games.example:443/"]
    with WebServer(*flags) as server:
        yield server


@pytest.fixture
def start_web():
    """Starts a server with the given flags, which lasts until the end of the test."""
    with ExitStack() as stack:
        yield lambda *flags, token=None: stack.enter_context(WebServer(*flags, token=token))
