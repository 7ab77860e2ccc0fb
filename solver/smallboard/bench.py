"""The fixed positions by which the search is measured.

The middle games, which come from random play, keep tuning from serving the empty board alone.
Changing a position or MEMORY changes the node count by which versions of the search are compared.
"""

from smallboard.answer import Answer
from smallboard.games.ganymede import Ganymede
from smallboard.games.position import Position
from smallboard.games.wong import Wong
from smallboard.solver import Solver

MEMORY = "256M"

SETS: dict[str, tuple[Position, ...]] = {
    "starts": (
        Wong().position("5x5"),
        Wong().position("6x5"),
        Ganymede().position("5x5"),
        Ganymede().position("6x4"),
    ),
    "middle games": (
        Wong().position(".....x/....o./x...../....../..xo../....o. x"),
        Wong().position("...xo../.x.xx../.o...../....o.o/......./....x../..o.... x"),
        Wong().position(
            "o.xoo.../x......./..xxo.../...x..../.......o/...x.x.o/..x...o./........ o"
        ),
        Ganymede().position("....../.x..o./.....x/.o.x../....o./..x... o"),
        Ganymede(slide="if-able").position(
            "...x..o/.x....o/.x...o./......./.o.xx../..o..oo/x...x.. x"
        ),
        Ganymede().position(
            "..xxx..o/x.x...x./....o.../.o.....x/.o..o.../.o.o...o/....x.oo/..x..x.. x"
        ),
    ),
}


def solve_afresh(position: Position, *, threads: int = 1, memory: int | str = MEMORY) -> Answer:
    """Prove the score with a new solver, so that the cost owes nothing to earlier work."""
    return Solver(threads=threads, memory=memory, tables=[]).solve(position, line=False)
