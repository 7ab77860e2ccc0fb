"""Real servers on loopback, started as a user starts one."""

import http.client
import os
import select
import subprocess
import sys
import threading
from contextlib import closing

import grpc
from grpc_health.v1 import health_pb2_grpc
from prometheus_client.parser import text_string_to_metric_families

from smallboard_service.v1 import solver_pb2_grpc

# Far more than any step needs, and less than a search that was left running would take.
PATIENCE = 30


class ServerProcess:
    """Runs `smallboard COMMAND` on a free port until it is closed."""

    def __init__(self, command, flags, environment):
        arguments = [command, "--port", "0", "--memory", "64M", *map(str, flags)]
        self.process = subprocess.Popen(
            [sys.executable, "-m", "smallboard", *arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | {"SMALLBOARD_TOKEN": ""} | environment,
        )
        self._log = bytearray()
        self._logged = threading.Condition()
        os.set_blocking(self.process.stderr.fileno(), False)
        self._reader = threading.Thread(target=self._follow_log, daemon=True)
        self._reader.start()
        self.address = self.announced("listening")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        with self.process:
            self.process.kill()
            self._reader.join()
            assert "Traceback" not in self.log()

    def announced(self, what):
        """The address in the next line of output."""
        line = self.process.stdout.readline().decode()
        assert line.startswith(f"{what} on 127.0.0.1:"), self.log()
        return line.split()[-1]

    def log(self):
        with self._logged:
            self._read_log()
            return self._log.decode()

    def await_log(self, text, count=1):
        with self._logged:
            found = self._logged.wait_for(lambda: self._log.count(text.encode()) >= count, PATIENCE)
        assert found, self.log()

    def _follow_log(self):
        while select.select([self.process.stderr], [], []) and self._read_log():
            pass

    def _read_log(self):
        """Take in what has been written. False once there can be no more."""
        with self._logged:
            if self.process.stderr.closed:
                return False
            written = self.process.stderr.raw.read()
            self._log += written or b""
            self._logged.notify_all()
        return written != b""


def get(address, path, headers=None):
    """The status and the text of a page."""
    with closing(http.client.HTTPConnection(address, timeout=PATIENCE)) as connection:
        connection.request("GET", path, headers=headers or {})
        response = connection.getresponse()
        return response.status, response.read().decode()


def scrape(address, headers=None):
    """The metrics by name and label values, as in ``metrics["smallboard_calls_total", ...]``."""
    status, text = get(address, "/metrics", headers)
    assert status == 200
    return {
        (sample.name, *sample.labels.values()) if sample.labels else sample.name: sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }


class GrpcServer(ServerProcess):
    """`smallboard serve`, with a channel to it."""

    def __init__(self, *flags, **environment):
        super().__init__("serve", flags, environment)
        self.channel = grpc.insecure_channel(self.address, [("grpc.enable_http_proxy", 0)])
        self.stub = solver_pb2_grpc.SolverServiceStub(self.channel)
        self.health = health_pb2_grpc.HealthStub(self.channel)

    def close(self):
        self.channel.close()
        super().close()
