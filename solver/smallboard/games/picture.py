"""Draws a position as SVG, with what is known of its score and of its moves' scores.

Only a proven score gets a colour or bold type. Bounds and estimates stand in a dashed cell.
"""

import math
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import NamedTuple, Protocol

from smallboard.games.grid import COLUMN_LETTERS, Cell, Side, Size, cells
from smallboard.games.move import Move
from smallboard.games.notation import Diagram, write_position

_CELL = 46
_MARGIN = 22
_LINE = 16
_LEAST_WIDTH = 228
_LETTER_WIDTH = 6.6  # generous, as the viewer chooses the font

_BOARD = "#f3e9d2"
_GREY = "#555"
_MOVE = "#b0206a"
_STONES = {Side.BLACK: "#1c1c1c", Side.WHITE: "#fff"}
_LEVEL = (225, 225, 225)
# Blue and orange stay apart under the common kinds of colour blindness.
_BLACK_AHEAD = (33, 102, 172)
_WHITE_AHEAD = (230, 130, 35)
_FULL_COLOUR_AT = 4


class Scored(Protocol):
    """Proven bounds on a score, and a guess while they differ."""

    @property
    def lower(self) -> int: ...
    @property
    def upper(self) -> int: ...
    @property
    def estimate(self) -> float | None: ...


class ScoredMove(Scored, Protocol):
    @property
    def move(self) -> Move: ...


class _Best(NamedTuple):
    lower: int
    upper: int
    estimate: float | None


def picture(
    diagram: Diagram,
    value: Scored | None = None,
    best_move: Move | None = None,
    moves: Sequence[ScoredMove] = (),
) -> str:
    """An SVG document. With `moves`, each cell shows the best score from placing there."""
    size, black, white, (mover, passes, is_over), rules = diagram
    if mover is None or rules is None:
        raise ValueError("a picture needs the side to move and the rules")
    turn = f"{mover.title()} to move" + ", after a pass" * passes
    placements = _placements(mover, moves)
    width = max(_CELL * size.width + 2 * _MARGIN, _LEAST_WIDTH)
    above = _wrapped([rules, "The game is over" if is_over else turn], width)
    below = _wrapped(_facts(value, best_move, moves), width)
    notes = _wrapped(_notes(placements.values()) if value else [], width)

    left, top = (width - _CELL * size.width) // 2, _LINE * len(above) + 10
    bottom = top + _CELL * size.height + _MARGIN
    height = bottom + _LINE * len(below + notes) + 8
    board = [*_grid(size), *_stones(diagram)]
    for cell, best in sorted(placements.items()):
        is_best = value is not None and best.lower == best.upper == value.lower == value.upper
        board += _label(*_centre(size, cell), best, is_best)
    if best_move and not moves:
        board += _move(size, mover, best_move)

    parts = [
        _element("title", escape(f"{rules}: {write_position(size, black, white, mover, passes)}")),
        _element("rect", width=width, height=height, fill="#fff"),
        *_lines(above, width, 0, font_size=12),
        _element("g", "\n".join(["", *board, ""]), transform=f"translate({left} {top})"),
        *_lines(below, width, bottom, font_size=12),
        *_lines(notes, width, bottom + _LINE * len(below), font_size=11, fill=_GREY),
    ]
    svg = _element(
        "svg",
        "\n".join(["", *parts, ""]),
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        role="img",
        font_family="sans-serif",
        text_anchor="middle",
    )
    return f"{svg}\n"


def _placements(mover: Side, moves: Sequence[ScoredMove]) -> dict[Cell, _Best]:
    """The value of placing on each cell, and then making the best slide if there is one."""
    by_cell = defaultdict(list)
    for each in moves:
        if each.move.place is not None:
            by_cell[each.move.place].append(each)
    best = max if mover is Side.BLACK else min
    found = {}
    for cell, values in by_cell.items():
        guesses = [v.lower if v.lower == v.upper else v.estimate for v in values]
        guess = None if None in guesses else best(g for g in guesses if g is not None)
        found[cell] = _Best(best(v.lower for v in values), best(v.upper for v in values), guess)
    return found


def _facts(
    value: Scored | None, best_move: Move | None, moves: Sequence[ScoredMove]
) -> Iterator[str]:
    if value is None:
        return
    is_proven = value.lower == value.upper
    yield f"{'Score' if is_proven else 'Proven bounds'}: {_bounds(value, ' to ')}"
    if value.estimate is not None:
        yield f"Estimate: {_guess(value.estimate)} (not proven)"
    # The outlined cells show every best placement, but no slide or pass.
    if best_move and not (moves and is_proven and best_move.place and not best_move.slide_from):
        yield f"Best move{'' if is_proven else ' so far'}: {best_move}"
    for each in moves:
        if each.move.place is None:
            yield f"After a pass: {_bounds(each, ' to ')}"


def _notes(placements: Iterable[Scored]) -> Iterator[str]:
    yield "Scores are Black minus White."
    proven = {each.lower == each.upper for each in placements}
    if True in proven:
        yield "Bold: the score by placing there."
    if False in proven:
        yield "Dashed: only bounds are proven. A ~ marks an estimate."


def _grid(size: Size) -> Iterator[str]:
    for cell in cells(size):
        x, y = _centre(size, cell)
        yield _square(x, y, _CELL, fill=_BOARD, stroke="#b9ab8a")
        if cell.row == 0:
            yield _text(x, y + _CELL // 2 + 14, COLUMN_LETTERS[cell.column], 11, fill=_GREY)
        if cell.column == 0:
            yield _text(x - _CELL // 2 - 10, y + 4, str(cell.row + 1), 11, fill=_GREY)


def _stones(diagram: Diagram) -> Iterator[str]:
    for side, stones in ((Side.BLACK, diagram.black), (Side.WHITE, diagram.white)):
        for cell in sorted(stones):
            yield _disk(diagram.size, cell, 18, fill=_STONES[side], stroke="#1c1c1c")


def _label(x: int, y: int, value: Scored, is_best: bool) -> Iterator[str]:
    if value.lower == value.upper:
        outline = {"stroke": "#000", "stroke_width": 2} if is_best else {}
        ink = "#fff" if value.lower >= _FULL_COLOUR_AT - 1 else "#000"
        yield _square(x, y, _CELL - 6, rx=3, fill=_colour(value.lower), **outline)
        yield _text(x, y + 5, _signed(value.lower), 14, fill=ink, font_weight="bold")
        return
    yield _square(x, y, _CELL - 4, rx=3, fill="none", stroke=_GREY, stroke_dasharray="3 3")
    yield _text(x, y + 13, _bounds(value, ".."), 8)
    if value.estimate is not None:
        yield _text(x, y - 1, _guess(value.estimate), 10, fill=_GREY, font_style="italic")


def _move(size: Size, mover: Side, move: Move) -> Iterator[str]:
    """A small ringed stone where it places, and an arrow along its slide."""
    if move.slide_from and move.slide_to:
        start, end = (_centre(size, cell) for cell in (move.slide_from, move.slide_to))
        angle = math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
        yield _element(
            "path",
            d=f"M0 -2H{math.dist(start, end) - 10:.0f}v-5l14 7l-14 7v-5H0z",
            transform=f"translate({start[0]} {start[1]}) rotate({angle:.0f})",
            fill=_MOVE,
        )
    if move.place:
        yield _disk(size, move.place, 10, fill=_STONES[mover], stroke=_MOVE, stroke_width=3)


def _signed(score: int) -> str:
    return f"{score:+}" if score else "0"


def _bounds(value: Scored, joint: str) -> str:
    return joint.join(map(_signed, sorted({value.lower, value.upper})))


def _guess(estimate: float) -> str:
    return f"~{estimate:+z.1f}"


def _colour(score: int) -> str:
    share = min((abs(score) + 1) / (_FULL_COLOUR_AT + 1), 1) if score else 0
    full = _BLACK_AHEAD if score > 0 else _WHITE_AHEAD
    mixed = (round(none + share * (most - none)) for none, most in zip(_LEVEL, full, strict=True))
    return f"#{bytes(mixed).hex()}"


def _wrapped(sentences: Iterable[str], width: int) -> list[str]:
    letters = int(width / _LETTER_WIDTH)
    return [
        line for each in sentences for line in textwrap.wrap(each, letters, break_on_hyphens=False)
    ]


def _lines(lines: list[str], width: int, top: int, font_size: int, **style: object) -> list[str]:
    return [
        _text(width // 2, top + _LINE * number, line, font_size, **style)
        for number, line in enumerate(lines, start=1)
    ]


def _centre(size: Size, cell: Cell) -> tuple[int, int]:
    return _CELL * cell.column + _CELL // 2, _CELL * (size.height - cell.row) - _CELL // 2


def _square(x: int, y: int, side: int, **style: object) -> str:
    return _element("rect", x=x - side // 2, y=y - side // 2, width=side, height=side, **style)


def _disk(size: Size, cell: Cell, radius: int, **style: object) -> str:
    x, y = _centre(size, cell)
    return _element("circle", cx=x, cy=y, r=radius, **style)


def _text(x: int, y: int, words: str, font_size: int, **style: object) -> str:
    return _element("text", escape(words, quote=False), x=x, y=y, font_size=font_size, **style)


def _element(tag: str, content: str = "", /, **attributes: object) -> str:
    listed = "".join(f' {name.replace("_", "-")}="{value}"' for name, value in attributes.items())
    return f"<{tag}{listed}>{content}</{tag}>" if content else f"<{tag}{listed}/>"
