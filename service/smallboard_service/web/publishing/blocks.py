"""Cuts a table into files that a browser can fetch one at a time."""

import gzip
import json
import struct
import zipfile
from bisect import bisect_left
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import numpy as np

from smallboard import Move, Table
from smallboard.tables.entry import for_side
from smallboard.tables.formats import compact
from smallboard.tables.formats.archive import Archive
from smallboard.tables.formats.orientation import class_of
from smallboard.tables.formats.text import Text
from smallboard.tables.retrograde import bulk
from smallboard.tables.retrograde.rules import rules_for
from smallboard.tables.retrograde.slots import Slots
from smallboard.tables.table import layout_of

_GZIP_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"
_ZIP_HEADER = struct.Struct("<26xHH")  # the lengths of the two fields that follow it
# The page counts slots for up to a step of sets of stones, so this trades its time for bytes.
_LEAST_STEP, _MOST_STEPS = 1 << 12, 1 << 10


def write_blocks(table: Table, site: Path) -> str:
    """Returns their folder. It is named after its content, so that no cache can mix two tables."""
    layout = layout_of(table)
    if not isinstance(layout, Text):
        return _write(layout.archive, site)
    with TemporaryDirectory() as scratch:
        _rewrite(layout, path := Path(scratch, "table.npz"))
        return _write(Archive(path), site)


def _write(archive: Archive, site: Path) -> str:
    name = f"blocks/{archive.checksum[:16]}"
    (folder := site / name).mkdir(parents=True, exist_ok=True)
    with archive.path.open("rb") as file, zipfile.ZipFile(file) as members:
        for number in range(archive.block_count):
            member = members.getinfo(f"block{number}.npy")
            (folder / f"{number}.bin").write_bytes(_as_gzip(file, member))
    index = _slots(archive) if archive.coverage.plies is None else _keys(archive)
    (folder / "index.json").write_text(json.dumps(index, separators=(",", ":")))
    return name


def _as_gzip(file: BinaryIO, member: zipfile.ZipInfo) -> bytes:
    """Zip and gzip wrap the same stream and the same CRC, so nothing is compressed again."""
    file.seek(member.header_offset)
    file.read(sum(_ZIP_HEADER.unpack(file.read(_ZIP_HEADER.size))))
    data = file.read(member.compress_size)
    if member.compress_type == zipfile.ZIP_STORED:
        return gzip.compress(data, mtime=0)
    return _GZIP_HEADER + data + struct.pack("<II", member.CRC, member.file_size)


def _keys(archive: Archive) -> dict[str, object]:
    most_stones, lines = archive.content["most_stones"], sorted(archive.content["lines"])
    return {"firsts": archive.firsts, "most_stones": most_stones, "lines": lines}


def _slots(archive: Archive) -> dict[str, object]:
    """How many slots come before every so many sets of the mover's stones."""
    game, size = archive.coverage.game, archive.coverage.size
    slots = Slots(rules_for(game, size))
    passes, margins = np.zeros(1, np.uint8), np.zeros(1, np.int8)
    movers, others = np.zeros((2, 1), np.uint32)

    def mover_in(slot: int) -> int:
        bulk.unpack(slots, np.array([slot], np.int64), passes, margins, movers, others)
        return int(movers[0])

    step = max(_LEAST_STEP, 2**size.area // _MOST_STEPS)
    sets = range(0, 2**size.area, step)
    return {"step": step, "slots": [bisect_left(range(slots.total), s, key=mover_in) for s in sets]}


def _rewrite(layout: Text, path: Path) -> None:
    """In the present format, so that the page need read no other. Such tables are small."""
    rows: dict[tuple[int, int, int], compact.StoredRow] = {}
    lines: dict[tuple[int, int, int], tuple[Move, ...]] = {}
    for position, _ in layout.rows():
        key = class_of(position)
        bounds, _, line = layout.held(key.position(position))
        margins = for_side(key.side, bounds)
        # A row names no colour, so two entries may share one.
        if key.node not in rows or bounds.score is not None:
            rows[key.node] = key, margins, line[0] if line else None
            if bounds.score is not None and line:
                lines[key.node] = line
    compact.write(path, layout.coverage, layout.archive.command, rows.values(), lines)
