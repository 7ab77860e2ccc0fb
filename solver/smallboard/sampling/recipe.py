"""Everything that decides what a sample holds."""

import shlex
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from smallboard.games.position import Position


class Keep(StrEnum):
    ALL = "all"
    DECISIVE = "decisive"
    PUZZLES = "puzzles"

    def counted(self, number: int) -> str:
        noun = {Keep.DECISIVE: "decisive position", Keep.PUZZLES: "puzzle"}.get(self, "position")
        return f"{number:,} {noun}{'s' * (number != 1)}"


@dataclass(frozen=True, kw_only=True)
class Recipe:
    start: Position
    """The empty board."""
    count: int
    plies: range
    seed: int
    slack: float | None = None
    """The points that a move of near-best play may seem to cost; None for random play."""
    every_move: bool = False
    keep: Keep = Keep.ALL
    exclude: tuple[Path, ...] = ()

    @property
    def plies_text(self) -> str:
        least, most = self.plies[0], self.plies[-1]
        return str(least) if least == most else f"{least}-{most}"

    @property
    def command(self) -> str:
        """The command that makes this sample, but for its output."""
        return self._command(self.count)

    @property
    def owner(self) -> str:
        """Names its unfinished work. What a filter has found serves any count."""
        return self._command(self.count if self.keep is Keep.ALL else None)

    def _command(self, count: int | None) -> str:
        """Unfinished samples are known by this text, so it must stay as it is."""
        game = self.start.game
        flags = {**game.options, "count": count, "plies": self.plies_text, "seed": self.seed}
        if self.slack is not None:
            flags |= {"play": "near-best", "slack": f"{self.slack:g}"}
        if self.keep is not Keep.ALL:
            flags |= {"keep": self.keep}
        given = "".join(f" --{name} {value}" for name, value in flags.items() if value is not None)
        given += " --every-move" * self.every_move
        for path in self.exclude:
            given += f" --exclude {shlex.quote(str(path).encode(errors='replace').decode())}"
        return f"smallboard sample {game.name} {self.start.size}{given}"
