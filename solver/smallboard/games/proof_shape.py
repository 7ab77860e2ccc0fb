"""How a game's proofs tend to grow. It serves only estimates of progress and of cost."""

import math
from typing import NamedTuple

UNSHARED_WORK = 1_000_000  # in a smaller tree, branches seldom meet


class ProofShape(NamedTuple):
    """The defaults are for a game to whose solves nothing has been fitted."""

    decay: float = 1.0
    """The move of rank r costs about (r + 1) ** -decay times as much to refute as the first."""
    power: float = 0.75
    """A solve grows only as this power of its proof's tree, as branches meet."""
    large_tree: float = math.inf
    large_power: float = 0.75
    """For the growth beyond `large_tree`: the branches of a large proof meet less."""
    doubt: float = 0.25
    """The standard deviation of the power."""

    def solve_work(self, tree: float) -> float:
        """The likely work of a solve whose proof would take this much if it shared nothing."""
        if tree <= UNSHARED_WORK:
            return tree
        work: float = UNSHARED_WORK * (tree / UNSHARED_WORK) ** self.power
        excess: float = max(tree / self.large_tree, 1) ** (self.large_power - self.power)
        return work * excess
