"""The rules of Ganymede, written to be checked by eye."""

from dataclasses import dataclass
from itertools import takewhile
from typing import ClassVar

from smallboard.errors import OptionError, PositionError, quoted
from smallboard.games.grid import ALL_DIRECTIONS, ORTHOGONAL, Cell, Side, Size, neighbours, rays
from smallboard.games.move import PASS, Move
from smallboard.games.position import Array, Game, Position, next_turn
from smallboard.games.proof_shape import ProofShape

SLIDE_RULES = ("required", "if-able", "optional")


@dataclass(frozen=True)
class Ganymede(Game):
    """Ganymede: place a disk, slide another, never beside the enemy. The largest group wins.

    `slide` says when a placement alone is legal after a player's first disk: never (``required``),
    when it leaves no slide (``if-able``), or always (``optional``).
    """

    name: ClassVar[str] = "ganymede"
    title: ClassVar[str] = "Ganymede"
    summary: ClassVar[str] = (
        "Place a disk, then slide another of yours like a queen, as in c3,a1-a4; your first disk "
        "is only placed. Neither may land orthogonally next to an enemy disk. Two passes end the "
        "game, and the largest orthogonal group wins."
    )
    has_slides: ClassVar[bool] = True
    # The decay is fitted to the 6x6 start, and the rest to solves of up to 7x7.
    proof_shape: ClassVar[ProofShape] = ProofShape(
        decay=1.5, power=0.45, large_tree=4e10, large_power=0.47, doubt=0.07
    )

    slide: str = "required"

    def __post_init__(self) -> None:
        if self.slide not in SLIDE_RULES:
            raise OptionError(
                f"slide must be required, if-able or optional, not {quoted(self.slide)}"
            )

    def check(self, position: Position) -> None:
        for cell in sorted(position.black):
            if touching := position.white & neighbours(position.size, cell, ORTHOGONAL):
                raise PositionError(
                    f"opposite colours may not touch orthogonally, as {cell} and {min(touching)} do"
                )

    def suspect_rows(self, boards: Array, sides: Array, passes: Array) -> Array:
        import numpy as np

        above = boards[:, 1:] * boards[:, :-1] < 0
        beside = boards[:, :, 1:] * boards[:, :, :-1] < 0
        return np.asarray(above.any(axis=(1, 2)) | beside.any(axis=(1, 2)))

    def is_over(self, position: Position) -> bool:
        return position.passes == 2

    def counted(self, position: Position, side: Side) -> frozenset[Cell]:
        return _largest_group(position.size, position.stones(side))

    def moves(self, position: Position) -> list[Move]:
        open_cells = _open_cells(position)
        moves = []
        for place in sorted(open_cells):
            slides = _slides(position, place, open_cells)
            if self._may_skip_slide(position, slides):
                moves.append(Move(place))
            moves += [Move(place, start, end) for start, end in slides]
        return [*moves, PASS]

    def objection(self, position: Position, move: Move) -> str | None:
        place, start, end = move
        if place is None:
            return None
        open_cells = _open_cells(position)
        if place not in open_cells:
            return _why_closed(position, place)
        slides = _slides(position, place, open_cells)
        if start is not None and end is not None:
            return None if (start, end) in slides else _why_no_slide(position, place, start, end)
        if self._may_skip_slide(position, slides):
            return None
        if not slides:
            return "a slide must follow the placement, and this one leaves none"
        return f"a slide must follow the placement, as in {Move(place, *slides[0])}"

    def after(self, position: Position, move: Move) -> Position:
        own = position.stones(position.to_move)
        if move.place is None:
            return next_turn(position, own, position.passes + 1)
        arrivals = {move.place, move.slide_to or move.place}
        return next_turn(position, own - {move.slide_from} | arrivals)

    def _may_skip_slide(self, position: Position, slides: list[tuple[Cell, Cell]]) -> bool:
        if not position.stones(position.to_move) or self.slide == "optional":
            return True
        return self.slide == "if-able" and not slides


def _open_cells(position: Position) -> set[Cell]:
    """The empty cells that are not orthogonally next to a disk of the mover's enemy."""
    enemy = position.stones(position.to_move.opponent)
    return {
        cell
        for cell in position.empty_cells()
        if enemy.isdisjoint(neighbours(position.size, cell, ORTHOGONAL))
    }


def _slides(position: Position, placed: Cell, open_cells: set[Cell]) -> list[tuple[Cell, Cell]]:
    """The mover's legal slides once a disk is on `placed`."""
    taken = position.black | position.white | {placed}
    return [
        (start, end)
        for start in sorted(position.stones(position.to_move))
        for ray in rays(position.size, start, ALL_DIRECTIONS)
        for end in takewhile(lambda cell: cell not in taken, ray)
        if end in open_cells
    ]


def _largest_group(size: Size, disks: frozenset[Cell]) -> frozenset[Cell]:
    unseen, largest = set(disks), list[Cell]()
    while unseen:
        group = [unseen.pop()]
        for cell in group:
            joined = unseen & neighbours(size, cell, ORTHOGONAL)
            unseen -= joined
            group += joined
        largest = max(largest, group, key=len)
    return frozenset(largest)


def _why_closed(position: Position, cell: Cell) -> str:
    if cell in position.black | position.white:
        return f"{cell} is taken"
    return f"{cell} is orthogonally next to a {position.to_move.opponent} disk"


def _why_no_slide(position: Position, placed: Cell, start: Cell, end: Cell) -> str:
    if start == placed:
        return "the disk just placed may not be the one that slides"
    if start not in position.stones(position.to_move):
        return f"there is no {position.to_move} disk on {start}"
    ray = next((ray for ray in rays(position.size, start, ALL_DIRECTIONS) if end in ray), None)
    if ray is None:
        return f"{start}-{end} is not a queen's move"
    for cell in ray[: ray.index(end) + 1]:
        if cell in position.black | position.white | {placed}:
            return f"the disk on {cell} blocks the slide"
    return _why_closed(position, end)
