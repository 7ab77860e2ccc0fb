"""What a table says, the searches that prove it knowing nothing of it, and the checker's word."""

import threading
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from smallboard.building.faults import check_agrees, played
from smallboard.building.searches import prove_at_least, try_each, try_test
from smallboard.engine.search.alphabeta import Search
from smallboard.games.position import Position
from smallboard.proof.certificates.verdict import Testimony, Verdict
from smallboard.solving.full.session import Session
from smallboard.tables.entry import Bounds, Entry, TableKey, for_side
from smallboard.tables.formats.archive import Archive
from smallboard.tables.formats.orientation import class_of, orientation_of

_CLAIMS_AT_ONCE = 256
_WORK_OF_AN_ASSUMPTION = 1 << 20  # so that the transposition table keeps it

_class_of_start = cache(class_of)


class Claim(NamedTuple):
    """Bounds on the score of a class of positions."""

    key: TableKey
    bounds: Bounds

    def position(self, start: Position) -> Position:
        """The start keeps its own orientation, as it is the claim that people quote."""
        return start if self.key == _class_of_start(start) else self.key.position(start)

    def tests(self, area: int) -> Iterator[tuple[int, bool]]:
        """Targets for the mover, and whether each is reached. A bound of any game needs no test."""
        lower, upper = for_side(self.key.side, self.bounds)
        if lower > -area:
            yield lower, True
        if upper < area:
            yield upper + 1, False


class Claims:
    """Those of one table. Its methods raise TableError if it is wrong."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._start = archive.start
        self._bounds: dict[TableKey, Bounds] = {}

    def add(self, position: Position, entry: Entry) -> None:
        """An entry claims its bounds, and that its moves keep them."""
        self._add(position, entry.bounds)
        kept = entry.bounds
        if not entry.has_line_of_play:
            side = position.to_move
            kept = for_side(side, for_side(side, kept)._replace(upper=self._start.size.area))
        for move in set(entry.best_moves) - set(entry.line[:1]):
            self._add(played(self._archive, position, move), kept)
        for move in entry.line:
            self._add(position := played(self._archive, position, move), kept)

    def in_order(self) -> list[Claim]:
        """The latest positions first, as the proofs of earlier ones then run into theirs.

        Among equally late ones, those in which the strategy's side has the same stones come
        together: they share their gifts and replies. Cut into runs, this order repeats less work
        than subtrees do. Saved checks rely on it, so it must stay as it is.
        """
        strategy, fold = self._archive.coverage.strategy, orientation_of(self._start.size).fold

        def rank(key: TableKey) -> tuple[int, int, int, TableKey]:
            own = key.mover
            if strategy is key.side.opponent:
                (own, _, _), _ = fold(TableKey(key.other, 0, 0, strategy))
            return -key.stones, -key.passes, own, key

        return [Claim(key, self._bounds[key]) for key in sorted(self._bounds, key=rank)]

    def confirm(self, verdict: Verdict) -> Testimony:
        """Raises CertificateError unless the checker printed every claim, and one of the start."""
        for key, bounds in self._bounds.items():
            verdict.confirm(str(Claim(key, bounds).position(self._start)), *bounds)
        return verdict.testimony()

    def _add(self, position: Position, bounds: Bounds) -> None:
        key = class_of(position)
        if (held := self._bounds.setdefault(key, bounds)) != bounds:
            source = "another entry gives"
            self._bounds[key] = check_agrees(self._archive, position, bounds, held, source)


class Prover:
    """Proves claims in a session. It raises TableError at a wrong one, and TimeUp at `stop`.

    It takes the `assumed` ones as true. A checked session must have been opened with them.
    """

    def __init__(
        self,
        archive: Archive,
        session: Session,
        assumed: Sequence[Claim] = (),
        stop: threading.Event | None = None,
    ) -> None:
        self._archive = archive
        self._start = archive.start
        self._area = archive.start.size.area
        self._session = session
        self._stop = stop
        self._source = "a search from the later entries gives" if assumed else "a search gives"
        for claim in () if session.certifier else assumed:
            for target, is_reached in claim.tests(self._area):
                bound = target if is_reached else target - 1
                session.coordinator.search.record(
                    claim.key.node, target, bound, _WORK_OF_AN_ASSUMPTION
                )

    def prove(self, claims: Sequence[Claim]) -> Iterator[int]:
        """Yields how many are proven, whenever it can be left without waste."""
        for first in range(0, len(claims), _CLAIMS_AT_ONCE):
            some = claims[first : first + _CLAIMS_AT_ONCE]
            holds = try_each(self._session, some, self._holds, self._stop)
            for done, claim in enumerate(some, first + 1):
                if is_costly := not holds.get(claim):
                    self._search(claim)
                if certifier := self._session.certifier:
                    certifier.claim(claim.position(self._start), *claim.bounds)
                if is_costly or done == first + len(some):
                    yield done

    def _holds(self, search: Search, claim: Claim) -> bool:
        return all(
            (try_test(search, claim.key.node, target) >= target) == is_reached
            for target, is_reached in claim.tests(self._area)
        )

    def _search(self, claim: Claim) -> None:
        position, (lower, upper) = claim.position(self._start), claim.bounds
        for score in (lower, upper + 1):
            if -self._area < score <= self._area:
                answer = prove_at_least(self._session, position, score, stop=self._stop)
                found = Bounds(answer.lower, answer.upper)
                check_agrees(self._archive, position, claim.bounds, found, self._source)
