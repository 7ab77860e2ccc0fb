"""A costly move is vetted by the heuristic search, which may change the order and nothing else."""

import random

import pytest

from smallboard import Ganymede, Solver, Wong
from smallboard.proof.branch import branches_of
from support import SLIDES, margin, random_game, search_for

NO_LIMIT = 1 << 60
EFFORT = 600_000


def impatient_search(position, patience):
    search = search_for(position, 1 << 22)
    search.patience = patience
    return search


def test_leaving_moves_unfinished_changes_no_result(late):
    vetted = 0
    for position in late[::4]:
        true = margin(position)
        plain, search = search_for(position, 1 << 16), impatient_search(position, 1)
        for target in (true + 1, true):
            assert search.test(search.game.node(position), target, NO_LIMIT) == true, position
            plain.test(plain.game.node(position), target, NO_LIMIT)
        vetted += search.nodes != plain.nodes
    assert vetted >= 10


@pytest.mark.parametrize(
    "start",
    [Wong().position("5x5"), *(Ganymede(slide).position("5x4") for slide in SLIDES)],
    ids=repr,
)
def test_an_impatient_search_finds_the_score_of_a_start(start):
    score = Solver(threads=1).solve(start).score
    search = impatient_search(start, 300)
    for target in (score, score + 1):
        assert search.test(search.game.node(start), target, NO_LIMIT) == score


def test_an_impatient_search_keeps_to_its_budget():
    start = Ganymede().position("7x7")
    search = impatient_search(start, 1000)
    assert search.test(search.game.node(start), 2, 300_000) is None
    assert 300_000 <= search.work < 400_000


def test_vetting_keeps_every_move():
    position = Ganymede().position("......./......./..x.x../......./..o.o../......./....... x")
    search = search_for(position, 1 << 22)
    vetted, plain = (search.children(search.game.node(position), e, 2) for e in (EFFORT, 0))
    assert vetted != plain
    assert sorted(move[:2] for move in vetted) == sorted(move[:2] for move in plain)


def test_the_first_move_reaches_the_score_more_often_when_vetted():
    rng, successes = random.Random(0), {0: 0, EFFORT: 0}
    for _ in range(12):
        position = random_game(Ganymede().position("6x6"), rng)[6]
        score = Solver(threads=1, tables=[]).solve(position).score
        for effort in successes:
            search = search_for(position, 1 << 24)
            first = branches_of(search, search.game.node(position), effort, score)[0]
            successes[effort] += -search.test(first.node, 1 - score, NO_LIMIT) >= score
    assert successes[EFFORT] >= successes[0] + 2, successes


@pytest.mark.parametrize(("effort", "is_chosen"), [(4_000_000, True), (9_000_000, False)])
def test_a_challenge_turns_down_a_move_whose_best_reply_the_rounds_miss(effort, is_chosen):
    """The networks rank Black's best reply about thirtieth. The lesser effort has no challenges."""
    start = Ganymede().position("......./......./......./.xx..../...o.../......./....... o")
    dubious = Ganymede().position("......./......./......./.o..o../...x.../...x.../....... x")
    search = search_for(start, 1 << 22)
    first = branches_of(search, search.game.node(start), effort, -2)[0]
    assert (first.node == search.game.canonical(search.game.node(dubious))) == is_chosen


def test_a_search_that_comes_back_goes_on_with_the_move_that_it_left():
    """So a test that is cut into slices costs little more than one that is not."""
    start = Ganymede().position("6x5")
    whole, sliced = impatient_search(start, 20_000), impatient_search(start, 20_000)
    assert whole.test(whole.game.node(start), 2, NO_LIMIT) == 2
    while sliced.test(sliced.game.node(start), 2, 100_000) is None:
        assert sliced.work < 1.5 * whole.work
