import random
import resource
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from smallboard import CheckpointError, Ganymede, Side, Table, Wong
from smallboard.games.grid import cells
from smallboard.search.checkpoint import Checkpoint
from smallboard.search.coordinator import Coordinator
from support import SLIDES, searching_solver

KEPT = Path(__file__).parent / "kept" / "wong-5x5-format-1.checkpoint"
START = Wong().position("5x5")


def rows(path, position=START):
    with closing(Checkpoint(path, position)) as checkpoint:
        return list(checkpoint.rows())


def command(path, *position):
    options = ["--no-tables", "--threads", "1", "--checkpoint", str(path)]
    return [sys.executable, "-m", "smallboard", "solve", *position, *options]


@pytest.fixture
def path(tmp_path):
    """A copy of a finished checkpoint in the first format, which must open for ever."""
    return Path(shutil.copy(KEPT, tmp_path / "work.checkpoint"))


def assert_refused_and_untouched(path, position, cause):
    before = path.read_bytes()
    with pytest.raises(CheckpointError, match=cause):
        searching_solver().solve(position, checkpoint=path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_the_first_format_opens_whole_and_spares_the_work(path):
    with closing(sqlite3.connect(path)) as database:
        [(count,)] = database.execute("SELECT count(*) FROM bounds")
    assert len(rows(path)) == count > 10
    resumed = searching_solver().solve(START, checkpoint=path, line=False)
    assert resumed.score == 1
    assert resumed.nodes < searching_solver().solve(START, line=False).nodes / 10


@pytest.mark.parametrize("memory", ["1K", "16M"])
def test_a_stopped_solve_resumes(tmp_path, small_tasks, memory):
    start, path = Ganymede().position("5x4"), tmp_path / "work"
    for attempt in range(1, 200):
        solver = searching_solver(threads=2, memory=memory)
        answer = solver.solve(start, checkpoint=path, time_limit=0.005 * attempt, line=False)
        assert answer.lower <= 3 <= answer.upper
        if not answer.timed_out:
            break
    assert attempt > 1
    assert answer.score == 3
    again = searching_solver().solve(start, checkpoint=path, line=False)
    assert again.score == 3
    assert again.nodes < searching_solver().solve(start, line=False).nodes / 2


@pytest.mark.parametrize(
    "other", [Wong().position("5x4"), Wong(3).position("5x5"), Ganymede().position("5x5")], ids=repr
)
def test_other_rules_are_refused(path, other):
    assert_refused_and_untouched(path, other, "is for 'wong 5x5 drops=4'")


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("UPDATE bounds SET lower = lower + 1", "damaged"),
        ("UPDATE bounds SET upper = 'x'", "damaged"),
        ("DROP TABLE bounds", "damaged"),
        ("PRAGMA user_version = 2", "format"),
        ("PRAGMA application_id = 0", "not a smallboard checkpoint"),
    ],
)
def test_an_altered_file_is_refused(path, statement, cause):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)
    assert_refused_and_untouched(path, START, cause)


@pytest.mark.parametrize("content", [b"x", b"my notes\n" * 500, KEPT.read_bytes()[:9000]], ids=len)
def test_another_or_a_truncated_file_is_refused(path, content):
    path.write_bytes(content)
    assert_refused_and_untouched(path, START, "damaged|not a smallboard checkpoint")


def test_no_flipped_bit_gives_a_row_that_was_not_written(path):
    rng, original, written = random.Random(13), path.read_bytes(), set(rows(path))
    used = [offset for offset, byte in enumerate(original) if byte]
    refused = 0
    for offset in rng.sample(used, 300):
        damaged = bytearray(original)
        damaged[offset] ^= 1 << rng.randrange(8)
        path.write_bytes(damaged)
        try:
            assert set(rows(path)) <= written
        except CheckpointError:
            refused += 1
            assert path.read_bytes() == damaged
    assert refused > 200


def test_a_path_that_cannot_be_written_is_refused(tmp_path):
    for path in (tmp_path, tmp_path / "missing" / "work"):
        with pytest.raises(CheckpointError, match="cannot be opened"):
            searching_solver().solve(START, checkpoint=path)


def test_a_second_process_is_refused(path):
    with closing(Checkpoint(path, START)):
        second = subprocess.run(command(path, "wong", "5x5"), capture_output=True, text=True)
    assert second.returncode == 2
    assert "in use" in second.stderr


def test_work_survives_a_kill(tmp_path):
    path, start = tmp_path / "work", Ganymede().position("6x6")
    with subprocess.Popen(command(path, "ganymede", "6x6")) as process:
        try:
            while not path.exists() or path.stat().st_size <= 3 * 4096:
                assert process.poll() is None
                time.sleep(0.02)
            time.sleep(0.2)
        finally:
            process.kill()
    assert len(rows(path, start)) > 50


def test_a_full_disk_is_a_clear_error_and_keeps_earlier_work(tmp_path):
    path, start = tmp_path / "work", Ganymede().position("6x6")
    process = subprocess.run(
        command(path, "ganymede", "6x6"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (6 * 4096, 6 * 4096)),
        capture_output=True,
        text=True,
    )
    assert process.returncode == 1
    assert "cannot write the checkpoint" in process.stderr
    assert "Traceback" not in process.stderr
    assert len(rows(path, start)) > 20


@pytest.mark.parametrize("slide", SLIDES)
def test_every_row_agrees_with_a_complete_table(tmp_path, small_tasks, slide):
    start = Ganymede(slide).position("5x4")
    table = Table.open(Path(__file__).parents[2] / f"results/tables/ganymede-5x4-{slide}.npz")
    searching_solver(memory="1K").analyze(start, checkpoint=tmp_path / "work")
    kept = rows(tmp_path / "work", start)
    assert len(kept) > 20
    for (*boards, passes), lower, upper in kept:
        mover, other = (
            frozenset(cell for n, cell in enumerate(cells(start.size)) if board >> n & 1)
            for board in boards
        )
        as_black = replace(start, black=mover, white=other, passes=passes)
        as_white = replace(as_black, black=other, white=mover, to_move=Side.WHITE)
        position = as_black if table.lookup(as_black) else as_white
        assert lower <= position.to_move.sign * table.lookup(position).score <= upper


def test_a_test_that_is_finished_while_it_waits_is_not_sent(tmp_path, monkeypatch):
    start, sent, repeats = Coordinator._start, [], []

    def watching(leader, split, tests):
        for branch in list(split.waiting)[:tests]:
            sent.append(branch)
            if kept := leader._checkpoint.bounds(branch.node):
                lower, upper = kept
                if not -upper < split.target <= -lower:
                    repeats.append(branch)
        start(leader, split, tests)

    monkeypatch.setattr(Coordinator, "_start", watching)
    monkeypatch.setattr("smallboard.search.coordinator.TASK_WORK", 50)
    monkeypatch.setattr("smallboard.search.coordinator.QUICK_WORK", 5)
    position = Ganymede().position("5x4")
    answer = searching_solver(threads=4).solve(position, line=False, checkpoint=tmp_path / "work")
    assert {table.lookup(position) for table in Table.installed()} == {None, (answer.score,) * 2}
    assert sent
    assert not repeats
