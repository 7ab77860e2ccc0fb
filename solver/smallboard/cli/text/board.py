"""Draws a board, in ASCII and with the marks of the notation."""

from collections.abc import Mapping

import click

from smallboard import Cell, Position, Side
from smallboard.games.grid import COLUMN_LETTERS
from smallboard.games.notation import EMPTY_MARK, MARKS


def draw_board(position: Position, labels: Mapping[Cell, str] | None = None) -> str:
    """The board with its coordinates. `labels`, which may be styled, fill empty cells."""
    marks = dict(labels or {})
    for side in Side:
        marks |= dict.fromkeys(position.stones(side), click.style(MARKS[side], bold=True))
    width = max(2, *map(_shown_width, labels.values())) if labels else 1
    gap = "  " if labels else " "

    def draw_row(heading: str, texts: list[str]) -> str:
        padded = (" " * (width - _shown_width(text)) + text for text in texts)
        return f"  {heading}  {gap.join(padded)}"

    columns = range(position.size.width)
    rows = [
        draw_row(_dim(row + 1), [marks.get(Cell(column, row), EMPTY_MARK) for column in columns])
        for row in reversed(range(position.size.height))
    ]
    return "\n".join([*rows, draw_row(" ", [_dim(COLUMN_LETTERS[column]) for column in columns])])


def _shown_width(text: str) -> int:
    return len(click.unstyle(text))


def _dim(coordinate: int | str) -> str:
    return click.style(coordinate, dim=True)
