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
from smallboard.cli.records import answer_record
from smallboard.cli.text import answer_line, bounds
from smallboard.files.rows import BadRow
from smallboard.files.solving import Result
from smallboard.games import OPTION_NAMES

# Programs rely on these names.
_QUESTION = ("game", *OPTION_NAMES, "position")
_ANSWER = (
    "lower", "upper", "score", "outcome", "estimate", "best_move", "line",
    "timed_out", "source", "nodes", "seconds", "input_line", "error", "secured",
)  # fmt: skip

# Where a spreadsheet may begin a cell, whichever delimiter it expects, and see a formula.
_FORMULA_START = re.compile(r'(?:^|(?<=[,;\t]))(?=[\s"]*[-+=@])')

Record = dict[str, Any]


class Form(NamedTuple):
    render: Callable[[Result], str]
    header: str = ""


def form_of(
    output: Output, *, has_komi: bool, has_moves: bool = False, lines: bool = False
) -> Form:
    """`has_komi` says that each row has its own, and `has_moves` that answers are analyses."""
    record = partial(_record, has_komi=has_komi, lines=lines)
    if output.as_json:
        return Form(lambda result: json.dumps(record(result)))
    if not output.as_csv:
        return Form(partial(_text, lines=lines))
    columns = [*_QUESTION, *["komi"] * has_komi, *["move"] * has_moves, *_ANSWER]
    return Form(lambda result: _csv(record(result), result.line, columns), ",".join(columns))


def _text(result: Result, lines: bool) -> str:
    if isinstance(result, BadRow):
        return click.style(f"Error in line {result.line}: {result.cause}", fg="red")
    answer = result.answer
    text = answer_line(answer, result.question.komi)
    if not (isinstance(answer, Analysis) and answer.moves):
        return text
    values = [f"{value.move} {bounds(value)}" for value in answer.moves]
    if not lines:
        return f"{text} Moves: {'; '.join(values)}."
    after = (" ".join(map(str, value.line)) for value in answer.moves)
    return "\n  ".join([text, *(f"{a}  {b}".rstrip() for a, b in zip(values, after, strict=True))])


def _record(result: Result, has_komi: bool, lines: bool) -> Record:
    if isinstance(result, BadRow):
        return {"input_line": result.line, "error": result.cause}
    record = answer_record(result.answer, lines)
    return {**record, "komi": result.question.komi} if has_komi else record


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
    csv.writer(line, lineterminator="").writerow(cells)
    return line.getvalue()
