"""`--keep`, against plain minimax."""

import csv
import json

import numpy as np
import pyarrow.parquet as pq
import pytest

from smallboard import Ganymede, Solver, Wong
from smallboard.building import workspace
from smallboard.sampling import drawing, filters, sifting, steps
from smallboard.sampling.difficulty import Rater
from support import images, margin, searching_solver
from support.samples import arrays_of, move_of, positions_of

PUZZLES = "wong 5x4 --plies 6-12 --seed 3 --keep puzzles"
BOARDS = [
    (Wong(), "wong 4x4 --plies 8-14"),
    (Wong(2), "wong 5x3 --drops 2 --plies 6-12"),
    (Ganymede(), "ganymede 4x3 --plies 4-8"),
    (Ganymede("optional"), "ganymede 3x3 --slide optional --plies 2-7"),
]


def outcomes(position):
    """For the mover, by the position that a move leads to."""
    return {c: -np.sign(margin(c)) for c in map(position.play, position.moves())}


def is_decisive(position):
    return len(set(outcomes(position).values())) > 1


def is_puzzle(position):
    return list(outcomes(position).values()).count(1) == 1 and is_decisive(position)


def difficulty_of(position):
    side = position.to_move.sign
    drawn = drawing.Drawn(position.board[None], *np.int8([[side], [position.passes]]), np.zeros(1))
    puzzles = filters.puzzles(position, drawn, searching_solver())
    (difficulty,) = Rater(position, 1).difficulties(puzzles)
    return difficulty


@pytest.mark.parametrize(("keep", "passes"), [("decisive", is_decisive), ("puzzles", is_puzzle)])
@pytest.mark.parametrize(("game", "board"), BOARDS, ids=str)
def test_a_filter_keeps_just_those_that_pass(game, board, keep, passes, sample, capsys):
    kept = arrays_of(sample(f"{board} --count 12 --keep {keep} --json"))
    tried = json.loads(capsys.readouterr().out)["tried"]
    candidates = positions_of(game, arrays_of(sample(f"{board} --count {tried}")))
    positions = positions_of(game, kept)
    assert positions == list(filter(passes, candidates))
    assert positions[-1] == candidates[-1]
    assert (kept["scores"] * kept["sides"]).tolist() == list(map(margin, positions))
    assert ("solution" in kept) == (keep == "puzzles")


@pytest.mark.parametrize(("game", "board"), BOARDS, ids=str)
def test_the_solution_is_the_first_way_to_write_the_win(game, board, sample):
    kept, ways = arrays_of(sample(f"{board} --count 12 --keep puzzles")), set()
    for position, cells in zip(positions_of(game, kept), kept["solution"], strict=True):
        wins = [str(move) for move in position.moves() if margin(position.play(move)) < 0]
        assert str(move_of(position.size, cells)) == min(wins)
        ways.add(len(wins))
    assert ways == {1} if game.name == "wong" else 2 in ways


@pytest.mark.parametrize("keep", ["decisive", "puzzles"])
def test_neither_threads_nor_steps_change_the_file(keep, sample, monkeypatch):
    arguments = f"wong 6x6 --plies 20-26 --keep {keep}"
    one = sample(f"{arguments} --count 200 --threads 1", "s.csv").read_text()
    monkeypatch.setattr(steps, "FIRST_STEP", 37)
    monkeypatch.setattr(steps, "LONGEST_STEP", 100)
    assert sample(f"{arguments} --count 200 --threads 3 --no-tables", "s.csv").read_text() == one
    assert one.startswith(sample(f"{arguments} --count 20", "s.csv").read_text())


@pytest.mark.parametrize("flag", ["", "--every-move"])
def test_every_format_has_the_solutions(flag, sample, monkeypatch):
    monkeypatch.setattr("smallboard.sampling.writing._POSITIONS_PER_CHUNK", 3)
    arguments = f"ganymede 4x3 --count 8 --plies 3-6 --keep puzzles {flag}"
    arrays = arrays_of(sample(arguments))
    columns = positions_of(Ganymede(), arrays), arrays["solution"], arrays["difficulty"].tolist()
    expected = {(str(p), str(move_of(p.size, m)), d) for p, m, d in zip(*columns, strict=True)}
    texts = csv.DictReader(sample(arguments, "s.csv").read_text().splitlines())
    for rows in (
        [row | {"difficulty": int(row["difficulty"])} for row in texts],
        map(json.loads, sample(arguments, "s.jsonl").read_text().splitlines()),
        pq.read_table(sample(arguments, "s.parquet")).to_pylist(),
    ):
        assert {(row["position"], row["solution"], row["difficulty"]) for row in rows} == expected
    again = str(arrays["command"]).removeprefix("smallboard sample")
    assert sample(again, "again.npz").read_bytes() == sample(arguments).read_bytes()


@pytest.mark.parametrize(("game", "board"), BOARDS[::2], ids=str)
def test_difficulty_depends_on_the_position_alone(game, board, sample):
    kept = arrays_of(sample(f"{board} --count 4 --seed 7 --keep puzzles"))
    for position, difficulty in zip(positions_of(game, kept), kept["difficulty"], strict=True):
        assert set(map(difficulty_of, images(position))) == {difficulty}


def test_another_kind_of_player_fails_more_of_the_harder_puzzles(sample):
    """It plays the move that the networks rate best, and difficulty owes them nothing."""
    kept = arrays_of(sample("wong 6x6 --count 300 --plies 14-20 --keep puzzles"))
    glancing = {"threads": 1, "memory": "1K", "tables": []}
    is_missed = np.array([
        Solver(**glancing).solve(position, time_limit=0, line=False).best_move
        != move_of(position.size, cells)
        for position, cells in zip(positions_of(Wong(), kept), kept["solution"], strict=True)
    ])  # fmt: skip
    easy, _, hard = np.split(is_missed[kept["difficulty"].argsort(kind="stable")], 3)
    assert hard.sum() > 3 * easy.sum()
    assert 0 <= kept["difficulty"].min() < 10 < 80 < kept["difficulty"].max() <= 100


@pytest.fixture
def judged(monkeypatch):
    """How many positions each step puts to the filter. Ctrl-C comes in place of the fourth."""
    sizes, puzzles = [], filters.puzzles

    def counted(start, drawn, solver):
        if len(sizes) == 3:
            sizes.append(0)
            raise KeyboardInterrupt
        sizes.append(drawn.size)
        return puzzles(start, drawn, solver)

    monkeypatch.setattr(filters, "puzzles", counted)
    monkeypatch.setattr(steps, "LONGEST_STEP", steps.FIRST_STEP)
    monkeypatch.setattr(workspace, "_WORK_PER_SAVE", 0)
    return sizes


def test_a_resumed_filter_repeats_no_work_and_is_the_same(sample, judged):
    sample(f"{PUZZLES} --count 20", status=130)
    sample(f"{PUZZLES} --count 20 --keep decisive", status=2)
    resumed, work = sample(f"{PUZZLES} --count 20").read_bytes(), sum(judged)
    assert sample(f"{PUZZLES} --count 20").read_bytes() == resumed
    assert sum(judged) == 2 * work


def test_an_interrupted_scoring_keeps_the_work_of_the_filter(sample, judged, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    judged += [0] * 4
    whole = sample(f"{PUZZLES} --count 20 --every-move", "whole.npz").read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr("smallboard.sampling.sample.write", stop)
        sample(f"{PUZZLES} --count 20 --every-move", status=130)
    monkeypatch.setattr(Solver, "solve_batch", None)
    assert sample(f"{PUZZLES} --count 20 --every-move").read_bytes() == whole


def test_work_is_dropped_if_an_excluded_file_has_changed(sample, judged):
    excluded = sample("wong 5x4 --plies 6-12 --seed 3 --count 1", "test.csv")
    arguments = f"{PUZZLES} --count 20 --exclude {excluded}"
    sample(arguments, status=130)
    sample("wong 5x4 --plies 6-12 --seed 3 --count 50", "test.csv")
    assert sample(arguments).read_bytes() == sample(arguments, "fresh.npz").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("wong 6x6 --drops 18 --plies 35", "found 0 puzzles, and not 99, in 15 positions at"),
        ("wong 6x6 --plies 28-30", "which is fewer than 1 in 3: "),
        ("wong 3x3 --plies 1", "and play gives no more"),
        ("wong 3x3 --plies 20", "every game is over before"),
    ],
)
def test_a_filter_that_few_pass_gives_up(arguments, message, sample, capsys, tmp_path, monkeypatch):
    monkeypatch.setattr(sifting, "TRIES_PER_POSITION", 3)
    monkeypatch.setattr(drawing, "LEAST_PATIENCE", 1000)
    sample(f"{arguments} --count 99 --keep puzzles", status=2)
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_filter_stops_before_memory_is_full(sample, capsys, monkeypatch):
    monkeypatch.setattr(drawing, "machine_memory", lambda: 20_000)
    sample(f"{PUZZLES} --count 90", status=2)
    assert "memory holds no more" in capsys.readouterr().err


def test_a_long_filter_that_gives_up_keeps_what_it_found(sample, capsys, monkeypatch):
    monkeypatch.setattr(drawing, "LEAST_PATIENCE", 1000)
    monkeypatch.setattr(workspace, "_WORK_PER_SAVE", 0)
    monkeypatch.setattr("smallboard.sampling.sample.SECONDS_WORTH_KEEPING", 0)
    arguments = "wong 3x3 --plies 2-5 --keep puzzles"
    fresh = sample(f"{arguments} --count 10", "fresh.npz").read_bytes()
    sample(f"{arguments} --count 999", status=2)
    assert "A lower --count goes on from" in capsys.readouterr().err
    monkeypatch.setattr(filters, "puzzles", None)
    assert sample(f"{arguments} --count 10").read_bytes() == fresh
