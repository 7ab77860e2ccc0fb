"""A null-window test that is under way, and how it looks so far."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto

from smallboard.proof.branch import Branch
from smallboard.proof.graph import Node, Test

CANDIDATES = 3
"""If one of a position's moves reaches the target, it is nearly always among this many."""


class Outlook(Enum):
    """A guess at a test's result, from the tests beneath it. It only orders work."""

    WINNING = auto()
    UNCLEAR = auto()
    LOSING = auto()


class Goal:
    """Does the mover of `node` reach `target`?

    It begins as a leaf, which a job may decide. If it is too big for that, it is expanded: it gets
    its `branches`, and each that is tried gets a goal of its own. A move's place in `branches` is
    its rank. Transpositions give a goal several parents.
    """

    __slots__ = (
        "branches", "children", "is_running", "most_work", "node", "outlook", "parents",
        "recent_work", "runner", "target", "tried", "winner", "work",
    )  # fmt: skip

    def __init__(self, node: Node, target: int) -> None:
        self.node = node
        self.target = target
        self.parents: dict[Goal, int] = {}
        """With the rank of the move that leads here."""
        self.work = 0
        """Spent on it and beneath it."""
        self.is_running = False
        self.branches: list[Branch] = []
        self.tried = 0
        """The moves of lesser rank are decided, or are among the `children`."""
        self.children: dict[int, Goal] = {}
        """The undecided ones, in order of rank."""
        self.winner: Branch | None = None
        self.outlook = Outlook.UNCLEAR
        self.recent_work: float | None = None
        """The running average of what its moves have cost to refute."""
        self.most_work = 0
        """The most that one has."""
        self.runner: str | None = None
        """Whose transposition table holds its first steps."""

    @property
    def test(self) -> Test:
        return self.node, self.target

    @property
    def is_decided(self) -> bool:
        """Of an expanded goal."""
        return self.winner is not None or next(self.open_ranks(), None) is None

    @property
    def bound(self) -> int:
        """The result of an expanded goal, once it is decided."""
        if self.winner:
            return self.winner.lower
        if (upper := max(branch.upper for branch in self.branches)) >= self.target:
            raise RuntimeError(f"a move from {self.node} was never refuted")
        return upper

    @property
    def is_discredited(self) -> bool:
        """Whether the move that leads here looks refuted, by a reply that outweighs the others.

        Once most of the work has gone to replies that failed, the move is worth seeing through.
        """
        return self.outlook is Outlook.WINNING and any(
            child.outlook is Outlook.LOSING and 2 * child.work >= self.work
            for child in self.children.values()
        )

    def open_ranks(self) -> Iterator[int]:
        yield from self.children
        for rank in range(self.tried, len(self.branches)):
            if self.branches[rank].is_open(self.target):
                yield rank

    def note_refutation(self, work: int) -> None:
        recent = work if self.recent_work is None else self.recent_work
        self.recent_work, self.most_work = recent + (work - recent) / 4, max(self.most_work, work)

    def reassess(self) -> None:
        """Bring the outlook up to date with those of the children."""
        if any(child.outlook is Outlook.LOSING for child in self.children.values()):
            self.outlook = Outlook.WINNING
        elif self.branches and not any(map(self._has_hope, range(CANDIDATES))):
            self.outlook = Outlook.LOSING
        else:
            self.outlook = Outlook.UNCLEAR

    def _has_hope(self, rank: int) -> bool:
        if rank >= len(self.branches) or not self.branches[rank].is_open(self.target):
            return False
        return rank not in self.children or not self.children[rank].is_discredited
