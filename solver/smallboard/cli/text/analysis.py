"""Shows every move's score to a person: on the board, and in a list."""

from collections import defaultdict
from itertools import groupby

import click

from smallboard import Analysis, Cell, MoveValue, Outcome, Side
from smallboard.answer import for_people, outcome_of
from smallboard.cli.text.answer import GUESS, answer_text, bounds, guessed, signed, wrapped
from smallboard.cli.text.board import draw_board

MOST_ROWS = 12
MOST_LINES_A_ROW = 2

_ListItem = tuple[list[str], str]
"""The columns of the list, and the moves that are wrapped beside them."""

_HEADINGS = ("Score", "Outcome", "Estimate")
_OUTCOMES = {
    Outcome.BLACK: "Black wins",
    Outcome.WHITE: "White wins",
    Outcome.DRAW: "draw",
    Outcome.UNKNOWN: "not proven",
}


def analysis_text(analysis: Analysis, komi: float, *, every_move: bool) -> str:
    analysis = for_people(analysis)
    labels = _cell_labels(analysis, komi)
    board = draw_board(analysis.position, labels)
    if labels:
        has_guesses = any(GUESS in label for label in labels.values())
        key = f"; {GUESS} is only an estimate" if has_guesses else ""
        board += click.style(
            f"\n  Each cell shows the best score from placing there{key}.", dim=True
        )
    text = answer_text(analysis, komi, board)
    return f"{text}\n\n{_move_list(analysis.moves, every_move)}" if analysis.moves else text


def _cell_labels(analysis: Analysis, komi: float) -> dict[Cell, str]:
    """The value of placing on each cell, and then making the best slide if there is one."""
    placements: dict[Cell, list[MoveValue]] = defaultdict(list)
    for value in analysis.moves:
        if value.move.place is not None:
            placements[value.move.place].append(value)
    mover = analysis.position.to_move
    return {cell: _label(values, komi, mover) for cell, values in placements.items()}


def _label(values: list[MoveValue], komi: float, mover: Side) -> str:
    best = max if mover is Side.BLACK else min
    lower, upper = best(v.lower for v in values), best(v.upper for v in values)
    outcome = outcome_of(lower, upper, komi)
    if outcome is Outcome.UNKNOWN:
        return guessed(best(v.lower if v.estimate is None else v.estimate for v in values))
    if lower == upper:
        text = signed(lower)
    else:
        text = f">={signed(lower)}" if outcome is Outcome.BLACK else f"<={signed(upper)}"
    if outcome is Outcome.DRAW:
        return click.style(text, fg="yellow")
    return click.style(text, fg="green" if outcome.value == mover.value else "red")


def _move_list(moves: list[MoveValue], every_move: bool) -> str:
    has_lines = any(value.line for value in moves)
    whole = _rows_with_lines(moves) if has_lines else _rows_of_equals(moves)
    rows = whole if every_move else whole[: 1 + MOST_ROWS]
    if all(value.estimate is None for value in moves):
        for texts, _ in rows:
            del texts[2]
    widths = [max(map(len, column)) for column in zip(*(texts for texts, _ in rows), strict=True)]
    most_lines = None if every_move or has_lines else MOST_LINES_A_ROW
    lines = []
    for texts, names in rows:
        lead = "".join(text.ljust(width + 2) for text, width in zip(texts, widths, strict=True))
        lines.append(wrapped(lead, names, most_lines) if names else lead.rstrip())
    if len(rows) < len(whole) or any(line.endswith("...") for line in lines):
        lines.append(f"The list is cut short; --all shows all {len(moves):,} moves.")
    return "\n".join([click.style(lines[0], bold=True), *lines[1:]])


def _rows_of_equals(moves: list[MoveValue]) -> list[_ListItem]:
    """A heading, and a row for each run of moves with the same value."""
    runs = [(texts, [str(value.move) for value in run]) for texts, run in groupby(moves, _columns)]
    rows = [([*texts, str(len(names))], " ".join(names)) for texts, names in runs]
    return [([*_HEADINGS, "Count"], "Moves"), *rows]


def _rows_with_lines(moves: list[MoveValue]) -> list[_ListItem]:
    rows = [([*_columns(each), str(each.move)], " ".join(map(str, each.line))) for each in moves]
    return [([*_HEADINGS, "Move"], "Best play after it"), *rows]


def _columns(value: MoveValue) -> tuple[str, str, str]:
    estimate = "" if value.estimate is None else f"{value.estimate:+z.1f}"
    return bounds(value), _OUTCOMES[value.outcome], estimate
