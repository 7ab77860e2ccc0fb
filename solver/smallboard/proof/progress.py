"""Estimates how much of a test is proven."""

from smallboard.proof.goal import Goal
from smallboard.proof.selection import expected_moves, is_root_favoured

# The move of rank r costs about (r + 1) ** -_DECAY times as much to refute as the first.
_DECAY = 1.0


def share_proven(root: Goal, decay=_DECAY) -> float:
    """From 0 to 1. It falls when a move that looked good is left for another."""
    shares: dict[Goal, float] = {}

    def share(goal: Goal | None, is_favoured: bool) -> float:
        if goal is None or not goal.branches:
            return 0.0
        if goal not in shares:
            ranks, is_favoured = expected_moves(goal, is_favoured)
            left = {rank: 1 - share(goal.children.get(rank), not is_favoured) for rank in ranks}
            if is_favoured:
                shares[goal] = 1 - sum(left.values())
            else:
                weights = [(rank + 1) ** -decay for rank in range(len(goal.branches))]
                shares[goal] = 1 - sum(weights[rank] * left[rank] for rank in left) / sum(weights)
        return shares[goal]

    return 1.0 if root.is_decided else max(share(root, is_root_favoured(root)), 0.0)
