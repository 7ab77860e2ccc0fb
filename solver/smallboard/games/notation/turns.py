"""Who is to move, and the passes that came before, as text."""

import re
from typing import NamedTuple

from smallboard.errors import PositionError, quoted
from smallboard.games.grid import Side
from smallboard.games.notation.marks import BLACK_MARKS, WHITE_MARKS

_SIDES = {
    name: side
    for side, marks in ((Side.BLACK, BLACK_MARKS), (Side.WHITE, WHITE_MARKS))
    for name in (side.value, *marks)
}
_SENTENCE = re.compile(
    r"(black \(x\)|white \(o\)|black|white|x|o) to (?:move|play)(, after a pass)?[.:]?"
)


class Turn(NamedTuple):
    """What a text says of the turn. `side` is None where it does not say."""

    side: Side | None = None
    passes: int = 0
    is_over: bool = False


def is_turn_word(word: str) -> bool:
    return word.lower() in _SIDES or word.lower() == "pass"


def turn_in_sentence(line: str) -> Turn | None:
    """The turn in words, as above a drawn board; None if the line is something else."""
    sentence = " ".join(line.lower().split())
    if sentence == "the game is over.":
        return Turn(is_over=True)
    if sentence == "the game is not over.":
        return Turn()
    match = _SENTENCE.fullmatch(sentence)
    return match and Turn(_SIDES[match[1].split()[0]], 1 if match[2] else 0)


def read_turn(text: str) -> Turn:
    """Read what follows the rows: the side and then any passes, or a sentence."""
    if turn := turn_in_sentence(text):
        return turn
    words, side = text.split(), None
    if words and not is_turn_word(words[0]):
        raise PositionError(f"unknown side to move {quoted(words[0])}: use x or o")
    if words and words[0].lower() in _SIDES:
        side = _SIDES[words.pop(0).lower()]
    if len(words) > 2 or any(word.lower() != "pass" for word in words):
        raise PositionError(
            f"cannot read {quoted(' '.join(words))} after the side to move: "
            "only 'pass' or 'pass pass' may follow it"
        )
    return Turn(side, len(words))


def joined(one: Turn, other: Turn) -> Turn:
    """What two parts of one text say together."""
    if one.side and other.side and one.side is not other.side:
        raise PositionError("both Black and White are said to be on move: leave one out")
    if one.passes and other.passes and one.passes != other.passes:
        raise PositionError("the passes are given twice, and differ: leave one out")
    return Turn(one.side or other.side, one.passes or other.passes, one.is_over or other.is_over)
