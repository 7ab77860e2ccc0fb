"""The boards beyond the table of scores: what their strategies show, and what the rest costs."""

import json
from pathlib import Path

from checked import checked_bounds, checked_core_seconds, is_unbroken
from compute import ESTIMATES, SIZES
from scores import game_of, solver
from wording import duration, signed, two_figures

from smallboard import Position

PROVEN_HEADS = ["game", "board", "score", "outcome", "certified", "CPU time", "tables"]
OPEN_HEADS = ["game", "board", "to prove", "estimated core-hours", "likely range"]


def proven_rows() -> list[list[str]]:
    tables: dict[Position, list[str]] = {}
    for info in (table.info for table in solver().tables):
        if info.size not in SIZES and not info.moves and not info.name.endswith("-start.npz"):
            start = info.game.position(str(info.size))
            label = Path(info.name).stem.rpartition("-")[2]
            tables.setdefault(start, []).append(f"[{label}](tables/{info.name})")
    return [
        [start.game.title, str(start.size), *_known(start), ", ".join(links)]
        for start, links in tables.items()
    ]


def _known(start: Position) -> list[str]:
    held = [bounds for table in solver().tables if (bounds := table.lookup(start))]
    lower, upper = max(each.lower for each in held), min(each.upper for each in held)
    if lower != upper or checked_bounds(start) != (lower, upper):
        raise ValueError(f"the sources disagree about {start!r}")
    outcome = "Black wins" if lower > 0 else "White wins" if lower < 0 else "a draw"
    certified = "yes, unbroken" if is_unbroken(start) else "yes, resumed"
    return [f"**{signed(lower)}**", outcome, certified, duration(checked_core_seconds(start))]


def open_rows() -> list[list[str]]:
    rows = []
    for record in map(json.loads, ESTIMATES.read_text().splitlines()):
        start = game_of(record).position(record["position"])
        hours, factor = record["estimated_core_hours"], record["uncertainty"]
        goal = "the outcome" if "--outcome-only" in record["command"] else "the score"
        goal += f", if the score is {signed(record['assumed_score'])}"
        span = f"{two_figures(hours / factor)} to {two_figures(hours * factor)}"
        rows.append([start.game.title, str(start.size), goal, two_figures(hours), span])
    return rows
