"""What the solver says of a position. Every score is Black's minus White's."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from smallboard.games.move import Move
from smallboard.games.position import Position, diagram_of


class Outcome(StrEnum):
    """Who is proven to win, after the komi."""

    BLACK = "black"
    WHITE = "white"
    DRAW = "draw"
    UNKNOWN = "unknown"


class Source(StrEnum):
    """Where an answer's bounds came from."""

    TABLE = "table"
    SEARCH = "search"


def outcome_of(lower: int, upper: int, komi: float) -> Outcome:
    if lower > komi:
        return Outcome.BLACK
    if upper < komi:
        return Outcome.WHITE
    return Outcome.DRAW if lower == upper else Outcome.UNKNOWN


@dataclass(frozen=True, kw_only=True)
class Value:
    """Proven bounds on a score, and a guess between them while they differ."""

    lower: int
    upper: int
    """The score is proven to lie from `lower` to `upper`, inclusive."""
    outcome: Outcome
    estimate: float | None
    """A guess, which proves nothing. None when there is a `score`."""

    @property
    def score(self) -> int | None:
        """The score, if the bounds meet."""
        return self.lower if self.lower == self.upper else None


@dataclass(frozen=True, kw_only=True)
class MoveValue(Value):
    """The value of the position that `move` leads to."""

    move: Move
    line: list[Move] = field(default_factory=list, hash=False)
    """If lines were asked for and the score is known: best play after `move`."""


@dataclass(frozen=True, kw_only=True)
class Answer(Value):
    """The value of `position`, and how to play it."""

    position: Position
    best_move: Move | None
    """Secures the mover's proven bound, unless `secured` says less. None if the game is over."""
    secured: int | None = None
    """The score that `best_move` is itself proven to secure. It falls short of the mover's bound
    only if a table gave that bound without a move, and the search was cut short of finding one.
    """
    line: list[Move]
    """With a score: best play to the end of the game, unless `timed_out`."""
    timed_out: bool
    """A limit, or the caller, cut the work short."""
    source: Source
    nodes: int
    seconds: float
    """With `nodes`, what the answer cost."""
    certified: bool = False
    """The checker has accepted a proof of `lower` and `upper`."""
    resumed: int = 0
    """How many facts of that proof it took from its own record of an earlier run."""

    @property
    def own_bound(self) -> int:
        """The mover's bound: `lower` for Black, and `upper` for White."""
        return self.lower if self.position.to_move.sign > 0 else self.upper

    @property
    def is_secured(self) -> bool:
        """Whether `best_move`, if there is one, is proven to secure the mover's bound."""
        return self.secured in (None, self.own_bound)

    def _repr_svg_(self) -> str:
        from smallboard.games.picture import picture  # here, as most programs draw nothing

        return picture(diagram_of(self.position), self, self.best_move if self.is_secured else None)


@dataclass(frozen=True, kw_only=True)
class Analysis(Answer):
    """An answer with the value of every legal move, best first for the mover."""

    moves: list[MoveValue]

    def _repr_svg_(self) -> str:
        from smallboard.games.picture import picture

        shown = for_people(self)
        best_move = shown.best_move if self.is_secured else None
        return picture(diagram_of(self.position), shown, best_move, shown.moves)


def for_people(analysis: Analysis) -> Analysis:
    """Until the outcome is proven, moves go by their estimates, as bounds that settle nothing say
    more of where the search has been than of the moves.
    """
    if analysis.outcome is not Outcome.UNKNOWN or not analysis.moves:
        return analysis

    def merit(value: MoveValue) -> tuple[float, bool]:
        guess = value.lower if value.estimate is None else value.estimate
        return analysis.position.to_move.sign * guess, value.move == analysis.best_move

    moves = sorted(analysis.moves, key=merit, reverse=True)
    return replace(analysis, moves=moves, best_move=moves[0].move)


@dataclass(frozen=True, kw_only=True)
class Progress:
    """A report on a search that is still running."""

    answer: Answer
    """What would be returned if the search stopped now: an `Analysis` when analysing."""
    proof_done: float
    """Roughly how much of the proof in hand is done, from 0 to 1. A search needs several proofs."""
    seconds_left: tuple[float, float] | None = None
    """The likely least and most time until the answer is proven. None until it can be judged."""
