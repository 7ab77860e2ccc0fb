"""What the checker has accepted, as checked.jsonl records it."""

import json
from functools import cache
from typing import Any

from compute import CHECKED

from smallboard import Position, Table

MARK = "C"


def checked_bounds(start: Position) -> tuple[int, int]:
    """The best that the checker has accepted; those of any game, if it has accepted none."""
    question = {"game": start.game.name, **start.game.options, "position": str(start)}
    answers = [record for record in _records() if question.items() <= record.items()]
    return (
        max((answer["lower"] for answer in answers), default=-start.size.area),
        min((answer["upper"] for answer in answers), default=start.size.area),
    )


def is_checked(table: Table) -> bool:
    """Whether this very table has passed `table verify --check`."""
    return any(record.get("checksum") == table.info.checksum for record in _records())


@cache
def _records() -> list[dict[str, Any]]:
    records = [json.loads(line) for line in CHECKED.read_text().splitlines()]
    if not all(record.get("certified") for record in records):
        raise ValueError(f"{CHECKED.name} has an answer that the checker did not accept")
    return records
