"""What each set of networks is trained on, and what it is judged on."""

from dataclasses import dataclass

from smallboard import Game, Ganymede, Position, Wong


@dataclass(frozen=True)
class Plan:
    networks: tuple[str, ...]
    """The names of its files of weights."""
    boards: tuple[Position, ...]
    """The starts that are sampled. One that is listed twice is sampled twice as often."""
    held_out: tuple[Position, ...]
    """Never sampled, so that the gate sees whether the networks have learnt the game."""
    lines: tuple[int, ...]
    """How many lines each round samples."""
    is_for_proofs: bool
    """If not, it is for play on boards too large to solve."""
    folder: str = ""
    """Where its networks go among the weights, if they are for one board."""

    @property
    def hindsight(self) -> float:
        """How much of the error in the guess for the move played is charged to the moves beside it.

        With more, the truth travels further up a line in each round, as long games need.
        """
        return 0.7 if self.is_for_proofs else 0.9

    @property
    def starts(self) -> list[Position]:
        """The distinct boards. A sample names its own by its place here."""
        return list(dict.fromkeys(self.boards))


def _starts(game: Game, sizes: str) -> tuple[Position, ...]:
    return tuple(game.position(size) for size in sizes.split())


PLANS = {
    "wong-small": Plan(
        ("wong-growing-small", "wong-placing-small"),
        _starts(Wong(), "5x5 6x4 6x5 6x6 6x6 6x6 7x4 7x6 7x6 7x6 7x7 7x7 7x7 7x7 8x4 8x6 9x5")
        + _starts(Wong(drops=3), "6x6")
        + _starts(Wong(drops=4), "6x6 7x6")
        + _starts(Wong(drops=5), "9x4")
        + _starts(Wong(drops=7), "5x5"),
        held_out=_starts(Wong(), "7x5 8x5")
        + _starts(Wong(drops=6), "6x5")
        + _starts(Wong(drops=5), "7x7"),
        lines=(400, 800, 1200, 1600, 2400, 3200, 4000, 5000, 6000),
        is_for_proofs=True,
    ),
    "wong-7x7": Plan(
        ("wong-growing-small", "wong-placing-small"),
        _starts(Wong(), "5x5 6x4 6x5 6x6 6x6 6x6 7x4 7x6 7x6 7x6 8x4 8x6 9x5")
        + _starts(Wong(), "7x7") * 24
        + _starts(Wong(drops=3), "6x6")
        + _starts(Wong(drops=4), "6x6 7x6")
        + _starts(Wong(drops=5), "9x4")
        + _starts(Wong(drops=7), "5x5"),
        held_out=_starts(Wong(drops=4), "7x7") + _starts(Wong(drops=5), "7x7"),
        lines=(400, 800, 1200, 1600, 2400, 3200, 4000, 5000, 6000),
        is_for_proofs=True,
        folder="wong-7x7",
    ),
    "wong-large": Plan(
        ("wong-growing-large", "wong-placing-large"),
        _starts(Wong(), "8x8 9x7 9x9 9x9 9x9 9x9"),
        held_out=_starts(Wong(), "8x7 9x8"),
        lines=(300, 600, 1000, 1500, 2000, 3000, 4000, 5000),
        is_for_proofs=False,
    ),
    "ganymede-small": Plan(
        ("ganymede-small",),
        _starts(Ganymede(), "5x5 6x6 6x6 6x6 6x6 6x6 7x4 7x5 7x5 7x5 7x5 7x6 7x6 7x7")
        + _starts(Ganymede("if-able"), "5x5")
        + _starts(Ganymede("optional"), "6x6"),
        held_out=_starts(Ganymede(), "6x5 8x4")
        + _starts(Ganymede("optional"), "7x5")
        + _starts(Ganymede("if-able"), "7x7"),
        lines=(600, 1200, 2400, 3600, 5000, 7000, 9000, 11000),
        is_for_proofs=True,
    ),
    "ganymede-large": Plan(
        ("ganymede-large",),
        _starts(Ganymede(), "8x8 8x8 8x8 8x8 8x8 8x8 9x7 9x9")
        + _starts(Ganymede("optional"), "8x8"),
        held_out=_starts(Ganymede(), "8x7"),
        lines=(400, 800, 1500, 2500, 4000, 6000, 8000, 10000),
        is_for_proofs=False,
    ),
}
