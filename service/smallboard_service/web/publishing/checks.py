"""What is on record of the checks that tables have passed."""

import json
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from smallboard import InputError, Table
from smallboard.files.lines import read_lines
from smallboard.tables.table import layout_of

_WANTED = "give the output of 'smallboard table verify FILE --check --json'"


class Check(NamedTuple):
    """A run in which the checker accepted a table."""

    said: str
    """The line that it printed of the table's start."""
    source: str
    """The SHA-256 of its source."""
    is_resumed: bool
    """Whether it took some facts from its record of an earlier run."""


def checks_of(tables: Sequence[Table], reports: Iterable[Path]) -> dict[str, Check]:
    """By checksum, from the reports of the installed tables and from these."""
    by_checksum = {table.info.checksum: table for table in tables}
    checks = dict(_checks_in(Path(str(files("smallboard_tables") / "checked.jsonl")), by_checksum))
    for report in reports:
        if not (found := dict(_checks_in(report, by_checksum))):
            raise InputError(f"{report} does not certify any of these tables: {_WANTED}")
        checks |= found
    return checks


def _checks_in(report: Path, tables: dict[str, Table]) -> Iterator[tuple[str, Check]]:
    for number, text in _lines_of(report):
        try:
            record = json.loads(text or "")
            table = tables.get(record.get("checksum"))
            if table is None or record.get("certified") is not True:
                continue
            checker = record["checker"]
            said = json.loads(checker["said"])
            # Where several runs share a check, each counts the others' claims as resumed.
            is_alone = record.get("checker_runs", 1) == 1
            is_resumed = bool((is_alone and said.get("resumed")) or record.get("resumed"))
            check = Check(checker["said"], str(checker["source"]), is_resumed)
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
            raise InputError(f"line {number} of {report} is not a report: {_WANTED}") from None
        if not _claim_of(table).items() <= said.items():
            where = f"line {number} of {report}"
            raise InputError(f"in {where}, the checker's words are not {table.info.name}'s claim")
        yield table.info.checksum, check


def _lines_of(report: Path) -> list[tuple[int, str | None]]:
    try:
        with report.open("rb") as file:
            return [line for line in read_lines(file) if line.text is None or line.text.strip()]
    except OSError as error:
        raise InputError(f"cannot read {report}: {error.strerror}") from None
    except InputError:
        raise InputError(f"{report} is not text: {_WANTED}") from None


def _claim_of(table: Table) -> dict[str, Any]:
    start = layout_of(table).archive.start
    bounds = table.lookup(start)
    rules = {"game": start.game.name, **start.game.options}
    return {**rules, "position": str(start), **(bounds._asdict() if bounds else {"lower": None})}
