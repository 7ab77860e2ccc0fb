"""A solve ends when it is told to, whatever the reader of its certificate does."""

import os
import signal
import subprocess
import threading

import pytest

from smallboard import CertificateError, Wong
from smallboard.proof.certificates import pipes
from smallboard.proof.certificates.checker import Checker
from smallboard_check import PROGRAM
from support import searching_solver

ENDLESS = Wong().position("8x8")


@pytest.fixture
def stopped_checkers(monkeypatch):
    start, processes = Checker.__init__, []

    def start_and_stop(self, *arguments):
        start(self, *arguments)
        self._process.send_signal(signal.SIGSTOP)
        processes.append(self._process)

    monkeypatch.setattr(Checker, "__init__", start_and_stop)
    return processes


@pytest.fixture
def little_grace(monkeypatch):
    monkeypatch.setattr(pipes, "SECONDS_OF_GRACE", 0.1)


@pytest.mark.usefixtures("little_grace")
@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("start", [ENDLESS, Wong().position("2x2")], ids=["writing", "waiting"])
def test_a_time_limit_ends_a_solve_whose_checker_has_stalled(start, threads, stopped_checkers):
    with pytest.raises(CertificateError, match="the checker has stalled"):
        searching_solver(threads=threads).solve(start, check=True, time_limit=0.5)
    assert [process.returncode for process in stopped_checkers] == [-signal.SIGKILL]


@pytest.mark.usefixtures("little_grace", "stopped_checkers")
def test_so_does_a_stop():
    stop = threading.Event()
    with pytest.raises(CertificateError, match="the checker has stalled"):
        searching_solver().solve(ENDLESS, check=True, stop=stop, on_progress=lambda _: stop.set())


def test_a_checker_that_wakes_gets_every_byte_in_order(stopped_checkers, tmp_path):
    reports = []

    def wake_in_a_while(progress):
        reports.append(progress)
        if len(reports) == 3:
            stopped_checkers[0].send_signal(signal.SIGCONT)

    start, file = Wong().position("6x5"), tmp_path / "proof"
    answer = searching_solver(threads=2).solve(
        start, check=True, certificate=file, on_progress=wake_in_a_while
    )
    assert (answer.score, answer.certified) == (0, True)
    assert subprocess.check_output([PROGRAM, file]).startswith(b"Verified")


@pytest.mark.usefixtures("little_grace")
def test_a_pipe_that_nobody_opens_or_reads_is_given_up(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(CertificateError, match="pipe has stalled"):
        searching_solver().solve(ENDLESS, certificate=pipe, time_limit=0)
    with os.fdopen(os.open(pipe, os.O_RDWR | os.O_NONBLOCK), "wb", buffering=0) as unread:
        while unread.write(bytes(4096)):
            pass
        with pytest.raises(CertificateError, match="pipe has stalled"):
            searching_solver().solve(ENDLESS, certificate=pipe, time_limit=0)
