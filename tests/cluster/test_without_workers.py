"""What needs no running cluster."""

import shutil
import socket
import sys
import time
from concurrent.futures import Future
from contextlib import closing
from pathlib import Path

import pytest
from cluster_simulation import record, simulate

import smallboard
from smallboard import ClusterError, Ganymede, OptionError, Wong
from smallboard.cli import main
from smallboard.cluster import link
from smallboard.cluster.crew import ClusterCrew
from smallboard.cluster.engine_id import ENGINE_ID, engine_id
from smallboard.cluster.messages import Receipt
from smallboard.engine import game_for
from smallboard.engine.journal import Journal
from smallboard.engine.search import Search
from smallboard.engine.transposition import TranspositionTable
from smallboard.search import coordinator
from smallboard.search.branch import Branch, branches_of
from smallboard.search.split import Split
from smallboard.search.task import Report, Task
from smallboard.search.watch import Watch
from support import searching_solver


@pytest.mark.parametrize("listens", [False, True], ids=["closed", "silent"])
def test_an_unreachable_scheduler_is_an_error_in_time(listens, monkeypatch):
    monkeypatch.setattr(link, "_SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listens:
            port.listen()
        began = time.monotonic()
        with pytest.raises(ClusterError, match="cannot reach a Dask scheduler"):
            searching_solver(cluster=f"tcp://127.0.0.1:{port.getsockname()[1]}")
    assert time.monotonic() - began < 3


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
    for module in ("link", "crew"):
        monkeypatch.delitem(sys.modules, f"smallboard.cluster.{module}", raising=False)
    assert main(["solve", "wong", *arguments, "--cluster", "unused"]) == 2
    assert cause in capsys.readouterr().err


def test_every_source_counts_in_the_engine_id_and_none_may_be_missing(tmp_path):
    package = shutil.copytree(Path(smallboard.__file__).parent, tmp_path / "smallboard")
    assert engine_id(package) == ENGINE_ID
    sources = [
        path for path in package.glob("engine/**/*") if path.suffix in (".pyx", ".pxd", ".h")
    ]
    assert len(sources) > 20
    for path in [*sources, package / "search/task.py"]:
        text = path.read_text()
        path.write_text(text + " ")
        assert engine_id(package) != ENGINE_ID
        path.unlink()
        with pytest.raises(ClusterError, match=f"lacks .*{path.name}"):
            engine_id(package)
        path.write_text(text)


class TwoWorkers:
    """A link whose tasks end when the test says so."""

    address = "nowhere"

    def __init__(self):
        self.sent = []

    def send(self, worker, order):
        self.sent.append((worker, order))
        return Future()

    def is_refused(self, _worker):
        return False


def test_a_task_goes_to_the_worker_that_split_it_with_the_pages_of_the_others():
    position, link = Wong().position("5x5"), TwoWorkers()
    searches = [Search(game_for(position), TranspositionTable(1 << 20)) for _ in range(2)]
    crew, work = ClusterCrew(link, position, searches[0], False), Task([], 1, 1, 1)
    crew._follow({"first": 1, "second": 1})
    first, second = crew.start(work, None), crew.start(work, None)
    searches[1].journal = Journal(25)
    searches[1].test(searches[1].game.node(position), 1, 1000)
    page = searches[1].journal.take()
    for future, its_page in ((first, page), (second, b"")):
        future.set_result(Receipt(Report([], None, []), its_page, "search", 0))
        crew.collect(future)
    crew.start(work, second)
    crew.start(work, second)
    assert page
    assert [(to, order.pages) for to, order in link.sent[2:]] == [("second", [page]), ("first", [])]


def test_an_ordering_that_is_cut_short_frees_its_thread(monkeypatch):
    def endless(search, **_):
        while not search.stopped:
            time.sleep(0.001)

    monkeypatch.setattr(coordinator, "branches_to_prove", endless)
    position, table = Wong().position("7x7"), TranspositionTable(1 << 20)
    watch = Watch(None, None)
    leader = coordinator.Coordinator(lambda: Search(game_for(position), table), 1, watch, None)
    node = leader.search.game.node(position)
    with closing(leader):
        with watch.allowing(0.2):
            leader.reorder(node, branches_of(leader.search, node, 0), 1)
            pytest.fail("the ordering was not cut short")
        assert leader.threads.has_room


def test_the_simulation_gives_one_worker_the_recorded_time(small_tasks):
    recording = record(Ganymede().position("5x5"))
    one, many = (simulate(recording, workers, 0, 0) for workers in (1, 16))
    assert one == pytest.approx(recording.seconds)
    assert one / 16 < many < one / 2
    assert simulate(recording, 16, 0.01, 0.001) > many


class IdleCrew:
    count, budget_factor, least_share, has_room = 100, 1, 0.5, True

    def __init__(self):
        self.sizes = []

    def start(self, work, _near):
        self.sizes.append(len(work.nodes))
        return Future()


@pytest.mark.parametrize(
    ("work_of_first", "sizes"), [(None, [1] * 9), (10**6, [1] * 59), (4000, [25, 25, 9])]
)
def test_a_large_crew_gets_cheap_tests_in_batches_and_few_early(work_of_first, sizes):
    split, crew = Split([Branch((n, 0, 0), [n], -5.0) for n in range(60)], 1), IdleCrew()
    if work_of_first:
        split.settle(split.waiting.popleft(), 0, work_of_first)
    coordinator.Coordinator(object, 1, Watch(None, None), None, lambda *_: crew)._hand_out(split)
    assert crew.sizes == sizes
