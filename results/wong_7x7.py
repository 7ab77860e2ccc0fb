"""Who wins Wong 7x7 after each first move, as far as the checker has accepted it."""

from functools import cache

from checked import checked_bounds, checked_core_seconds, is_unbroken
from compute import FIRST_MOVES
from scores import solver
from wording import duration

from smallboard import Wong

START = Wong().position("7x7")
COLUMNS, ROWS = "abcdefg", range(7, 0, -1)
DISTINCT_MOVES = [f"{column}{row}" for row in range(1, 5) for column in "abcd"[row - 1 :]]


@cache
def first_move_winners() -> dict[str, str]:
    """By move: B, W, or a dot if it is open."""
    bounds = {
        str(each.move): (each.lower, each.upper)
        for each in solver().analyze(START, time_limit=0).moves
    }
    winners = {move: _winner(*each) for move, each in bounds.items()}
    for move in FIRST_MOVES:
        after = START.play(move)
        if winners[move] != _winner(*checked_bounds(after)) or not is_unbroken(after):
            raise ValueError(f"the sources disagree about {after!r}")
    return winners


def diagram() -> str:
    winners = first_move_winners()
    rows = [f"{row}  " + " ".join(winners[f"{column}{row}"] for column in COLUMNS) for row in ROWS]
    return "\n".join([*rows, "   " + " ".join(COLUMNS)])


def costs() -> str:
    seconds = {move: checked_core_seconds(START.play(move)) for move in sorted(FIRST_MOVES)}
    return ", ".join(f"{move} {duration(each)}" for move, each in seconds.items() if each)


def _winner(lower: int, upper: int) -> str:
    return "B" if lower > 0 else "W" if upper < 0 else "."
