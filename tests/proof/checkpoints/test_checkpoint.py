import errno
import random
import resource
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from smallboard import CheckpointError, Ganymede, Position, Side, Table, Wong
from smallboard.engine.identity import engine_name
from smallboard.games.grid import cells
from smallboard.proof.checkpoints import checkpoint, store
from smallboard.proof.checkpoints.checkpoint import Checkpoint
from smallboard.proof.checkpoints.rows import ENGINE_OF_FORMAT_1, Page
from smallboard.proof.graph import Changes, Vertex
from support import SLIDES, searching_solver, stored, stored_bounds

KEPT = {n: Path(__file__).parent / "kept" / f"wong-5x5-format-{n}.checkpoint" for n in (1, 2)}
START = Wong().position("5x5")
LARGER = Wong().position("6x5")


def rows(path, position=START):
    return stored_bounds(path, position)


def table_rows(path, query):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(query).fetchall()


def bounds_table(path):
    return "bounds" if table_rows(path, "PRAGMA user_version") == [(1,)] else "vertices"


def command(path, *position):
    options = ["--no-tables", "--threads", "1", "--checkpoint", str(path)]
    return [sys.executable, "-m", "smallboard", "solve", *position, *options]


@pytest.fixture(params=KEPT)
def path(request, tmp_path):
    """A copy of a finished checkpoint in each format, which must open for ever."""
    return Path(shutil.copy(KEPT[request.param], tmp_path / "work.checkpoint"))


def open_and_close(path):
    with Checkpoint(path, START):
        pass


def assert_refused_and_untouched(path, position, cause):
    before = path.read_bytes()
    with pytest.raises(CheckpointError, match=cause):
        searching_solver().solve(position, checkpoint=path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_every_format_opens_whole_and_spares_the_work(path):
    [(count,)] = table_rows(path, f"SELECT count(*) FROM {bounds_table(path)}")
    before = rows(path)
    assert len(stored(path)[0].vertices) == count > 10
    open_and_close(path)
    assert table_rows(path, "PRAGMA user_version") == [(2,)]
    assert rows(path) == before
    resumed = searching_solver().solve(START, checkpoint=path, line=False)
    assert resumed.score == 1
    assert resumed.nodes < searching_solver().solve(START, line=False).nodes / 10


MIGRATING = """
import os, sqlite3, sys
from smallboard import Wong
from smallboard.proof.checkpoints.checkpoint import Checkpoint

def connect(*arguments, plain=sqlite3.connect, **options):
    database = plain(*arguments, **options)
    database.execute("PRAGMA cache_size = 1")  # so that the file itself is changed before the end
    database.set_trace_callback(lambda statement: sys.argv[2] in statement and os._exit(9))
    return database

sqlite3.connect = connect
with Checkpoint(sys.argv[1], Wong().position("5x5")):
    pass
"""


@pytest.mark.parametrize("statement", ["user_version = 2", "INTO vertices", "COMMIT"])
def test_a_migration_that_is_killed_loses_nothing(statement, tmp_path):
    path = Path(shutil.copy(KEPT[1], tmp_path / "work"))
    before = rows(path)
    assert subprocess.run([sys.executable, "-c", MIGRATING, path, statement]).returncode == 9
    open_and_close(path)
    assert rows(path) == before


def test_each_bound_names_the_engine_that_proved_it(tmp_path, small_jobs):
    path = Path(shutil.copy(KEPT[1], tmp_path / "work"))
    old = stored(path)[0].vertices
    searching_solver().solve(START.play("a1"), checkpoint=path, line=False)
    graph, pages = stored(path)
    for node, vertex in graph.vertices.items():
        was = old.get(node, Vertex())
        for side in ("lower", "upper"):
            bound, by = getattr(vertex, side), getattr(vertex, f"{side}_by")
            if abs(bound) < 100:
                assert by == (ENGINE_OF_FORMAT_1 if bound == getattr(was, side) else engine_name())
    assert len(graph.vertices) > len(old)
    assert {page.engine for page in pages} == {engine_name()}


@pytest.mark.parametrize("memory", ["1K", "16M"])
def test_a_stopped_solve_resumes(tmp_path, small_jobs, stop_after, memory):
    start, path = Ganymede().position("5x4"), tmp_path / "work"
    for attempt in range(1, 200):
        solver = searching_solver(threads=2, memory=memory)
        answer = solver.solve(start, checkpoint=path, stop=stop_after(5 * attempt), line=False)
        assert answer.lower <= 3 <= answer.upper
        if not answer.timed_out:
            break
    assert attempt > 2
    assert answer.score == 3
    again = searching_solver().solve(start, checkpoint=path, line=False)
    assert again.score == 3
    assert again.nodes < searching_solver().solve(start, line=False).nodes / 10


@pytest.mark.parametrize("start", [Wong().position("7x5"), Ganymede().position("5x5")], ids=repr)
def test_resuming_repeats_little(start, tmp_path, small_jobs, stop_after):
    whole, answers = searching_solver().solve(start, line=False), []
    for jobs in (40, 40, 40, -1):
        options = {"checkpoint": tmp_path / "work", "stop": stop_after(jobs), "line": False}
        answers.append(searching_solver().solve(start, **options))
    assert [answer.score for answer in answers] == [None, None, None, whole.score]
    assert sum(answer.nodes for answer in answers) < 1.3 * whole.nodes


def test_a_stalled_disk_does_not_hold_up_the_search(tmp_path, small_jobs, monkeypatch):
    write, close, is_solved = store.Store.write, Checkpoint.__exit__, threading.Event()
    monkeypatch.setattr(checkpoint, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(store.Store, "write", lambda *given: is_solved.wait() and write(*given))
    monkeypatch.setattr(Checkpoint, "__exit__", lambda *given: is_solved.set() or close(*given))
    assert searching_solver().solve(LARGER, checkpoint=tmp_path / "work").score == 0
    assert len(stored(tmp_path / "work")[0].vertices) > 100


def test_a_full_graph_forgets_its_cheapest_vertices(tmp_path, small_jobs, monkeypatch):
    monkeypatch.setattr("smallboard.proof.graph.MOST_VERTICES", 50)
    whole = searching_solver().solve(LARGER, checkpoint=tmp_path / "work", line=False)
    vertices = stored(tmp_path / "work")[0].vertices
    assert whole.score == 0
    assert 40 <= len(vertices) <= 50
    assert max(vertex.work for vertex in vertices.values()) > whole.nodes / 4


def test_only_the_recent_entries_of_one_cost_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "MOST_BYTES_OF_ONE_COST", 25)
    pages = [Page(cost, bytes([n]) * 10, "engine") for n, cost in enumerate([9, 4, 4, 4, 4])]
    for page in pages:
        with closing(store.Store(tmp_path / "work", "wong 5x5 drops=4")) as file:
            file.read()
            file.write(Changes({}, {}), [page])
    assert stored(tmp_path / "work")[1] == [pages[0], *pages[3:]]


@pytest.mark.parametrize(
    ("vertex", "entries", "cause"),
    [
        (Vertex(lower=3), bytes([0, 0, 0, 0, 1, 0, 0, 0, 0, 2]), "contradicts"),
        (Vertex(lower=30), b"", "contradicts"),
        (Vertex(lower=3, upper=2), b"", "damaged"),
        (Vertex(), b"torn", "damaged"),
    ],
)
def test_bounds_that_cross_are_an_error(vertex, entries, cause, tmp_path):
    contents = Changes({(0, 1, 0): vertex}, {})
    (tmp_path / "work").write_bytes(store.file_of("wong 5x5 drops=4", contents, [Page(0, entries)]))
    assert_refused_and_untouched(tmp_path / "work", START, cause)


@pytest.mark.parametrize(
    "other", [Wong().position("5x4"), Wong(3).position("5x5"), Ganymede().position("5x5")], ids=repr
)
def test_other_rules_are_refused(path, other):
    assert_refused_and_untouched(path, other, "is for 'wong 5x5 drops=4'")


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("UPDATE {} SET lower = lower + 1", "damaged"),
        ("UPDATE {} SET upper = 'x'", "damaged"),
        ("DROP TABLE {}", "damaged"),
        ("PRAGMA user_version = 3", "format"),
        ("PRAGMA application_id = 0", "not a smallboard checkpoint"),
    ],
)
def test_an_altered_file_is_refused(path, statement, cause):
    table_rows(path, statement.format(bounds_table(path)))
    assert_refused_and_untouched(path, START, cause)


@pytest.mark.parametrize(
    "content", [b"x", b"my notes\n" * 500, KEPT[1].read_bytes()[:9000]], ids=len
)
def test_another_or_a_truncated_file_is_refused(path, content):
    path.write_bytes(content)
    assert_refused_and_untouched(path, START, "damaged|not a smallboard checkpoint")


def test_no_flipped_bit_gives_a_row_that_was_not_written(path):
    rng, original, written = random.Random(13), path.read_bytes(), set(rows(path))
    used = [offset for offset, byte in enumerate(original) if byte]
    refused = 0
    for offset in rng.sample(used, 150):
        damaged = bytearray(original)
        damaged[offset] ^= 1 << rng.randrange(8)
        path.write_bytes(damaged)
        try:
            assert set(rows(path)) <= written
        except CheckpointError:
            refused += 1
            assert path.read_bytes() == damaged
    assert refused > 100


def test_a_path_that_cannot_be_written_is_refused(tmp_path):
    for path in (tmp_path, tmp_path / "missing" / "work"):
        with pytest.raises(CheckpointError, match="cannot be opened"):
            searching_solver().solve(START, checkpoint=path)
    with pytest.raises(CheckpointError, match="not a plain file"):
        searching_solver().solve(START, checkpoint="/dev/null")


def test_a_second_process_is_refused_even_after_another_handle_is_closed(path):
    with Checkpoint(path, START):
        path.read_bytes()
        with pytest.raises(CheckpointError, match="in use"):
            Checkpoint(path, START)
        second = subprocess.run(command(path, "wong", "5x5"), capture_output=True, text=True)
    assert second.returncode == 2
    assert "in use" in second.stderr


def test_our_lock_and_sqlites_own_exclude_each_other(path):
    """So do this version and earlier ones."""
    with closing(sqlite3.connect(path, timeout=0)) as database:
        with Checkpoint(path, START), pytest.raises(sqlite3.OperationalError, match="locked"):
            database.execute("SELECT * FROM rules")
        database.execute("BEGIN EXCLUSIVE")
        with pytest.raises(CheckpointError, match="in use"):
            Checkpoint(path, START)


def test_a_file_system_without_locks_is_named(path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.fcntl", refuse)
    monkeypatch.setattr("fcntl.flock", refuse)
    assert_refused_and_untouched(path, START, "file system has no locks")


def test_a_refused_solve_neither_migrates_a_checkpoint_nor_makes_one(tmp_path):
    old, new = Path(shutil.copy(KEPT[1], tmp_path / "old")), tmp_path / "new"
    for path in (old, new):
        Path(f"{path}.checked").write_text("my notes")
        with pytest.raises(CheckpointError, match="not the checker's record"):
            searching_solver().solve(START, checkpoint=path, check=True)
    assert old.read_bytes() == KEPT[1].read_bytes()
    assert not new.exists()


DYING = """
import os, signal, sys
from smallboard import Ganymede, Solver
from smallboard.proof.checkpoints import checkpoint
from smallboard.proof import coordinator
from smallboard.proof.checkpoints.store import Store

def write(self, changes, pages, plain=Store.write, written=set()):
    if len(written) > 50:
        os.kill(os.getpid(), signal.SIGKILL)
    plain(self, changes, pages)
    written.update(changes.vertices)

Store.write, checkpoint.SECONDS_BETWEEN_SAVES, coordinator.MOST_BUDGET = write, 0, 5000
Solver(tables=[], threads=1).solve(Ganymede().position("6x6"), checkpoint=sys.argv[1])
"""


def test_work_survives_a_kill(tmp_path):
    assert subprocess.run([sys.executable, "-c", DYING, tmp_path / "work"]).returncode == -9
    graph, pages = stored(tmp_path / "work")
    assert len(graph.vertices) > 50
    assert graph.attempts
    assert pages


def test_a_full_disk_is_a_clear_error_and_keeps_earlier_work(tmp_path):
    path, start = tmp_path / "work", Ganymede().position("6x6")
    searching_solver().solve_at_least(start, -4, checkpoint=path)
    before, limit = rows(path, start), path.stat().st_size + 8192
    process = subprocess.run(
        command(path, "ganymede", "6x6"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
    )
    assert process.returncode == 1
    assert "cannot write the checkpoint" in process.stderr
    assert "Traceback" not in process.stderr
    assert len(rows(path, start)) >= len(before) > 20


@pytest.mark.parametrize("slide", SLIDES)
def test_every_row_agrees_with_a_complete_table(tmp_path, small_jobs, slide):
    start = Ganymede(slide).position("5x4")
    table = Table.open(Path(__file__).parents[3] / f"results/tables/ganymede-5x4-{slide}.npz")
    searching_solver(memory="1K").analyze(start, checkpoint=tmp_path / "work")
    kept = rows(tmp_path / "work", start)
    assert len(kept) > 20

    def margin(node):
        mover, other = (
            frozenset(cell for n, cell in enumerate(cells(start.size)) if board >> n & 1)
            for board in node[:2]
        )
        as_black = Position(start.game, start.size, mover, other, Side.BLACK, node[2])
        as_white = Position(start.game, start.size, other, mover, Side.WHITE, node[2])
        position = as_black if table.lookup(as_black) else as_white
        return position.to_move.sign * table.lookup(position).score

    for node, lower, upper in kept[:: 1 + len(kept) // 2000]:
        assert lower <= margin(node) <= upper
    secured = [each for each in stored(tmp_path / "work")[0].vertices.values() if each.securing]
    assert len(secured) > 20
    assert all(-margin(vertex.securing) >= vertex.lower for vertex in secured[:500])
