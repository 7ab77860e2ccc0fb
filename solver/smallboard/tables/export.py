"""Writes a table as CSV, JSON Lines or Parquet, one batch at a time."""

import csv
import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from smallboard.errors import OptionError
from smallboard.extras import needing_extra
from smallboard.games.grid import Size, cells, symmetries
from smallboard.saving import OnProgress, check_output, put_in_place
from smallboard.tables.batch import Batch, notation_of, part_of
from smallboard.tables.table import Table

_ROWS_PER_BATCH = 1 << 16
_NUMBER_COLUMNS = ("drops", "lower", "upper", "score")

_Columns = dict[str, Sequence[int | str | None]]


def export(
    table: Table, output: Path, *, unfold: bool = False, on_progress: OnProgress = lambda *_: None
) -> None:
    """`unfold` writes every member of each symmetric class, and a column that names the class."""
    write = _WRITERS.get(output.suffix.lower())
    if write is None:
        raise OptionError(f"cannot tell the format of {output}: end it in {', '.join(_WRITERS)}")
    check_output(output)
    if output.exists() and output.samefile(table.path):
        raise OptionError(f"the output {output} is the table itself: choose another name")
    draft = output.with_name(f"{output.name}.{os.getpid()}.partial")
    try:
        write(draft, _chunks(table, unfold, on_progress))
        put_in_place(draft, output)
    finally:
        draft.unlink(missing_ok=True)


def _chunks(table: Table, unfold: bool, on_progress: OnProgress) -> Iterator[_Columns]:
    info, done = table.info, 0
    for batch in table.batches(_ROWS_PER_BATCH // 8 if unfold else _ROWS_PER_BATCH):
        on_progress("positions", done, info.positions)
        done += len(batch.sides)
        if unfold:
            names = notation_of(batch)
            images, classes = _unfolded(batch, info.size)
            yield _columns(table, images) | {"canonical": [names[n] for n in classes.tolist()]}
        else:
            yield _columns(table, batch)


def _columns(table: Table, batch: Batch) -> _Columns:
    game, count = table.info.game, len(batch.sides)
    lowers, uppers = batch.lower.tolist(), batch.upper.tolist()
    return {
        "game": [game.name] * count,
        **{option: [game.options.get(option)] * count for option in ("drops", "slide")},
        "position": notation_of(batch),
        "lower": lowers,
        "upper": uppers,
        "score": [low if low == high else None for low, high in zip(lowers, uppers, strict=True)],
        "best_moves": table._layout.best_moves(batch),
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


def _write_csv(path: Path, chunks: Iterable[_Columns]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        for number, columns in enumerate(chunks):
            if number == 0:
                writer.writerow(columns)
            writer.writerows(zip(*columns.values(), strict=True))


def _write_json_lines(path: Path, chunks: Iterable[_Columns]) -> None:
    with path.open("w") as file:
        for columns in chunks:
            for row in zip(*columns.values(), strict=True):
                file.write(json.dumps(dict(zip(columns, row, strict=True))) + "\n")


def _write_parquet(path: Path, chunks: Iterable[_Columns]) -> None:
    with needing_extra("parquet", "Parquet"):
        import pyarrow as pa  # type: ignore[import-untyped]
        import pyarrow.parquet as pq  # type: ignore[import-untyped]

    with ExitStack() as stack:
        for number, columns in enumerate(chunks):
            if number == 0:
                types = {n: pa.int16() if n in _NUMBER_COLUMNS else pa.string() for n in columns}
                writer = stack.enter_context(pq.ParquetWriter(path, pa.schema(types)))
            writer.write_table(pa.table(columns, writer.schema))


_WRITERS: dict[str, Callable[[Path, Iterable[_Columns]], None]] = {
    ".csv": _write_csv,
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
}
