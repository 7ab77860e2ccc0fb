"""Checks that a table is right, and not only undamaged."""

import random
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

from smallboard.building.claims import Claim, Claims
from smallboard.building.faults import fault
from smallboard.building.verifying.dispatch import Dispatcher
from smallboard.building.verifying.kit import Kit
from smallboard.building.verifying.progress import Progress
from smallboard.building.verifying.stages import Endings, Entries, Proofs
from smallboard.building.verifying.verifier import Verifier
from smallboard.errors import PositionError
from smallboard.games.position import Position
from smallboard.proof.certificates.verdict import Testimony
from smallboard.proof.executors.processes import local_executor
from smallboard.proof.executors.tasks import TaskExecutor
from smallboard.saving import OnProgress
from smallboard.solver import Solver, core_of
from smallboard.tables.entry import Entry, TableKey
from smallboard.tables.formats.archive import Archive
from smallboard.tables.formats.layout import Layout
from smallboard.tables.formats.listing import Listing
from smallboard.tables.table import Table, layout_of

ENTRIES_PER_SEARCH = 100
ENTRIES_PER_ENDING = 20
MOST_ENDINGS = 500
ENTRIES_PER_PROCESS = 100  # fewer do not repay its start; their searches get more threads instead

Row = tuple[Position, Entry]


class Part(NamedTuple):
    """One of so many equal shares of a check, from 1. It is the same on every machine."""

    number: int
    parts: int

    def of(self, count: int) -> range:
        return range((self.number - 1) * count // self.parts, self.number * count // self.parts)


WHOLE = Part(1, 1)


@dataclass
class Verification:
    """What a table, or a part of it, has passed."""

    blocks: int
    """Matched their checksums."""
    entries: int
    """Agreed with their children, by the plain rules."""
    edges: int
    """Of those entries, the ones that their children do not prove."""
    endings: int
    """Late positions in which the search agreed with plain minimax."""
    searches: int = 0
    """Entries that agreed with a fresh search, all along their lines."""
    part: Part = WHOLE
    claims: int = 0
    """Those that a checker printed."""
    granted: int = 0
    """The claims of earlier parts, which were taken as true."""
    resumed: int = 0
    """How many of the entries and claims an earlier run had checked."""
    checkers: list[str] = field(default_factory=list)
    """The SHA-256 of the checker's source, for each of its runs."""
    checker: Testimony | None = None
    """What it said of the start, if every claim of the whole table was accepted."""


def verify(
    table: Table,
    solver: Solver,
    *,
    sample: int | None,
    seed: int = 0,
    check: bool = False,
    part: Part = WHOLE,
    progress: Progress | None = None,
    on_progress: OnProgress = lambda *_: None,
) -> Verification:
    """Check `sample` entries, or all if it is None, with the solver's threads or cluster.

    With `check`, it checks all, and a checker must accept the start and every entry of a book or a
    strategy. Only then can it do a `part`, or keep `progress`. Raises TableError at a fault.
    """
    assert check or (part == WHOLE and progress is None)
    layout, verifier, rng = layout_of(table), Verifier(table), random.Random(seed)
    layout.check_blocks()
    verifier.check_start()
    progress = progress or Progress(table)
    progress.announce()
    numbers: Sequence[int] = range(total := table.info.positions)
    if sample is not None and sample < total and not check:
        numbers = sorted(rng.sample(numbers, sample))
    count = len(numbers)
    origins = sorted(rng.sample(numbers, min(-(-count // ENTRIES_PER_ENDING), MOST_ENDINGS)))
    entries = Entries(numbers, part.of(count), not check, progress)
    endings = Endings(origins, part.of(len(origins)), seed)

    with closing(_executor(table, solver, len(entries.span))) as executor:
        dispatcher = Dispatcher(executor, on_progress)
        if check:
            dispatcher.begin(entries)  # so that the workers are busy while the claims are gathered
            rows = _every_row(layout)
        else:
            dispatcher.finish("entries", entries)
            rows = _rows_to_search(layout.archive, entries, sample, rng)
        if count == total and part == WHOLE:
            verifier.check_coverage()
        claims, searches = _claims_of(layout.archive, rows)
        span = part.of(len(claims))
        proofs = Proofs(layout.archive.start, claims, span, check, entries, progress)
        dispatcher.finish("checks", proofs, entries, endings)

    report = Verification(
        layout.archive.block_count, entries.done, len(entries.edges), endings.done,
        searches=searches if part == WHOLE else 0, part=part,
    )  # fmt: skip
    if check:
        verdict = proofs.verdict()
        report.claims, report.granted = len(proofs.span), proofs.span.start
        report.resumed, report.checkers = entries.resumed + proofs.resumed, proofs.sources
        report.checker = verdict.testimony() if part == WHOLE else None
    return report


def _executor(table: Table, solver: Solver, entries: int) -> TaskExecutor:
    core = core_of(solver)
    if core.cluster:
        return core.cluster.task_executor(Kit(table, is_for_cluster=True))
    workers = max(min(core.threads, entries // ENTRIES_PER_PROCESS), 1)
    return local_executor(Kit(table, is_for_cluster=False), workers, core.threads, core.memory)


def _every_row(layout: Layout) -> Iterator[Row]:
    """The plain rules prove the whole of a complete table, so the checker needs only its start."""
    if isinstance(layout, Listing):
        yield from layout.rows()
    elif entry := layout.entry(TableKey.of(start := layout.archive.start)):
        yield start, entry


def _rows_to_search(
    archive: Archive, entries: Entries, sample: int | None, rng: random.Random
) -> Iterator[Row]:
    numbers = sorted(entries.rows if sample is None else entries.edges)
    if sample is not None:
        numbers = rng.sample(numbers, min(len(numbers), -(-sample // ENTRIES_PER_SEARCH)))
    for key, entry in map(entries.rows.__getitem__, numbers):
        yield key.position(archive.start), entry


def _claims_of(archive: Archive, rows: Iterator[Row]) -> tuple[list[Claim], int]:
    """And the number of rows."""
    claims, count = Claims(archive), 0
    for position, entry in rows:
        try:
            position.game.check(position)
        except PositionError as error:
            raise fault(archive, position, str(error)) from None
        claims.add(position, entry)
        count += 1
    return claims.in_order(), count
