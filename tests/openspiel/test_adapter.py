import doctest
import pickle
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms.evaluate_bots import evaluate_bots
from open_spiel.python.algorithms.minimax import alpha_beta_search

from smallboard import InputError, MoveError, PositionError, Side, Wong
from smallboard.openspiel import SolverBot
from support import SLIDES, searching_solver


def load(name, **parameters):
    return pyspiel.load_game(f"smallboard_{name}", parameters)


def state_after(game, moves):
    state = game.new_initial_state()
    for move in moves.split():
        state.apply_action(game.action_of(move))
    return state


@pytest.mark.parametrize(
    "name",
    [
        "wong",
        "wong(size=2x2)",
        "wong(size=5x3,drops=4,komi=-1.5,utility=score)",
        "ganymede",
        "ganymede(size=2x2)",
        "ganymede(size=3x4,slide=if-able,komi=0.5)",
        "ganymede(size=4x4,slide=optional,utility=score)",
    ],
)
def test_openspiels_random_simulations(name):
    game = pyspiel.load_game(f"smallboard_{name}")
    pyspiel.random_sim_test(
        game, num_sims=5 if "size" in name else 1, serialize=True, verbose=False
    )


@pytest.mark.parametrize(
    ("name", "options", "moves"),
    [
        *(("wong", {"drops": drops}, "") for drops in (1, 2, 3)),
        *(("ganymede", {"slide": slide}, "") for slide in ("if-able", "optional")),
        # From the start this takes seconds, and is left to benchmarks/openspiel/alpha_beta.py.
        *(("ganymede", {"slide": "required"}, moves) for moves in ("b2", "b1 a3", "a1 c3")),
    ],
)
def test_openspiels_alpha_beta_agrees_on_3x3(name, options, moves):
    game = load(name, size="3x3", utility="score", **options)
    state = state_after(game, moves)
    score, _ = alpha_beta_search(game, state, maximizing_player_id=0)
    assert score == searching_solver().solve(state.position).score


@pytest.mark.parametrize("width", range(2, 10))
def test_states_follow_the_rules_on_every_size(width):
    rng = random.Random(width)
    games = [
        *(
            load("wong", size=f"{width}x{height}", drops=drops, utility="score")
            for height in range(2, 10)
            for drops in (0, rng.randint(1, width * height // 2))
        ),
        load("ganymede", size=f"{width}x3", slide=rng.choice(SLIDES), utility="score"),
    ]
    for game in games:
        state = game.new_initial_state()
        position = state.position
        while not position.is_over:
            assert state.current_player() == list(Side).index(position.to_move)
            assert state.legal_actions() == sorted(map(game.action_of, position.moves()))
            action = rng.choice(state.legal_actions())
            position = position.play(state.action_to_string(action))
            state.apply_action(action)
            assert state.position == position
        assert state.is_terminal()
        assert state.returns() == [position.final_score, -position.final_score]


@pytest.mark.parametrize(
    ("options", "black"),
    [({}, 1), ({"komi": 1.0}, 0), ({"komi": 3.5}, -1), ({"komi": 3.5, "utility": "score"}, -2.5)],
)
def test_the_returns(options, black):
    state = state_after(load("ganymede", size="3x3", **options), "b2 pass pass")
    assert state.returns() == [black, -black]


def test_the_numbers_of_actions_are_fixed():
    game = load("ganymede", size="3x2")
    numbers = {"a2": 0, "c1": 5, "c2,a2-b2": 8, "a1,a2-c2": 15, "pass": 6 * 27}
    assert {move: game.action_of(move) for move in numbers} == numbers
    assert [str(game.move_of(number)) for number in numbers.values()] == list(numbers)
    assert [load(name).num_distinct_actions() for name in ("wong", "ganymede")] == [82, 93_249]


def test_the_observation():
    game = load("ganymede", size="3x2")
    state = state_after(game, "a1 c2 pass")
    planes = np.reshape(state.observation_tensor(0), game.observation_tensor_shape())
    assert planes.tolist() == [
        [[0, 0, 0], [1, 0, 0]],
        [[0, 0, 1], [0, 0, 0]],
        [[1, 1, 0], [0, 1, 1]],
        [[1, 1, 1], [1, 1, 1]],
        [[1, 1, 1], [1, 1, 1]],
    ]
    assert state.observation_string(1) == "..o/x.. o pass"
    assert not any(state_after(game, "a1 c2").observation_tensor(0)[18:])


@pytest.mark.parametrize("name", ["wong", "ganymede"])
def test_a_copy_plays_on_alone(name):
    game = pickle.loads(pickle.dumps(load(name, size="4x4")))
    state = state_after(game, "b2")
    for copy in (state.clone(), pickle.loads(pickle.dumps(state))):
        copy.apply_action(game.action_of("d4"))
        assert copy.position == state.position.play("d4")


@pytest.mark.parametrize(("action", "reason"), [(4, "taken"), (9, "must"), (10, "no action")])
def test_an_illegal_action_is_refused(action, reason):
    state = state_after(load("wong", size="3x3"), "b2")
    with pytest.raises(MoveError, match=reason):
        state.apply_action(action)
    assert (state.history(), str(state)) == ([4], ".../.x./... o")


@pytest.mark.parametrize(
    "options", [{"size": "10x10"}, {"drops": -1}, {"komi": 0.3}, {"utility": "points"}], ids=str
)
def test_a_bad_parameter_is_refused(options):
    with pytest.raises(InputError, match=str(*options.values())):
        load("wong", **options)


@pytest.mark.parametrize(("name", "score"), [("wong", 0), ("ganymede", 3)])
def test_two_bots_reach_the_proven_score(name, score):
    game = load(name, size="4x4", utility="score")
    bots = [SolverBot(searching_solver(), time_limit=None)] * 2
    assert evaluate_bots(game.new_initial_state(), bots, np.random) == [score, -score]
    assert pyspiel.evaluate_bots(game.new_initial_state(), bots, 0) == [score, -score]


def test_the_bots_policy_is_its_move():
    state = load("wong", size="3x3").new_initial_state()
    policy, action = SolverBot().step_with_policy(state)
    assert (action, policy) == (4, [(each, each == 4) for each in range(9)])


def test_the_bot_refuses_another_game():
    with pytest.raises(PositionError):
        SolverBot().step(pyspiel.load_game("tic_tac_toe").new_initial_state())


def test_only_the_adapter_needs_openspiel():
    script = "import sys; sys.modules['pyspiel'] = None; import smallboard; print('imported')"
    command = [sys.executable, "-c", f"{script}; import smallboard.openspiel"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.stdout == "imported\n"
    assert "needs the openspiel extra" in result.stderr


def test_the_examples_in_the_docs():
    page = Path(__file__).parents[2] / "docs/reference/openspiel.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 5) == (0, True)


@pytest.mark.parametrize(
    ("name", "moves"), [("wong", "b2"), ("wong", "a1 c3 b2 c2"), ("ganymede", "a1 c3 pass")]
)
def test_a_state_may_start_from_a_position(name, moves):
    game = load(name, size="3x3")
    played = state_after(game, moves)
    for given in (played.position, str(played.position)):
        state = game.new_initial_state(given)
        restored = pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(game, state))
        for copy in (state, state.clone(), restored[1], pickle.loads(pickle.dumps(state))):
            assert (copy.position, copy.legal_actions()) == (
                played.position,
                played.legal_actions(),
            )
            assert copy.current_player() == played.current_player()
        action = played.legal_actions()[0]
        assert state.child(action).position == played.child(action).position


@pytest.mark.parametrize("position", ["4x4", Wong(drops=1).position("3x3"), "xx./.../... o", 3])
def test_a_start_under_other_rules_is_refused(position):
    with pytest.raises(PositionError):
        load("wong", size="3x3").new_initial_state(position)
