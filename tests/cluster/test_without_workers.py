"""What needs no running cluster."""

import shutil
import socket
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from cluster_simulation import record, simulate

import smallboard
from smallboard import ClusterError, Ganymede, OptionError, Wong
from smallboard.cli import main
from smallboard.cluster import link
from smallboard.cluster.engine_id import ENGINE_ID, engine_id
from smallboard.engine import game_for
from smallboard.engine.search import Search
from smallboard.engine.transposition import TranspositionTable
from smallboard.search import coordinator
from smallboard.search.branch import Branch, branches_of
from smallboard.search.split import Split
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


class OneIdleWorker:
    """It is the one that ran the task `home`."""

    count, budget_factor = 2, 1

    def __init__(self, home):
        self.home, self.started = home, []

    def has_room(self, near=None):
        return not self.started and near in (None, self.home)

    def start(self, work, near):
        self.started.append(near)


@pytest.mark.parametrize(("home", "taken"), [("deep", "deep"), ("new", "shallow")])
def test_a_worker_takes_its_own_tests_or_else_those_nearest_the_root(home, taken):
    def split(parent, found_by):
        made = Split([Branch((0, 0, 0), [0], 0.0)], 1, parent and (parent, parent.branches[0]))
        made.found_by = found_by
        if parent:
            parent.parts.append(made)
        return made

    root = split(None, "shallow")
    split(split(root, "deep"), "deepest")
    crew = OneIdleWorker(home)
    coordinator.Coordinator(object, 1, Watch(None, None), None, lambda _: crew)._hand_out(root)
    assert crew.started == [taken]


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
