"""A move in any of the games."""

from typing import NamedTuple

from smallboard.games.grid import Cell


class Move(NamedTuple):
    """A placement, with or without a slide, or a pass. ``str(move)`` is the notation."""

    place: Cell | None = None
    slide_from: Cell | None = None
    slide_to: Cell | None = None

    def __str__(self) -> str:
        if self.place is None:
            return "pass"
        if self.slide_from is None:
            return str(self.place)
        return f"{self.place},{self.slide_from}-{self.slide_to}"

    def __repr__(self) -> str:
        return f"<Move {self}>"


PASS = Move()
