"""Solves on a real scheduler and workers."""

import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from cluster_crashes import crash_and_resume
from cluster_support import wait_until

from smallboard import ClusterError, Ganymede, Table, Wong
from smallboard.search import coordinator
from smallboard.search.split import Split
from support import assert_sound, minimax, searching_solver

START = Wong().position("5x5")


def searches_running(cluster):
    def count(dask_worker):
        station = dask_worker.plugins.get("smallboard")
        return len(station._running) if station else 0

    return sum(cluster.client.run(count).values())


def test_every_game_and_option_agrees_with_minimax(cluster, late, monkeypatch):
    monkeypatch.setattr(coordinator, "QUICK_WORK", 0)
    monkeypatch.setattr(coordinator, "TASK_WORK", 4)
    solver = searching_solver(cluster=cluster.client)
    positions = list({(p.game, p.size): p for p in late}.values())[::2]
    with ThreadPoolExecutor(4) as callers:
        answers = list(callers.map(lambda p: solver.solve(p, line=False), positions))
    assert [answer.score for answer in answers] == list(map(minimax, positions))


def test_every_move_has_the_score_that_threads_give(cluster, small_tasks):
    position = Ganymede().position("4x4")
    remote = searching_solver(cluster=cluster.address).analyze(position)
    local = searching_solver().analyze(position)
    assert {v.move: v.score for v in remote.moves} == {v.move: v.score for v in local.moves}
    assert_sound(remote, local.score)


def test_workers_do_the_search_and_keep_their_tables(cluster):
    start = Ganymede().position("5x5")
    first, again = (searching_solver(cluster=cluster.client).solve(start) for _ in range(2))
    assert first.score == again.score == 2
    assert first.nodes > 100_000 > 3 * again.nodes


@pytest.mark.parametrize("cause", ["moot", "stop"])
def test_a_needless_test_stops_on_its_worker(cluster, monkeypatch, cause):
    """With this budget, each test of the 9x9 start would run for many seconds."""
    monkeypatch.setattr(coordinator, "TASK_WORK", 10**7)
    stop, collect = threading.Event(), coordinator.Coordinator._collect

    def collecting(self, futures):
        if not stop.is_set() and searches_running(cluster) == 2:
            stop.set()
            if cause == "moot":
                with monkeypatch.context() as patch:
                    patch.setattr(Split, "is_moot", True)
                    collect(self, [])
                wait_until(lambda: searches_running(cluster) == 0, seconds=2)
        collect(self, futures)

    monkeypatch.setattr(coordinator.Coordinator, "_collect", collecting)
    solver = searching_solver(cluster=cluster.client)
    answer = solver.solve(Ganymede().position("9x9"), stop=stop)
    assert (answer.timed_out, answer.outcome) == (True, "unknown")
    wait_until(lambda: searches_running(cluster) == 0, seconds=2)


def test_stopped_tasks_leave_only_true_bounds(cluster, small_tasks):
    solver = searching_solver(cluster=cluster.client)
    for hundredths in range(2, 14):
        assert_sound(solver.solve(START, time_limit=hundredths / 100), 1)
    assert solver.solve(START, line=False).score == 1


def test_a_checkpoint_serves_with_or_without_a_cluster(cluster, tmp_path):
    for name, writer, reader in [("a", cluster.client, None), ("b", None, cluster.client)]:
        options = {"checkpoint": tmp_path / name, "line": False}
        part = searching_solver(cluster=writer).solve(START, outcome_only=True, **options)
        cluster.forget()
        again = searching_solver(cluster=reader).solve(START, outcome_only=True, **options)
        assert (part.outcome, again.outcome, again.nodes) == ("black", "black", 0)
        assert searching_solver(cluster=reader).solve(START, **options).score == 1


def test_the_address_of_a_worker_is_refused(cluster):
    with pytest.raises(ClusterError, match="it is a Worker"):
        searching_solver(cluster=next(iter(cluster.workers)))


def test_the_command(cluster):
    command = [sys.executable, "-m", "smallboard", "solve", "wong", "5x5", "--no-tables", "--json"]
    done = subprocess.run([*command, "--cluster", cluster.address], capture_output=True, text=True)
    assert (done.returncode, json.loads(done.stdout)["score"], done.stderr) == (0, 1, "")


@pytest.mark.parametrize(("options", "bounds"), [([], (1, 1)), (["--at-least", "1"], (1, 25))])
def test_a_table_is_built_there(options, bounds, cluster, tmp_path):
    command = [sys.executable, "-m", "smallboard", "table", "build", "wong", "5x5", "--plies", "0"]
    output = tmp_path / "table.npz"
    subprocess.run([*command, *options, "-o", output, "--cluster", cluster.address], check=True)
    assert Table.open(output).lookup(START) == bounds
    assert any(cluster.client.run(lambda dask_worker: "smallboard" in dask_worker.plugins).values())


def test_killing_a_worker_and_then_the_coordinator_loses_no_finished_test(cluster):
    audit = crash_and_resume(cluster, Ganymede().position("5x5"), nodes=15_000, task_work=2000)
    assert (audit.score, audit.run_again) == (2, 0)
    assert 20 < audit.finished_before_kill < audit.finished - 20
