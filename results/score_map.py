"""The map: a grid of every size, with what the checker has accepted of its start."""

from checked import checked_bounds, checked_core_seconds, is_unbroken
from compute import SCORED
from scores import solver
from wording import duration, signed

from smallboard import Game, Position, Size

SIDES = range(2, 10)
MAP_HEADS = ["height, by width", *map(str, SIDES)]


def map_rows(game: Game) -> list[list[str]]:
    """A transpose is the same game, so only the sizes that are at least as wide as high."""
    return [
        [str(h), *(_cell(game.position(f"{w}x{h}")) if w >= h else "" for w in SIDES)]
        for h in SIDES
    ]


def solved_scores(game: Game) -> dict[Size, int]:
    starts = (game.position(f"{w}x{h}") for h in SIDES for w in SIDES if w >= h)
    bounds = {start.size: checked_bounds(start) for start in starts}
    return {size: lower for size, (lower, upper) in bounds.items() if lower == upper}


def costs(game: Game) -> str:
    """Of the game's boards that have only a score."""
    starts = [game.position(size) for name, size in map(str.split, SCORED) if name == game.name]
    if not all(map(is_unbroken, starts)):
        raise ValueError("the page and the data disagree about whether every proof was unbroken")
    slow = {s.size: seconds for s in starts if (seconds := checked_core_seconds(s)) >= 2}
    listed = ", ".join(f"{size} {duration(seconds)}" for size, seconds in slow.items())
    return f"{listed}, and the rest under 2 s each"


def _cell(start: Position) -> str:
    lower, upper = checked_bounds(start)
    if (lower, upper) == (-start.size.area, start.size.area):
        return "?"
    held = solver().solve(start, time_limit=0, line=False)
    if not lower == held.score == upper:
        raise ValueError(f"the sources disagree about {start!r}")
    return f"**{signed(lower)}**"
