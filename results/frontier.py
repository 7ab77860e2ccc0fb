"""The boards beyond the table of scores: what their proof tables show, and what the rest costs."""

import json

from compute import ESTIMATES, SIZES
from scores import solver

from smallboard import Bounds, Position
from smallboard.cli.estimate import duration
from smallboard.cli.table_text import held_text
from smallboard.cli.text import signed
from smallboard.games import GAMES

PROVEN_HEADS = ["game", "board", "score", "outcome", "proof tables"]
OPEN_HEADS = ["game", "board", "to prove", "estimated cost", "likely range"]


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
    score = held_text(Bounds(lower, upper), start.size)
    outcomes = {"Black wins": lower > 0, "White wins": upper < 0, "a draw": lower == upper == 0}
    return f"**{score}**", next((name for name, holds in outcomes.items() if holds), "open")


def open_rows() -> list[list[str]]:
    rows = []
    for record in map(json.loads, ESTIMATES.read_text().splitlines()):
        start = GAMES[record["game"]]().position(record["position"])
        hours, factor = record["estimated_core_hours"], record["uncertainty"]
        goal = "the outcome" if "--outcome-only" in record["command"] else "the score"
        goal += f", if the score is {signed(record['assumed_score'])}"
        span = f"{duration(hours / factor)} to {duration(hours * factor)}"
        rows.append([start.game.title, str(start.size), goal, duration(hours), span])
    return rows
