import random

import pytest

from smallboard import Ganymede, OptionError, Wong, engine
from smallboard.engine.networks.network import TARGETS
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable
from support import random_game, searching_solver


@pytest.fixture(params=TARGETS[2:])
def on_both_paths(request, monkeypatch):
    """Runs a function on the portable kernels and then on a vector target."""
    monkeypatch.delenv("SMALLBOARD_CPU", raising=False)
    if TARGETS.index(request.param) > TARGETS.index(engine.cpu_path()):
        pytest.skip(f"this CPU has no {request.param}")

    def run(function):
        for path in ("portable", request.param):
            monkeypatch.setenv("SMALLBOARD_CPU", path)
            assert engine.cpu_path() == path
            yield function()

    return run


@pytest.mark.parametrize("game", [Wong(), Ganymede()], ids=repr)
def test_ranks_are_identical(on_both_paths, game):
    rng = random.Random(4)
    sizes = ("3x2", "5x5", "7x6", "2x9", "8x8", "8x9", "9x9")
    games = [random_game(game.position(size), rng) for size in sizes]

    def ranks():
        searches = [Search(engine.game_for(p[0]), TranspositionTable(1024)) for p in games]
        return [
            search.children(search.game.node(position), 0, target)
            for search, positions in zip(searches, games, strict=True)
            for position in positions[::2]
            for target in (None, 1)
        ]

    portable, vector = on_both_paths(ranks)
    assert portable == vector
    assert len({rank for moves in portable for _, _, rank in moves}) > 500


@pytest.mark.parametrize("start", [Wong().position("5x5"), Ganymede().position("5x4")], ids=repr)
def test_searches_are_identical(on_both_paths, start):
    portable, vector = on_both_paths(lambda: searching_solver().solve(start))
    assert (portable.nodes, portable.line) == (vector.nodes, vector.line)


def test_an_unknown_path_is_refused(monkeypatch):
    monkeypatch.setenv("SMALLBOARD_CPU", "neon")
    with pytest.raises(OptionError, match=r"SMALLBOARD_CPU.*portable"):
        engine.cpu_path()
