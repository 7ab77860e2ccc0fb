"""Reads the scores of empty boards and first moves, and holds their sources to each other."""

import csv
import json
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import checked

from smallboard import Analysis, Game, Ganymede, Position, Solver, Table, Wong

FOLDER = Path(__file__).parent
# These only ever confirm a score. They are never its source.
OUTSIDE_FIGURES = ("tests/vectors/starts.tsv", "tests/tables/prototype.tsv")
METHODS = {"search": "S", "table": "T"}
OUTSIDE = "O"


@dataclass(frozen=True)
class Figure:
    lower: int
    upper: int
    marks: str
    """The methods that prove these bounds on their own."""


def figure(start: Position) -> Figure:
    found = {METHODS[source]: (r["lower"], r["upper"]) for source, r in records()[start].items()}
    if not found:
        raise LookupError(f"scores.jsonl lacks {start!r}: run compute.py")
    found[checked.MARK] = checked.checked_bounds(start)
    lowers, uppers = zip(*found.values(), strict=True)
    lower, upper = max(lowers), min(uppers)
    if (outside := _outside_scores().get(start)) is not None:
        found[OUTSIDE] = (outside, outside)
    if lower > upper or (outside is not None and not lower <= outside <= upper):
        raise ValueError(f"the sources disagree about {start!r}: {found}")
    marks = (checked.MARK, *METHODS.values(), OUTSIDE)
    return Figure(
        lower, upper, "".join(mark for mark in marks if found.get(mark) == (lower, upper))
    )


@cache
def solver() -> Solver:
    """Uses the tables in this folder, whatever is installed."""
    return Solver(tables=map(Table.open, sorted(FOLDER.glob("tables/*.npz"))))


def first_move_scores(start: Position) -> dict[str, int]:
    return _move_scores(first_moves(start))


@cache
def first_moves(start: Position) -> Analysis:
    """By a search or a book, and checked against a complete table where there is one."""
    openings = [table for table in solver().tables if table.info.plies is not None]
    analysis = Solver(tables=openings).analyze(start, time_limit=10)
    if analysis.timed_out or analysis.score != figure(start).lower:
        raise ValueError(f"the tables and scores.jsonl disagree about {start!r}")
    tabled = records()[start].get("table")
    if tabled and _move_scores(analysis) != {
        each["move"]: each["score"] for each in tabled["moves"]
    }:
        raise ValueError(f"the search and the complete table disagree about {start!r}")
    return analysis


def _move_scores(analysis: Analysis) -> dict[str, int]:
    return {str(each.move): each.score for each in analysis.moves if each.score is not None}


def game_of(record: dict[str, Any]) -> Game:
    """The rules that a command's JSON names."""
    return Wong(int(record["drops"])) if record["game"] == Wong.name else Ganymede(record["slide"])


@cache
def records() -> dict[Position, dict[str, Any]]:
    """The lines of scores.jsonl, by position and then by source."""
    found: dict[Position, dict[str, Any]] = defaultdict(dict)
    for line in (FOLDER / "scores.jsonl").read_text().splitlines():
        record = json.loads(line)
        found[game_of(record).position(record["position"])][record["source"]] = record
    return found


@cache
def _outside_scores() -> dict[Position, int]:
    scores = {}
    for name in OUTSIDE_FIGURES:
        for row in csv.DictReader((FOLDER.parent / name).read_text().splitlines(), delimiter="\t"):
            option, value = row["option"].split("=")
            game = game_of({"game": row["game"], option: value})
            scores[game.position(row["position"])] = int(row["score"])
    return scores
