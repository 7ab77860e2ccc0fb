"""What the checker has accepted, as checked.jsonl records it."""

import json
from functools import cache
from typing import Any

from compute import CHECKED, STOPPED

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
    """What the solver and the checker took together, before any stops as well."""
    records = _records_of(start)
    earlier = sum(_stopped_core_seconds(record["name"]) for record in records)
    return earlier + float(sum(record["core_seconds"] for record in records))


def _stopped_core_seconds(table_name: str) -> float:
    """What the runs that did not finish a table took."""
    runs = map(json.loads, STOPPED.read_text().splitlines())
    return float(sum(run["core_seconds"] for run in runs if run["name"] == table_name))


def is_unbroken(start: Position) -> bool:
    """Whether no proof of it was resumed, and so rests on a record."""
    return not any(record["resumed"] for record in _records_of(start))


def is_checked(table: Table) -> bool:
    """Whether this very table was built with `--check`."""
    return any(record.get("checksum") == table.info.checksum for record in _records())


def _records_of(start: Position) -> list[dict[str, Any]]:
    question = {"game": start.game.name, **start.game.options, "position": str(start)}
    return [record for record in _records() if question.items() <= record.items()]


@cache
def _records() -> list[dict[str, Any]]:
    """Each has the position and the bounds in the checker's own words."""
    records = []
    for record in map(json.loads, CHECKED.read_text().splitlines()):
        said = json.loads(record["checker"]["said"])
        if not record["claim"].items() <= said.items():
            raise ValueError(f"the checker's words disagree with the claim of {record['command']}")
        records.append(record | said)
    return records
