import json
import threading

import pytest
from click.testing import CliRunner

from smallboard import Ganymede, OptionError, PositionError, Wong
from smallboard.cli.commands.estimate import estimate
from support import searching_solver

START = Ganymede().position("5x5")
TOO_BIG_FOR_A_LEAF = Ganymede().position("6x5")


@pytest.mark.parametrize("position", [Wong().position("6x5"), START], ids=repr)
def test_an_estimate_is_near_the_real_cost(position):
    cost = searching_solver().estimate_cost(position, samples=2)
    answer = searching_solver().solve(position, line=False)
    assert 1 / 3 < cost.nodes / answer.nodes < 3 < cost.uncertainty
    assert (cost.samples, cost.assumed_score) == (2, answer.score)


def test_transpositions_are_allowed_for():
    """The tree of this proof is many times the size of the solve."""
    cost = searching_solver().estimate_cost(TOO_BIG_FOR_A_LEAF, samples=1)
    answer = searching_solver().solve(TOO_BIG_FOR_A_LEAF, line=False)
    assert 1 / 3 < cost.nodes / answer.nodes < 3


def test_the_seed_decides_the_nodes_and_the_threads_do_not():
    first, again, other = (
        searching_solver(threads=threads)
        .estimate_cost(TOO_BIG_FOR_A_LEAF, samples=2, seed=seed)
        .nodes
        for threads, seed in [(1, 5), (2, 5), (1, 6)]
    )
    assert first == again != other


def test_the_outcome_costs_less_unless_the_komi_makes_it_a_draw():
    def nodes(**options):
        return searching_solver().estimate_cost(START, samples=1, score=2, **options).nodes

    assert nodes(outcome_only=True) < nodes(outcome_only=True, komi=2) == nodes()


def test_a_finished_game_costs_nothing_and_assumes_its_own_score():
    position = Ganymede().position("xx./.../..o o pass pass")
    cost = searching_solver().estimate_cost(position)
    assert (cost.assumed_score, round(cost.nodes)) == (1, 2)


def test_without_a_sample_there_is_no_estimate():
    stop = threading.Event()
    stop.set()
    for options in ({"time_limit": 0.05}, {"stop": stop}):
        with pytest.raises(OptionError, match="allow more time"):
            searching_solver().estimate_cost(Wong().position("9x9"), **options)


@pytest.mark.parametrize(
    "options", [{"score": 26}, {"score": 1.5}, {"samples": 0}, {"seed": "a"}, {"komi": 0.2}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(OptionError, match=next(iter(options))):
        searching_solver().estimate_cost(START, **options)


def test_only_a_position_is_estimated():
    with pytest.raises(PositionError):
        searching_solver().estimate_cost("5x5")


def test_the_command_marks_every_figure_as_an_estimate():
    arguments = ["wong", "6x5", "--samples", "1"]
    assert "an estimate, not a measurement" in CliRunner().invoke(estimate, arguments).output
    record = json.loads(CliRunner().invoke(estimate, [*arguments, "--json"]).output)
    assert record["estimated_nodes"] > 10_000
    assert record["estimated_core_hours"] > 0
    assert not {"score", "nodes", "seconds"} & set(record)
