"""The checks that `verify` makes of a table. Each raises TableError at a fault."""

import random
from contextlib import suppress

from smallboard.building.faults import check_agrees, fault, played
from smallboard.errors import TableError
from smallboard.games.grid import Side
from smallboard.games.move import Move
from smallboard.games.position import Position
from smallboard.solver import Solver
from smallboard.tables.entry import Bounds, Entry, TableKey, for_side
from smallboard.tables.formats.listing import Listing
from smallboard.tables.table import Table, layout_of

_MOST_POSITIONS_IN_MINIMAX = 1000


class Verifier:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._layout = layout_of(table)
        self._coverage = self._layout.coverage
        self._any_margin = Bounds(-self._coverage.size.area, self._coverage.size.area)

    def check_start(self) -> None:
        if self._table.lookup(self._coverage.start) is None:
            raise self._fault(self._coverage.start, "it lacks the start")

    def check_coverage(self) -> None:
        """A listing must hold what its header says. `check_children` sees to complete tables."""
        if not isinstance(layout := self._layout, Listing):
            return
        for key in layout.plies():
            bounds, _, line = layout.held(position := key.position(layout.archive.start))
            needs_move = for_side(key.side, bounds).lower > self._any_margin.lower
            if needs_move and not (line or position.is_over):
                raise self._fault(position, "it gives no move that secures its bound")

    def check_entry(self, position: Position, bounds: Bounds) -> Entry:
        """A look-up must find what a listing gave, and its line must keep within the bounds."""
        entry = self._layout.entry(TableKey.of(position))
        if entry is None or entry.bounds != bounds:
            raise self._fault(position, "a look-up does not find the entry")
        has_line = len(entry.line) > 1 and self._layout.archive.version == 1
        if bounds.score is None and (entry.best_moves or has_line):
            raise self._fault(position, "it gives best play without a score")
        end = position
        for move in entry.line:
            end = played(self._layout.archive, end, move)
            later = _final(end) if end.is_over else self._table.lookup(end)
            if later is not None and entry.has_line_of_play:
                self._check_agrees(position, bounds, later, "its line leads to")
        return entry

    def check_children(self, position: Position, entry: Entry) -> bool:
        """Returns whether the children prove the entry."""
        if position.is_over:
            self._check_agrees(position, entry.bounds, _final(position), "the rules give")
            return True
        side = position.to_move
        claim, moves = for_side(side, entry.bounds), (*entry.best_moves, *entry.line[:1])
        if self._moves_suffice(position, claim, moves):
            return True
        margins = {move: self._margin_after(position, move) for move in position.moves()}
        proven = Bounds(*map(max, zip(*margins.values(), strict=True)))
        self._check_agrees(position, entry.bounds, for_side(side, proven), "its children give")
        chosen = [margins.get(move) for move in moves]
        if any(margin is None or margin.upper < claim.lower for margin in chosen):
            raise self._fault(position, "a move that it gives as best is not")
        sure = min([proven.lower, *(margin.lower for margin in chosen if margin)])
        return claim.lower <= sure and proven.upper <= claim.upper

    def check_ending(self, position: Position, score: int, solver: Solver) -> None:
        found = solver.solve(position, line=False).score
        if found != score:
            raise RuntimeError(f"in {position!r} the search gives {found} and minimax {score}")
        if bounds := self._table.lookup(position):
            self._check_agrees(position, bounds, Bounds(score, score), "minimax gives")

    def _moves_suffice(self, position: Position, claim: Bounds, moves: tuple[Move, ...]) -> bool:
        """No other move bears on an entry that gives only what its own move secures."""
        if claim.upper < self._any_margin.upper or len(moves) != 1:
            return False
        played(self._layout.archive, position, moves[0])
        return self._margin_after(position, moves[0]).lower >= claim.lower

    def _margin_after(self, position: Position, move: Move) -> Bounds:
        child = position.game.after(position, move)
        bounds = self._table.lookup(child)
        if bounds is None and self._coverage.plies is None:
            raise self._fault(child, "it lacks this position")
        return self._any_margin if bounds is None else for_side(position.to_move, bounds)

    def _check_agrees(self, position: Position, claim: Bounds, found: Bounds, source: str) -> None:
        check_agrees(self._layout.archive, position, claim, found, source)

    def _fault(self, position: Position, cause: str) -> TableError:
        return fault(self._layout.archive, position, cause)


def _final(position: Position) -> Bounds:
    score = position.game.score(position)
    return Bounds(score, score)


def random_ending(position: Position, rng: random.Random) -> tuple[Position, int]:
    """A position of a random game and its score: the earliest that plain minimax can afford.

    That shares no shortcut with the search.
    """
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
        children = (position.game.after(position, move) for move in position.moves())
        values = [_minimax(child, scores) for child in children]
        scores[position] = best(values) if values else position.game.score(position)
    return scores[position]
