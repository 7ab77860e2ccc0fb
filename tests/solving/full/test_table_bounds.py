"""What the tables claim is secured first, and no move is credited with more than its proof."""

import random

import pytest

from smallboard import Ganymede, Solver, Source, TableError, Wong
from smallboard.proof.coordinator import Coordinator
from smallboard.proof.deadline import Deadline
from smallboard.solver import core_of
from smallboard.solving.full import timing
from smallboard.solving.request import Request
from support import assert_sound, images, margin, minimax, play_out, random_game, searching_solver

START = Wong().position("5x5")  # its score is +1
WINNERS = {"b2", "b3", "b4", "c2", "c4", "d2", "d3", "d4"}
OPENED = play_out(START, ["b2", "c3"])  # at least +1
PLENTY = 10**8


@pytest.fixture
def targets(monkeypatch):
    """Those of the tests of all of a position's moves, in order."""
    seen, testing = [], Coordinator.testing

    def noting(self, node, branches, target):
        if len(branches) > 1:
            seen.append(target)
        return testing(self, node, branches, target)

    monkeypatch.setattr(Coordinator, "testing", noting)
    return seen


def test_a_bound_without_a_move_is_reported_but_no_move_is_credited_with_it(vouch):
    vouch(START, 1, 25)
    answer = searching_solver().solve(START, time_limit=0)
    assert (answer.lower, answer.outcome, answer.timed_out) == (1, "black", True)
    assert answer.secured < 1 <= answer.estimate
    assert not answer.is_secured


@pytest.mark.parametrize("upper", [1, 25])
@pytest.mark.parametrize("asked", [{"outcome_only": True}, {}, {"soft_time_limit": 0}], ids=str)
def test_the_search_finds_the_move_that_the_table_lacks(asked, upper, vouch):
    vouch(START, 1, upper)
    answer = searching_solver().solve(START, line=False, **asked)
    assert (answer.lower, answer.secured) == (1, 1)
    assert str(answer.best_move) in WINNERS


def test_a_limit_of_the_callers_is_kept_all_the_same(vouch):
    vouch(START, 1, 25)
    assert searching_solver().solve(START, soft_time_limit=0, time_limit=0).nodes == 0
    assert not searching_solver().solve(START, soft_time_limit=0, node_limit=10).is_secured


def test_whatever_the_limit_a_move_secures_what_is_said(late, vouch, tiny_jobs):
    rng, short = random.Random(1), 0
    for position in late[::3]:
        if not position.is_over:
            score, sign = minimax(position), position.to_move.sign
            vouch(position, *sorted((score, sign * position.size.area)))
            answer = searching_solver(memory="1K").solve(position, node_limit=rng.randrange(6))
            assert_sound(answer, score)
            assert answer.own_bound == score
            assert -margin(position.play(answer.best_move)) >= sign * answer.secured
            assert answer.is_secured or answer.timed_out
            short += not answer.is_secured
    assert short > 10


def test_a_bound_that_no_move_reaches_is_never_an_answer(vouch):
    vouch(START, 3, 25)
    with pytest.raises(TableError, match="vouched"):
        searching_solver().solve(START, outcome_only=True)


def test_a_line_that_does_not_reach_its_score_is_never_an_answer(vouch):
    vouch(START, 1, 1, "c3")
    with pytest.raises(TableError, match="vouched"):
        searching_solver().solve(START)


@pytest.mark.parametrize("line", [(), ("b2",)])
def test_the_search_finishes_a_tables_line(line, vouch):
    vouch(START, 1, 1, *line)
    answer = searching_solver().solve(START)
    assert (answer.source, answer.timed_out) == (Source.TABLE, False)
    assert play_out(START, answer.line).final_score == 1


def test_one_stored_move_answers_at_once_when_no_line_is_wanted(vouch):
    vouch(START, 1, 1, "b2")
    answer = core_of(searching_solver()).try_quickly(Request(START, line=False), Deadline(), 0)
    assert (str(answer.best_move), answer.score, answer.secured) == ("b2", 1, 1)


def test_the_tables_move_is_named_among_equals(vouch, small_jobs):
    position = Wong().position("4x4").play("b2")
    for move in ("b3", "c2", "c3"):
        vouch(position, -16, 0, move)
        analysis = searching_solver().analyze(position)
        assert (str(analysis.best_move), analysis.score) == (move, 0)


def test_under_a_limit_the_claims_and_the_outcome_come_before_the_score(vouch, targets, small_jobs):
    vouch(START, -1, 25)
    vouch(OPENED, -3, 25)
    score = searching_solver().solve(OPENED, node_limit=PLENTY, komi=7.5, line=False).score
    assert targets[:3] == [-3, -1, 8]
    assert score == searching_solver().solve(OPENED, line=False).score


def test_with_no_limit_the_published_bound_changes_nothing(vouch):
    plain = searching_solver().solve(OPENED)
    vouch(START, -5, 25)
    assert searching_solver().solve(OPENED).nodes == plain.nodes


@pytest.mark.parametrize("plies", [4, 5])
def test_the_published_bound_may_take_nearly_all_of_the_limit(plies, vouch):
    start = Wong().position("6x6")
    position = play_out(start, ["c3", "d4", "d2", "c5", "e4"][:plies])
    score = searching_solver().solve(position, line=False).score
    vouch(start, score, score)
    cost = searching_solver().solve(position, soft_time_limit=0, line=False).nodes
    answer = searching_solver().solve(position, node_limit=cost * 5 // 4, line=False)
    assert answer.secured == score


def test_a_lost_side_keeps_its_limit_for_an_estimate(vouch, monkeypatch):
    start = Wong().position("9x9")
    position, left = random_game(start, random.Random(1))[4], []
    estimating = timing.Schedule.estimating
    estimate = round(searching_solver().solve(position, node_limit=0).estimate)

    def noting(schedule):
        left.append(schedule._deadline.nodes_left)
        return estimating(schedule)

    monkeypatch.setattr(timing.Schedule, "estimating", noting)
    for published in (30, estimate):
        vouch(start, published, 81)
        searching_solver().solve(position, node_limit=40_000)
    plainly_lost, hopeful = left
    assert plainly_lost > 20_000 > hopeful > 0


def test_a_hurried_answer_never_waives_a_tables_bound(vouch):
    position = Ganymede().position("8x8").play("a1")
    vouch(position, -64, 12, "h8")
    answer = searching_solver().solve(position, node_limit=1)
    assert (str(answer.best_move), answer.secured) == ("h8", 12)


def test_a_soft_limit_takes_a_tables_win_at_once_unless_the_score_is_in_reach(vouch, monkeypatch):
    monkeypatch.setattr(timing, "_BRIEF_SECONDS", 600)
    large = Wong().position("7x7")
    vouch(large, 1, 49, "d4")
    answer = searching_solver().solve(large, soft_time_limit=600)
    assert (str(answer.best_move), answer.secured, answer.nodes) == ("d4", 1, 0)
    small = Wong().position("3x3")
    vouch(small, 1, 9, "b2")
    assert searching_solver().solve(small, soft_time_limit=600).score == 3


def test_a_move_that_keeps_the_published_bound_is_not_traded_for_an_unproven_one(vouch):
    start = Wong().position("7x7")
    position = start.play("d4").play("a1")
    vouch(start, 1, 1)
    vouch(position, 3, 49)
    for image in images(position.play("b1")):
        vouch(image, 1, 49)
    answer = Solver(memory="1M").solve(position, time_limit=0)
    assert (answer.lower, answer.secured, str(answer.best_move) in ("b1", "a2")) == (3, 1, True)
