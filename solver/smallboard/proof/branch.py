"""A move and what is known of it."""

from dataclasses import dataclass

from smallboard.engine.search.alphabeta import Search
from smallboard.errors import ContradictionError
from smallboard.proof.graph import INFINITE_MARGIN, Node


@dataclass(slots=True, eq=False)
class Branch:
    """The moves that lead to one position, up to symmetry. Margins are for the side making them.

    A position can have thousands, so these methods avoid `min` and `max`, which are slow.
    """

    node: Node
    codes: list[int]
    estimate: float
    lower: int = -INFINITE_MARGIN
    upper: int = INFINITE_MARGIN

    @property
    def guess(self) -> float:
        """The estimate, brought within the bounds."""
        if self.estimate < self.lower:
            return self.lower
        return self.upper if self.estimate > self.upper else self.estimate

    def is_open(self, target: int) -> bool:
        """Whether it is still unknown if the move reaches `target`."""
        return self.lower < target <= self.upper

    def narrow(self, lower: int = -INFINITE_MARGIN, upper: int = INFINITE_MARGIN) -> None:
        if lower > self.lower:
            self.lower = lower
        if upper < self.upper:
            self.upper = upper
        if self.lower > self.upper:
            raise ContradictionError(f"two proofs disagree about {self.node}: trust neither")

    def narrow_by_node(self, lower: int, upper: int) -> None:
        """Take in bounds on the margin of `node`'s own mover."""
        self.narrow(-upper, -lower)

    def narrow_by_test(self, target: int, bound: int) -> None:
        """Take in the result of testing whether the move reaches `target`."""
        if bound >= target:
            self.narrow(lower=bound)
        else:
            self.narrow(upper=bound)


def bounds_of(branches: list[Branch]) -> tuple[int, int]:
    """Bounds on the margin of the best of these moves."""
    return max({each.lower for each in branches}), max({each.upper for each in branches})


def securing_of(branches: list[Branch]) -> Branch:
    """Among the moves that are proven to secure the most, the one judged best."""
    lower = max({each.lower for each in branches})
    securing = [each for each in branches if each.lower == lower]
    guesses = _guesses(securing)
    best = max(guesses)
    leaders = (each for each, guess in zip(securing, guesses, strict=True) if guess == best)
    return max(leaders, key=lambda each: each.estimate)


def favourite_of(branches: list[Branch]) -> Branch:
    guesses = _guesses(branches)
    return branches[guesses.index(max(guesses))]


def guess_of(branches: list[Branch]) -> float:
    return float(max(_guesses(branches)))


def _guesses(branches: list[Branch]) -> list[float]:
    """Most estimates are within their bounds, and need no call."""
    return [e.estimate if e.lower <= e.estimate <= e.upper else e.guess for e in branches]


def branches_of(
    search: Search, node: Node, effort: int, target: int | None = None, poll_effort: int = 0
) -> list[Branch]:
    """The node's distinct moves, with estimates refined by `effort`, the most promising first.

    That is by their estimates or, given a `target`, by how cheaply they should reach it.
    """
    branches: dict[Node, Branch] = {}
    for code, child, estimate in search.children(node, effort, target, poll_effort):
        if child in branches:
            branches[child].codes.append(code)
        else:
            branches[child] = Branch(child, [code], estimate)
    return list(branches.values())


def look_up(search: Search, branches: list[Branch], target: int) -> None:
    """Narrow the bounds of the open moves by what the engine knows without searching."""
    for branch in branches:
        if branch.is_open(target):
            branch.narrow_by_node(*search.known(branch.node, 1 - target))
