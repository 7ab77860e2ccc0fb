"""Whether a build would replace a table with a weaker one."""

import math
import re
from collections.abc import Iterable
from pathlib import Path

from smallboard.errors import TableError
from smallboard.saving.outputs import Kind, OutputFile
from smallboard.tables.coverage import Coverage
from smallboard.tables.formats.archive import Archive


def checked_output(
    path: Path, coverage: Coverage, command: str, force: bool, inputs: Iterable[Path] = ()
) -> OutputFile:
    """It refuses a part of the table that is there, and a timed build over an untimed one."""
    output = OutputFile(path, Kind.TABLE, force)
    output.check(inputs)
    if not output.may_lose_work:
        return output
    try:
        old = Archive(path)
    except TableError:  # to build a damaged table again is to mend it
        return output
    was, now = _extent(old.coverage, old.command), _extent(coverage, command)
    is_less = was != now and all(a >= b for a, b in zip(was, now, strict=True))
    is_hasty = _seconds(command) < _seconds(old.command) == math.inf
    if is_hasty or (is_less and _has_start(old.coverage, coverage)):
        raise output.refusal(f"holds more than this build may find, from '{old.command}'")
    return output


def _has_start(old: Coverage, new: Coverage) -> bool:
    is_same_board = (old.game, old.size) == (new.game, new.size)
    return is_same_board and (old.plies is None or old.moves == new.moves)


def _extent(coverage: Coverage, command: str) -> tuple[float, ...]:
    """More of any of these makes a stronger table."""
    depth = (math.inf,) * 2 if coverage.plies is None else (coverage.plies, coverage.costliest)
    has_scores = "--at-least" not in command.split()
    return *depth, has_scores, has_scores and coverage.strategy is None, _seconds(command)


def _seconds(command: str) -> float:
    limit = re.search(r" --time ([0-9]+(\.[0-9]+)?(e[-+][0-9]+)?)", command)
    return float(limit[1]) if limit else math.inf
