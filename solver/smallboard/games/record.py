"""Plays through the record of a game."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from smallboard.errors import MoveError, quoted
from smallboard.games import OPTION_NAMES, game_named
from smallboard.games.grid import Side
from smallboard.games.move import PASS, Move
from smallboard.games.notation import WrittenMove, read_komi, read_move, read_record, read_size
from smallboard.games.numbering import check_numbers
from smallboard.games.position import Position
from smallboard.options import check_komi


class Record(NamedTuple):
    positions: list[Position]
    """The start, and then the position after each move."""
    moves: list[Move]
    komi: float | None = None
    """The one that the record states, if it does."""

    def add(self, move: Move, side: Side | None = None) -> None:
        """Play `move`, which is said to be `side`'s, after any forced pass that was left out.

        Passes after the end are dropped: people close a record with them whatever the rules say.
        """
        position = self.positions[-1]
        if move == PASS and position.is_over:
            return
        try:
            _check_side(position, move, side)
            self.positions.append(position.play(move))
        except MoveError:
            if position.moves() != [PASS]:
                raise
            self.add(PASS)
            self.add(move, side)
        else:
            self.moves.append(move)

    def komi_unless(self, given: float | None) -> float:
        """The komi in force: the caller's comes before the record's."""
        return (self.komi or 0.0) if given is None else given


def replay(start: Position, moves: str | Iterable[Move | str], source: str = "") -> Record:
    """An error gives the move's number, and names the list as `source`."""
    if not (isinstance(moves, str) and moves):
        return _played(start, moves, source, [])
    entries, setup = read_record(moves, slides=start.game.has_slides)
    _check_setup(start, setup)
    plies: list[int] = []
    try:
        record = _played(start, entries, source, plies)
    finally:  # a missing move is the likelier cause of one that is illegal
        check_numbers(start, entries, plies)
    if "komi" not in setup:
        return record
    check_komi(komi := read_komi(setup["komi"]))
    return record._replace(komi=komi)


def after_moves(start: Position, moves: str | Iterable[Move | str], source: str = "") -> Position:
    """Where `replay` ends."""
    return replay(start, moves, source).positions[-1]


def start_of(
    text: str, game: str, position: str | None, options: Mapping[str, int | str | None]
) -> Position | None:
    """Where a game began. Its record supplies what is not given; None if neither has a position."""
    setup = read_record(text).setup
    _check_game(game, setup)
    if position is None and (position := setup.get("position", setup.get("size"))) is None:
        return None
    given = {name: value for name, value in options.items() if value is not None}
    return game_named(game, **_options_in(setup) | given).position(position)


def _played(
    start: Position, moves: Iterable[WrittenMove | Move | str], source: str, plies: list[int]
) -> Record:
    """Notes in `plies` how many moves came before each that it reached."""
    record = Record([start], [])
    for number, written in enumerate(moves, start=1):
        try:
            move, _, side = _entry(written)
            record.add(move, side)
        except MoveError as error:
            plies.append(len(record.moves))
            raise MoveError(f"move {number}{source and ' of '}{source}: {error}") from None
        # Closing passes are counted too, though they are dropped.
        plies.append(max(len(record.moves) - 1, plies[-1] + 1 if plies else 0))
    return record


def _check_side(position: Position, move: Move, side: Side | None) -> None:
    if side is position.to_move.opponent and not position.is_over:
        raise MoveError(
            f"{move} is {side.title()}'s, but {side.opponent.title()} is to move: "
            "is a move missing?"
        )


def _entry(written: WrittenMove | Move | str) -> WrittenMove:
    if isinstance(written, WrittenMove):
        return written
    return WrittenMove(written if isinstance(written, Move) else read_move(str(written)))


def _options_in(setup: Mapping[str, str]) -> dict[str, int | str]:
    texts = {name: setup[name].lower() for name in OPTION_NAMES if name in setup}
    return {n: int(t) if t.isdecimal() and len(t) < 9 else t for n, t in texts.items()}


def _check_game(name: str, setup: Mapping[str, str]) -> None:
    if setup.get("game", name) != name:
        raise MoveError(f"the record is of {setup['game']}, and not of {name}")


def _check_setup(start: Position, setup: Mapping[str, str]) -> None:
    game = start.game
    _check_game(game.name, setup)
    if "size" in setup and (size := read_size(setup["size"])) != start.size:
        raise MoveError(f"the record is of a {size} board, and not of {start.size}")
    if "position" in setup and game.position(setup["position"]) != start:
        raise MoveError(
            f"the record starts from {quoted(setup['position'])}, and not from the position given"
        )
    for name, value in _options_in(setup).items():
        if value != game.options.get(name):
            raise MoveError(
                f"{name} is {quoted(value)} in the record, but the rules in force are "
                f"{game.heading(start.size)}"
            )
