"""Proves what a table says, by searches that know nothing of it, and holds that to the checker."""

from collections.abc import Iterator

from smallboard.building.faults import check_agrees, played
from smallboard.building.searches import prove_at_least, try_each, try_test
from smallboard.engine.search.alphabeta import Search
from smallboard.games.position import Position
from smallboard.proof.certificates.verdict import Testimony, Verdict
from smallboard.saving import OnProgress
from smallboard.solving.full.session import Session
from smallboard.tables.entry import Bounds, Entry, TableKey, for_side
from smallboard.tables.formats.layout import Layout
from smallboard.tables.formats.orientation import class_of

_CLAIMS_AT_ONCE = 1024


class Claims:
    """Bounds on scores, as one table has them. Its methods raise TableError if it is wrong."""

    def __init__(self, layout: Layout) -> None:
        self._archive = layout.archive
        self._start = layout.archive.start
        self._start_key = class_of(self._start)
        self._area = self._start.size.area
        self._bounds: dict[TableKey, Bounds] = {}

    def add(self, position: Position, entry: Entry) -> None:
        """An entry claims its bounds, and that its moves keep them."""
        self._add(position, entry.bounds)
        kept = entry.bounds
        if not entry.has_line_of_play:
            side = position.to_move
            kept = for_side(side, for_side(side, kept)._replace(upper=self._area))
        for move in set(entry.best_moves) - set(entry.line[:1]):
            self._add(played(self._archive, position, move), kept)
        for move in entry.line:
            self._add(position := played(self._archive, position, move), kept)

    def prove(self, session: Session, on_progress: OnProgress) -> None:
        """The latest positions first, as the proofs of earlier ones then run into theirs."""
        keys = sorted(self._bounds, key=lambda key: (-key.stones, -key.passes, key))
        for first in range(0, len(keys), _CLAIMS_AT_ONCE):
            on_progress("searches", first, len(keys))
            some = keys[first : first + _CLAIMS_AT_ONCE]
            holds = try_each(session, some, self._holds)
            for key in some:
                if not holds.get(key):
                    self._search(session, key)
                if session.certifier:
                    session.certifier.claim(self._position(key), *self._bounds[key])

    def confirm(self, verdict: Verdict) -> Testimony:
        """Raises CertificateError unless the checker printed every claim, and one of the start."""
        for key, bounds in self._bounds.items():
            verdict.confirm(str(self._position(key)), *bounds)
        return verdict.testimony()

    def _position(self, key: TableKey) -> Position:
        """The start keeps its own orientation, as it is the claim that people quote."""
        return self._start if key == self._start_key else key.position(self._start)

    def _add(self, position: Position, bounds: Bounds) -> None:
        key = class_of(position)
        if (held := self._bounds.setdefault(key, bounds)) != bounds:
            source = "another entry gives"
            self._bounds[key] = check_agrees(self._archive, position, bounds, held, source)

    def _tests(self, bounds: Bounds) -> Iterator[tuple[int, bool]]:
        """Targets, and whether each must be reached. A bound that any game has needs no test."""
        if bounds.lower > -self._area:
            yield bounds.lower, True
        if bounds.upper < self._area:
            yield bounds.upper + 1, False

    def _holds(self, search: Search, key: TableKey) -> bool:
        return all(
            (try_test(search, key.node, target) >= target) == is_reached
            for target, is_reached in self._tests(for_side(key.side, self._bounds[key]))
        )

    def _search(self, session: Session, key: TableKey) -> None:
        position, bounds = self._position(key), self._bounds[key]
        for score, _ in self._tests(bounds):
            answer = prove_at_least(session, position, score)
            found = Bounds(answer.lower, answer.upper)
            check_agrees(self._archive, position, bounds, found, "a search gives")
