"""A Dask scheduler and its workers, as processes on loopback."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import psutil
from distributed import Client, Security

_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
_SETTINGS = {
    "DASK_LOGGING__DISTRIBUTED": "error",
    # As docs/guide/clusters.md advises.
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "500ms",
}


def wait_until(condition: Callable[[], object], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {seconds} s")
        time.sleep(0.01)


class Cluster:
    """`tls` is the files of the authority, the certificate and the key."""

    def __init__(self, workers: int = 0, memory: str = "4GiB", tls: Sequence[str] = ()) -> None:
        self.workers: dict[str, subprocess.Popen[bytes]] = {}
        self._memory = memory
        self._flags = [*_LOOPBACK]
        security = None
        if tls:
            authority, certificate, key = tls
            self._flags += ["--tls-ca-file", authority, "--tls-cert", certificate, "--tls-key", key]
            self._flags += ["--protocol", "tls"]
            security = Security(
                tls_ca_file=authority, tls_client_cert=certificate, tls_client_key=key
            )
        with ExitStack() as self._stack:
            self._folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory()))
            file = self._folder / "scheduler.json"
            self.scheduler = self._dask("scheduler", "--port", "0", "--scheduler-file", str(file))
            wait_until(lambda: file.exists() and file.read_text().endswith("}"))
            self.address: str = json.loads(file.read_text())["address"]
            self.client = Client(self.address, security=security, set_as_default=False)
            self._stack.callback(self.client.close)
            self.add_workers(workers)
            self._stack = self._stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def add_workers(self, count: int = 1, threads: int = 1, **environment: str) -> list[str]:
        """Returns their addresses, once they have joined."""
        flags = ["--no-nanny", "--nthreads", str(threads), "--memory-limit", self._memory]
        flags += ["--local-directory", str(self._folder)]
        started = [self._dask("worker", self.address, *flags, **environment) for _ in range(count)]
        before = set(self.client.nthreads())
        wait_until(lambda: len(set(self.client.nthreads()) - before) == count)
        pids = self.client.run(os.getpid, on_error="ignore")
        by_pid = {pid: address for address, pid in pids.items()}
        self.workers |= {by_pid[process.pid]: process for process in started}
        return [by_pid[process.pid] for process in started]

    def forget(self) -> None:
        """Empty the workers' transposition tables."""
        self.client.run(lambda dask_worker: bool(dask_worker.plugins.pop("smallboard", None)))

    def cpu_seconds(self) -> float:
        """Those of the scheduler and the workers together."""
        processes = (self.scheduler, *self.workers.values())
        return sum(sum(psutil.Process(p.pid).cpu_times()[:2]) for p in processes)

    def _dask(self, *arguments: str, **environment: str) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *self._flags],
            env=os.environ | _SETTINGS | environment,
            cwd=self._folder,
        )
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        return process
