"""The answer to a row of a file, or its error, as text, JSON or CSV."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import click

from smallboard import Analysis
from smallboard.cli.options import Output
from smallboard.cli.text.answer import answer_line, bounds
from smallboard.cli.text.records import answer_record
from smallboard.files.rows import BadRow, RowId
from smallboard.files.solving import Result
from smallboard.games import OPTION_NAMES

# Programs rely on these names.
_QUESTION = ("game", *OPTION_NAMES, "position")
_ANSWER = (
    "lower", "upper", "score", "outcome", "estimate", "best_move", "line",
    "timed_out", "source", "nodes", "seconds", "input_line", "error", "secured", "komi", "id",
)  # fmt: skip

# Where a spreadsheet may begin a cell, whichever delimiter it expects, and see a formula.
_FORMULA_START = re.compile(r'(?:^|(?<=[,;\t\r\n]))(?=[\s"]*[-+=@])')

Record = dict[str, Any]


class Form(NamedTuple):
    render: Callable[[Result], str]
    header: str = ""


def form_of(output: Output, *, has_moves: bool = False, lines: bool = False) -> Form:
    """`has_moves` says that answers are analyses."""
    record = partial(_record, lines=lines)
    if output.as_json:
        return Form(lambda result: json.dumps(record(result)))
    if not output.as_csv:
        return Form(lambda result: _id_text(result.id) + _text(result, lines))
    columns = [*_QUESTION, *["move"] * has_moves, *_ANSWER]
    return Form(lambda result: _csv(record(result), result.line, columns), ",".join(columns))


def _id_text(row_id: RowId) -> str:
    if row_id is None:
        return ""
    return f"{row_id}  " if str(row_id).isprintable() else f"{row_id!a}  "


def _text(result: Result, lines: bool) -> str:
    if isinstance(result, BadRow):
        return click.style(f"Error in line {result.line}: {result.cause}", fg="red")
    answer = result.answer
    text = answer_line(answer, result.question.komi or 0.0)
    if not (isinstance(answer, Analysis) and answer.moves):
        return text
    values = [f"{value.move} {bounds(value)}" for value in answer.moves]
    if not lines:
        return f"{text} Moves: {'; '.join(values)}."
    after = (" ".join(map(str, value.line)) for value in answer.moves)
    return "\n  ".join([text, *(f"{a}  {b}".rstrip() for a, b in zip(values, after, strict=True))])


def _record(result: Result, lines: bool) -> Record:
    named = {} if result.id is None else {"id": result.id}
    if isinstance(result, BadRow):
        return {**named, "input_line": result.line, "error": result.cause}
    return {**named, **answer_record(result.answer, lines, result.question.komi)}


def _csv(record: Record, line: int, columns: Sequence[str]) -> str:
    """A row for each move, in which its value and line replace the position's; else one row."""
    record = {**record, "input_line": line}
    rows = [{**record, "line": [], **move} for move in record.get("moves", ())] or [record]
    return "\n".join(_csv_line(_cell(row.get(column)) for column in columns) for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, list):
        return " ".join(value)
    return _FORMULA_START.sub("'", value) if isinstance(value, str) else value


def _csv_line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)  # it quotes a line end only if its own has the same characters
    return line.getvalue().removesuffix("\r\n")
