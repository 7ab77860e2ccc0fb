"""Finds the rows and the turn in a board with coordinates, such as the commands draw."""

import re

from smallboard.errors import PositionError, quoted
from smallboard.games.grid import COLUMN_LETTERS
from smallboard.games.notation.marks import EMPTY_MARK, NINTH_COLUMN, cells_of
from smallboard.games.notation.rows import Parts
from smallboard.games.notation.turns import Turn, joined, read_turn, turn_in_sentence

_GO_LETTERS = list("abcdefghj")
_NUMBERED = re.compile(r"([1-9])\s+(\S.*)")
_HEADING = re.compile(r"(.+ [0-9]x[0-9](?:, [^.]+)?)\. (.+)")
# What `analyze` and `play` write on empty cells, and say of it beneath the board.
_LABEL = re.compile(r"(?<!\S)(?:[<>]=)?(?:[+-][0-9]+|~[+-][0-9]+\.[0-9]|[0?+])(?!\S)")
_KEY = re.compile(r"Each cell shows .*|.* You may place on \+\.( A pass now ends the game\.)?")


def read_drawing(text: str) -> Parts | None:
    """None if the text has neither column letters nor row numbers."""
    lines = [line for line in map(str.strip, text.splitlines()) if line]
    if any(line.lower().split() == _GO_LETTERS for line in lines):
        raise PositionError(f"the columns are lettered as in Go, with j: {NINTH_COLUMN}")
    first = next((n for n, line in enumerate(lines) if _NUMBERED.fullmatch(line)), len(lines))
    numbered = []
    for line in lines[first:]:
        if not (match := _NUMBERED.fullmatch(line)):
            break
        numbered.append(match)
    above, below = lines[:first], lines[first + len(numbered) :]
    letters = [line for line in (*above, *below) if _is_letters(line)]
    counts_down = [int(match[1]) for match in numbered] == list(range(len(numbered), 0, -1))
    texts = [match[2] for match in numbered]
    if not letters:
        return _read_unlettered(texts, above, below) if counts_down and len(texts) > 1 else None
    if not numbered or not counts_down:
        raise PositionError("a board with column letters needs row numbers that count down to 1")
    if sum(map(_is_letters, below)) > 1:
        raise PositionError("more than one board is drawn: give one position")

    if all(match[2].endswith(f" {match[1]}") for match in numbered):  # numbered on both sides
        texts = [text[:-1] for text in texts]
    # Only the wide drawing has labels. In a narrow one, a 0 is more likely a mistyped O.
    is_wide = any("   " in line for line in letters)
    rows = [_row(text, is_wide) for text in texts]
    for line in letters:
        if (columns := len(line.split())) != len(rows[0]):
            raise PositionError(f"the top row has {len(rows[0])} cells, and {columns} have letters")
    return Parts(rows, *_read_captions(above, below))


def _read_unlettered(texts: list[str], above: list[str], below: list[str]) -> Parts | None:
    """None if the numbers before `texts` are runs of empty cells, as other digits or rows show."""
    if any(re.search("[1-9]", text) for text in texts):
        return None
    try:
        captions = _read_captions(above, below)
    except PositionError:
        return None
    rows = [_row(text, has_labels=False) for text in texts]
    # No text is sound both ways: if the rows are even without the numbers, with them they are not.
    if len(set(map(len, rows))) > 1:
        raise PositionError(
            "the numbered rows differ in length; if the numbers are runs of empty cells, "
            "put / between the rows"
        )
    return Parts(rows, *captions)


def _is_letters(line: str) -> bool:
    letters = line.lower().split()
    return len(letters) > 1 and letters == list(COLUMN_LETTERS[: len(letters)])


def _row(text: str, has_labels: bool) -> str:
    text = _LABEL.sub(EMPTY_MARK, text) if has_labels else text
    if digit := re.search("[0-9]", text):
        raise PositionError(f"unknown mark {quoted(digit[0])} in a numbered row: use x, o or .")
    return cells_of(text)


def _read_captions(above: list[str], below: list[str]) -> tuple[Turn, str | None]:
    """The turn and the rules, from the lines round the board."""
    turn, rules = Turn(), None
    for number, line in enumerate([*above, *below]):
        if _is_letters(line):
            continue
        if key := _KEY.fullmatch(line):
            turn = joined(turn, Turn(passes=1 if key[1] else 0))
        elif number == 0 and (heading := _HEADING.fullmatch(line)):
            rules, turn = heading[1], turn_in_sentence(heading[2]) or Turn()
        else:
            try:
                said = read_turn(line)
            except PositionError:
                if rules is not None and number >= len(above):
                    break  # the answer that a command printed beneath its board
                raise PositionError(
                    f"cannot read {quoted(line)} beside the board: "
                    "only the side to move may stand there"
                ) from None
            turn = joined(turn, said)
    return turn, rules
