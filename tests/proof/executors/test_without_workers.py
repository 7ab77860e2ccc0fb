"""What needs no running cluster."""

import shutil
import socket
import sys
from concurrent.futures import Future
from pathlib import Path

import pytest

import smallboard
from smallboard import ClusterError, Ganymede, OptionError, Wong
from smallboard.cli import main
from smallboard.engine import game_for
from smallboard.engine.identity import engine_name, source_hash
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.journal import Journal
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.proof.executors.dask import link
from smallboard.proof.executors.dask.executor import DaskExecutor
from smallboard.proof.executors.dask.messages import Receipt
from smallboard.proof.job import Job, Report
from support import searching_solver
from support.simulation import record, simulate


@pytest.mark.parametrize("listens", [False, True], ids=["closed", "silent"])
def test_an_unreachable_scheduler_is_an_error(listens, monkeypatch):
    monkeypatch.setattr(link, "_SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listens:
            port.listen()
        with pytest.raises(ClusterError, match="cannot reach a Dask scheduler"):
            searching_solver(cluster=f"tcp://127.0.0.1:{port.getsockname()[1]}")


@pytest.mark.parametrize("address", ["", 8786, "nonsense://127.0.0.1:1", "tcp://127.0.0.1:port"])
def test_a_bad_address_is_refused(address):
    with pytest.raises(OptionError, match="address"):
        searching_solver(cluster=address)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--file", "-"], "--cluster is for one position"),
        (["4x4", "--server", "unused"], "contradict"),
        (["4x4"], 'pip install ".[cluster]"'),
    ],
)
def test_what_the_command_refuses(arguments, cause, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    for module in ("link", "roster", "executor"):
        monkeypatch.delitem(sys.modules, f"smallboard.proof.executors.dask.{module}", raising=False)
    assert main(["solve", "wong", *arguments, "--cluster", "unused"]) == 2
    assert cause in capsys.readouterr().err


def test_every_source_counts_in_the_engine_name_and_none_may_be_missing(tmp_path):
    package = shutil.copytree(Path(smallboard.__file__).parent, tmp_path / "smallboard")
    sound = source_hash(package)
    assert engine_name().endswith(sound)
    next(package.glob("engine/networks/weights/*.bin")).write_text("they only order moves")
    assert source_hash(package) == sound
    sources = [
        path for path in package.glob("engine/**/*") if path.suffix in (".pyx", ".pxd", ".h")
    ]
    assert len(sources) > 20
    for path in [*sources, package / "proof/job.py"]:
        text = path.read_text()
        path.write_text(text + " ")
        assert source_hash(package) != sound
        path.unlink()
        with pytest.raises(FileNotFoundError, match=f"lacks .*{path.name}"):
            source_hash(package)
        path.write_text(text)


class TwoWorkers:
    """A link whose jobs end when the test says so."""

    address = "nowhere"

    def __init__(self):
        self.sent = []

    def send(self, worker, order):
        self.sent.append((worker, order))
        return Future()

    def is_refused(self, _worker):
        return False


def test_a_job_goes_to_the_worker_that_began_its_test_with_the_pages_of_the_others():
    position, link = Wong().position("5x5"), TwoWorkers()
    searches = [Search(game_for(position), TranspositionTable(1 << 20)) for _ in range(2)]
    executor, job = DaskExecutor(link, position, searches[0]), Job([], 1, 1, 1, 0, None)
    executor._follow({"first": 1, "second": 1})
    futures = executor.start(job, None), executor.start(job, None)
    searches[1].journal = Journal(25)
    searches[1].test(searches[1].game.node(position), 1, 10_000)
    page, runners = searches[1].journal.take(), []
    for future, its_page in zip(futures, (page, b""), strict=True):
        future.set_result(Receipt(Report([], page=its_page), "search", 0))
        runners.append(executor.collect(future).runner)
    executor.start(job, runners[1])
    executor.start(job, runners[1])
    assert page
    assert [(to, order.page) for to, order in link.sent[2:]] == [("second", page), ("first", b"")]


def test_the_simulation_gives_one_worker_the_recorded_time(small_jobs):
    recording = record(Ganymede().position("5x5"), 2, workers=16)
    # The clock's own noise must not decide this test.
    recording.costs = {test: result.work for test, result in recording.results.items()}
    recording.seconds = recording.work
    one, many = (simulate(recording, workers, 0, 0) for workers in (1, 16))
    assert one.seconds == pytest.approx(recording.seconds, rel=0.1)
    assert 3 < many.useful_seconds / many.seconds <= 16
    assert simulate(recording, 16, 100, 10).seconds > many.seconds
