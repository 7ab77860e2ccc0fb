"""A limit on nodes is kept, and no clock has a say in the answer."""

import random
from dataclasses import replace
from itertools import count

import pytest

from smallboard import Ganymede, OptionError, Wong
from smallboard.proof import deadline, job
from support import random_game, searching_solver

POSITIONS = [
    random_game(game.position(size), random.Random(1))[plies]
    for game, size, plies in [(Wong(), "9x9", 4), (Wong(), "7x7", 6), (Ganymede(), "6x6", 3)]
]


@pytest.mark.parametrize("method", ["solve", "analyze"])
@pytest.mark.parametrize("position", POSITIONS, ids=repr)
def test_a_slow_and_restless_machine_gives_the_same_answer(position, method, monkeypatch):
    def ask(**options):
        answer = getattr(searching_solver(), method)(position, node_limit=12_000, **options)
        return replace(answer, seconds=0)

    usual = ask()
    assert usual.timed_out
    assert 12_000 <= usual.nodes < 18_000
    hours, instants = count(step=3600), count(step=1e-9)
    monkeypatch.setattr(deadline, "monotonic", lambda: next(hours))
    monkeypatch.setattr(deadline, "_SECONDS_BETWEEN_CHECKS", 0.001)
    monkeypatch.setattr(job, "monotonic", lambda: next(instants))
    assert ask(on_progress=lambda _: None) == usual


def test_many_threads_keep_the_limit_too():
    assert (
        20_000 <= searching_solver(threads=4).solve(POSITIONS[1], node_limit=20_000).nodes < 40_000
    )


def test_no_nodes_means_no_search_and_a_vast_limit_none():
    start = Wong().position("4x4")
    assert searching_solver().solve(start, node_limit=0).nodes == 0
    assert searching_solver().solve_at_least(start, 0, node_limit=0).timed_out
    assert searching_solver().solve(start, node_limit=10**400).score == 0


@pytest.mark.parametrize("limit", [-1, 1.5, True, "9", float("inf")])
def test_a_bad_limit_is_refused(limit):
    with pytest.raises(OptionError, match="node limit must be a whole number"):
        searching_solver().solve(POSITIONS[0], node_limit=limit)
