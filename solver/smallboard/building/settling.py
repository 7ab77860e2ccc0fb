"""Finds a table's bounds for a position, and a move that secures the mover's."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from smallboard.answer import Answer
from smallboard.building.searches import prove_at_least, try_each, try_test
from smallboard.engine.search.alphabeta import Search
from smallboard.errors import ContradictionError
from smallboard.games.grid import Side
from smallboard.games.move import Move
from smallboard.games.position import Position
from smallboard.proof.deadline import Deadline
from smallboard.proof.graph import Node
from smallboard.solving.full.search import FullSearch
from smallboard.solving.full.session import Session
from smallboard.solving.request import Request
from smallboard.tables.entry import Bounds, TableKey, for_side

_LEADERS = 6
_TRIES_PER_THREAD = 32  # so that progress is shown, and work is saved, every few seconds


class Settled(NamedTuple):
    margins: Bounds
    """The mover's."""
    move: Move | None = None


class Settler:
    """Finds the exact margin or, given a `margin` that the mover is known to have, only a move.

    `is_listed` says of a child whether the table has it already. Such a move costs no new entries.
    """

    def __init__(
        self,
        session: Session,
        start: Position,
        margin: int | None,
        time_limit: float | None,
        is_listed: Callable[[Node], bool],
    ) -> None:
        self._session = session
        self._start = start
        self._margin = margin
        self._time_limit = time_limit
        self._is_listed = is_listed

    def settle(self, keys: Sequence[TableKey]) -> Iterator[tuple[TableKey, Settled]]:
        """The cheap ones first. A try runs here, keeps no time, and sees no table or graph."""
        session, tried = self._session, dict[TableKey, Settled]()
        if self._time_limit is None and session.is_local and not session.tables:
            vertices = session.coordinator.frontier.graph.vertices
            fresh = [key for key in keys if key.node not in vertices]
            at_once = _TRIES_PER_THREAD * session.threads.count
            for first in range(0, len(fresh), at_once):
                tried |= (found := try_each(session, fresh[first : first + at_once], self._try))
                yield from found.items()
        yield from ((key, self._search(key)) for key in keys if key not in tried)

    def line_from(self, position: Position) -> list[Move]:
        """Best play, to the end unless the time runs out."""
        return self._solve(position, line=True).line

    def _solve(self, position: Position, line: bool) -> Answer:
        request = Request(position, line=line)
        return FullSearch(self._session, request, Deadline(self._time_limit)).run()

    def _search(self, key: TableKey) -> Settled:
        position = key.position(self._start)
        if self._margin is None:
            answer = self._solve(position, line=False)
        else:
            score = self._margin if key.side is Side.BLACK else 1 - self._margin
            answer = prove_at_least(self._session, position, score)
        margins = for_side(key.side, Bounds(answer.lower, answer.upper))
        if answer.secured is not None:  # less, if a table gave a bound and no move was found for it
            margins = margins._replace(lower=key.side.sign * answer.secured)
        return Settled(self._kept(key, margins), answer.best_move)

    def _try(self, search: Search, key: TableKey) -> Settled:
        node, area = key.node, self._start.size.area
        lower, upper = -area, area
        target = round(search.guess(node, 1)) if self._margin is None else self._margin
        while lower < upper:
            target = min(max(target, lower + 1), upper)
            bound = try_test(search, node, target)
            lower, upper = (bound, upper) if bound >= target else (lower, bound)
            if self._margin is not None:
                break
        margins = self._kept(key, Bounds(lower, upper))
        code = self._securing(search, node, margins.lower)
        return Settled(margins, None if code is None else search.game.moves(node, code)[0])

    def _kept(self, key: TableKey, margins: Bounds) -> Bounds:
        if self._margin is None:
            return margins
        if margins.lower < self._margin:
            raise self._contradiction(key.node)
        return Bounds(self._margin, self._start.size.area)

    def _securing(self, search: Search, node: Node, margin: int) -> int | None:
        """Of the moves already proven, the easiest: a player must find the rest of its proof."""
        leaders = [
            (code, search.game.canonical(child))
            for code, child, _ in search.leaders(node, _LEADERS, margin)
        ]
        leaders.sort(key=lambda leader: not self._is_listed(leader[1]))
        for code, child in leaders:
            if -search.known(child, 1 - margin)[1] >= margin:
                return code
        if not leaders:
            return None
        known = search.securing_child(node, margin)
        for code, child, _ in search.children(node, 0, margin):
            if known in (child, None) and -try_test(search, child, 1 - margin) >= margin:
                return code
        raise self._contradiction(node)

    def _contradiction(self, node: Node) -> ContradictionError:
        return ContradictionError(f"two proofs disagree about {node}: trust neither")
