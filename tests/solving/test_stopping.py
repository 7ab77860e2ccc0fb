import random
import threading

import pytest

from smallboard import Ganymede, Wong
from support import assert_sound, children, minimax, random_game, searching_solver


class StopAfter(threading.Event):
    """Stops a search at a repeatable moment: the nth time that it looks."""

    def __init__(self, looks):
        super().__init__()
        self.looks = looks

    def is_set(self):
        self.looks -= 1
        return self.looks < 0


def test_a_stopped_search_is_sound_and_its_move_secures_its_bound(late, tiny_jobs):
    rng, solver, unfinished = random.Random(11), searching_solver(memory="1K"), 0
    for position in late:
        if position.is_over:
            continue
        analysis = solver.analyze(position, stop=StopAfter(rng.randrange(8)))
        assert_sound(analysis, minimax(position))
        secured = analysis.lower if position.to_move == "black" else analysis.upper
        sign = position.to_move.sign
        assert sign * minimax(position.play(analysis.best_move)) >= sign * secured
        scores = dict(zip(position.moves(), map(minimax, children(position)), strict=True))
        for value in analysis.moves:
            assert value.lower <= scores[value.move] <= value.upper
        standings = [
            (
                min(sign * v.lower, sign * v.upper),
                sign * (v.estimate if v.score is None else v.score),
            )
            for v in analysis.moves
        ]
        assert standings == sorted(standings, reverse=True)
        if analysis.score is None:
            assert analysis.timed_out
            assert analysis.lower <= analysis.estimate <= analysis.upper
            assert solver.solve(position, line=False).score == minimax(position)
            unfinished += 1
    assert unfinished > 100


@pytest.mark.parametrize("game", [Wong(), Ganymede()], ids=repr)
def test_a_time_limit_ends_a_hopeless_search(game):
    position = random_game(game.position("9x9"), random.Random(12))[8]
    threads_before = threading.active_count()
    answer = searching_solver(threads=2).solve(position, time_limit=0.2)
    assert answer.seconds >= 0.2
    assert (answer.timed_out, answer.score, answer.outcome) == (True, None, "unknown")
    assert answer.best_move in position.moves()
    assert threading.active_count() <= threads_before


def test_no_time_means_no_search_but_uses_what_is_known():
    solver, start = searching_solver(), Ganymede().position("4x4")
    assert solver.solve(start, time_limit=0).score is None
    solver.solve(start)
    again = solver.solve(start, time_limit=0)
    assert (again.score, again.nodes) == (3, 0)


def test_progress_is_reported_and_an_error_in_it_stops_the_threads():
    reports = []

    def on_progress(progress):
        reports.append(progress)
        if len({report.answer.nodes for report in reports} - {0}) == 2:
            raise KeyboardInterrupt

    threads_before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        searching_solver(threads=2).solve(Wong().position("9x9"), on_progress=on_progress)
    assert threading.active_count() <= threads_before
    assert reports[0].answer.nodes < reports[-1].answer.nodes
    assert all(0 <= report.proof_done <= 1 for report in reports)
