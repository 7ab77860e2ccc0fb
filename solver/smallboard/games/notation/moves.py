"""Moves and lists of moves as text."""

import re
from functools import lru_cache
from typing import NamedTuple

from smallboard.errors import MoveError, quoted
from smallboard.games.grid import Cell, Side
from smallboard.games.move import PASS, Move
from smallboard.games.notation.marks import DASHES, tidied

# In characters: several times the longest game, with numbers.
LONGEST_MOVES = 16_384

_CELL = r"([a-zA-Z][1-9][0-9]?)"
_MOVE = rf"(?i:pass)|{_CELL}(?:(?:\s*+,\s*+|\s++){_CELL}\s*+[-{DASHES}]\s*+{_CELL})?"
_ONE_MOVE = re.compile(_MOVE)
_LISTED_MOVE = re.compile(rf"(?:{_MOVE})(?=[\s,;!?]|\Z)")
_MOVE_IN_A_RUN = re.compile(rf"(?:{_MOVE})(?=[\s,;!?a-zA-Z]|\Z)")
# What `play` and `solve` print before their lists.
_LABEL = re.compile(r"(?i)^(?:moves|line)(?: so far)?:\s*")
_NUMBER = re.compile(
    r"([0-9]{1,3})((?:[.):\N{HORIZONTAL ELLIPSIS}]|\s)[.\N{HORIZONTAL ELLIPSIS}\s]*)"
)
# A lone ? may stand for a move that nobody remembers, so an annotation must touch its move.
_BETWEEN = re.compile(r"[!?]{0,2}(?:\s++\$[0-9]{1,3})*\s*[,;]?\s*")
_RESULT = re.compile(
    rf"(?i)(?:(?:1/2|[0-9]{{1,2}}|\N{{VULGAR FRACTION ONE HALF}}) ?[-{DASHES}] ?"
    r"(?:1/2|[0-9]{1,2}|\N{VULGAR FRACTION ONE HALF})"
    r"|\*|[bw]\+(?:[0-9.]+|r|resign|t|time)?|(?:(?:black|white) )?resigns?|draw)(?!\S)"
)


class Number(NamedTuple):
    """A move's number. `is_reply` says that dots follow it, as in ``4... b2``."""

    value: int
    is_reply: bool


class WrittenMove(NamedTuple):
    """A move of a record, with its number or its player where those are given."""

    move: Move
    number: Number | None = None
    side: Side | None = None


@lru_cache(maxsize=1 << 10)
def read_move(text: str) -> Move:
    match = _ONE_MOVE.fullmatch(tidied(text)) if len(text) <= LONGEST_MOVES else None
    if match is None:
        raise _unreadable(text)
    return _move_of(match)


def read_entries(text: str, *, slides: bool) -> list[WrittenMove]:
    """Read a list, with any numbers, annotations and result.

    `slides` says that the game's moves hold commas. Without slides a move is one cell, so nothing
    need stand between two, as in ``b2c3``.
    """
    text, at = _LABEL.sub("", text.strip()), 0
    listed_move = _LISTED_MOVE if slides else _MOVE_IN_A_RUN
    entries: list[WrittenMove] = []
    while at < len(text) and not (entries and _is_result(text, at)):
        start, number = at, None
        if numbered := _NUMBER.match(text, at):
            dots = numbered[2].replace("\N{HORIZONTAL ELLIPSIS}", "...").count(".")
            number, at = Number(int(numbered[1]), is_reply=dots > 1), numbered.end()
            if entries and _is_result(text, at):
                break
        if not (match := listed_move.match(text, at)):
            raise _unreadable((text[at:] or text[start:]).split()[0])
        move = _move_of(match)
        if slides and text[at - 1 : at] == "," and move.place and _could_slide(entries[-1].move):
            raise MoveError(
                f"'{entries[-1].move},{move}' may be two moves or a broken slide: "
                "put spaces between moves, and write a slide like c3,a1-a4"
            )
        entries.append(WrittenMove(move, number))
        between = _BETWEEN.match(text, match.end())
        assert between, "it matches the empty text too"
        at = between.end()
    return entries


def _move_of(match: re.Match[str]) -> Move:
    names = [name.lower() for name in match.groups() if name]
    return Move(*(Cell(ord(name[0]) - ord("a"), int(name[1:]) - 1) for name in names))


def _could_slide(move: Move) -> bool:
    return move != PASS and move.slide_from is None


def _is_result(text: str, at: int) -> bool:
    result = _RESULT.match(text, at)
    if result and (rest := text[result.end() :].split()) and not _RESULT.fullmatch(" ".join(rest)):
        raise MoveError(f"{quoted(rest[0])} follows the result {quoted(result[0])}: give one game")
    return bool(result)


def _unreadable(text: str) -> MoveError:
    return MoveError(f"cannot read the move {quoted(text)}: write it like c3, c3,a1-a4 or pass")
