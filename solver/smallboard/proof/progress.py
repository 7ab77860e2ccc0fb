"""Estimates how much of a test is proven."""

from smallboard.proof.goal import Goal
from smallboard.proof.selection import are_replies_favoured, is_root_favoured, needs_all


def share_proven(root: Goal, decay: float) -> float:
    """From 0 to 1. It falls when a move that looked good is refuted. See `ProofShape`."""
    shares: dict[Goal, float] = {}

    def share(goal: Goal | None, is_favoured: bool) -> float:
        if goal is None or not goal.branches:
            return 0.0
        if goal not in shares:
            replies = are_replies_favoured(goal, is_favoured)
            if needs_all(goal, is_favoured):
                done = {rank: share(goal.children.get(rank), replies) for rank in goal.open_ranks()}
                weights = [(rank + 1) ** -decay for rank in range(len(goal.branches))]
                proven = sum(weight * done.get(rank, 1) for rank, weight in enumerate(weights))
                shares[goal] = proven / sum(weights)
            else:
                costliest = max(goal.children.values(), key=lambda child: child.work, default=None)
                shares[goal] = share(costliest, replies)
        return shares[goal]

    return 1.0 if root.is_decided else share(root, is_root_favoured(root))
