"""Reads the positions that a sample must leave out.

Whatever cannot be read is an error, as a position that was skipped could leak into the sample.
"""

import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from smallboard import engine
from smallboard.errors import InputError, MissingExtraError, needing_extra
from smallboard.files.given import Given
from smallboard.files.reading import read_rows
from smallboard.files.rows import COLUMNS, BadRow, Row, column_name
from smallboard.games import game_named
from smallboard.games.grid import Size
from smallboard.games.position import Game, Position
from smallboard.sampling.classes import classes_of
from smallboard.saving import OnProgress
from smallboard.solving.many.arrays import checked_batch

Positions = tuple[NDArray[np.int8], NDArray[np.int8], NDArray[np.int8]]
"""Boards, sides and passes."""

_ARRAYS = ("boards", "sides", "passes")
_ROWS_PER_CHUNK = 4096
_HINT_FOR_OTHER_COMMANDS = ", or its encoding needs naming with --encoding"
_RULES = re.compile(r"smallboard sample (\w+) \w+(?: --drops ([0-9]{1,2})| --slide (\S+))?")


def excluded_classes(paths: Iterable[Path], start: Position, on_progress: OnProgress) -> set[bytes]:
    """A position counts whatever its rule options, but not in another game or on another board."""
    game, classes = engine.game_for(start), set[bytes]()
    for path in paths:
        try:
            for positions in _positions_in(path, start):
                classes.update(classes_of(game, *positions))
                on_progress("excluding", len(classes), 0)  # of a total that is not known
        except OSError as error:
            raise InputError(f"--exclude {path}: {error.strerror or error}") from None
        except MissingExtraError:
            raise
        except InputError as error:
            cause = str(error).removesuffix(_HINT_FOR_OTHER_COMMANDS)
            raise InputError(f"--exclude {path}: {cause}") from None
    return classes


def _positions_in(path: Path, start: Position) -> Iterator[Positions]:
    suffix = path.suffix.lower()
    if suffix == ".npz":
        chunks: Iterable[Positions] = [_of_arrays(path, start)]
    elif suffix == ".parquet":
        chunks = _of_rows(_parquet_rows(path), "row", start)
    else:
        chunks = _of_rows(_text_rows(path), "line", start)
    count = 0
    for chunk in chunks:
        count += len(chunk[0])
        yield chunk
    if not count:
        raise InputError("the file holds no position")


def _of_arrays(path: Path, start: Position) -> Positions:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as npz:
            arrays = {name: npz[name] for name in (*_ARRAYS, "command") if name in npz}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise InputError("the file is damaged, or does not hold plain NumPy arrays") from None
    if missing := [name for name in _ARRAYS if name not in arrays]:
        raise InputError(f"the file is not a sample: it has no array named {missing[0]}")
    game = start.game
    if rules := _RULES.match(str(arrays.get("command"))):
        game = game_named(rules[1], drops=rules[2] and int(rules[2]), slide=rules[3])
    own, batch = checked_batch(game, *(arrays[name] for name in _ARRAYS))
    _check_board(own.game, own.size, start)
    return np.ascontiguousarray(_upright(batch.boards, start)), batch.sides, batch.passes


def _of_rows(rows: Iterable[Row | BadRow], unit: str, start: Position) -> Iterator[Positions]:
    by_itself, by_the_sample = Given(), Given(start.game.name, start.game.options)

    def position_of(row: Row | BadRow) -> Position:
        names_game = isinstance(row, Row) and row.fields.get("game")
        read = (by_itself if names_game else by_the_sample).read(row)
        if isinstance(read, BadRow):
            raise InputError(f"{unit} {row.line}: {read.cause}")
        _check_board(read.position.game, read.position.size, start, f"{unit} {row.line}")
        return read.position

    # With --every-move, a position has a run of rows.
    runs = groupby(rows, lambda row: isinstance(row, Row) and row.fields)
    positions = (position_of(next(run)) for _, run in runs)
    while chunk := list(islice(positions, _ROWS_PER_CHUNK)):
        yield (
            np.array([_upright(position.board, start) for position in chunk]),
            np.array([position.to_move.sign for position in chunk], np.int8),
            np.array([position.passes for position in chunk], np.int8),
        )


def _text_rows(path: Path) -> Iterator[Row | BadRow]:
    with path.open("rb") as file:
        yield from read_rows(file)


def _parquet_rows(path: Path) -> Iterator[Row]:
    with needing_extra("parquet", "Parquet"):
        import pyarrow as pa  # type: ignore[import-untyped]
        import pyarrow.parquet as pq  # type: ignore[import-untyped]

    try:
        with path.open("rb") as file:
            table = pq.ParquetFile(file)
            names = [name for name in table.schema_arrow.names if column_name(name) in COLUMNS]
            batches = table.iter_batches(_ROWS_PER_CHUNK, columns=names)
            for number, row in enumerate((r for b in batches for r in b.to_pylist()), 1):
                cells = [(column_name(k), "" if v is None else str(v)) for k, v in row.items()]
                yield Row.of(number, cells, None)
    except pa.ArrowException:
        raise InputError("the file is damaged, or is not in Parquet") from None


def _check_board(game: Game, size: Size, start: Position, what: str = "the file") -> None:
    if game.name != start.game.name or sorted(size) != sorted(start.size):
        raise InputError(
            f"{what} is of {game.name} {size}, and this sample of {start.game.name} {start.size}: "
            "name a sample of the same game and size"
        )


def _upright(boards: NDArray[np.int8], start: Position) -> NDArray[np.int8]:
    """A board of 4x5 is one of 5x4 on its side."""
    return boards if boards.shape[-1] == start.size.width else boards.swapaxes(-1, -2)
