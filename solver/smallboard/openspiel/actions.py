"""The numbers by which OpenSpiel knows moves."""

from functools import cache

from smallboard.errors import MoveError
from smallboard.games.grid import ALL_DIRECTIONS, Cell, Size, rays
from smallboard.games.move import PASS, Move


class Actions:
    """Numbers every move that a board allows: the placements, then each slide's, then the pass."""

    def __init__(self, size: Size, has_slides: bool) -> None:
        self.size, self._has_slides = size, has_slides
        # Top row first, so that a placement's action is its index in a plane of the observation.
        cells = [Cell(x, y) for y in reversed(range(size.height)) for x in range(size.width)]
        slides = [
            (start, end)
            for start in (cells if has_slides else ())
            for end in cells
            if any(end in ray for ray in rays(size, start, ALL_DIRECTIONS))
        ]
        self.cells = cells
        with_slides = (Move(cell, *slide) for slide in slides for cell in cells)
        self.moves = [*map(Move, cells), *with_slides, PASS]
        self.numbers = {move: number for number, move in enumerate(self.moves)}

    def __reduce__(self) -> tuple[object, ...]:
        return actions_for, (self.size, self._has_slides)

    def move(self, action: int) -> Move:
        if not 0 <= action < len(self.moves):
            raise MoveError(f"there is no action {action}: they are 0 to {len(self.moves) - 1}")
        return self.moves[action]


@cache
def actions_for(size: Size, has_slides: bool) -> Actions:
    return Actions(size, has_slides)
