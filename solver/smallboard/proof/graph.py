"""What is known of the costly positions of one game: the part of a proof that is kept.

Positions are canonical nodes, so transpositions and symmetric images share a vertex. The edges are
the legal moves, which the engine can always list again, so only the securing ones are stored.
"""

from collections.abc import Iterable
from typing import NamedTuple

from smallboard.errors import ContradictionError

Node = tuple[int, int, int]
"""The engine's position: the bitboards of the mover and the other side, and the passes."""

Test = tuple[Node, int]
"""The question "is the margin of this node's mover at least this target?"."""

INFINITE_MARGIN = 100

MOST_VERTICES = 1_250_000
"""Past this many, the cheapest fifth is forgotten."""


class Vertex(NamedTuple):
    """Proven bounds on the mover's margin."""

    lower: int = -INFINITE_MARGIN
    upper: int = INFINITE_MARGIN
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
    """None stands for one that is gone."""

    vertices: dict[Node, Vertex | None]
    attempts: dict[Test, Attempt | None]


_UNKNOWN = Vertex()


class Graph:
    def __init__(self) -> None:
        self.vertices: dict[Node, Vertex] = {}
        self.attempts: dict[Test, Attempt] = {}
        self._changed_nodes: set[Node] = set()
        self._changed_tests: set[Test] = set()
        self.is_saved = False
        """Whether anyone will `take_changes`."""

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
        self.vertices[node] = vertex
        self._note_changes(nodes=[node])
        if len(self.vertices) > MOST_VERTICES:
            cheapest = sorted(self.vertices, key=lambda each: self.vertices[each].work)
            del cheapest[MOST_VERTICES // 5 :]
            for each in cheapest:
                del self.vertices[each]
            self._note_changes(nodes=cheapest)

    def note_attempt(self, test: Test, attempt: Attempt) -> None:
        if self.attempts.get(test) != attempt:
            self.attempts[test] = attempt
            self._note_changes(tests=[test])

    def drop_attempt(self, test: Test) -> None:
        if self.attempts.pop(test, None):
            self._note_changes(tests=[test])

    def take_changes(self) -> Changes:
        """Those since the last call."""
        nodes, tests = self._changed_nodes, self._changed_tests
        self._changed_nodes, self._changed_tests = set(), set()
        return Changes(
            {node: self.vertices.get(node) for node in nodes},
            {test: self.attempts.get(test) for test in tests},
        )

    def _note_changes(self, nodes: Iterable[Node] = (), tests: Iterable[Test] = ()) -> None:
        if self.is_saved:
            self._changed_nodes.update(nodes)
            self._changed_tests.update(tests)
