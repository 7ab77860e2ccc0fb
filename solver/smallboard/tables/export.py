"""Writes a table as rows, one batch at a time."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from smallboard.games.grid import Size, cells, symmetries
from smallboard.games.move import Move
from smallboard.games.position import Position
from smallboard.saving import OnProgress, OutputFile
from smallboard.tables.batch import Batch, notation_of, part_of
from smallboard.tables.entry import Bounds, for_side
from smallboard.tables.formats.complete import Complete
from smallboard.tables.formats.listing import Listing
from smallboard.tables.formats.orientation import class_of
from smallboard.tables.row_files import Columns, check_rows_format, write_rows
from smallboard.tables.table import Table, layout_of

_ROWS_PER_BATCH = 1 << 16


def export(
    table: Table,
    output: Path,
    *,
    unfold: bool = False,
    force: bool = False,
    on_progress: OnProgress = lambda *_: None,
) -> None:
    """`unfold` writes every member of each symmetric class, and a column that names the class."""
    check_rows_format(output)
    file = OutputFile(output, force=force)
    file.check(inputs=[table.path])
    write_rows(file, _chunks(table, unfold, on_progress))


def _chunks(table: Table, unfold: bool, on_progress: OnProgress) -> Iterator[Columns]:
    info, layout, done = table.info, layout_of(table), 0
    plies = layout.plies() if isinstance(layout, Listing) else {}
    for batch in table.batches(_ROWS_PER_BATCH // 8 if unfold else _ROWS_PER_BATCH):
        on_progress("positions", done, info.positions)
        done += len(batch.sides)
        rows, canonical = batch, {}
        if unfold:
            names = notation_of(batch)
            rows, classes = _unfolded(batch, info.size)
            canonical["canonical"] = [names[number] for number in classes.tolist()]
        if isinstance(layout, Complete):
            yield {**_columns(table, rows), "best_moves": layout.best_moves(rows), **canonical}
        else:
            assert isinstance(layout, Listing)
            columns, best_moves, depths, securing_moves = _columns(table, rows), [], [], []
            for position in map(layout.position, notation_of(rows)):
                entry, ply = layout.held(position), plies.get(class_of(position))
                best = {*entry.best_moves}
                if ply is not None and ply != info.plies and entry.bounds.score is not None:
                    best.update(_keeping(table, position, entry.bounds))
                best_moves.append(" ".join(sorted(map(str, best))))
                depths.append(ply)
                securing_moves.append(str(entry.line[0]) if entry.line else None)
            yield {
                **columns,
                "best_moves": best_moves,
                **canonical,
                "ply": depths,
                "securing_move": securing_moves,
            }


def _keeping(table: Table, position: Position, score: Bounds) -> Iterator[Move]:
    """The moves that the table shows to keep a position's score."""
    side = position.to_move
    for move in position.moves():
        after = table.lookup(position.game.after(position, move))
        if after and for_side(side, after).lower == for_side(side, score).lower:
            yield move


def _columns(table: Table, batch: Batch) -> Columns:
    game, count = table.info.game, len(batch.sides)
    lowers, uppers = batch.lower.tolist(), batch.upper.tolist()
    return {
        "game": [game.name] * count,
        **{option: [game.options.get(option)] * count for option in ("drops", "slide")},
        "position": notation_of(batch),
        "lower": lowers,
        "upper": uppers,
        "score": [low if low == high else None for low, high in zip(lowers, uppers, strict=True)],
    }


def _unfolded(batch: Batch, size: Size) -> tuple[Batch, NDArray[np.intp]]:
    """The distinct images of the positions, and for each the index of its original."""
    turns = [[cells(size).index(turn[cell]) for cell in cells(size)] for turn in symmetries(size)]
    images = batch.boards.reshape(len(batch.sides), -1)[:, turns]
    is_new = [
        (images[:, :turn] != images[:, [turn]]).any(axis=2).all(axis=1)
        for turn in range(len(turns))
    ]
    classes, kept = np.nonzero(np.transpose(is_new))
    boards = images[classes, kept].reshape(-1, size.height, size.width)
    return part_of(batch, classes)._replace(boards=boards), classes
