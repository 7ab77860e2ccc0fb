"""Whole answers for positions that a table holds, or that cost little to search.

Anything else is declined: what is costly, and what a table leaves open or seems to have wrong. The
general search then finds the work that was done here in the transposition table.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache, partial
from time import monotonic
from typing import NamedTuple

from smallboard.answer import Analysis, Answer, MoveValue, Source, outcome_of
from smallboard.engine import is_plainly_too_big
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.games.move import Move
from smallboard.games.position import Position
from smallboard.options import thread_count
from smallboard.solving.pool import IdleSearches, SearchPool
from smallboard.solving.quick_search import QuickSearch
from smallboard.tables.entry import Entry, TableKey, for_side
from smallboard.tables.table import Table
from smallboard.tables.table_set import TableSet

# In the engine's units of work, of which a core does a few million a second.
QUICK_WORK = 20_000  # too little to be worth more threads, or to delay a stop
_WORK_PER_SECOND_OF_A_LIMIT = 40_000  # a tenth of the pace on the slowest board, 9x9
_WORK_PER_NODE_OF_A_LIMIT = 0.1

_MOST_POOLS = 16
_WHOLE_GAME = 1000  # plies
EXACT = (-100, 100)  # a window that holds every margin


def quick_work(seconds: float, nodes: float) -> int:
    """The work to risk on a quick answer, which leaves nearly all of these limits."""
    by_time, by_nodes = seconds * _WORK_PER_SECOND_OF_A_LIMIT, nodes * _WORK_PER_NODE_OF_A_LIMIT
    return int(min(QUICK_WORK, by_time, by_nodes))


class _Found(NamedTuple):
    """Bounds on the mover's margin, and play that secures the lower."""

    lower: int
    upper: int
    guess: float
    play: list[Move]
    source: Source


class QuickSolver:
    """Works on the calling thread, and may be called from several. It checks no arguments."""

    def __init__(self, transpositions: TranspositionTable, tables: Iterable[Table]) -> None:
        self.idle = IdleSearches(_MOST_POOLS + thread_count(None))
        self.pool_for = lru_cache(_MOST_POOLS)(
            partial(SearchPool, transpositions, self.idle, tables)
        )

    def answer(
        self,
        position: Position,
        *,
        komi: float = 0.0,
        outcome_only: bool = False,
        line: bool = True,
        work: int = QUICK_WORK,
        on_decline: Callable[[int], object] = lambda _: None,
    ) -> Answer | None:
        """As `Solver.solve`; None if that needs more than `work`. With 0, only tables answer.

        `on_decline` hears the nodes that were searched for no answer.
        """
        began, sign = monotonic(), position.to_move.sign
        if work and is_plainly_too_big(position):
            work = 0
        pool = self.pool_for(position.game, position.size)
        window = EXACT
        if outcome_only:
            window = math.ceil(sign * komi) - 1, math.floor(sign * komi) + 1
        quick = pool.take()
        nodes_before = quick.search.nodes
        key = TableKey(*quick.search.game.node(position), position.to_move)
        found = _find(quick, pool.tables, key, window, _WHOLE_GAME if line else 1, work)
        nodes = quick.search.nodes - nodes_before
        pool.give_back(quick)
        if found is None:
            on_decline(nodes)
            return None
        lower, upper, guess, play, source = found
        secured = sign * lower if play else None
        if sign < 0:
            lower, upper, guess = -upper, -lower, -guess
        return Answer(
            lower=lower,
            upper=upper,
            outcome=outcome_of(lower, upper, komi),
            estimate=None if lower == upper else round(min(max(guess, lower), upper), 1) + 0.0,
            position=position,
            best_move=play[0] if play else None,
            secured=secured,
            line=play if line and lower == upper else [],
            timed_out=False,
            source=source,
            nodes=0 if source is Source.TABLE else nodes,
            seconds=monotonic() - began,
        )

    def analysis(
        self,
        position: Position,
        *,
        komi: float = 0.0,
        line: bool = True,
        lines: bool = False,
        work: int = QUICK_WORK,
        on_decline: Callable[[int], object] = lambda _: None,
    ) -> Analysis | None:
        """As `answer`, for `Solver.analyze`. Every score is exact."""
        began = monotonic()
        answer = self.answer(position, komi=komi, line=line, work=work, on_decline=on_decline)
        if answer is None:
            return None
        pool = self.pool_for(position.game, position.size)
        quick = pool.take()
        nodes_before = quick.search.nodes
        replies = _find_replies(
            quick, pool.tables, position, _WHOLE_GAME if lines else 0, max(work - answer.nodes, 0)
        )
        nodes = answer.nodes + quick.search.nodes - nodes_before
        pool.give_back(quick)
        if replies is None:
            on_decline(nodes)
            return None
        moves = []
        for move, reply in sorted(replies.items(), key=lambda each: (each[1].lower, str(each[0]))):
            score = -position.to_move.sign * reply.lower
            value = MoveValue(
                lower=score,
                upper=score,
                outcome=outcome_of(score, score, komi),
                estimate=None,
                move=move,
                line=list(reply.play),
            )
            moves.append(value)
        if moves and moves[0].score != answer.score:  # a table is wrong
            return None
        is_held = all(reply.source is Source.TABLE for reply in replies.values())
        source = answer.source if is_held else Source.SEARCH
        answer = replace(answer, source=source, nodes=nodes, seconds=monotonic() - began)
        return Analysis(**vars(answer), moves=moves)


def _find(
    quick: QuickSearch,
    tables: TableSet,
    key: TableKey,
    window: tuple[int, int],
    plies: int,
    work: int,
) -> _Found | None:
    """Bounds that meet or leave the window, and up to `plies` moves of play."""
    if entry := tables.entry_at(key):
        entry = tables.for_play(key, entry) if plies == 1 else entry
        return _held(quick, tables, key, entry, window, plies)
    solved = quick.solve(key[:3], *window, plies, work) if work else None
    return None if solved is None else _Found(*solved, Source.SEARCH)


def _find_replies(
    quick: QuickSearch, tables: TableSet, position: Position, plies: int, work: int
) -> dict[Move, _Found] | None:
    """By legal move, the exact margin of the side that must reply to it."""
    search, replies = quick.search, dict[Move, _Found]()
    node, work_limit = search.game.node(position), search.work + work
    for code, _, _ in search.children(node, 0):
        moves = search.game.moves(node, code)
        child = quick.after(node, moves[:1])
        assert child is not None, "the engine listed the move"
        key = TableKey(*child, position.to_move.opponent)
        reply = _find(quick, tables, key, EXACT, plies, max(work_limit - search.work, 0))
        if reply is None:
            return None
        replies |= dict.fromkeys(moves, reply)
    return replies


def _held(
    quick: QuickSearch,
    tables: TableSet,
    key: TableKey,
    entry: Entry,
    window: tuple[int, int],
    plies: int,
) -> _Found | None:
    node, (lower, upper) = key[:3], for_side(key.side, entry.bounds)
    if not entry.line:  # the tables may still hold the children, as a complete one does
        sides = key.side, key.side.opponent

        def is_best(ply: int, child: tuple[int, int, int]) -> bool:
            return tables.bounds(TableKey(*child, sides[ply % 2])) == entry.bounds

        play = quick.play_by(node, plies, is_best) if lower == upper else None
        return None if play is None else _Found(lower, upper, lower, play, Source.TABLE)
    if (end := quick.after(node, entry.line)) is None:
        return None
    if lower == upper:
        if (final := quick.final_margin(end)) is None:
            if len(entry.line) < plies:
                return None
        elif final != (-lower if len(entry.line) % 2 else lower):
            return None
        return _Found(lower, upper, lower, list(entry.line[:plies]), Source.TABLE)
    if window[0] < upper and lower < window[1]:
        return None
    return _Found(lower, upper, quick.search.guess(node, 1), [entry.line[0]], Source.TABLE)
