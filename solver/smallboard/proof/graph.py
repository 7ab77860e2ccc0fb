"""What is known of the costly positions of one game: the part of a proof that is kept.

Positions are canonical nodes, so transpositions and symmetric images share a vertex. The edges are
the legal moves, which the engine can always list again, so only the securing ones are stored.
"""

from typing import NamedTuple

from smallboard.errors import ContradictionError

Node = tuple[int, int, int]
"""The engine's position: the bitboards of the mover and the other side, and the passes."""

Test = tuple[Node, int]
"""The question "is the margin of this node's mover at least this target?"."""

UNBOUNDED = 100


class Vertex(NamedTuple):
    """Proven bounds on the mover's margin."""

    lower: int = -UNBOUNDED
    upper: int = UNBOUNDED
    securing: Node | None = None
    """The child that secures `lower`, if that is known."""
    work: int = 0
    """What its costliest test took."""
    # The engines that proved the bounds. None is the one that is running.
    lower_by: str | None = None
    upper_by: str | None = None


class Attempt(NamedTuple):
    """An unfinished test that was too big for one job."""

    work: int
    leaders: tuple[Node, ...]
    """The children that were judged best, in order. They only order moves."""


class Changes(NamedTuple):
    vertices: dict[Node, Vertex]
    attempts: dict[Test, Attempt | None]
    """None for one that is over."""


_UNKNOWN = Vertex()


class Graph:
    def __init__(self) -> None:
        self.vertices: dict[Node, Vertex] = {}
        self.attempts: dict[Test, Attempt] = {}
        self._changes = Changes({}, {})

    def vertex(self, node: Node) -> Vertex:
        return self.vertices.get(node, _UNKNOWN)

    def prove(self, test: Test, bound: int, work: int, securing: Node | None) -> None:
        """Take in a test's result: a lower bound if it reaches the target, or else an upper one."""
        node, target = test
        vertex = self.vertex(node)
        if target <= bound > vertex.lower:
            vertex = vertex._replace(lower=bound, securing=securing, lower_by=None)
        elif target > bound < vertex.upper:
            vertex = vertex._replace(upper=bound, upper_by=None)
        if vertex.lower > vertex.upper:
            raise ContradictionError(f"two proofs disagree about {node}: trust neither")
        if work > vertex.work:
            vertex = vertex._replace(work=work)
        self.vertices[node] = self._changes.vertices[node] = vertex

    def note_attempt(self, test: Test, attempt: Attempt) -> None:
        if self.attempts.get(test) != attempt:
            self.attempts[test] = self._changes.attempts[test] = attempt

    def drop_attempt(self, test: Test) -> None:
        if self.attempts.pop(test, None):
            self._changes.attempts[test] = None

    def take_changes(self) -> Changes:
        """Those since the last call."""
        changes, self._changes = self._changes, Changes({}, {})
        return changes
