"""The answer to a row of a file, or its error, as text, JSON or CSV."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import click

from smallboard import Analysis, Answer
from smallboard.cli.options.output import Output
from smallboard.cli.text.answer import answer_line, bounds
from smallboard.cli.text.records import answer_record
from smallboard.files.given import GoodRow
from smallboard.files.rows import BadRow, RowId
from smallboard.games import OPTION_NAMES

# Programs rely on these names.
_QUESTION = ("game", *OPTION_NAMES, "position")
_ANSWER = (
    "lower", "upper", "score", "outcome", "estimate", "best_move", "line",
    "timed_out", "source", "nodes", "seconds", "input_line", "error", "secured", "komi", "id",
)  # fmt: skip

# Where a spreadsheet may begin a cell, whichever delimiter it expects, and see a formula.
_FORMULA_START = re.compile(r'(?:^|(?<=[,;\t\r\n]))(?=[\s"]*[-+=@])')


class Form(NamedTuple):
    render: Callable[[GoodRow | BadRow, Any], str]
    """Given a row and, if it is good, its answer."""
    header: str = ""


def form_of(output: Output, *, has_moves: bool = False, lines: bool = False) -> Form:
    """`has_moves` says that answers are analyses."""
    record = partial(_record, lines=lines)
    if output.as_json:
        return Form(lambda row, answer: json.dumps(record(row, answer)))
    if not output.as_csv:
        return Form(lambda row, answer: _id_text(row.id) + _text(row, answer, lines))
    columns = [*_QUESTION, *["move"] * has_moves, *_ANSWER]
    return Form(lambda row, answer: _csv(record(row, answer), row.line, columns), ",".join(columns))


def _id_text(row_id: RowId) -> str:
    if row_id is None:
        return ""
    return f"{row_id}  " if str(row_id).isprintable() else f"{row_id!a}  "


def _text(row: GoodRow | BadRow, answer: Answer, lines: bool) -> str:
    if isinstance(row, BadRow):
        return click.style(f"Error in line {row.line}: {row.cause}", fg="red")
    text = answer_line(answer, row.komi or 0.0)
    if not (isinstance(answer, Analysis) and answer.moves):
        return text
    values = [f"{value.move} {bounds(value)}" for value in answer.moves]
    if not lines:
        return f"{text} Moves: {'; '.join(values)}."
    after = (" ".join(map(str, value.line)) for value in answer.moves)
    return "\n  ".join([text, *(f"{a}  {b}".rstrip() for a, b in zip(values, after, strict=True))])


def _record(row: GoodRow | BadRow, answer: Answer, lines: bool) -> dict[str, Any]:
    named = {} if row.id is None else {"id": row.id}
    if isinstance(row, BadRow):
        return {**named, "input_line": row.line, "error": row.cause}
    return {**named, **answer_record(answer, lines, row.komi)}


def _csv(record: dict[str, Any], line: int, columns: Sequence[str]) -> str:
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
