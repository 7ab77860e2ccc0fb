"""What a caller hears, and is left with, while a long search runs."""

import threading

import pytest

from smallboard import Ganymede, OptionError, Wong
from smallboard.proof import deadline
from smallboard.solving.full import driver, timing
from smallboard.solving.full import search as full_search
from smallboard.solving.full.timing import Shares
from support import minimax, play_out, searching_solver

OPENING = "c5 c3 f7 f8 c2 g3 e3 b5 d7 h7 h8 b7 g2 g5 h4 c1 h3 g8"


@pytest.fixture
def every_report(monkeypatch):
    monkeypatch.setattr(deadline, "SECONDS_BETWEEN_REPORTS", 0)


def test_a_long_test_pauses_for_useful_bounds(every_report, monkeypatch):
    monkeypatch.setattr(driver, "WORK_BEFORE_BOUNDS", 400_000)
    stop = threading.Event()

    def watch(progress):
        answer = progress.answer
        if answer.nodes > 1_000_000 or (answer.lower >= -14 and answer.upper <= 18):
            stop.set()

    answer = searching_solver().solve(Ganymede().position("6x6"), stop=stop, on_progress=watch)
    assert -14 <= answer.lower <= 2 <= answer.upper <= 18


def test_the_time_left_is_a_range(every_report, small_jobs):
    reports = []
    searching_solver().solve(Wong().position("6x5"), line=False, on_progress=reports.append)
    ranges = [report.seconds_left for report in reports if report.seconds_left]
    assert reports[0].seconds_left is None
    assert len(ranges) > 20
    assert all(0 < least < most for least, most in ranges)
    assert max(report.proof_done for report in reports) > 0.9


@pytest.mark.parametrize("depth", [1, 2, 3, 4])
def test_the_best_move_is_the_favourite_after_every_round_of_deepening(depth, monkeypatch):
    plain, stop = full_search.deepening, threading.Event()

    def stopping(*arguments):
        for done, _ in enumerate(plain(*arguments), start=1):
            yield
            if done == depth:
                stop.set()

    monkeypatch.setattr(timing, "shares_of", lambda *_, **__: Shares(0, 1000, 0))
    monkeypatch.setattr(full_search, "deepening", stopping)
    position = play_out(Wong().position("9x9"), OPENING.split())
    analysis = searching_solver().analyze(position, stop=stop)
    estimates = {value.move: value.estimate for value in analysis.moves}
    assert estimates[analysis.best_move] == max(estimates.values())
    assert analysis.moves[0].lower == analysis.lower


def test_at_least_is_decided_by_the_score(late, tiny_jobs):
    solver = searching_solver(memory="1K")
    for position in late[::6]:
        score = minimax(position)
        assert score == solver.solve_at_least(position, score).lower
        assert score == solver.solve_at_least(position, score + 1).upper


@pytest.mark.parametrize("score", [0.5, "1", None, 10**9])
def test_at_least_takes_a_whole_score(score):
    with pytest.raises(OptionError, match="whole number"):
        searching_solver().solve_at_least(Wong().position("3x3"), score)
