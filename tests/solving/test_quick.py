import random
from dataclasses import replace

import pytest

from smallboard import Ganymede, Outcome, Source, Table, Wong
from smallboard.answer import outcome_of
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.solving.quick import QuickSolver
from support import assert_sound, minimax, play_out, random_game, searching_solver

PLENTY = 10**7


def quick_solver(tables=()):
    return QuickSolver(TranspositionTable(1 << 24), tables)


def test_the_score_the_move_and_the_line_agree_with_minimax(late):
    quick = quick_solver()
    for position in late:
        answer = quick.answer(position, work=PLENTY)
        assert (answer.score, answer.source) == (minimax(position), Source.SEARCH)
        assert play_out(position, answer.line).final_score == answer.score
        assert answer.best_move == next(iter(answer.line), None)


@pytest.mark.parametrize("komi", [-2, 0, 0.5, 3])
def test_with_only_the_outcome_the_move_secures_the_bound(komi, late):
    quick, inexact = quick_solver(), 0
    for position in late:
        answer = quick.answer(position, komi=komi, outcome_only=True, line=False, work=PLENTY)
        score, sign = minimax(position), position.to_move.sign
        assert_sound(answer, score)
        assert (answer.outcome, answer.line) == (outcome_of(score, score, komi), [])
        if not position.is_over:
            secured = answer.lower if sign > 0 else answer.upper
            assert sign * minimax(position.play(answer.best_move)) >= sign * secured
        inexact += answer.score is None
    assert inexact


def test_an_analysis_has_every_move_best_first_with_its_line(late):
    quick = quick_solver()
    for position in late[::3]:
        analysis = quick.analysis(position, lines=True, work=PLENTY)
        best_first = sorted(
            position.moves(),
            key=lambda move: (-position.to_move.sign * minimax(position.play(move)), str(move)),
        )
        assert [value.move for value in analysis.moves] == best_first
        for value in analysis.moves:
            child = position.play(value.move)
            assert value.score == minimax(child) == play_out(child, value.line).final_score


def test_any_budget_gives_a_whole_answer_or_none():
    position = random_game(Wong().position("6x6"), random.Random(3))[14]
    score = searching_solver().solve(position).score
    answers = [quick_solver().answer(position, work=int(1.3**n)) for n in range(45)]
    assert answers[0] is None
    assert answers[-1] is not None
    for answer in filter(None, answers):
        assert play_out(position, answer.line).final_score == answer.score == score


@pytest.mark.parametrize("game", [Wong(), Ganymede()], ids=repr)
def test_a_costly_position_is_declined(game):
    quick, spent = quick_solver(), []
    assert quick.answer(game.position("6x6"), work=500, on_decline=spent.append) is None
    assert quick.analysis(game.position("6x6"), work=500, on_decline=spent.append) is None
    assert quick.answer(game.position("9x9"), on_decline=spent.append) is None
    assert [nodes > 0 for nodes in spent] == [True, True, False]


@pytest.mark.parametrize(
    "start", [Wong().position("6x6"), Ganymede().position("4x5"), Wong().position("4x4")], ids=str
)
def test_a_table_answers_with_no_work(start):
    quick, position = quick_solver(Table.installed()), start.play("b2")
    answer = quick.answer(position, work=0)
    assert (answer.source, answer.nodes) == (Source.TABLE, 0)
    assert answer.score in {held.score for t in Table.installed() if (held := t.lookup(position))}
    assert play_out(position, answer.line).final_score == answer.score
    short = quick.answer(position, line=False, work=0)
    assert short == replace(answer, line=[], seconds=short.seconds)


def test_a_tables_bounds_answer_only_what_they_settle():
    quick, start = quick_solver([Table.open("ganymede-7x6-black.npz")]), Ganymede().position("7x6")
    answer = quick.answer(start, outcome_only=True, work=0)
    assert (answer.outcome, answer.source, answer.line) == (Outcome.BLACK, Source.TABLE, [])
    assert answer.lower <= answer.estimate <= answer.upper
    assert answer.best_move in start.moves()
    assert quick.answer(start, outcome_only=True, komi=answer.lower + 0.5, work=0) is None
