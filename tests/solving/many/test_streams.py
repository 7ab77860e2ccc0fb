"""`solve_many` and `analyze_many`, and the scheduler behind them."""

import inspect
import threading
from itertools import repeat

import pytest

from smallboard import Analysis, Ganymede, OptionError, PositionError, Solver, Wong
from smallboard.proof import deadline
from smallboard.proof.deadline import Deadline
from smallboard.solving.core import SolverCore
from smallboard.solving.many import scheduler
from smallboard_service import Client
from support import assert_sound, minimax, play_out, searching_solver

ENDLESS = Wong().position("9x9")


@pytest.mark.parametrize("method", ["solve_many", "analyze_many"])
def test_a_client_and_a_solver_take_the_same_arguments(method):
    assert inspect.signature(getattr(Solver, method)) == inspect.signature(getattr(Client, method))


@pytest.mark.parametrize("threads", [1, 3])
def test_answers_come_in_order_and_agree_with_minimax(threads, late):
    answers = list(searching_solver(threads=threads).solve_many(iter(late), komi=0.5))
    assert [answer.position for answer in answers] == late
    for answer in answers:
        assert answer.score == minimax(answer.position)
        assert answer.outcome == ("black" if answer.score > 0 else "white")
        assert play_out(answer.position, answer.line).final_score == answer.score


@pytest.mark.parametrize("threads", [1, 3])
def test_analyses_score_every_move(threads, late):
    for analysis in searching_solver(threads=threads).analyze_many(late[::9], lines=True):
        assert isinstance(analysis, Analysis)
        assert {value.move for value in analysis.moves} == set(analysis.position.moves())
        for value in analysis.moves:
            child = analysis.position.play(value.move)
            assert value.score == minimax(child) == play_out(child, value.line).final_score


def test_a_costly_position_goes_on_from_its_try_on_all_threads(monkeypatch, small_jobs):
    monkeypatch.setattr(scheduler, "WORK_IN_A_STREAM", 3000)
    answer_on_all, earlier = SolverCore.answer, []

    def noting(core, request, deadline, on_progress):
        earlier.append((request.position, deadline.nodes))
        return answer_on_all(core, request, deadline, on_progress)

    monkeypatch.setattr(SolverCore, "answer", noting)
    starts = [Wong().position("5x5"), Wong().position("3x3")]
    costly, cheap = searching_solver(threads=2).solve_many(starts)
    assert_sound(costly, 1)
    assert (costly.score, costly.timed_out, cheap.score) == (1, False, 3)
    ((position, nodes),) = earlier
    assert position == starts[0]
    assert 0 < nodes < costly.nodes


def test_the_wait_after_a_try_does_not_count_against_the_limit(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(deadline, "monotonic", lambda: now[0])
    limit = Deadline(5)
    now[0] = 2
    limit.paused()
    now[0] = 60
    assert (limit.resumed(None).elapsed, limit.remaining) == (2, 3)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_limit_on_nodes_is_for_each_position(threads):
    starts = [ENDLESS, Ganymede().position("6x6")]
    for answer in searching_solver(threads=threads).solve_many(starts, node_limit=6000):
        assert answer.timed_out
        assert 6000 <= answer.nodes < 12_000


@pytest.mark.parametrize("threads", [1, 2])
def test_a_failure_comes_after_the_answers_before_it(threads):
    def failing():
        yield Wong().position("3x3")
        raise KeyError

    for positions, error in [
        (failing(), KeyError),
        ([Wong().position("3x3"), "3x3"], PositionError),
    ]:
        answers = searching_solver(threads=threads).solve_many(positions)
        assert next(answers).score == 3
        with pytest.raises(error):
            next(answers)


@pytest.mark.parametrize(
    "bad", [{"time_limit": -1}, {"komi": 0.3}, {"node_limit": 0.5}, {"top": 0}]
)
def test_a_bad_option_is_refused_at_the_call(bad):
    with pytest.raises(OptionError):
        searching_solver().analyze_many([], **bad)


def test_closing_ends_the_searches_of_an_endless_stream():
    def positions():
        yield Wong().position("3x3")
        yield from repeat(ENDLESS)

    before = set(threading.enumerate())
    answers = searching_solver(threads=2).solve_many(positions(), node_limit=10**15)
    assert next(answers).score == 3
    answers.close()
    assert {each.name for each in set(threading.enumerate()) - before} <= {"smallboard-reader"}
