"""Draws the score after each first move as an SVG heat map."""

from collections.abc import Mapping

from smallboard import Cell, Size
from smallboard.cli.text import signed
from smallboard.games.grid import COLUMN_LETTERS

CELL = 36
MARGIN = 20
DRAW = (236, 236, 236)
# Blue and orange stay apart under the common kinds of colour blindness.
BLACK_WINS = (33, 102, 172)
WHITE_WINS = (214, 110, 20)
FULL_COLOUR_AT = 4


def heat_map(title: str, size: Size, scores: Mapping[Cell, int]) -> str:
    width, height = (CELL * cells + 2 * MARGIN for cells in size)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" text-anchor="middle">',
        f"<title>{title}: the score after each first move</title>",
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        _text(width // 2, 13, str(size), 'font-size="12"'),
    ]
    label = 'font-size="11" fill="#555"'
    for column in range(size.width):
        parts.append(
            _text(MARGIN + CELL * column + CELL // 2, height - 6, COLUMN_LETTERS[column], label)
        )
    for row in range(size.height):
        parts.append(_text(10, height - MARGIN - CELL * row - CELL // 2 + 4, str(row + 1), label))
    for (column, row), score in sorted(scores.items()):
        x, y = MARGIN + CELL * column, height - MARGIN - CELL * (row + 1)
        is_best = score == max(scores.values())
        outline = ' stroke="#000" stroke-width="1.5"' if is_best else ""
        ink = "#fff" if score >= FULL_COLOUR_AT - 1 else "#000"
        parts += [
            f'<rect x="{x + 2}" y="{y + 2}" width="{CELL - 4}" height="{CELL - 4}" rx="3" '
            f'fill="{_colour(score)}"{outline}/>',
            _text(x + CELL // 2, y + CELL // 2 + 5, signed(score), f'font-size="14" fill="{ink}"'),
        ]
    return "\n".join([*parts, "</svg>\n"])


def _text(x: int, y: int, words: str, style: str) -> str:
    return f'<text x="{x}" y="{y}" {style}>{words}</text>'


def _colour(score: int) -> str:
    share = min(abs(score) / FULL_COLOUR_AT, 1)
    full = BLACK_WINS if score > 0 else WHITE_WINS
    mixed = (round(none + share * (most - none)) for none, most in zip(DRAW, full, strict=True))
    return f"#{bytes(mixed).hex()}"
