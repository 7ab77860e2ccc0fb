"""Checks that a table is right, and not only undamaged."""

import random
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from smallboard.building.claims import Claims
from smallboard.building.verifier import Verifier, random_ending
from smallboard.errors import InputError
from smallboard.games.position import Position
from smallboard.proof.certificates.verdict import Testimony
from smallboard.proof.deadline import Deadline
from smallboard.saving import OnProgress
from smallboard.solver import Solver, core_of
from smallboard.tables.batch import notation_of
from smallboard.tables.entry import Bounds
from smallboard.tables.formats.layout import Layout
from smallboard.tables.table import Table, layout_of

ENTRIES_PER_SEARCH = 100
ENTRIES_PER_ENDING = 20
MOST_ENDINGS = 500


@dataclass
class Verification:
    """What a table has passed."""

    blocks: int
    """Matched their checksums."""
    entries: int = 0
    """Agreed with their children, by the plain rules."""
    edges: int = 0
    """Of those entries, the ones that their children do not prove."""
    searches: int = 0
    """Entries that agreed with a fresh search, all along their lines."""
    endings: int = 0
    """Late positions in which the search agreed with plain minimax."""
    checker: Testimony | None = None
    """What the checker said of the start, if it accepted every claim."""


def verify(
    table: Table,
    solver: Solver,
    *,
    sample: int | None,
    seed: int = 0,
    check: bool = False,
    on_progress: OnProgress = lambda *_: None,
) -> Verification:
    """Check `sample` entries, or all if it is None, with a solver that uses no tables.

    With `check`, it checks all, and the checker must accept the start and every entry of a book or
    a strategy. Raises TableError at the first fault.
    """
    layout = layout_of(table)
    layout.check_blocks()
    sample = None if check else sample
    rng = random.Random(seed)
    verifier = Verifier(table, solver)
    report = Verification(blocks=layout.archive.block_count)
    count = min(table.info.positions, sample or table.info.positions)
    endings = min(count, -(-count // ENTRIES_PER_ENDING), MOST_ENDINGS)
    chosen_for_endings = set(rng.sample(range(count), endings))
    edges, others, origins = [], [], []
    start, is_listing = layout.archive.start, table.info.plies is not None

    verifier.check_start()
    for position, bounds in _sampled(layout, count, rng):
        on_progress("entries", report.entries, count)
        entry = verifier.check_entry(position, bounds)
        if not verifier.check_children(position, entry):
            edges.append((position, entry))
        elif entry.line or (check and (is_listing or position == start)):
            others.append((position, entry))
        if report.entries in chosen_for_endings:
            origins.append(position)
        report.entries += 1
    report.edges = len(edges)
    if count == table.info.positions:
        verifier.check_coverage()

    searched = edges + others
    if sample is not None:
        searched = rng.sample(edges, min(len(edges), -(-sample // ENTRIES_PER_SEARCH)))
    claims = Claims(layout)
    for position, entry in searched:
        claims.add(position, entry)
    with core_of(solver).session(start, Deadline(), check=check) as session:
        claims.prove(session, on_progress)
    report.searches = len(searched)
    if session.certifier:
        report.checker = claims.confirm(session.certifier.verdict)

    for position in origins:
        on_progress("endings", report.endings, len(origins))
        verifier.check_ending(*random_ending(position, rng))
        report.endings += 1
    return report


def _sampled(layout: Layout, count: int, rng: random.Random) -> Iterator[tuple[Position, Bounds]]:
    total = layout.archive.positions
    chosen = range(total) if count == total else sorted(rng.sample(range(total), count))
    first = 0
    for number, block in enumerate(layout.blocks()):
        last = first + layout.count(block)
        if here := chosen[bisect_left(chosen, first) : bisect_left(chosen, last)]:
            batch = layout.batch(number, block, np.array(here) - first)
            bounds = map(Bounds, batch.lower.tolist(), batch.upper.tolist())
            yield from zip(_positions(layout, notation_of(batch)), bounds, strict=True)
        first = last


def _positions(layout: Layout, texts: Iterable[str]) -> Iterator[Position]:
    for text in texts:
        try:
            yield layout.coverage.game.position(text)
        except InputError as error:
            raise layout.archive.refusal(f"is wrong at '{text}': {error}") from None
