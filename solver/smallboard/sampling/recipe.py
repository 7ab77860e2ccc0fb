"""Everything that decides what a sample holds."""

from dataclasses import dataclass

from smallboard.games.position import Position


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

    @property
    def plies_text(self) -> str:
        least, most = self.plies[0], self.plies[-1]
        return str(least) if least == most else f"{least}-{most}"

    @property
    def command(self) -> str:
        """The command that makes this sample, but for its output."""
        game = self.start.game
        flags = {**game.options, "count": self.count, "plies": self.plies_text, "seed": self.seed}
        if self.slack is not None:
            flags |= {"play": "near-best", "slack": f"{self.slack:g}"}
        given = "".join(f" --{name} {value}" for name, value in flags.items())
        given += " --every-move" * self.every_move
        return f"smallboard sample {game.name} {self.start.size}{given}"
