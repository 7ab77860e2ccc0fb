"""The answer to a row of a file, or its error, as one line of text, JSON or CSV."""

import csv
import io
import json
import re
from collections.abc import Iterable

import click

from smallboard.cli.records import answer_json, answer_record
from smallboard.cli.text import answer_line
from smallboard.files.rows import BadRow
from smallboard.files.solving import Result
from smallboard.games import OPTION_NAMES

# Programs rely on these names.
_COLUMNS = (
    "game", *OPTION_NAMES, "position", "lower", "upper", "score", "outcome", "estimate",
    "best_move", "line", "timed_out", "source", "nodes", "seconds", "input_line", "error",
)  # fmt: skip
CSV_HEADER = ",".join(_COLUMNS)

# Where a spreadsheet may begin a cell, whichever delimiter it expects, and see a formula.
_FORMULA_START = re.compile(r'(?:^|(?<=[,;\t]))(?=[\s"]*[-+=@])')


def result_text(result: Result, komi: float) -> str:
    if isinstance(result, BadRow):
        return click.style(f"Error in line {result.line}: {result.cause}", fg="red")
    return answer_line(result.answer, komi)


def result_json(result: Result) -> str:
    if isinstance(result, BadRow):
        return json.dumps({"input_line": result.line, "error": result.cause})
    return answer_json(result.answer)


def result_csv(result: Result) -> str:
    record: dict[str, object]
    record = {"error": result.cause} if isinstance(result, BadRow) else answer_record(result.answer)
    record["input_line"] = result.line
    return _csv_line(_cell(record.get(column)) for column in _COLUMNS)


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
