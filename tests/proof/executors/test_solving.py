"""Solves on a real scheduler and workers."""

import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster

from smallboard import ClusterError, Ganymede, Table, Wong
from smallboard.proof import coordinator
from support import assert_sound, minimax, searching_solver
from support.cluster import wait_until
from support.crashes import crash_and_resume

START = Wong().position("5x5")


def searches_running(cluster):
    def count(dask_worker):
        station = dask_worker.plugins.get("smallboard")
        return len(station._running) if station else 0

    return sum(cluster.client.run(count).values())


def test_every_game_and_option_agrees_with_minimax(cluster, late, tiny_jobs, monkeypatch):
    monkeypatch.setattr(coordinator, "INLINE_WORK", 0)
    solver = searching_solver(cluster=cluster.client)
    positions = list({(p.game, p.size): p for p in late}.values())[::2]
    with ThreadPoolExecutor(4) as callers:
        answers = list(callers.map(lambda p: solver.solve(p, line=False), positions))
    assert [answer.score for answer in answers] == list(map(minimax, positions))


def test_every_move_has_the_score_that_threads_give(cluster, small_jobs):
    position = Ganymede().position("4x4")
    remote = searching_solver(cluster=cluster.address).analyze(position)
    local = searching_solver().analyze(position)
    assert {v.move: v.score for v in remote.moves} == {v.move: v.score for v in local.moves}
    assert_sound(remote, local.score)


def test_workers_do_the_search_and_keep_their_tables(cluster):
    start = Ganymede().position("6x5")
    first, again = (searching_solver(cluster=cluster.client).solve(start) for _ in range(2))
    assert first.score == again.score == 2
    assert first.nodes > max(100_000, 3 * again.nodes)


def test_a_stopped_solve_stops_its_searches_on_the_workers(cluster, monkeypatch):
    """With this budget, a test of the 9x9 start would run for hours."""
    monkeypatch.setattr(coordinator, "LEAST_BUDGET", 10**11)
    monkeypatch.setattr(coordinator, "MOST_BUDGET", 10**11)
    monkeypatch.setattr("smallboard.solving.full.driver.Driver.order_moves", lambda *_: False)
    monkeypatch.setattr("smallboard.solving.full.driver.WORK_BEFORE_BOUNDS", 10**12)
    stop = threading.Event()
    answer = searching_solver(cluster=cluster.client).solve(
        Ganymede().position("9x9"),
        stop=stop,
        on_progress=lambda _: searches_running(cluster) and stop.set(),
    )
    assert (answer.timed_out, answer.outcome) == (True, "unknown")
    wait_until(lambda: searches_running(cluster) == 0)


def test_jobs_leave_nothing_on_the_scheduler(cluster, small_jobs):
    def held(dask_scheduler):
        spans = dask_scheduler.extensions["spans"].spans.values()
        records = sum(
            1 + len(span.groups) + len((span.metadata or {}).get("collections", ()))
            for span in spans
        )
        return len(dask_scheduler.tasks), records, dask_scheduler.n_tasks

    _, records, jobs = cluster.client.run_on_scheduler(held)
    searching_solver(cluster=cluster.client).solve(Wong().position("6x5"), line=False)
    wait_until(lambda: cluster.client.run_on_scheduler(held)[0] == 0)
    _, records_after, jobs_after = cluster.client.run_on_scheduler(held)
    assert jobs_after - jobs > 40
    assert records_after - records <= 3


def test_a_cluster_that_starts_workers_on_demand_gets_work_and_grows(monkeypatch):
    monkeypatch.setattr("smallboard.proof.executors.dask.roster._SECONDS_BEFORE_GROWING", 0)
    options = {"processes": False, "protocol": "tcp", "dashboard_address": None, "memory_limit": 0}
    with (
        LocalCluster(n_workers=0, threads_per_worker=1, host="127.0.0.1", **options) as local,
        Client(local, set_as_default=False) as client,
    ):
        local.adapt(minimum=0, maximum=2, interval="50ms")
        stop = threading.Event()
        answer = searching_solver(cluster=client).solve(
            Wong().position("7x7"),
            stop=stop,
            on_progress=lambda _: len(client.nthreads()) == 2 and stop.set(),
        )
        assert answer.timed_out
        wait_until(lambda: not client.nthreads())


def test_stopped_jobs_leave_only_true_bounds(cluster, small_jobs):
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


def test_killing_a_worker_and_then_the_coordinator_loses_no_saved_test(cluster):
    audit = crash_and_resume(cluster, Ganymede().position("5x5"), nodes=10_000, budget=3000)
    assert (audit.score, audit.run_again) == (2, 0)
    assert 20 < audit.saved_before_kill < audit.saved - 20
