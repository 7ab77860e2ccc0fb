"""Holds the engine's rules to the plain ones. Every game must pass on every size."""

import random

import pytest

from smallboard import Ganymede, OptionError, Wong, engine
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.games import GAMES
from support import SLIDES, images, vector_rows

SIZES = [f"{width}x{height}" for width in range(2, 10) for height in range(2, 10)]


def variants(name, size, rng):
    """The game with default options, or others at random."""
    area = GAMES[name]().position(size).size.area
    others = {"wong": Wong(rng.randint(1, area // 2)), "ganymede": Ganymede(rng.choice(SLIDES))}
    return rng.choice([GAMES[name](), others.get(name, GAMES[name]())])


@pytest.mark.parametrize("name", GAMES)
def test_random_games_agree_on_every_size(name):
    rng = random.Random(name)
    for size in SIZES:
        position = variants(name, size, rng).position(size)
        game = engine.game_for(position)
        search = Search(game, TranspositionTable(1024))
        while not position.is_over:
            node = game.node(position)
            listed = search.children(node, 0)
            code, child, _ = rng.choice(listed)
            if len(listed) < 100 or rng.random() < 0.1:
                spelled = [move for code, _, _ in listed for move in game.moves(node, code)]
                assert sorted(spelled, key=str) == sorted(position.moves(), key=str), position
            position = position.play(rng.choice(game.moves(node, code)))
            assert child == min(map(game.node, images(position)))
        final = position.to_move.sign * position.final_score
        assert search.children(game.node(position), 0) == []
        assert search.known(game.node(position), final)[0] == final
        assert search.known(game.node(position), final + 1)[1] == final


def test_perft_vectors():
    for position, row in vector_rows("perft"):
        assert engine.perft(position, int(row["depth"])) == int(row["count"]), row


def test_perft_at_the_ends_of_its_range():
    position = Wong().position("2x2")
    assert [engine.perft(position, depth) for depth in (0, 2, 3, 10**30)] == [1, 12, 0, 0]
    with pytest.raises(OptionError, match="depth"):
        engine.perft(position, -1)


def test_a_node_from_another_board_is_refused():
    search = Search(engine.game_for(Wong().position("3x3")), TranspositionTable(1024))
    for node in [(1 << 9, 0, 0), (1, 1, 0), (1, 2, 3)]:
        with pytest.raises(ValueError, match="not a node"):
            search.test(node, 0, 100)
