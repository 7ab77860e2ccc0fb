"""Who wins Wong 7x7 after each first move, as the checker has accepted it."""

from functools import cache

from checked import checked_bounds, checked_core_seconds, is_unbroken
from compute import FIRST_MOVES
from scores import solver
from wording import duration

from smallboard import Analysis, Wong

START = Wong().position("7x7")
DISTINCT_MOVES = [f"{column}{row}" for row in range(1, 5) for column in "abcd"[row - 1 :]]


@cache
def analysis() -> Analysis:
    """From the tables alone."""
    found = solver().analyze(START, time_limit=0)
    bounds = {str(each.move): (each.lower, each.upper) for each in found.moves}
    for move in FIRST_MOVES:
        after = START.play(move)
        if _winner(*bounds[move]) != _winner(*checked_bounds(after)) or not is_unbroken(after):
            raise ValueError(f"the sources disagree about {after!r}")
    return found


def moves_won_by(side: str) -> list[str]:
    """Of the distinct first moves."""
    winners = {str(each.move): _winner(each.lower, each.upper) for each in analysis().moves}
    return [move for move in DISTINCT_MOVES if winners[move] == side]


def costs() -> str:
    seconds = {move: checked_core_seconds(START.play(move)) for move in sorted(FIRST_MOVES)}
    return ", ".join(f"{move} {duration(each)}" for move, each in seconds.items())


def _winner(lower: int, upper: int) -> str:
    if lower <= 0 <= upper:
        raise ValueError("the page and the data disagree about whether each first move is decided")
    return "black" if lower > 0 else "white"
