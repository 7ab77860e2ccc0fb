import contextlib
import csv
import itertools
import pickle
import shutil

import numpy as np
import pytest

from smallboard import Ganymede, OptionError, PositionError, Table, TableError, Wong
from smallboard.building.retrograde import build_complete
from smallboard.tables.coverage import Coverage
from smallboard.tables.export import export
from support import minimax, vector_rows

SMALL = [
    *((Wong(drops=drops), "3x3") for drops in (1, 2, 4)),
    (Wong(drops=2), "2x4"),
    (Wong(drops=2), "2x2"),
    (Ganymede(), "2x2"),
    (Ganymede(), "3x2"),
    (Ganymede(slide="if-able"), "4x2"),
    (Ganymede(slide="optional"), "2x3"),
]


class KilledError(Exception):
    pass


def reachable(start):
    seen, waiting = {start}, [start]
    for position in waiting:
        children = {position.game.after(position, move) for move in position.moves()} - seen
        seen |= children
        waiting += children
    return seen


def accepted(start):
    """Every position that the rules accept."""
    width, area = start.size.width, start.size.area
    for marks in itertools.product(".xo", repeat=area):
        rows = "/".join("".join(marks[at : at + width]) for at in range(0, area, width))
        with contextlib.suppress(PositionError):
            for side, passes in itertools.product("xo", range(3)):
                yield start.game.position(f"{rows} {side}" + " pass" * passes)


def coverage_of(game, size):
    start = game.position(size)
    return Coverage(start.game, start.size)


@pytest.mark.parametrize(("game", "size"), SMALL, ids=str)
def test_holds_just_what_it_should_with_the_scores_and_best_moves(game, size, built, tmp_path):
    table = built(game, size)
    export(table, tmp_path / "all.csv", unfold=True)
    with (tmp_path / "all.csv").open() as file:
        rows = list(csv.DictReader(file))
    expected = reachable if game.name == "wong" else accepted
    positions = {str(position): position for position in expected(game.position(size))}
    assert sorted(row["position"] for row in rows) == sorted(positions)
    assert len({row["canonical"] for row in rows}) == table.info.positions
    for row in rows:
        position = positions[row["position"]]
        score = minimax(position)
        best = [m for m in position.moves() if minimax(game_after(position, m)) == score]
        assert table.lookup(position) == (score, score)
        assert (int(row["score"]), row["best_moves"].split()) == (score, sorted(map(str, best)))


def game_after(position, move):
    return position.game.after(position, move)


def test_agrees_with_outside_solvers(built):
    rows = vector_rows("starts") + vector_rows("positions")
    rows = [(position, row) for position, row in rows if position.size.area <= 16]
    assert len(rows) > 200
    for position, row in rows:
        bounds = built(position.game, str(position.size)).lookup(position)
        assert bounds.score == int(row["score"]), position


def test_holds_nothing_of_other_rules_or_that_play_cannot_reach(built):
    table = built(Wong(), "3x3")
    assert table.lookup(Wong().position("3x3")) == (3, 3)
    assert table.lookup(Wong(drops=3).position("3x3")) is None
    assert table.lookup(Wong(drops=2).position("4x4")) is None
    assert table.lookup(Ganymede().position("3x3")) is None
    assert table.lookup(Wong().position("x.o/.../o.x o")) is None
    with pytest.raises(PositionError, match="expected a position"):
        table.lookup("3x3")


@pytest.mark.parametrize(
    ("game", "size"), [(Wong(), 1), (Wong(), 802), (Ganymede(), 7), (Wong(), 9999)]
)
def test_batches_give_every_position_once(game, size, built):
    table = built(game, "3x3")
    batches = list(table.batches(size))
    assert {len(batch.sides) for batch in batches[:-1]} <= {size}
    boards, sides, lower, upper, passes = map(np.concatenate, zip(*batches, strict=True))
    seen = set()
    for board, side, *bounds, passed in zip(boards, sides, lower, upper, passes, strict=True):
        rows = "/".join("".join(".xo"[cell] for cell in row) for row in board)
        position = table.info.game.position(f"{rows} {'.xo'[side]}" + " pass" * passed)
        assert table.lookup(position) == tuple(bounds)
        seen.add(position)
    assert len(seen) == table.info.positions


def test_batches_run_across_blocks(built):
    table = built(Wong(), "4x4")
    sizes = [len(batch.boards) for batch in table.batches(100_000)]
    assert sizes == [100_000] * 4 + [table.info.positions - 400_000]
    with pytest.raises(OptionError, match="batch size"):
        table.batches(0)


def test_a_table_can_be_sent_to_another_process(built):
    table = built(Wong(), "3x3")
    assert pickle.loads(pickle.dumps(table)).info == table.info


def test_the_file_is_the_same_however_it_was_built(built, tmp_path):
    """Each run is cut short a few steps after it resumes."""
    path, starts = tmp_path / "table.npz", []

    def kill_soon(stage, done, _total):
        if stage == "layers":
            seen.append(done)
            if len(seen) == 9:
                raise KilledError

    while not path.exists():
        seen = []
        with contextlib.suppress(KilledError):
            build_complete(coverage_of(Ganymede(), "4x4"), path, threads=3, on_progress=kill_soon)
        starts += seen[:1]
    assert starts == sorted(set(starts))
    assert len(starts) > 5
    assert path.read_bytes() == built(Ganymede(), "4x4").path.read_bytes()
    assert list(tmp_path.iterdir()) == [path]


def interrupted_build(path):
    def kill(_stage, done, _total):
        if done == 3:
            raise KilledError

    with pytest.raises(KilledError):
        build_complete(coverage_of(Wong(), "3x3"), path, on_progress=kill)


def test_an_old_table_outlives_an_unfinished_build(built, tmp_path):
    path = shutil.copy(built(Ganymede(), "3x3").path, tmp_path / "table.npz")
    interrupted_build(path)
    assert Table.open(path).info.game == Ganymede()


def test_will_not_resume_from_other_or_damaged_work(tmp_path):
    path = tmp_path / "table.npz"
    interrupted_build(path)
    with pytest.raises(TableError, match=r"unfinished work of .*wong 3x3 --drops 2"):
        build_complete(coverage_of(Wong(drops=3), "3x3"), path)
    saved = tmp_path / "table.npz.partial" / "saved"
    work = bytearray(saved.read_bytes())
    work[len(work) // 2] ^= 1
    saved.write_bytes(work)
    with pytest.raises(TableError, match="damaged work"):
        build_complete(coverage_of(Wong(), "3x3"), path)


def test_two_builds_cannot_share_an_output(tmp_path):
    coverage, path = coverage_of(Wong(), "2x2"), tmp_path / "table.npz"
    with pytest.raises(OptionError, match="another build"):
        build_complete(coverage, path, on_progress=lambda *_: build_complete(coverage, path))


def test_never_deletes_a_folder_of_someone_elses(tmp_path):
    (tmp_path / "table.npz.partial").mkdir()
    (tmp_path / "table.npz.partial" / "notes.txt").touch()
    with pytest.raises(OptionError, match="in the way"):
        build_complete(coverage_of(Wong(), "2x2"), tmp_path / "table.npz")


@pytest.mark.parametrize(
    ("game", "size", "memory", "cause"),
    [
        (Wong(), "5x5", None, "too big"),
        (Ganymede(), "9x9", None, "too big"),
        (Ganymede(), "5x4", "1M", "M of memory, and may use 1.0M"),
    ],
)
def test_refuses_at_the_start_what_cannot_fit(game, size, memory, cause, tmp_path):
    with pytest.raises(OptionError, match=cause):
        build_complete(coverage_of(game, size), tmp_path / "table.npz", memory=memory)
    assert not list(tmp_path.iterdir())


def test_refuses_at_the_start_when_the_disk_is_too_full(tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(OptionError, match="of disk"):
        build_complete(coverage_of(Wong(), "3x3"), tmp_path / "table.npz")
