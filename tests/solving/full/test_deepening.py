"""The depth-limited search: it chooses well, and nothing that it guesses is taken as proven."""

import random
from contextlib import closing

import pytest

from smallboard import Ganymede, Size, Wong, engine
from smallboard.engine.ordering.heuristic import HeuristicSearch
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.proof.branch import branches_of, favourite_of
from smallboard.proof.deadline import Deadline, TimeUp
from smallboard.proof.executors.threads import SearchThreads
from smallboard.solving.findings import _notation_order
from smallboard.solving.full import deepening, timing
from smallboard.solving.full import search as full_search
from smallboard.solving.full.timing import Shares
from support import (
    assert_sound,
    margin,
    minimax,
    play_out,
    random_game,
    searching_solver,
    stored_bounds,
)

FULL_SIZE = [Wong().position("9x9"), Ganymede().position("8x8")]


def search_for(position):
    return Search(engine.game_for(position), TranspositionTable(1 << 20))


def estimated_branches(position, threads=1):
    search = search_for(position)
    branches = branches_of(search, search.game.node(position), effort=0)
    with closing(SearchThreads(threads, lambda: search_for(position))) as workers:
        list(deepening.deepening(branches, workers, Deadline(), every_move=False))
    return search.game, branches


def unproven(rows, position):
    """The checkpoint rows that a search which has seen no estimate does not confirm."""
    search = Search(engine.game_for(position), TranspositionTable(1 << 26))

    def is_proven(node, lower, upper):
        at_least, at_most = (search.test(node, target, 10**8) for target in (lower, upper + 1))
        return None not in (at_least, at_most) and lower <= at_least and at_most <= upper

    return [row for row in rows if not is_proven(*row)]


def test_a_deep_estimate_of_a_late_position_is_nearly_always_its_margin(late):
    right = 0
    for position in late:
        search = search_for(position)
        right += HeuristicSearch().margin(search, search.game.node(position), 40, 0) == margin(
            position
        )
    assert right >= 0.97 * len(late)


@pytest.mark.parametrize("threads", [1, 3])
def test_its_favourite_is_nearly_always_a_best_move(threads, late):
    positions = [position for position in late if len(position.moves()) > 3][::4]
    right = 0
    for position in positions:
        game, branches = estimated_branches(position, threads)
        move = game.moves(game.node(position), favourite_of(branches).codes[0])[0]
        right += minimax(position.play(move)) == minimax(position)
    assert right >= 0.95 * len(positions) > 20


@pytest.mark.parametrize("start", FULL_SIZE, ids=repr)
def test_it_leaves_no_trace_in_bounds_or_the_transposition_table(start, monkeypatch):
    position = random_game(start, random.Random(1))[20]
    search = search_for(position)
    branches = branches_of(search, search.game.node(position), effort=0)

    def state():
        return [(each.lower, each.upper, search.known(each.node, 0)) for each in branches]

    before, estimates = state(), [each.estimate for each in branches]
    monkeypatch.setattr(deepening, "_DEEPEST", 3)
    with closing(SearchThreads(1, lambda: search)) as workers:
        list(deepening.deepening(branches, workers, Deadline(), every_move=True))
    assert [each.estimate for each in branches] != estimates
    assert state() == before


def test_wild_estimates_change_no_bound_score_or_checkpoint(late, monkeypatch, tmp_path):
    rng, calls = random.Random(2), []

    def guess_wildly(branches, *_, **__):
        calls.append(branches)
        for branch in branches:
            branch.estimate = rng.uniform(-30, 30)
        yield

    monkeypatch.setattr(timing, "shares_of", lambda *_, **__: Shares(0, 1, 0))
    monkeypatch.setattr(full_search, "deepening", guess_wildly)
    for number, position in enumerate(late[::8]):
        path = tmp_path / f"{number}.checkpoint"
        analysis = searching_solver(memory="1M").analyze(position, checkpoint=path)
        assert_sound(analysis, minimax(position))
        assert all(each.score == minimax(position.play(each.move)) for each in analysis.moves)
        resumed = searching_solver(memory="1M").solve(position, checkpoint=path)
        assert resumed.score == minimax(position)
    assert sum(map(bool, calls)) > 20


@pytest.mark.parametrize("start", FULL_SIZE, ids=repr)
def test_a_full_size_answer_is_marked_as_an_estimate(start, tmp_path):
    position, path = random_game(start, random.Random(3))[4], tmp_path / "checkpoint"
    analysis = searching_solver(threads=2).analyze(position, time_limit=0.3, checkpoint=path)
    assert (analysis.score, analysis.outcome, analysis.line) == (None, "unknown", [])
    assert analysis.lower + 10 < analysis.estimate < analysis.upper - 10
    assert all(each.score is None and each.estimate is not None for each in analysis.moves)
    assert max(each.estimate for each in analysis.moves) == analysis.estimate
    assert not unproven(stored_bounds(path, position), position)


@pytest.mark.parametrize(("start", "moves"), list(zip(FULL_SIZE, (44, 20), strict=True)), ids=repr)
def test_a_checkpoint_written_after_estimating_holds_only_proofs(
    start, moves, monkeypatch, tmp_path
):
    monkeypatch.setattr(timing, "shares_of", lambda *_, **__: Shares(0, 0.1, 0))
    position, path = random_game(start, random.Random(3))[moves], tmp_path / "checkpoint"
    searching_solver().solve(position, checkpoint=path, line=False)
    rows = stored_bounds(path, position)
    assert rows
    assert not unproven(rows, position)


@pytest.mark.parametrize("start", FULL_SIZE, ids=repr)
def test_the_exact_search_takes_over_late_in_the_game(start):
    position = random_game(start, random.Random(4))[-8]
    answer = searching_solver().solve(position, time_limit=600)
    assert (answer.estimate, answer.timed_out) == (None, False)
    assert_sound(answer, searching_solver().solve(position, line=False).score)
    assert play_out(position, answer.line).final_score == answer.score


def test_a_stopped_heuristic_search_gives_nothing():
    search = search_for(FULL_SIZE[0])
    search.stopped = True
    assert HeuristicSearch().margin(search, search.game.node(FULL_SIZE[0]), 30, 0) is None


@pytest.mark.parametrize("slide", ["required", "optional"])
def test_moves_sort_as_their_notation_does(slide):
    moves = random_game(Ganymede(slide=slide).position("9x9"), random.Random(5))[4].moves()
    assert sorted(moves, key=_notation_order(Size(9, 9))) == sorted(moves, key=str)


@pytest.mark.parametrize(("komi", "is_waived"), [(0, True), (-60, False)])
def test_a_hurried_answer_names_the_favourite_unless_a_far_bound_wins(komi, is_waived, monkeypatch):
    position = random_game(Ganymede().position("8x8"), random.Random(3))[6]
    seen = []

    def favour_the_least_secure(branches, *_, **__):
        hopeful = (branch for branch in branches if branch.upper > 10)
        favourite = min(hopeful, key=lambda branch: branch.lower)
        seen.extend([favourite, max(branch.lower for branch in branches)])
        for branch in branches:
            branch.estimate = 10 if branch is favourite else 0
        yield

    def time_is_up(*_):
        raise TimeUp

    monkeypatch.setattr(full_search, "SECONDS_BETWEEN_REPORTS", 10_000)
    monkeypatch.setattr(timing, "shares_of", lambda *_, **__: Shares(0, 1000, 0))
    monkeypatch.setattr(full_search, "deepening", favour_the_least_secure)
    monkeypatch.setattr(full_search.Driver, "back_favourite", time_is_up)
    answer = searching_solver().solve(position, time_limit=2000, komi=komi)
    favourite, secured = seen
    assert favourite.lower < secured
    assert answer.lower == (favourite.lower if is_waived else secured)
    game = engine.game_for(position)
    child = game.canonical(game.node(position.play(answer.best_move)))
    assert (child == favourite.node) == is_waived
