"""What the checker has accepted, as checked.jsonl records it."""

import json
from functools import cache
from typing import Any

from compute import CHECKED

from smallboard import Position, Table

MARK = "C"


def checked_bounds(start: Position) -> tuple[int, int]:
    """The best that the checker has accepted; those of any game, if it has accepted none."""
    answers = _records_of(start)
    return (
        max((answer["lower"] for answer in answers), default=-start.size.area),
        min((answer["upper"] for answer in answers), default=start.size.area),
    )


def checked_core_seconds(start: Position) -> float:
    """What the solver and the checker took together."""
    return float(sum(record["core_seconds"] for record in _records_of(start)))


def is_checked(table: Table) -> bool:
    """Whether this very table was built or verified with `--check`."""
    return any(record.get("checksum") == table.info.checksum for record in _records())


def _records_of(start: Position) -> list[dict[str, Any]]:
    """A table's record has its bounds in a `claim`."""
    question = {"game": start.game.name, **start.game.options, "position": str(start)}
    records = (record | record.get("claim", {}) for record in _records())
    return [record for record in records if question.items() <= record.items()]


@cache
def _records() -> list[dict[str, Any]]:
    records = [json.loads(line) for line in CHECKED.read_text().splitlines()]
    if not all(record.get("certified") for record in records):
        raise ValueError(f"{CHECKED.name} has an answer that the checker did not accept")
    return records
