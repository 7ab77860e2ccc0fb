import random
from dataclasses import replace

import pytest

from smallboard import Ganymede, Outcome, Solver, Source, Table, Wong
from smallboard.answer import outcome_of
from smallboard.proof.deadline import Deadline
from smallboard.solver import core_of
from smallboard.solving.request import Request
from support import assert_sound, minimax, play_out, random_game, searching_solver

PLENTY = 10**7


def quick_solver(tables=()):
    return core_of(Solver(tables=tables, threads=1, memory="16M"))


def tried(core, position, work=PLENTY, **asked):
    return core.try_quickly(Request(position, **asked), Deadline(), work)


def test_the_score_the_move_and_the_line_agree_with_minimax(late):
    quick = quick_solver()
    for position in late:
        answer = tried(quick, position)
        assert (answer.score, answer.source) == (minimax(position), Source.SEARCH)
        assert play_out(position, answer.line).final_score == answer.score
        assert answer.best_move == next(iter(answer.line), None)


@pytest.mark.parametrize("komi", [-2, 0, 0.5, 3])
def test_with_only_the_outcome_the_move_secures_the_bound(komi, late):
    quick, inexact = quick_solver(), 0
    for position in late:
        answer = tried(quick, position, komi=komi, level=komi, line=False)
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
        analysis = tried(quick, position, every_move=True, move_lines=True)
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
    answers = [tried(quick_solver(), position, work=int(1.3**n)) for n in range(45)]
    assert answers[0] is None
    assert answers[-1] is not None
    for answer in filter(None, answers):
        assert play_out(position, answer.line).final_score == answer.score == score


@pytest.mark.parametrize("game", [Wong(), Ganymede()], ids=repr)
def test_a_costly_position_is_declined(game):
    quick, deadline, start = quick_solver(), Deadline(), game.position("6x6")
    assert quick.try_quickly(Request(game.position("9x9")), deadline) is None
    assert deadline.nodes == 0
    assert quick.try_quickly(Request(start), deadline, 500) is None
    spent = deadline.nodes
    assert quick.try_quickly(Request(start, every_move=True), deadline, 500) is None
    assert deadline.nodes > spent > 0


@pytest.mark.parametrize(
    "start", [Wong().position("6x6"), Ganymede().position("4x5"), Wong().position("4x4")], ids=str
)
def test_a_table_answers_with_no_work(start):
    quick, position = quick_solver(Table.installed()), start.play("b2")
    answer = tried(quick, position, work=0)
    assert (answer.source, answer.nodes) == (Source.TABLE, 0)
    assert answer.score in {held.score for t in Table.installed() if (held := t.lookup(position))}
    assert play_out(position, answer.line).final_score == answer.score
    short = tried(quick, position, line=False, work=0)
    assert short == replace(answer, line=[], seconds=short.seconds)


def test_a_tables_bounds_answer_only_what_they_settle():
    quick, start = quick_solver([Table.open("ganymede-7x6-black.npz")]), Ganymede().position("7x6")
    answer = tried(quick, start, level=0, work=0)
    assert (answer.outcome, answer.source, answer.line) == (Outcome.BLACK, Source.TABLE, [])
    assert answer.lower <= answer.estimate <= answer.upper
    assert answer.best_move in start.moves()
    assert tried(quick, start, level=answer.lower + 0.5, work=0) is None
