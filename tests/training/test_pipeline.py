"""The training is not installed, and needs PyTorch: `.ci/run` installs that and runs these."""

import json
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from smallboard.engine.networks.network import WEIGHTS

pytest.importorskip("torch")

TRAINING = Path(__file__).parents[2] / "solver/training"


def train(plan, folder, weights, *options):
    command = [sys.executable, TRAINING, plan, folder, "--weights", weights, "--processes", "2"]
    return subprocess.run([*command, *options], capture_output=True, text=True, check=False)


def contents(folder, pattern="*"):
    files = (path for path in folder.rglob(pattern) if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


@pytest.fixture
def module(monkeypatch):
    monkeypatch.syspath_prepend(TRAINING)
    return import_module


@pytest.fixture
def shipped(tmp_path):
    return Path(shutil.copytree(WEIGHTS, tmp_path / "shipped"))


@pytest.fixture
def blank(shipped):
    for path in shipped.rglob("*.bin"):
        path.write_bytes(bytes(path.stat().st_size))
    return shipped


def test_networks_that_pass_the_gate_are_installed_and_a_broken_run_ends_alike(tmp_path, blank):
    folder, options = tmp_path / "run", ("--scale", "0.2", "--rounds", "2")
    before = contents(blank)
    whole = train("wong-small", folder, blank, *options)
    assert whole.returncode == 0, whole.stderr
    assert contents(blank) == before
    finished = contents(folder, "*.bin")

    for pattern in ("round-2/samples-*", "round-2/*.pt", "round-2/weights/*", "round-2/*.json"):
        for path in folder.glob(pattern):
            path.unlink()
    resumed = train("wong-small", folder, blank, *options, "--install")
    assert resumed.returncode == 0, resumed.stderr
    assert "round 1" not in resumed.stdout
    assert contents(folder, "*.bin") == finished
    assert contents(blank) == before | contents(folder / "round-2/weights")


@pytest.mark.parametrize("plan", ["ganymede-small", "wong-large"])
def test_networks_that_fail_the_gate_replace_nothing(plan, tmp_path, shipped):
    scale = "0.2" if plan == "ganymede-small" else "0.05"
    result = train(plan, tmp_path / "run", shipped, "--scale", scale, "--rounds", "1", "--install")
    assert result.returncode == 1
    assert "fail the gate" in result.stderr
    assert not json.loads((tmp_path / "run/gate.json").read_text())["passes"]
    assert contents(shipped) == contents(WEIGHTS)

    other = train(plan, tmp_path / "run", shipped, "--seed", "2")
    assert other.returncode == 2
    assert "holds another run" in other.stderr


def test_a_run_from_a_later_round_starts_with_the_networks_in_use(tmp_path, shipped):
    folder, options = tmp_path / "run", ("--scale", "0.02", "--from-round", "2")
    result = train("ganymede-small", folder, shipped, *options, "--rounds", "2")
    assert "round 2" in result.stdout
    assert "round 1" not in result.stdout
    assert contents(folder / "round-1/weights").items() <= contents(WEIGHTS).items()
    too_late = train("ganymede-small", folder, shipped, *options, "--rounds", "1")
    assert (too_late.returncode, "the last round is 1" in too_late.stderr) == (2, True)


def test_no_plan_samples_a_board_that_judges_it(module):
    for plan in module("plans").PLANS.values():
        assert not set(plan.held_out) & set(plan.boards)


def test_a_turned_sample_is_the_sample_of_the_turned_position(module, tmp_path):
    plan = module("plans").PLANS["ganymede-small"]
    module("sample").sample(plan, WEIGHTS, 5, "seed", tmp_path / "samples.npz")
    samples = module("samples").load([tmp_path / "samples.npz"], plan.networks[0])
    inputs = module("model").Inputs.of(samples, plan.starts)
    turned = [inputs.turned(turn) for turn in range(8)]
    assert len({each.stones.numpy().tobytes() for each in turned}) == 8
    for each in turned:
        # A slide starts on a disk of the mover's, and no move fills a cell that is taken.
        stones = np.pad(each.stones.numpy(), ((0, 0), (0, 0), (0, 1)))
        filled, start = each.moves[..., 0].long().numpy(), each.moves[..., 1].long().numpy()
        assert (np.take_along_axis(stones[:, 0], start, 1) | (start == 81)).all()
        assert not np.take_along_axis(stones.sum(1), filled, 1).any()
