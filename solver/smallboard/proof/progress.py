"""Estimates how much of a test is proven."""

from smallboard.proof.goal import Goal
from smallboard.proof.selection import are_children_cut, is_all_node, is_root_cut


def share_proven(root: Goal, decay: float) -> float:
    """From 0 to 1. It falls when a move that looked good is refuted. See `ProofShape`."""
    shares: dict[Goal, float] = {}

    def share(goal: Goal | None, is_cut: bool) -> float:
        if goal is None or not goal.branches:
            return 0.0
        if goal not in shares:
            are_cut = are_children_cut(goal, is_cut)
            if is_all_node(goal, is_cut):
                done = {rank: share(goal.children.get(rank), are_cut) for rank in goal.open_ranks()}
                weights = [(rank + 1) ** -decay for rank in range(len(goal.branches))]
                proven = sum(weight * done.get(rank, 1) for rank, weight in enumerate(weights))
                shares[goal] = proven / sum(weights)
            else:
                costliest = max(goal.children.values(), key=lambda child: child.work, default=None)
                shares[goal] = share(costliest, are_cut)
        return shares[goal]

    return 1.0 if root.is_decided else share(root, is_root_cut(root))
