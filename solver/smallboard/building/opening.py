"""Builds an opening table: searches the positions at its edge, and works back from them."""

import shlex
from pathlib import Path

import numpy as np

from smallboard.analysis.query import Query, Question
from smallboard.analysis.session import Session
from smallboard.answer import Answer
from smallboard.building.feasibility import check_memory, check_time
from smallboard.building.strategy import TranspositionPreference
from smallboard.building.workspace import Arrays, Workspace, workspace_for
from smallboard.errors import OptionError
from smallboard.games.grid import Side
from smallboard.games.move import Move
from smallboard.games.position import Position
from smallboard.options import check_time_limit
from smallboard.proof.deadline import Deadline
from smallboard.saving import OnProgress, check_output
from smallboard.solver import Solver
from smallboard.tables import opening
from smallboard.tables.canonical import canonical_child
from smallboard.tables.coverage import Coverage
from smallboard.tables.entry import Bounds, Entry, for_side


def build_opening(
    coverage: Coverage,
    output: Path,
    solver: Solver,
    *,
    time_limit: float | None = None,
    on_progress: OnProgress = lambda *_: None,
) -> None:
    """`time_limit` is for each position; one that it does not settle is stored with bounds.

    It takes bounds from the solver's tables, and its command names them.
    """
    check_time_limit(time_limit)
    check_output(output)
    check_memory(coverage)
    for table in solver.tables:
        if table.lookup(coverage.start) is None:
            raise OptionError(f"{table.path} is for other rules or another size: leave it out")
    if time_limit is None and not solver.tables:
        check_time(coverage)
    sources = "".join(f" --table {shlex.quote(table.info.name)}" for table in solver.tables)
    command = coverage.command(time_limit) + sources
    with (
        workspace_for(output, command, coverage.start) as workspace,
        solver._session(coverage.start, workspace.checkpoint, Deadline()) as session,
    ):
        entries = _Builder(coverage, session, time_limit, workspace, on_progress).entries()
        opening.write(workspace.draft, coverage, command, entries)


class _Builder:
    """Works with the positions that name their classes, and knows them by those names.

    All its searches share one graph and one checkpoint, which lasts until the table is whole.
    """

    def __init__(
        self,
        coverage: Coverage,
        session: Session,
        time_limit: float | None,
        workspace: Workspace,
        on_progress: OnProgress,
    ) -> None:
        self._coverage = coverage
        self._session = session
        self._time_limit = time_limit
        self._workspace = workspace
        self._on_progress = on_progress
        saved = workspace.load()
        fields = opening.fields_of(saved["entries"].tobytes()) if saved else {}
        self._entries = {name: opening.entry_of(fields[name]) for name in fields}
        self._branching: set[str] = set()
        """The positions from which every move is followed."""
        self._preference = TranspositionPreference()

    def entries(self) -> dict[str, Entry]:
        layer = [str(self._coverage.start)]
        names = set(layer)
        ply = 0
        while layer:
            following: dict[str, None] = {}
            for done, name in enumerate(layer):
                self._on_progress(f"ply {ply}", done, len(layer))
                following |= dict.fromkeys(self._visit(name, ply))
            layer, ply = [name for name in following if name not in names], ply + 1
            names.update(layer)
        return {name: self._entry(name) for name in names}

    def _visit(self, name: str, ply: int) -> list[str]:
        """Search the position if it needs that, and give those of its children that belong."""
        position = self._coverage.game.position(name)
        is_edge = ply == self._coverage.plies or position.is_over
        if not is_edge and position.to_move is not self._coverage.strategy:
            self._branching.add(name)
            return [canonical_child(position, move).name for move in position.moves()]
        has_replies = not is_edge and ply + 1 != self._coverage.plies
        if name not in self._entries:
            entry = self._search(position)
            self._entries[name] = self._preferred(position, entry) if has_replies else entry
            self._workspace.save_if_due(self._saved_work)
        if is_edge:
            return []
        bounds, _, (move, *rest) = self._entries[name]
        child = canonical_child(position, move)
        if has_replies:
            self._preference.follow(position, move)
        elif rest:  # its search would only repeat this one
            entry = Entry(bounds, (rest[0],), tuple(rest))
            self._entries.setdefault(child.name, entry.turned(child.into))
        return [child.name]

    def _search(self, position: Position) -> Entry:
        answer = self._solve(Question(position), line=True)
        first = () if answer.best_move is None else (answer.best_move,)
        best_moves = () if answer.score is None else first
        return Entry(Bounds(answer.lower, answer.upper), best_moves, tuple(answer.line) or first)

    def _preferred(self, position: Position, entry: Entry) -> Entry:
        """The entry with another best move, if one makes the table smaller."""
        if (score := entry.bounds.score) is None:
            return entry
        for move in self._preference.cheaper_moves(position, entry.line[0]):
            if self._keeps(position, move, score):
                reply = self._search(position.play(move))
                if reply.bounds == entry.bounds:  # unless its time ran out
                    return Entry(entry.bounds, (move,), (move, *reply.line))
        return entry

    def _keeps(self, position: Position, move: Move, score: int) -> bool:
        after = position.play(move)
        if position.to_move is Side.BLACK:
            return self._solve(Question.at_least(after, score), line=False).lower >= score
        return self._solve(Question.at_least(after, score + 1), line=False).upper <= score

    def _solve(self, question: Question, line: bool) -> Answer:
        return Query(self._session, question, Deadline(self._time_limit)).solve(line)

    def _entry(self, name: str) -> Entry:
        if name in self._branching:
            self._branching.remove(name)
            self._entries[name] = self._from_children(self._coverage.game.position(name))
        return self._entries[name]

    def _from_children(self, position: Position) -> Entry:
        children = {
            move: canonical_child(position, move) for move in sorted(position.moves(), key=str)
        }
        margins = {
            move: for_side(position.to_move, self._entry(child.name).bounds)
            for move, child in children.items()
        }
        margin = Bounds(*map(max, zip(*margins.values(), strict=True)))
        best_moves = tuple(move for move in margins if margins[move].lower == margin.upper)
        move = max(margins, key=margins.__getitem__)
        reply = self._entry(children[move].name).turned(children[move].back)
        line = (move, *reply.line) if best_moves else (move,)
        return Entry(for_side(position.to_move, margin), best_moves, line)

    def _saved_work(self) -> Arrays:
        return {"entries": np.frombuffer(b"".join(opening.blocks_of(self._entries)), np.uint8)}
