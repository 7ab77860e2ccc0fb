"""The games, their states and their observations, as OpenSpiel wants them."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np
import pyspiel
from open_spiel.python.observation import IIGObserverForPublicInfoGame

from smallboard.errors import MoveError, OptionError, PositionError, quoted
from smallboard.games import game_named
from smallboard.games.grid import Side, Size
from smallboard.games.move import Move
from smallboard.games.notation import read_move, read_size
from smallboard.games.position import Position, check_position
from smallboard.openspiel.actions import actions_for
from smallboard.openspiel.situations import PlainSituation, Situation, WongSituation
from smallboard.options import check_komi

_TERMINAL = int(pyspiel.PlayerId.TERMINAL)
_UTILITIES = ("outcome", "score")


class SpielGame(pyspiel.Game):
    """What `pyspiel.load_game` returns for ``smallboard_wong`` and ``smallboard_ganymede``."""

    _name: ClassVar[str]
    _defaults: ClassVar[dict[str, int | str]]

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        game_type = self._game_type()
        options = {**game_type.parameter_specification, **(params or {})}
        size = read_size(options.pop("size"))
        self._komi, self._utility = options.pop("komi"), options.pop("utility")
        check_komi(self._komi)
        if self._utility not in _UTILITIES:
            raise OptionError(f"utility must be outcome or score, not {quoted(self._utility)}")
        # OpenSpiel has no parameter without a value, so 0 stands for the game's own default.
        rules = game_named(self._name, **{k: None if v == 0 else v for k, v in options.items()})
        self._start = self._first_situation(rules.position(str(size)))
        most = 1.0 if self._utility == "outcome" else size.area + abs(self._komi)
        info = pyspiel.GameInfo(
            num_distinct_actions=len(self._start.actions.moves),
            max_chance_outcomes=0,
            num_players=2,
            min_utility=-most,
            max_utility=most,
            utility_sum=0.0,
            max_game_length=2 * size.area + 2,  # a pass before each stone, and two to end
        )
        super().__init__(game_type, info, params or {})

    def __reduce__(self) -> tuple[object, ...]:
        # OpenSpiel's own pickling would leave out this object's attributes.
        return type(self), (self.get_parameters(),)

    def _first_situation(self, start: Position) -> Situation:
        raise NotImplementedError

    @classmethod
    def _game_type(cls) -> pyspiel.GameType:
        kinds = pyspiel.GameType
        return pyspiel.GameType(
            short_name=f"smallboard_{cls._name}",
            long_name=game_named(cls._name).title,
            dynamics=kinds.Dynamics.SEQUENTIAL,
            chance_mode=kinds.ChanceMode.DETERMINISTIC,
            information=kinds.Information.PERFECT_INFORMATION,
            utility=kinds.Utility.ZERO_SUM,
            reward_model=kinds.RewardModel.TERMINAL,
            max_num_players=2,
            min_num_players=2,
            provides_information_state_string=True,
            provides_information_state_tensor=False,
            provides_observation_string=True,
            provides_observation_tensor=True,
            parameter_specification={**cls._defaults, "komi": 0.0, "utility": "outcome"},
        )

    def action_of(self, move: Move | str) -> int:
        """The action that stands for a move or its notation, whether or not it is legal."""
        move = read_move(str(move))
        if move not in self._start.actions.numbers:
            raise MoveError(f"{move} is not a move of {self}")
        return self._start.actions.numbers[move]

    def move_of(self, action: int) -> Move:
        """The move that an action stands for."""
        return self._start.actions.move(action)

    def new_initial_state(self, position: Position | str | None = None) -> SpielState:
        """The empty board, or a position of this game's size and rules, or its notation."""
        state = SpielState(self)
        if position is not None:
            state._situation = self._first_situation(self._own_position(position))
        return state

    def _own_position(self, position: Position | str) -> Position:
        empty = self._start.position
        if isinstance(position, str):
            position = empty.game.position(position)
        check_position(position)
        given, own = (each.game.heading(each.size) for each in (position, empty))
        if given != own:
            raise PositionError(f"the position is of {given}, and this game is {own}")
        return position

    def make_py_observer(
        self, iig_obs_type: pyspiel.IIGObservationType | None = None, params: object = None
    ) -> object:
        if iig_obs_type and (iig_obs_type.perfect_recall or not iig_obs_type.public_info):
            return IIGObserverForPublicInfoGame(iig_obs_type, params)
        if params:
            raise OptionError(f"observations take no parameters, but got {quoted(params)}")
        return _Observer(self._start.position.size)

    def _return_for_black(self, score: int) -> float:
        margin: float = score - self._komi
        return float(margin if self._utility == "score" else (margin > 0) - (margin < 0))


class _WongGame(SpielGame):
    _name = "wong"
    _defaults: ClassVar = {"size": "9x9", "drops": 0}

    def _first_situation(self, start: Position) -> Situation:
        return WongSituation.of(start, actions_for(start.size, has_slides=False))


class _GanymedeGame(SpielGame):
    _name = "ganymede"
    _defaults: ClassVar = {"size": "8x8", "slide": "required"}

    def _first_situation(self, start: Position) -> Situation:
        return PlainSituation(start, actions_for(start.size, has_slides=True))


class SpielState(pyspiel.State):
    """A state of a `SpielGame`. Player 0 is Black."""

    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self._situation = game._start

    @property
    def position(self) -> Position:
        """This state, for the `Solver`."""
        return self._situation.position

    def current_player(self) -> int:
        return self._situation.player if self._situation.legal else _TERMINAL

    def is_terminal(self) -> bool:
        return not self._situation.legal

    def returns(self) -> list[float]:
        score = None if self._situation.legal else self.position.final_score
        game: SpielGame = self.get_game()
        black = 0.0 if score is None else game._return_for_black(score)
        return [black, 0.0 - black]

    def _legal_actions(self, player: int) -> list[int]:
        return self._situation.legal

    def _apply_action(self, action: int) -> None:
        if action not in self._situation.legal:
            self.position.play(self._situation.actions.move(action))  # raises, and says why
        self._situation = self._situation.after(action)

    def _action_to_string(self, player: int, action: int) -> str:
        return str(self._situation.actions.move(action))

    def __str__(self) -> str:
        return str(self.position)


class _Observer:
    """The same five planes for both players: Black, White, empty, White to move, just passed."""

    def __init__(self, size: Size) -> None:
        self._planes = np.zeros((5, size.height, size.width), np.float32)
        self.tensor = self._planes.reshape(-1)
        self.dict = {"observation": self._planes}

    def set_from(self, state: SpielState, player: int) -> None:
        position = state.position
        board = position.board
        self._planes[:3] = board == 1, board == -1, board == 0
        self._planes[3] = position.to_move is Side.WHITE
        self._planes[4] = position.passes > 0

    def string_from(self, state: SpielState, player: int) -> str:
        return str(state.position)


for game in (_WongGame, _GanymedeGame):
    pyspiel.register_game(game._game_type(), game)
