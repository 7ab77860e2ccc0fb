"""Tells what a row's moves are: still to be played, the way to its position, or no moves."""

from contextlib import suppress

from smallboard.errors import InputError, MoveError
from smallboard.games.notation.records import may_hold_moves
from smallboard.games.position import Position
from smallboard.games.record import after_moves


def are_to_be_played(text: str, position: Position, has_komi: bool) -> bool:
    """Raises MoveError where that is in doubt."""
    if not may_hold_moves(text):
        return False
    if position.is_empty:
        return True
    with suppress(InputError):
        end = after_moves(position.game.position(str(position.size)), text)
        if (end.black, end.white) == (position.black, position.white):
            return False
    playing, passing = ("moves,komi", "komi") if has_komi else ("moves", "none")
    try:
        after_moves(position, text)
    except InputError:
        raise MoveError(
            "the moves neither lead to the position nor can be played from it: "
            f"mend them, or pass over them with --columns {passing}"
        ) from None
    raise MoveError(
        "the moves may be meant to be played, or be a solution: "
        f"--columns {playing} plays them, and --columns {passing} does not"
    )
