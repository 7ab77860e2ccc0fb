"""Fixtures that build tables, and that spoil them."""

import hashlib
import json
from dataclasses import replace

import numpy as np
import pytest

from smallboard import Solver, Table
from smallboard.building.claims import Claims
from smallboard.building.listing import build_listing
from smallboard.building.retrograde import build_complete
from smallboard.tables.coverage import Coverage
from smallboard.tables.entry import Bounds, for_side
from smallboard.tables.formats import archive, compact
from smallboard.tables.formats.orientation import class_of
from smallboard.tables.table import layout_of
from support import images


def claims_of(table):
    layout = layout_of(table)
    claims = Claims(layout.archive)
    for row in layout.rows():
        claims.add(*row)
    return claims.in_order()


def with_wrong_entry(table, wrong, folder):
    """A copy of a book whose score for the key `wrong`, if any, is off by one.

    Only the start keeps its move, or the other entries' lines would give the fault away.
    """
    layout, rows, path = layout_of(table), [], folder / "wrong.npz"
    for position, entry in layout.rows():
        key, area = class_of(position), position.size.area
        lower, upper = for_side(key.side, entry.bounds)
        step = (wrong is not None and key.node == wrong.node) * (1 if upper < area else -1)
        is_start = position == layout.archive.start
        rows.append((key, Bounds(lower + step, upper + step), entry.line[0] if is_start else None))
    compact.write(path, replace(layout.coverage, plies=0), "", rows, {})
    return Table.open(path)


@pytest.fixture(scope="session")
def searcher():
    return Solver(tables=[], threads=1, memory="64M")


@pytest.fixture(scope="session")
def built(tmp_path_factory, searcher):
    """Builds a table, once for all the tests."""
    tables = {}

    def build(game, size, plies=None, strategy=None, costliest=0):
        start = game.position(size)
        coverage = Coverage(start.game, start.size, plies, strategy, costliest)
        if coverage not in tables:
            path = tmp_path_factory.mktemp("built") / "table.npz"
            if plies is None:
                build_complete(coverage, path)
            else:
                build_listing(coverage, path, searcher)
            tables[coverage] = Table.open(path)
        return tables[coverage]

    return build


@pytest.fixture
def as_text(built, tmp_path):
    """Builds a book or a strategy, and writes it as formats 1 and 2 had it."""

    def build(game, size, plies, strategy=None, version=1):
        table, lines = built(game, size, plies, strategy), []
        layout, start = layout_of(table), game.position(size)
        for key in layout.plies():
            position = start.game.position(min(map(str, images(key.position(start)))))
            bounds, *moves = layout.held(position)
            fields = (position, *bounds, *(" ".join(map(str, each)) for each in moves))
            lines.append("\t".join(map(str, fields)) + "\n")
        path, block = tmp_path / f"text-{plies}.npz", "".join(sorted(lines)).encode()
        firsts = {"firsts": [str(start)]}
        archive.write(path, layout.coverage, "", len(lines), [block], version, firsts)
        return Table.open(path)

    return build


@pytest.fixture
def rewritten(tmp_path):
    """Copies a table with changes, by NumPy and the specification alone. Returns the path.

    `change(header, blocks)` edits in place; `reseal` then makes every checksum right again.
    """

    def rewrite(table, change, *, reseal):
        with np.load(table.path) as file:
            header = json.loads(file["header"].tobytes())
            blocks = [bytearray(file[f"block{n}"]) for n in range(len(file.files) - 1)]
        change(header, blocks)
        if reseal:
            header["content"]["blocks"] = [hashlib.sha256(block).hexdigest() for block in blocks]
            content = json.dumps(header["content"], sort_keys=True, separators=(",", ":"))
            header["checksum"] = hashlib.sha256(content.encode()).hexdigest()
        members = {f"block{n}": block for n, block in enumerate(blocks)}
        members["header"] = json.dumps(header).encode()
        path = tmp_path / "changed.npz"
        np.savez_compressed(path, **{k: np.frombuffer(v, np.uint8) for k, v in members.items()})
        return path

    return rewrite
