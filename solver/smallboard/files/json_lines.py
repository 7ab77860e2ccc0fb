"""Reads a line of JSON Lines."""

import json

from smallboard.files.rows import ALWAYS_APPLIED, COLUMNS, BadRow, Row, column_name, repeated_column


def is_json(text: str) -> bool:
    return text.lstrip().startswith("{")


def json_row(number: int, text: str) -> Row | BadRow:
    try:
        # Numbers stay as they were written, like the cells of a table.
        pairs = json.loads(text, object_pairs_hook=list, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        return BadRow(number, f"cannot read the JSON at character {error.pos + 1}: {error.msg}")
    except RecursionError:
        return BadRow(number, "cannot read the JSON: it is nested too deeply")
    if repeated := repeated_column([column_name(key) for key, _ in pairs]):
        return BadRow(number, f"two fields are named {repeated}: remove one")
    cells = []
    for key, value in pairs:
        if (name := column_name(key)) in COLUMNS:
            # pandas writes NaN for null.
            if name in ALWAYS_APPLIED and not isinstance(value, str | float | None):
                return BadRow(number, f"{name} must be text or a number")
            cells.append((name, _text(value)))
    return Row.of(number, cells)


def _text(value: object) -> str:
    if isinstance(value, list):  # as of moves
        return " ".join(each if isinstance(each, str) else "?" for each in value)
    return "" if value is None else str(value)
