"""Follows a proof to the end of the game. It raises TimeUp at the deadline."""

from collections.abc import Iterator

from smallboard.errors import ContradictionError
from smallboard.games.move import Move
from smallboard.solving.root import Root
from smallboard.solving.session import Session


def best_line(session: Session, root: Root, margin: int) -> Iterator[Move]:
    """Best play from a position whose exact margin is `margin`."""
    while root.branches:
        position = root.position
        session.coordinator.test(root.node, root.branches, margin)
        if root.best_branch().lower != margin:
            raise ContradictionError(f"two proofs disagree about {position!r}: trust neither")
        for move in root.best_play():
            position, margin = position.play(move), -margin
            yield move
        root = session.root(position)
