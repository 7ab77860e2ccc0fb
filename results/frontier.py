"""The boards beyond the table of scores: what their proof tables show, and what the rest costs."""

import json

from compute import ESTIMATES, SIZES
from scores import game_of, solver
from wording import core_hours, score_range, signed

from smallboard import Position

PROVEN_HEADS = ["game", "board", "score", "outcome", "proof tables"]
OPEN_HEADS = ["game", "board", "to prove", "estimated core-hours", "likely range"]


def proven_rows() -> list[list[str]]:
    tables: dict[Position, list[str]] = {}
    for info in (table.info for table in solver().tables):
        if info.size not in SIZES:
            start = info.game.position(str(info.size))
            tables.setdefault(start, []).append(f"[{info.strategy}](tables/{info.name})")
    return [
        [start.game.title, str(start.size), *_known(start), ", ".join(links)]
        for start, links in tables.items()
    ]


def _known(start: Position) -> tuple[str, str]:
    held = [bounds for table in solver().tables if (bounds := table.lookup(start))]
    lower, upper = max(each.lower for each in held), min(each.upper for each in held)
    if lower > upper:
        raise ValueError(f"the tables disagree about {start!r}")
    score = score_range(lower, upper)
    if upper == start.size.area > lower:
        score = f"at least {signed(lower)}"
    elif lower == -start.size.area < upper:
        score = f"at most {signed(upper)}"
    outcomes = {"Black wins": lower > 0, "White wins": upper < 0, "a draw": lower == upper}
    return f"**{score}**", next((name for name, holds in outcomes.items() if holds), "open")


def open_rows() -> list[list[str]]:
    rows = []
    for record in map(json.loads, ESTIMATES.read_text().splitlines()):
        start = game_of(record).position(record["position"])
        hours, factor = record["estimated_core_hours"], record["uncertainty"]
        goal = "the outcome" if "--outcome-only" in record["command"] else "the score"
        goal += f", if the score is {signed(record['assumed_score'])}"
        span = f"{core_hours(hours / factor)} to {core_hours(hours * factor)}"
        rows.append([start.game.title, str(start.size), goal, core_hours(hours), span])
    return rows
