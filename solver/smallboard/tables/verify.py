"""Checks that a table is right, and not only undamaged."""

from __future__ import annotations

import random
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from smallboard.errors import InputError, TableError
from smallboard.games.grid import Side
from smallboard.games.move import Move
from smallboard.games.position import Position
from smallboard.tables.batch import notation_of
from smallboard.tables.entry import Bounds, Entry, Key, for_side
from smallboard.tables.table import Table
from smallboard.tables.workspace import OnProgress

if TYPE_CHECKING:
    from smallboard.solver import Solver

ENTRIES_PER_SEARCH = 100
ENTRIES_PER_ENDING = 20
MOST_ENDINGS = 500
_MOST_POSITIONS_IN_MINIMAX = 1000


@dataclass
class Report:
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


def verify(
    table: Table,
    solver: Solver,
    *,
    sample: int | None,
    seed: int = 0,
    on_progress: OnProgress = lambda *_: None,
) -> Report:
    """Check `sample` entries, or all if it is None, with a solver that uses no tables.

    Raises TableError at the first fault.
    """
    table._check_blocks()
    rng = random.Random(seed)
    checker = _Checker(table, solver)
    report = Report(blocks=table._layout.archive.block_count)
    count = min(table.info.positions, sample or table.info.positions)
    endings = min(count, -(-count // ENTRIES_PER_ENDING), MOST_ENDINGS)
    chosen_for_endings = set(rng.sample(range(count), endings))
    edges, others_with_lines, origins = [], [], []

    checker.check_start()
    for position, bounds in _sampled(table, count, rng):
        on_progress("entries", report.entries, count)
        entry = checker.check_entry(position, bounds)
        if not checker.check_children(position, entry):
            edges.append(position)
        elif entry.line:
            others_with_lines.append(position)
        if report.entries in chosen_for_endings:
            origins.append(position)
        report.entries += 1
    report.edges = len(edges)

    searched = edges + others_with_lines
    if sample is not None:
        searched = rng.sample(edges, min(len(edges), -(-sample // ENTRIES_PER_SEARCH)))
    for position in searched:
        on_progress("searches", report.searches, len(searched))
        checker.check_by_search(position)
        report.searches += 1

    for position in origins:
        on_progress("endings", report.endings, len(origins))
        checker.check_ending(*_ending(position, rng))
        report.endings += 1
    return report


class _Checker:
    def __init__(self, table: Table, solver: Solver) -> None:
        self._table = table
        self._layout = table._layout
        self._coverage = table._layout.coverage
        self._solver = solver
        self._any_margin = Bounds(-self._coverage.size.area, self._coverage.size.area)

    def check_start(self) -> None:
        if self._table.lookup(self._coverage.start) is None:
            raise self._fault(self._coverage.start, "it lacks the start")

    def check_entry(self, position: Position, bounds: Bounds) -> Entry:
        """A look-up must find what a listing gave, and its line must be a game with that score."""
        entry = self._layout.entry(Key.of(position))
        if entry is None or entry.bounds != bounds:
            raise self._fault(position, "a look-up does not find the entry")
        end = position
        for move in entry.line:
            end = self._play(end, move)
            self._check_keeps_score(position, bounds, self._table.lookup(end))
        if end.is_over:
            self._check_keeps_score(position, bounds, _final(end))
        return entry

    def check_children(self, position: Position, entry: Entry) -> bool:
        """Returns whether the children prove the entry."""
        if position.is_over:
            self._check_agrees(position, entry.bounds, _final(position), "the rules give")
            return True
        margins = {move: self._margin_after(position, move) for move in position.moves()}
        proven = Bounds(*map(max, zip(*margins.values(), strict=True)))
        side = position.to_move
        self._check_agrees(position, entry.bounds, for_side(side, proven), "its children give")
        claim = for_side(side, entry.bounds)
        chosen = [margins.get(move) for move in (*entry.best_moves, *entry.line[:1])]
        if any(margin is None or margin.upper < claim.lower for margin in chosen):
            raise self._fault(position, "a move that it gives as best is not")
        sure = min([proven.lower, *(margin.lower for margin in chosen if margin)])
        return claim.lower <= sure and proven.upper <= claim.upper

    def check_by_search(self, position: Position) -> None:
        entry = self._layout.entry(Key.of(position))
        assert entry is not None, "check_entry found it"
        self._check_within(position, entry.bounds)
        after = position
        if entry.bounds.score is None:
            sure = for_side(position.to_move, entry.bounds)._replace(upper=self._any_margin.upper)
            for move in entry.line[:1]:
                self._check_within(after.play(move), for_side(position.to_move, sure))
            return
        for move in entry.best_moves:
            if self._table.lookup(position.play(move)) != entry.bounds:
                self._check_within(position.play(move), entry.bounds)
        for move in entry.line:
            after = after.play(move)
            self._check_within(after, entry.bounds)

    def check_ending(self, position: Position, score: int) -> None:
        found = self._solver.solve(position, line=False).score
        if found != score:
            raise RuntimeError(f"in {position!r} the search gives {found} and minimax {score}")
        if bounds := self._table.lookup(position):
            self._check_agrees(position, bounds, Bounds(score, score), "minimax gives")

    def _margin_after(self, position: Position, move: Move) -> Bounds:
        child = position.game._after(position, move)
        bounds = self._table.lookup(child)
        if bounds is None and self._coverage.plies is None:
            raise self._fault(child, "it lacks this position")
        return self._any_margin if bounds is None else for_side(position.to_move, bounds)

    def _check_within(self, position: Position, bounds: Bounds) -> None:
        """Two tests prove the bounds, and cost less than a score when those are wide."""
        limit = position.size.area
        for komi in (max(bounds.lower, -limit) - 0.5, min(bounds.upper, limit) + 0.5):
            answer = self._solver.solve(position, komi=komi, outcome_only=True, line=False)
            found = Bounds(answer.lower, answer.upper)
            self._check_agrees(position, bounds, found, "a search gives")

    def _check_agrees(self, position: Position, claim: Bounds, found: Bounds, source: str) -> None:
        if claim.lower > found.upper or claim.upper < found.lower:
            known = (
                f"at most {found.upper}" if claim.lower > found.upper else f"at least {found[0]}"
            )
            if found.score is not None:
                known = str(found.score)
            said = "{} to {}".format(*claim) if claim.score is None else claim.score
            raise self._fault(position, f"it says {said}, but {source} {known}")

    def _check_keeps_score(self, position: Position, claim: Bounds, later: Bounds | None) -> None:
        if later is not None and claim.score is not None:
            self._check_agrees(position, claim, later, "its line leads to")

    def _play(self, position: Position, move: Move) -> Position:
        try:
            return position.play(move)
        except InputError as error:
            raise self._fault(position, f"in a line, {error}") from None

    def _fault(self, position: Position, cause: str) -> TableError:
        return self._layout.archive.refusal(f"is wrong at '{position}': {cause}")


def _sampled(table: Table, count: int, rng: random.Random) -> Iterator[tuple[Position, Bounds]]:
    layout, total = table._layout, table.info.positions
    chosen = range(total) if count == total else sorted(rng.sample(range(total), count))
    first = 0
    for number, block in enumerate(layout.archive.blocks()):
        last = first + layout.count(block)
        if here := chosen[bisect_left(chosen, first) : bisect_left(chosen, last)]:
            batch = layout.batch(number, block, np.array(here) - first)
            bounds = map(Bounds, batch.lower.tolist(), batch.upper.tolist())
            yield from zip(_positions(table, notation_of(batch)), bounds, strict=True)
        first = last


def _positions(table: Table, texts: Iterable[str]) -> Iterator[Position]:
    layout = table._layout
    for text in texts:
        try:
            yield layout.coverage.game.position(text)
        except InputError as error:
            raise layout.archive.refusal(f"is wrong at '{text}': {error}") from None


def _final(position: Position) -> Bounds:
    score = position.game._score(position)
    return Bounds(score, score)


def _ending(position: Position, rng: random.Random) -> tuple[Position, int]:
    """A position of a random game and its score: the earliest that plain minimax can afford."""
    game = [position]
    while moves := game[-1].moves():
        game.append(game[-1].play(rng.choice([move for move in moves if move.place] or moves)))
    scores: dict[Position, int] = {}
    with suppress(_TooManyError):
        for earlier in reversed(game):
            _minimax(earlier, scores)
    return next((earlier, scores[earlier]) for earlier in game if earlier in scores)


class _TooManyError(Exception):
    """Minimax has scored as many positions as it may."""


def _minimax(position: Position, scores: dict[Position, int]) -> int:
    """The score by the plain rules, with no pruning."""
    if position not in scores:
        if len(scores) >= _MOST_POSITIONS_IN_MINIMAX:
            raise _TooManyError
        best = max if position.to_move is Side.BLACK else min
        children = (position.game._after(position, move) for move in position.moves())
        values = [_minimax(child, scores) for child in children]
        scores[position] = best(values) if values else position.game._score(position)
    return scores[position]
