"""Grows a book or a strategy from its start: every ply that it promises, then the costliest."""

from collections.abc import Sequence

from smallboard.building.contents import Contents
from smallboard.building.costliest import Costliest
from smallboard.building.settling import Settled, Settler
from smallboard.building.workspace import Workspace
from smallboard.games.move import Move
from smallboard.games.position import Position
from smallboard.proof.graph import Node
from smallboard.saving import OnProgress
from smallboard.solving.full.session import Session
from smallboard.tables.coverage import Coverage
from smallboard.tables.entry import Bounds, TableKey, turned_moves
from smallboard.tables.formats.orientation import class_of, folded

_BATCH = 512


class Grower:
    """With a `margin`, the strategy's side is proven to have that much, and no score is sought.

    All its searches share one graph and one checkpoint, which lasts until the table is whole.
    """

    def __init__(
        self,
        coverage: Coverage,
        margin: int | None,
        time_limit: float | None,
        session: Session,
        workspace: Workspace,
        on_progress: OnProgress,
    ) -> None:
        self._coverage = coverage
        self._start = coverage.start
        self._margin = margin
        self._search = session.coordinator.search
        self._workspace = workspace
        self._on_progress = on_progress
        self.contents = Contents(self._start, workspace.load())
        self.lines: dict[Node, list[Move]] = {}
        self._settler = Settler(
            session, self._start, margin, time_limit, self.contents.__contains__
        )

    def grow(self) -> None:
        *inner, edge = layers = self._layers()
        if self._margin is None:
            self._settle(edge, f"ply {len(inner)}")
            self._back_up([key for layer in inner for key in layer if not self._chooses(key)])
        self._add_costliest(layers)
        if self._margin is None:
            self._add_lines([key for layer in layers for key in layer])

    def _chooses(self, key: TableKey) -> bool:
        """Whether only one move is followed from here."""
        return key.side is self._coverage.strategy

    def _children(self, key: TableKey) -> dict[TableKey, int]:
        """Each with the code of a move to it."""
        side = key.side.opponent
        return {TableKey(*node, side): code for code, node, _ in self._search.children(key.node, 0)}

    def _layers(self) -> list[list[TableKey]]:
        """The positions of each ply. The strategy's own are settled, as their moves lead on."""
        layers, area = [[class_of(self._start)]], self._start.size.area
        seen = set(layers[0])
        if self._margin is not None and not self._chooses(layers[0][0]):
            self.contents.list(layers[0][0], Bounds(-area, -self._margin))
        while True:
            ply, layer = len(layers) - 1, layers[-1]
            following = set(self._settle(list(filter(self._chooses, layer)), f"ply {ply}").values())
            if ply == self._coverage.plies:
                return layers
            following.update(*(self._children(key) for key in layer if not self._chooses(key)))
            if not (following := following - seen):
                return [*layers, []]
            seen |= following
            layers.append(sorted(following))

    def _settle(self, keys: Sequence[TableKey], stage: str | None) -> dict[TableKey, TableKey]:
        """List these positions. Gives the position after the move of each that has one."""
        contents, afters = self.contents, dict[TableKey, TableKey | None]()
        wanted = list({key.node: key for key in keys if key.node not in contents.settled}.values())
        for first in range(0, len(wanted), _BATCH):
            batch = wanted[first : first + _BATCH]
            for done, (key, settled) in enumerate(self._settler.settle(batch), first):
                if stage:
                    self._on_progress(stage, done, len(wanted))
                contents.keep(key, settled)
                afters[key] = contents.list_settled(key)  # now, so that later moves may lead there
                self._workspace.save_if_due(contents.to_save)
        afters |= {key: contents.list_settled(key) for key in keys if key not in afters}
        return {key: after for key in keys if (after := afters[key])}

    def _back_up(self, keys: list[TableKey]) -> None:
        """Settle positions by their children, the latest first."""
        contents = self.contents
        pending = set(keys)

        def back_up(key: TableKey) -> None:
            pending.remove(key)
            children = self._children(key)
            for child in children:
                if child in pending:
                    back_up(child)
            # With its colours exchanged it may be settled already, and its move be followed.
            if children and key.node not in contents.settled:
                held = {child: contents.margins(child.node) for child in children}
                best = min(held, key=lambda child: held[child][::-1])
                margins = Bounds(-held[best].upper, -min(each.lower for each in held.values()))
                move = self._search.game.moves(key.node, children[best])[0]
                contents.settled[key.node] = Settled(margins, move)
            self._settle([key], None)

        for key in keys:
            if key in pending:
                back_up(key)

    def _add_costliest(self, layers: list[list[TableKey]]) -> None:
        wanted, is_book = self._coverage.costliest, self._coverage.strategy is None
        if not wanted:
            return
        costliest = Costliest(self._search, self._margin, wanted)
        for key in (key for layer in layers for key in layer if is_book or self._chooses(key)):
            costliest.exclude(key.node)
        for key in layers[-1]:
            if origin := self.contents.list_settled(key) if self._chooses(key) else key:
                costliest.follow(origin)
        while batch := sorted(costliest.take(_BATCH)):
            for key, after in self._settle(batch, None).items():
                costliest.follow(key if is_book else after, key.node)
            self._on_progress("costliest", wanted - costliest.left, wanted)

    def _add_lines(self, keys: list[TableKey]) -> None:
        """The latest first, so that a line can go on as that of the position after its move."""
        keys.sort(key=lambda key: (-key.stones, -key.passes))
        for done, key in enumerate(keys):
            self._on_progress("lines", done, len(keys))
            margins, move = self.contents.settled[key.node]
            if margins.score is not None and move is not None and key.node not in self.lines:
                after = key.position(self._start).play(move)
                self.lines[key.node] = [move, *self._line_from(after)]

    def _line_from(self, position: Position) -> Sequence[Move]:
        key, symmetry = folded(position)
        if line := self.lines.get(key.node):
            return turned_moves(line, symmetry.back)
        return self._settler.line_from(position)
