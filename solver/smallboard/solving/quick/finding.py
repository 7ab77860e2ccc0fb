"""Finds the whole answer to a request that the tables hold, or that costs little to search.

It gives None for anything else: what is costly, and what a table leaves open or seems to have
wrong. The full search then finds the work that was done here in the transposition table.
"""

from collections.abc import Sequence

from smallboard.answer import Source
from smallboard.games.move import Move
from smallboard.proof.branch import branches_of
from smallboard.proof.graph import Node
from smallboard.solving.findings import Findings, spelled_moves
from smallboard.solving.quick.search import QuickSearch
from smallboard.solving.request import Aim, Request
from smallboard.tables.entry import Reading, TableKey, for_side
from smallboard.tables.table_set import TableSet

_WHOLE_GAME = 1000  # plies
_EXACT = Aim()


def find(quick: QuickSearch, tables: TableSet, request: Request, work: int) -> Findings | None:
    """With no `work`, only the tables answer. An analysis gets every score, whatever its aim."""
    search, side = quick.search, request.position.to_move
    node, work_limit = search.game.node(request.position), search.work + work
    aim = _EXACT if request.every_move or request.level is None else request.aim
    found = _find(
        quick, tables, TableKey(*node, side), aim, _WHOLE_GAME if request.line else 1, work
    )
    if found is None or not request.every_move:
        return found

    branches, source = branches_of(search, node, effort=0), found.source
    moves, lines = spelled_moves(search.game, node, branches), dict[Move, Sequence[Move]]()
    wanted = moves if request.move_lines else [(branch, None) for branch in branches]
    for branch, move in wanted:
        # A branch's node is turned to its canonical image, which will not do for a line.
        child = branch.node if move is None else quick.after(node, [move])
        assert child is not None, "the engine listed the move"
        key, left = TableKey(*child, side.opponent), max(work_limit - search.work, 0)
        if (
            reply := _find(quick, tables, key, _EXACT, 0 if move is None else _WHOLE_GAME, left)
        ) is None:
            return None
        branch.lower = branch.upper = -reply.lower
        if move is not None:
            lines[move] = reply.play
        if reply.source is Source.SEARCH:
            source = Source.SEARCH
    if branches and max(branch.lower for branch in branches) != found.lower:  # a table is wrong
        return None
    return found._replace(source=source, moves=moves, move_lines=lines)


def _find(
    quick: QuickSearch, tables: TableSet, key: TableKey, aim: Aim, plies: int, work: int
) -> Findings | None:
    """Bounds that meet the aim, and up to `plies` moves of play."""
    node = key[:3]
    if reading := tables.read(key):
        lower, upper = reading.margins
        play = (
            _play_from(quick, tables, key, reading, plies) if aim.is_met_by(lower, upper) else None
        )
        if play is None:
            return None
        guess, source = lower if lower == upper else quick.search.guess(node, 1), Source.TABLE
    elif work and (solved := quick.solve(node, *aim.window, plies, work)):
        (lower, upper, guess, play), source = solved, Source.SEARCH
        # A bound that carries over is slow to read, and adds nothing to a score.
        if lower < upper and (carried := tables.carried(key)) and carried.lower > lower:
            return None
    else:
        return None
    return Findings(lower, upper, guess, play, lower, plies > 1 and lower == upper, source)


def _play_from(
    quick: QuickSearch, tables: TableSet, key: TableKey, reading: Reading, plies: int
) -> Sequence[Move] | None:
    """The tables' play. None if it is illegal, ends too soon, or ends in another score."""
    node, (margins, move, line) = key[:3], reading
    if move is None:  # the tables may still hold the children, as a complete one does
        sides, score = (key.side, key.side.opponent), for_side(key.side, margins)

        def is_best(ply: int, child: Node) -> bool:
            return tables.bounds(TableKey(*child, sides[ply % 2])) == score

        return None if margins.score is None else quick.play_by(node, plies, is_best)
    play = line if line and (plies > 1 or line[0] == move) else (move,)
    if (end := quick.after(node, play)) is None:
        return None
    if margins.score is None:
        return play
    final = quick.final_margin(end)
    is_sound = len(play) >= plies if final is None else final == (-1) ** len(play) * margins.lower
    return play[:plies] if is_sound else None
