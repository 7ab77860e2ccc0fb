"""The scripts that fit the networks are not installed, so nothing else would notice them break."""

import random
from importlib import import_module
from pathlib import Path

import pytest

from smallboard import Ganymede, Wong, engine
from smallboard.engine.network import FEATURE_COUNT
from smallboard.engine.search import Search
from smallboard.engine.transposition import TranspositionTable


@pytest.mark.parametrize("game", [Wong(), Ganymede()], ids=repr)
def test_seeded_games_give_labelled_groups(game, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "solver/fitting")
    fit, rng = import_module("fit"), random.Random(1)
    search = Search(engine.game_for(game.position("5x5")), TranspositionTable(1 << 20))
    margins = [group for _ in range(3) for group, _ in fit.margins.sample_game(search, rng)]
    ease = [group for _ in range(20) for group in fit.ease.sample_proof(search.game, rng)]
    assert margins
    assert ease
    for group in margins + ease:
        assert [len(inputs) for inputs in group.inputs] == [FEATURE_COUNT + 1] * len(group.labels)
