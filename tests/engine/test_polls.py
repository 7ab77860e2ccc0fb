"""Polls order the first moves of a costly Ganymede proof."""

import pytest

from smallboard import Ganymede, Wong
from smallboard.engine import game_for
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable

EFFORT, POLL_EFFORT = 1000, 1_000_000


def ordered(position, poll_effort):
    """The moves for a margin of 1, each with its child; and the search."""
    search = Search(game_for(position), TranspositionTable(1 << 22))
    node = search.game.node(position)
    children = search.children(node, EFFORT, 1, poll_effort)
    return [(search.game.moves(node, code)[0], child) for code, child, _ in children], search


def test_a_poll_keeps_every_move():
    position = Ganymede().position("7x7").play("d3").play("a1")
    (polled, _), (plain, _) = ordered(position, POLL_EFFORT), ordered(position, 0)
    assert polled != plain
    assert sorted(polled, key=str) == sorted(plain, key=str)


def test_a_poll_opens_in_the_centre_which_has_fewest_distinct_replies():
    moves, _ = ordered(Ganymede().position("7x7"), POLL_EFFORT)
    assert str(moves[0][0]) == "d4"


def test_a_poll_keeps_near_its_effort():
    _, search = ordered(Ganymede().position("8x8").play("d4").play("a1"), POLL_EFFORT)
    assert POLL_EFFORT // 2 < search.work < 2 * POLL_EFFORT


@pytest.mark.parametrize(
    "position",
    [
        Wong().position("7x7").play("d4"),
        Ganymede().position("4x4").play("b2"),
        Ganymede().position("......./......./..x.x../......./..o.o../......./....... x"),
    ],
    ids=["few replies", "a cheap proof", "a later move"],
)
def test_no_poll_is_held_where_it_would_not_pay(position):
    assert ordered(position, POLL_EFFORT)[0] == ordered(position, 0)[0]
