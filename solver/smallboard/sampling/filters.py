"""Which positions are decisive, and which are puzzles. Only exact scores decide that."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smallboard.games.position import Position
from smallboard.sampling.children import Children, Moves
from smallboard.sampling.drawing import Drawn
from smallboard.solver import Solver

Rows = NDArray[np.intp]

_WIN, _DRAW = 1, 0


class Puzzle(NamedTuple):
    row: int
    choices: Children
    solution: int
    """Its place among the choices."""


def decisive(start: Position, drawn: Drawn, solver: Solver) -> Rows:
    """The rows in which some move has a worse outcome than the best."""
    outcomes = _outcomes(start, drawn, solver)
    rows = np.flatnonzero(outcomes >= _DRAW)
    choices, owners = Moves(start, drawn.part(rows)).choices()
    mistakes = _sought(start, choices, owners, solver, -_WIN, outcomes[rows] - 1, enough=1)
    return rows[np.unique(owners[mistakes])]


def puzzles(start: Position, drawn: Drawn, solver: Solver) -> list[Puzzle]:
    """The positions in which there is a choice, and one move alone wins."""
    rows = np.flatnonzero(_outcomes(start, drawn, solver) == _WIN)
    choices, owners = Moves(start, drawn.part(rows)).choices()
    wins = _sought(start, choices, owners, solver, _WIN, np.full(len(rows), _WIN), enough=2)
    is_alone = np.bincount(owners[wins], minlength=len(rows)) == 1
    found = []
    for win in wins[is_alone[owners[wins]]].tolist():
        first, end = np.searchsorted(owners, [owners[win], owners[win] + 1]).tolist()
        if end - first > 1:
            own = choices.part(slice(first, end))
            found.append(Puzzle(int(rows[owners[win]]), own, win - first))
    return found


def _sought(
    start: Position,
    choices: Children,
    owners: Rows,
    solver: Solver,
    least: int,
    most: NDArray[np.integer],
    enough: int,
) -> Rows:
    """Moves whose outcome is from `least` to their owner's `most`: all, or `enough` of its own.

    Each position's moves are solved in ever larger rounds, as the first few usually settle it.
    """
    # From the end, where a pass is: it is the likeliest mistake.
    turns = np.searchsorted(owners, owners, side="right") - 1 - np.arange(len(owners))
    is_sought, first, end = np.zeros(len(owners), bool), 0, enough
    while True:
        is_open = np.bincount(owners[is_sought], minlength=len(most)) < enough
        asked = np.flatnonzero(is_open[owners] & (first <= turns) & (turns < end))
        if not len(asked):
            return np.flatnonzero(is_sought)
        outcomes = -_outcomes(start, choices.part(asked), solver)
        is_sought[asked] = (least <= outcomes) & (outcomes <= most[owners[asked]])
        first, end = end, 2 * end


def _outcomes(start: Position, asked: Drawn | Children, solver: Solver) -> NDArray[np.int8]:
    """For the side to move: 1 a win, 0 a draw, -1 a loss. With no limit, the bounds meet."""
    batch = solver.solve_batch(start.game, asked.boards, asked.sides, passes=asked.passes)
    return np.asarray(np.sign(batch.lower) * asked.sides)
