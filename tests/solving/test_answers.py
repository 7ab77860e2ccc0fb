import math
import random
from dataclasses import replace

import pytest

from smallboard import Ganymede, OptionError, PositionError, Solver, Wong
from support import (
    assert_sound,
    children,
    images,
    minimax,
    play_out,
    searching_solver,
    vector_rows,
)


def test_the_starts():
    for position, row in vector_rows("starts"):
        answer = searching_solver().solve(position)
        assert answer.score == int(row["score"]), row
        assert play_out(position, answer.line).final_score == answer.score


def test_the_positions_and_all_their_best_moves():
    solver = searching_solver()
    for position, row in vector_rows("positions"):
        analysis = solver.analyze(position)
        assert analysis.score == int(row["score"]), row
        best = {str(value.move) for value in analysis.moves if value.score == analysis.score}
        assert best == set(row["best_moves"].split()), row
        assert str(analysis.best_move) in best
        assert play_out(position, analysis.line).final_score == analysis.score


@pytest.mark.parametrize("memory", ["1K", "16M"])
def test_one_solver_across_games_sizes_and_options(late, memory):
    solver = searching_solver(memory=memory)
    for position in random.Random(memory).sample(late, 500):
        analysis = solver.analyze(position)
        assert analysis.score == minimax(position)
        assert_sound(analysis, minimax(position))
        scores = dict(zip(position.moves(), map(minimax, children(position)), strict=True))
        assert {value.move: value.score for value in analysis.moves} == scores
        order = [(-position.to_move.sign * v.score, str(v.move)) for v in analysis.moves]
        assert order == sorted(order)


def test_every_move_of_a_line_is_best(late):
    solver = searching_solver()
    for position in random.Random(8).sample(late, 300):
        score = minimax(position)
        for move in solver.solve(position).line:
            position = position.play(move)
            assert minimax(position) == score
        assert position.is_over


def test_every_symmetry_has_the_same_score(late):
    solver = searching_solver()
    for position in random.Random(9).sample(late, 150):
        for image in images(position):
            answer = solver.solve(image)
            assert answer.score == minimax(position)
            assert_sound(answer, answer.score)


def test_outcomes_with_komi(late):
    rng = random.Random(10)
    for position in rng.sample(late, 400):
        score = minimax(position)
        komi = score + rng.choice([-3, -1, -0.5, 0, 0, 0.5, 1, 3])
        expected = "black" if score > komi else "white" if score < komi else "draw"
        answer = searching_solver(memory="4K").solve(position, komi=komi, outcome_only=True)
        assert answer.outcome == expected
        assert_sound(answer, score)
        if answer.best_move:
            assert answer.lower <= minimax(position.play(answer.best_move)) <= answer.upper


def test_the_outcome_is_cheaper_than_the_score():
    start = Ganymede().position("5x5")
    outcome = searching_solver().solve(start, outcome_only=True)
    assert (outcome.outcome, outcome.score, outcome.line) == ("black", None, [])
    assert outcome.nodes < searching_solver().solve(start).nodes / 2


@pytest.mark.parametrize("komi", [0.5, 500, -500])
def test_bounds_stay_within_the_board(komi):
    analysis = searching_solver().analyze(Wong().position("4x4"), komi=komi, outcome_only=True)
    assert all(-16 <= value.lower <= value.upper <= 16 for value in [analysis, *analysis.moves])


def test_a_finished_game():
    analysis = searching_solver().analyze(Ganymede().position("xx./.../..o x pass pass"))
    assert (analysis.score, analysis.best_move, analysis.line, analysis.moves) == (1, None, [], [])


def test_one_thread_searches_the_same_nodes_every_time(small_jobs):
    start = Wong().position("5x5")
    assert searching_solver().solve(start).nodes == searching_solver().solve(start).nodes


@pytest.mark.parametrize(
    "options",
    [
        *({"threads": bad} for bad in (0, -1, 1.5, "2", True, 10**6)),
        *({"memory": bad} for bad in (0, -1, "512", "lots", "1e9", "9999T", "")),
    ],
    ids=repr,
)
def test_bad_solver_options(options):
    with pytest.raises(OptionError, match=next(iter(options))):
        Solver(**options)


@pytest.mark.parametrize(
    "options",
    [
        *({"komi": bad} for bad in (0.3, math.nan, math.inf, "1", None)),
        *({"time_limit": bad} for bad in (-1, math.nan, "1")),
    ],
    ids=repr,
)
def test_bad_search_options(options):
    with pytest.raises(OptionError, match=r"komi|time limit"):
        searching_solver().solve(Wong().position("3x3"), **options)


def test_text_is_not_taken_for_a_position():
    with pytest.raises(PositionError, match="expected a position"):
        searching_solver().solve("5x5")


@pytest.mark.parametrize("method", ["solve", "analyze"])
def test_an_answer_has_just_the_fields_that_its_constructor_gives(method):
    answer = getattr(searching_solver(), method)(Wong().position("3x3"))
    for value in (answer, *getattr(answer, "moves", ())):
        assert vars(value) == vars(replace(value))
