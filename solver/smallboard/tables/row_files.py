"""Writes rows as CSV, JSON Lines or Parquet, one chunk at a time."""

import csv
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from importlib import import_module
from io import StringIO
from pathlib import Path
from typing import BinaryIO

from smallboard.errors import OptionError, needing_extra
from smallboard.saving import OutputFile, writing

Columns = Mapping[str, Sequence[int | str | None]]
"""Some rows, by column."""

# Parquet needs a column's type even where all its values are null.
_NUMBER_COLUMNS = ("drops", "lower", "upper", "score", "ply", "move_score", "difficulty")


def check_rows_format(path: Path) -> None:
    """Call this before long work, so that a bad name or a missing library does not waste it."""
    if path.suffix.lower() not in WRITERS:
        raise OptionError(f"cannot tell the format of {path}: end it in {', '.join(WRITERS)}")
    if path.suffix.lower() == ".parquet":
        with needing_extra("parquet", "Parquet"):
            import_module("pyarrow")


def write_rows(output: OutputFile, chunks: Iterable[Columns]) -> None:
    """The suffix chooses the format. Every chunk has the same columns."""
    check_rows_format(output.path)
    with writing(output) as file:
        WRITERS[output.path.suffix.lower()](file, chunks)


def _write_csv(file: BinaryIO, chunks: Iterable[Columns]) -> None:
    for number, columns in enumerate(chunks):
        writer = csv.writer(text := StringIO(), lineterminator="\n")
        if number == 0:
            writer.writerow(columns)
        writer.writerows(zip(*columns.values(), strict=True))
        file.write(text.getvalue().encode())


def _write_json_lines(file: BinaryIO, chunks: Iterable[Columns]) -> None:
    for columns in chunks:
        for row in zip(*columns.values(), strict=True):
            file.write(f"{json.dumps(dict(zip(columns, row, strict=True)))}\n".encode())


def _write_parquet(file: BinaryIO, chunks: Iterable[Columns]) -> None:
    import pyarrow as pa  # type: ignore[import-untyped]
    import pyarrow.parquet as pq  # type: ignore[import-untyped]

    with ExitStack() as stack:
        for number, columns in enumerate(chunks):
            if number == 0:
                types = {n: pa.int16() if n in _NUMBER_COLUMNS else pa.string() for n in columns}
                writer = stack.enter_context(pq.ParquetWriter(file, pa.schema(types)))
            writer.write_table(pa.table(columns, writer.schema))


WRITERS: dict[str, Callable[[BinaryIO, Iterable[Columns]], None]] = {
    ".csv": _write_csv,
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
}
