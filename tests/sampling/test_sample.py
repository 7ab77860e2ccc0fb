import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

from smallboard import Ganymede, Solver, Wong
from smallboard.building import workspace
from smallboard.sampling import drawing
from support import children, images, searching_solver
from support.samples import arrays_of, move_of, positions_of

KEPT = Path(__file__).parent / "kept"
SMALL = "wong 5x4 --count 60 --plies 6-12 --seed 3"


def layers(start, plies):
    """By the plain rules, the unfinished positions after each number of moves."""
    layer = {start}
    for _ in range(plies + 1):
        yield (layer := {position for position in layer if not position.is_over})
        layer = {
            child
            for position in layer
            for child in children(position)
            if len(position.moves()) == 1 or child.passes <= position.passes
        }


@pytest.mark.parametrize(
    ("game", "arguments"),
    [
        (Wong(), "wong 5x4 --plies 6-17"),
        (Wong(3), "wong 9x8 --drops 3 --plies 66-70 --play near-best"),
        (Ganymede(), "ganymede 4x3 --plies 3-9"),
        (Ganymede("if-able"), "ganymede 3x5 --slide if-able --plies 4-9 --play near-best"),
    ],
    ids=str,
)
def test_every_legal_move_has_its_exact_score(game, arguments, sample):
    arrays = arrays_of(sample(f"{arguments} --count 25 --every-move"))
    solver, offsets = searching_solver(), arrays["move_offsets"]
    assert (len(offsets), offsets[-1]) == (26, len(arrays["moves"]))
    for row, position in enumerate(positions_of(game, arrays)):
        assert arrays["scores"][row] == solver.solve(position, line=False).score
        own = slice(offsets[row], offsets[row + 1])
        moves = [move_of(position.size, indexes) for indexes in arrays["moves"][own]]
        assert sorted(map(str, moves)) == sorted(map(str, position.moves()))
        scores = [solver.solve(position.play(move), line=False).score for move in moves]
        assert arrays["move_scores"][own].tolist() == scores
    plain = arrays_of(sample(f"{arguments} --count 25"))
    for name in ("boards", "sides", "passes", "plies", "scores"):
        assert np.array_equal(plain[name], arrays[name])


@pytest.mark.parametrize("game", [Wong(), Ganymede()], ids=repr)
def test_a_sample_can_hold_each_class_once_and_no_more(game, sample, capsys, monkeypatch):
    monkeypatch.setattr(drawing, "LEAST_PATIENCE", 20_000)
    by_ply = list(layers(game.position("3x3"), 4))
    classes = {frozenset(images(position)) for position in set().union(*by_ply[2:])}
    arrays = arrays_of(sample(f"{game.name} 3x3 --plies 2-4 --count {len(classes)}"))
    positions = positions_of(game, arrays)
    assert {frozenset(images(position)) for position in positions} == classes
    assert all(p in by_ply[ply] for p, ply in zip(positions, arrays["plies"], strict=True))

    output = sample(f"{game.name} 3x3 --plies 2-4 --count {10**6}", "more.npz", status=2)
    assert f"only {len(classes)} distinct positions" in capsys.readouterr().err
    assert not list(output.parent.glob("more*"))


@pytest.mark.parametrize("play", ["random", "near-best"])
def test_the_file_depends_on_the_seed_alone(play, sample):
    arguments = f"wong 6x6 --count 1500 --plies 24-26 --play {play}"
    one = sample(f"{arguments} --seed 1 --threads 1").read_bytes()
    assert sample(f"{arguments} --seed 1 --threads 3 --no-tables").read_bytes() == one
    first, second = (arrays_of(sample(f"{arguments} --seed {seed}"))["boards"] for seed in (1, 2))
    assert len({board.tobytes() for board in (*first, *second)}) > 2900


def test_a_seed_keeps_its_games(sample):
    lines = [
        sample(f"{game} 4x4 --count 1 --plies 6 --seed 1", "one.csv").read_text().splitlines()[1]
        for game in ("wong", "ganymede")
    ]
    assert lines == [
        "wong,3,,..ox/x..o/o..x/.... x,6,2",
        "ganymede,,required,x.../.x.o/x.o./...o x,6,2",
    ]


def test_near_best_play_is_closer_than_random_play(sample):
    near_best, random = (
        arrays_of(sample(f"wong 5x5 --count 200 --plies 12 --play {play}"))["scores"]
        for play in ("near-best", "random")
    )
    assert 2 * np.abs(near_best).mean() < np.abs(random).mean()


def test_the_command_in_a_file_makes_it_again(sample):
    first = sample(f"{SMALL} --play near-best --slack 2.5 --every-move")
    command = str(arrays_of(first)["command"]).removeprefix("smallboard sample")
    assert sample(command, "again.npz").read_bytes() == first.read_bytes()


@pytest.mark.parametrize("flag", ["", "--every-move"])
def test_every_format_has_the_same_rows(flag, sample, monkeypatch):
    monkeypatch.setattr("smallboard.sampling.writing._POSITIONS_PER_CHUNK", 7)
    arguments = f"ganymede 4x3 --count 20 --plies 3-6 {flag}"
    arrays, expected = arrays_of(sample(arguments)), []
    for n, position in enumerate(positions_of(Ganymede(), arrays)):
        row = {"game": "ganymede", "drops": None, "slide": "required", "position": str(position)}
        row |= {"ply": arrays["plies"][n], "score": arrays["scores"][n]}
        if not flag:
            expected.append(row)
            continue
        for i in range(*arrays["move_offsets"][n : n + 2]):
            move = str(move_of(position.size, arrays["moves"][i]))
            expected.append(row | {"move": move, "move_score": arrays["move_scores"][i]})
    lines = sample(arguments, "s.jsonl").read_text().splitlines()
    assert list(map(json.loads, lines)) == expected
    assert pq.read_table(sample(arguments, "s.parquet")).to_pylist() == expected
    assert list(csv.DictReader(sample(arguments, "s.CSV").read_text().splitlines())) == [
        {name: "" if value is None else str(value) for name, value in row.items()}
        for row in expected
    ]


@pytest.fixture
def batches(monkeypatch):
    """The rows of each batch that is solved. Ctrl-C comes in place of the second."""
    sizes, solve_batch = [], Solver.solve_batch

    def counted(self, game, boards, *others, **options):
        sizes.append(len(boards))
        if len(sizes) == 2:
            sizes[-1] = 0
            raise KeyboardInterrupt
        return solve_batch(self, game, boards, *others, **options)

    monkeypatch.setattr(Solver, "solve_batch", counted)
    monkeypatch.setattr(workspace, "_WORK_PER_SAVE", 0)
    return sizes


@pytest.mark.parametrize("flag", ["", "--every-move"])
def test_a_resumed_sample_repeats_no_work_and_is_the_same(flag, sample, batches, capsys):
    output = sample(f"{SMALL} {flag}", status=130)
    assert not output.exists()
    sample(f"{SMALL} {flag} --seed 4", status=2)
    assert "holds the unfinished work of 'smallboard sample wong" in capsys.readouterr().err
    resumed = sample(f"{SMALL} {flag}").read_bytes()
    assert "Resuming from" in capsys.readouterr().err
    assert sum(batches) == len(arrays_of(output)["move_scores" if flag else "scores"])
    assert list(output.parent.iterdir()) == [output]
    assert sample(f"{SMALL} {flag}").read_bytes() == resumed


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("wong", SMALL), ("ganymede", "ganymede 4x3 --count 30 --plies 3-6 --seed 3 --every-move")],
)
def test_a_sample_that_a_release_began_resumes_to_its_rows(
    name, arguments, sample, batches, tmp_path
):
    """The folders are as version 0.1.0 leaves them after 24 positions; the files as it ends."""
    shutil.copytree(KEPT / f"{name}-unfinished", tmp_path / "sample.npz.partial")
    batches += [0, 0]
    resumed, whole = arrays_of(sample(arguments)), arrays_of(KEPT / f"{name}.npz")
    assert {n: a.tolist() for n, a in resumed.items()} == {n: a.tolist() for n, a in whole.items()}
    offsets = whole.get("move_offsets", range(61))
    assert sum(batches) == offsets[-1] - offsets[24]


def test_the_seed_is_printed(sample, capsys):
    output = sample("wong 4x4 --count 1 --plies 6")
    assert capsys.readouterr().out == f"Wrote 1 position to {output}, with seed 0.\n"
    sample(f"{SMALL} --json")
    assert json.loads(capsys.readouterr().out)["seed"] == 3


def test_scores_saved_for_other_positions_are_not_used(sample, batches, monkeypatch):
    games = drawing.SeededGames
    with monkeypatch.context() as patch:
        patch.setattr(drawing, "SeededGames", lambda game, _, slack: games(game, 99, slack))
        sample(SMALL, status=130)
    assert sample(SMALL).read_bytes() == sample(SMALL, "fresh.npz").read_bytes()


def test_positions_that_are_out_of_reach_get_a_warning(sample, batches, caplog):
    batches.append(0)
    sample("ganymede 9x9 --count 5 --plies 2", status=130)
    assert "too big to solve" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "name", "message"),
    [
        ("--plies 9-3", "s.npz", "write 3-9"),
        ("--plies late", "s.npz", "like 16 or 12-20"),
        ("--plies 80", "s.npz", "every game is over before"),
        ("--plies 0", "s.npz", "only 1 distinct position at"),
        ("--plies 4 --count 99999999999999", "s.npz", "--count can be at most"),
        ("--count 0", "s.npz", "--count"),
        ("--seed -1", "s.npz", "--seed"),
        ("--slack 1", "s.npz", "add --play near-best"),
        ("--play near-best --slack nan", "s.npz", "--slack must be"),
        ("", "s.txt", "end it in .npz, .csv"),
        ("", "missing/s.npz", "no folder"),
    ],
)
def test_bad_input(arguments, name, message, sample, capsys, tmp_path, monkeypatch):
    monkeypatch.setattr(drawing, "LEAST_PATIENCE", 1000)
    sample(f"{SMALL} {arguments}", name, status=2)
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
