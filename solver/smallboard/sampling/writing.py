"""Writes a scored sample as arrays or as rows."""

import zipfile
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from smallboard.errors import OptionError
from smallboard.games.grid import Cell, Size
from smallboard.games.move import Move
from smallboard.sampling.children import Moves
from smallboard.sampling.drawing import Drawn
from smallboard.sampling.recipe import Recipe
from smallboard.sampling.sifting import Solutions
from smallboard.saving import OnProgress
from smallboard.tables.batch import Batch, notation_of
from smallboard.tables.row_files import WRITERS, Columns, check_rows_format

_POSITIONS_PER_CHUNK = 2048


class Sample(NamedTuple):
    recipe: Recipe
    drawn: Drawn
    scores: NDArray[np.int8]
    moves: Moves | None
    move_scores: NDArray[np.int8]
    """Only with `moves`."""
    solutions: Solutions | None


def check_format(output: Path) -> None:
    """Call this before long work, so that a bad name or a missing library does not waste it."""
    if (suffix := output.suffix.lower()) in WRITERS:
        check_rows_format(output)
    elif suffix != ".npz":
        raise OptionError(
            f"cannot tell the format of {output}: end it in .npz, {', '.join(WRITERS)}"
        )


def write(file: BinaryIO, suffix: str, sample: Sample, on_progress: OnProgress) -> None:
    chunks = _chunks(sample.recipe.count, on_progress)
    if suffix.lower() == ".npz":
        _write_arrays(file, sample, chunks)
    else:
        WRITERS[suffix.lower()](file, (_columns(sample, rows) for rows in chunks))


def _chunks(count: int, on_progress: OnProgress) -> Iterator[slice]:
    for first in range(0, count, _POSITIONS_PER_CHUNK):
        on_progress("writing", first, count)
        yield slice(first, min(first + _POSITIONS_PER_CHUNK, count))


def _write_arrays(file: BinaryIO, sample: Sample, chunks: Iterable[slice]) -> None:
    arrays: dict[str, Any] = sample.drawn._asdict()
    arrays |= {"scores": sample.scores, "command": sample.recipe.command}
    arrays |= sample.solutions._asdict() if sample.solutions else {}
    if sample.moves is None:
        np.savez(file, **arrays)
        return
    np.savez(file, **arrays, move_offsets=sample.moves.offsets, move_scores=sample.move_scores)
    header = {"descr": "|i1", "fortran_order": False, "shape": (len(sample.move_scores), 3)}
    with zipfile.ZipFile(file, "a") as npz, npz.open("moves.npy", "w", force_zip64=True) as member:
        np.lib.format.write_array_header_1_0(member, header)
        for rows in chunks:
            member.write(sample.moves.children(rows).moves.tobytes())


def _columns(sample: Sample, rows: slice) -> Columns:
    """A row for each position, or for each move."""
    boards, sides, passes, plies = sample.drawn.part(rows)
    scores, start, moves = sample.scores[rows], sample.recipe.start, sample.moves
    rules = {"game": start.game.name, "drops": None, "slide": None, **start.game.options}
    columns: dict[str, list[Any]] = {
        **{name: [value] * len(scores) for name, value in rules.items()},
        "position": notation_of(Batch(boards, sides, scores, scores, passes)),
        "ply": plies.tolist(),
        "score": scores.tolist(),
    }
    if sample.solutions:
        solution, difficulty = (column[rows].tolist() for column in sample.solutions)
        columns["solution"] = [_notation(start.size, *move) for move in solution]
        columns["difficulty"] = difficulty
    if moves is None:
        return columns
    owners = np.repeat(np.arange(len(scores)), moves.counts[rows]).tolist()
    first, last = moves.offsets[[rows.start, rows.stop]]
    return {
        **{name: [column[owner] for owner in owners] for name, column in columns.items()},
        "move": [_notation(start.size, *move) for move in moves.children(rows).moves.tolist()],
        "move_score": sample.move_scores[first:last].tolist(),
    }


@cache
def _notation(size: Size, *indexes: int) -> str:
    width, height = size
    return str(Move(*(Cell(n % width, height - 1 - n // width) for n in indexes if n >= 0)))
