"""Follows a proof to the end of the game. These raise TimeUp at the deadline."""

from collections.abc import Iterator

from smallboard.analysis.root import Root
from smallboard.analysis.session import Session
from smallboard.errors import ContradictionError
from smallboard.games.grid import Side
from smallboard.games.move import Move
from smallboard.games.position import Position
from smallboard.proof.branch import Branch, securing_of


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


def securing_line(session: Session, position: Position, side: Side, margin: int) -> Iterator[Move]:
    """A game in which `side` secures `margin`, as it is proven to, against stubborn replies.

    Those are the replies that cost most to refute.
    """
    graph = session.coordinator.frontier.graph
    while (root := session.root(position)).branches:
        if position.to_move is side:
            branch = _securing(session, root, margin)
        else:
            branch = max(root.branches, key=lambda each: graph.vertex(each.node).work)
        yield (move := root.first_move_of(branch))
        position = position.play(move)


def _securing(session: Session, root: Root, margin: int) -> Branch:
    """The graph's own move if it has one, as the rest of the proof lies beneath that."""
    session.coordinator.test(root.node, root.branches, margin)
    stored = session.coordinator.frontier.graph.vertex(root.node).securing
    if (best := securing_of(root.branches)).lower < margin:
        raise ContradictionError(f"two proofs disagree about {root.position!r}: trust neither")
    return next((b for b in root.branches if b.node == stored and b.lower >= margin), best)
