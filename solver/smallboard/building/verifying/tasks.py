"""What a worker does: check a run of entries, prove a run of claims, or play out some endings."""

import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic
from typing import NamedTuple

from smallboard.building.claims import Claim, Prover
from smallboard.building.verifying.kit import Kit
from smallboard.building.verifying.verifier import Verifier, random_ending
from smallboard.errors import ContradictionError
from smallboard.proof.deadline import Deadline, TimeUp
from smallboard.proof.executors.tasks import Allowance
from smallboard.solver import Solver, core_of
from smallboard.tables.entry import Entry, TableKey
from smallboard.tables.table import layout_of


class EntriesResult(NamedTuple):
    edges: list[int]
    """The numbers of the entries that their children do not prove."""
    rows: dict[int, tuple[TableKey, Entry]]
    """If they were wanted: those entries, and the others that have a line."""


@dataclass(frozen=True)
class EntriesTask:
    numbers: Sequence[int]
    wants_rows: bool

    def __call__(self, kit: Kit, allowance: Allowance) -> EntriesResult | None:
        verifier, result = Verifier(kit.table), EntriesResult([], {})
        for number, position, bounds in kit.entries(self.numbers):
            if allowance.stop.is_set():
                return None
            entry = verifier.check_entry(position, bounds)
            if is_edge := not verifier.check_children(position, entry):
                result.edges.append(number)
            if self.wants_rows and (is_edge or entry.line):
                result.rows[number] = TableKey.of(position), entry
        return result


class ClaimsResult(NamedTuple):
    proven: int
    """How many of the task's claims, from the first."""
    said: Sequence[str] = ()
    """The lines that the checker printed."""
    source: str = ""
    """The SHA-256 of its source."""


@dataclass(frozen=True)
class ClaimsTask:
    """It has a transposition table and, with `check`, a checker of its own."""

    claims: Sequence[Claim]
    assumed: Sequence[Claim]
    check: bool
    seconds: float
    """After this long it begins no more claims."""

    def __call__(self, kit: Kit, allowance: Allowance) -> ClaimsResult | None:
        with suppress(TimeUp):
            return self._prove(kit, allowance)
        return None

    def _prove(self, kit: Kit, allowance: Allowance) -> ClaimsResult:
        archive, proven, end = layout_of(kit.table).archive, 0, monotonic() + self.seconds
        start, deadline = archive.start, Deadline(stop=allowance.stop)
        given = [(claim.position(start), *claim.bounds) for claim in self.assumed if self.check]
        core = core_of(_solver(allowance))
        try:
            with core.session(start, deadline, check=self.check, assumed=given) as session:
                prover = Prover(archive, session, self.assumed, allowance.stop)
                for proven in prover.prove(self.claims):  # noqa: B007 - the last is the result
                    if monotonic() >= end:
                        break
        except ContradictionError as error:
            if not self.assumed:
                raise
            raise archive.refusal(f"has entries that a search contradicts ({error})") from error
        if certifier := session.certifier:
            return ClaimsResult(proven, *certifier.verdict.words())
        return ClaimsResult(proven)


@dataclass(frozen=True)
class EndingsTask:
    origins: Sequence[int]
    """The numbers of the entries to play on from."""
    seed: int

    def __call__(self, kit: Kit, allowance: Allowance) -> int | None:
        verifier, solver = Verifier(kit.table), _solver(allowance)
        for number, position, _ in kit.entries(self.origins):
            if allowance.stop.is_set():
                return None
            rng = random.Random(f"{self.seed} {number}")
            verifier.check_ending(*random_ending(position, rng), solver)
        return len(self.origins)


def _solver(allowance: Allowance) -> Solver:
    """A new one, so that no assumption outlives its task."""
    return Solver(tables=[], threads=allowance.threads, memory=allowance.memory)
