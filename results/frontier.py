"""The boards beyond the table of scores: what their proof tables show, and what the rest costs."""

import json

from compute import ESTIMATES, SIZES
from scores import solver

from smallboard import Outcome, Position
from smallboard.answer import outcome_of
from smallboard.cli.estimate import duration
from smallboard.cli.table_text import held_text
from smallboard.cli.text import signed
from smallboard.games import GAMES
from smallboard.tables.entry import TableKey
from smallboard.tables.table_set import TableSet

PROVEN_HEADS = ["game", "board", "score", "outcome", "proof tables"]
OPEN_HEADS = ["game", "board", "to prove", "estimated cost", "likely range"]
_OUTCOMES = {
    Outcome.BLACK: "Black wins",
    Outcome.WHITE: "White wins",
    Outcome.DRAW: "a draw",
    Outcome.UNKNOWN: "open",
}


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
    held = TableSet(solver().tables, start).bounds(TableKey.of(start))
    if held is None:
        raise LookupError(f"the tables lack {start!r}")
    return f"**{held_text(held, start.size)}**", _OUTCOMES[outcome_of(*held, 0)]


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
