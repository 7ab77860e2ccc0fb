"""Reads a line of JSON Lines."""

import json

from smallboard.files.rows import (
    ALWAYS_APPLIED,
    COLUMNS,
    BadRow,
    Row,
    RowId,
    column_name,
    repeated_column,
)

# Python will not convert many more, and no program's whole numbers need them.
_MOST_DIGITS = 100


class _Digits(str):
    """A whole number, as it was written."""

    __slots__ = ()


def is_json(text: str) -> bool:
    return text.lstrip().startswith("{")


def json_row(number: int, text: str) -> Row | BadRow:
    try:
        # Numbers stay as they were written, like the cells of a table.
        pairs = json.loads(text, object_pairs_hook=list, parse_int=_Digits, parse_float=str)
    except json.JSONDecodeError as error:
        return BadRow(number, f"cannot read the JSON at character {error.pos + 1}: {error.msg}")
    except RecursionError:
        return BadRow(number, "cannot read the JSON: it is nested too deeply")
    row_id = next((_id(value) for key, value in pairs if column_name(key) == "id"), None)
    if repeated := repeated_column([column_name(key) for key, _ in pairs]):
        return BadRow(number, f"two fields are named {repeated}: remove one", row_id)
    cells = []
    for key, value in pairs:
        if (name := column_name(key)) in COLUMNS:
            # pandas writes NaN for null.
            if name in ALWAYS_APPLIED and not isinstance(value, str | float | None):
                return BadRow(number, f"{name} must be text or a number", row_id)
            cells.append((name, _text(value)))
    return Row.of(number, cells, row_id)


def _id(value: object) -> RowId:
    if isinstance(value, _Digits) and len(value) <= _MOST_DIGITS:
        return int(value)
    # JSON can spell half of a surrogate pair, which cannot be printed.
    return value.encode(errors="replace").decode() if isinstance(value, str) else None


def _text(value: object) -> str:
    if isinstance(value, list):  # as of moves
        return " ".join(each if isinstance(each, str) else "?" for each in value)
    return "" if value is None else str(value)
