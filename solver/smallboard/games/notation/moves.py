"""Moves and lists of moves as text."""

import re
from functools import lru_cache

from smallboard.errors import MoveError, quoted
from smallboard.games.grid import Cell
from smallboard.games.move import PASS, Move
from smallboard.games.notation.marks import DASHES, tidied

# In characters: several times the longest game, with numbers.
LONGEST_MOVES = 16_384

_CELL = r"([a-zA-Z][1-9][0-9]?)"
_MOVE = rf"(?i:pass)|{_CELL}(?:(?:\s*+,\s*+|\s++){_CELL}\s*+[-{DASHES}]\s*+{_CELL})?"
_ONE_MOVE = re.compile(_MOVE)
_LISTED_MOVE = re.compile(rf"(?:{_MOVE})(?=[\s,;]|\Z)")
_MOVE_IN_A_RUN = re.compile(rf"(?:{_MOVE})(?=[\s,;a-zA-Z]|\Z)")
# What `play` and `solve` print before their lists.
_LABEL = re.compile(r"(?i)^(?:moves|line)(?: so far)?:\s*")
_NUMBER = re.compile(
    r"([0-9]{1,3})(?:[.):\N{HORIZONTAL ELLIPSIS}]|\s)[.\N{HORIZONTAL ELLIPSIS}\s]*"
)
_BETWEEN = re.compile(r"\s*[,;]?\s*")


@lru_cache(maxsize=1 << 10)
def read_move(text: str) -> Move:
    match = _ONE_MOVE.fullmatch(tidied(text)) if len(text) <= LONGEST_MOVES else None
    if match is None:
        raise _unreadable(text)
    return _move_of(match)


def read_moves(text: str, *, slides: bool = False) -> list[Move]:
    """Read a list, with or without numbers. `slides` says that the game's moves hold commas.

    Without slides a move is one cell, so nothing need stand between two, as in ``b2c3``.
    """
    if len(text) > LONGEST_MOVES:
        raise MoveError(f"a list of moves is at most {LONGEST_MOVES} characters, not {len(text)}")
    text, at = _LABEL.sub("", tidied(text)), 0
    listed_move = _LISTED_MOVE if slides else _MOVE_IN_A_RUN
    moves: list[Move] = []
    numbers: list[tuple[int, int]] = []  # each with the count of moves before it
    while at < len(text):
        start = at
        if number := _NUMBER.match(text, at):
            numbers.append((int(number[1]), len(moves)))
            _check_last_number(numbers)
            at = number.end()
        if not (match := listed_move.match(text, at)):
            raise _unreadable((text[at:] or text[start:]).split()[0])
        move = _move_of(match)
        if slides and text[at - 1 : at] == "," and move.place and _could_slide(moves[-1]):
            raise MoveError(
                f"'{moves[-1]},{move}' may be two moves or a broken slide: "
                "put spaces between moves, and write a slide like c3,a1-a4"
            )
        moves.append(move)
        between = _BETWEEN.match(text, match.end())
        assert between, "it matches the empty text too"
        at = between.end()
    return moves


def _move_of(match: re.Match[str]) -> Move:
    names = [name.lower() for name in match.groups() if name]
    return Move(*(Cell(ord(name[0]) - ord("a"), int(name[1:]) - 1) for name in names))


def _could_slide(move: Move) -> bool:
    return move != PASS and move.slide_from is None


def _check_last_number(numbers: list[tuple[int, int]]) -> None:
    """Numbers may count moves or pairs of them. A gap means that part of the game is missing."""
    if len(numbers) > 1:
        (previous, moves_then), (number, moves_now) = numbers[-2:]
        played = moves_now - moves_then
        if number - previous not in (played, played // 2, (played + 1) // 2):
            raise MoveError(
                f"the numbers {previous} and {number} do not fit the moves between them: "
                "is one missing, or one too many?"
            )


def _unreadable(text: str) -> MoveError:
    return MoveError(f"cannot read the move {quoted(text)}: write it like c3, c3,a1-a4 or pass")
