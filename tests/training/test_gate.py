"""The gate needs no PyTorch, so these run with the other tests."""

import shutil
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from smallboard import Ganymede, Wong
from smallboard.engine.networks.network import WEIGHTS

BOARDS = {"ganymede-small": Ganymede().position("7x7"), "wong-7x7": Wong(drops=5).position("7x7")}


@pytest.fixture
def judge(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "solver/training")

    def on_7x7(name, new, old, trials=10, budget=100_000):
        plan = replace(import_module("plans").PLANS[name], held_out=(BOARDS[name],))
        return import_module("gate").judge(plan, new, old, trials, budget)

    return on_7x7


@pytest.fixture
def spoilt(tmp_path):
    """The shipped networks, with a third of their weights set to zero."""
    folder, rng = shutil.copytree(WEIGHTS, tmp_path / "spoilt"), np.random.default_rng(0)
    for path in sorted(folder.glob("*.bin")):
        weights = np.fromfile(path, np.int16)
        (weights * (rng.random(len(weights)) > 1 / 3)).tofile(path)
    return folder


@pytest.mark.parametrize("name", BOARDS)
def test_it_tells_spoilt_networks_from_the_shipped_ones_on_7x7(name, judge, spoilt):
    worse, better = judge(name, spoilt, WEIGHTS), judge(name, WEIGHTS, spoilt)
    assert (worse.trials, worse.passes, better.passes) == (10, False, True)
    assert worse.figure > 1.5
    assert better.figure < 1 / 1.5


def test_the_same_networks_tie_and_do_not_pass(judge):
    verdict = judge("ganymede-small", WEIGHTS, WEIGHTS, budget=5000)
    assert (verdict.figure, verdict.passes) == (1, False)


@pytest.mark.parametrize("limit", [{"budget": 100}, {"trials": 9}])
def test_too_few_finished_trials_give_no_verdict(limit, judge, spoilt):
    verdict = judge("ganymede-small", WEIGHTS, spoilt, **limit)
    assert (verdict.figure, verdict.passes) == (None, False)
    assert verdict.trials < 10
