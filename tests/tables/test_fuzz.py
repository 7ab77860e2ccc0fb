"""Fuzzes the reader of tables."""

import pytest

from smallboard import Ganymede, Solver, Table, TableError, Wong
from smallboard.tables.export import export
from support.fuzzing import cases, damaged

PIECES = [bytes([byte]) for byte in b"\0\1\x3f\x7f\x80\xff\t\n /.xoX-,0129az"] + [b"pass"]
VALUES = [
    None,
    True,
    -1,
    0,
    2,
    10**30,
    1.5,
    "",
    "3",
    "3X3",
    "2x2",
    "x",
    "wong",
    "black",
    [],
    [1],
    {},
]
KINDS = [(Wong(), None), (Wong(), 2), (Ganymede(), None), (Ganymede(), 2)]


def contents(path):
    table = Table.open(path)
    arrays = [array.tobytes() for batch in table.batches() for array in batch]
    return table.info.game, table.info.size, arrays


@pytest.mark.parametrize(("game", "plies"), KINDS)
def test_a_damaged_file_is_refused_or_says_the_same(game, plies, built, tmp_path):
    table, path = built(game, "3x3", plies), tmp_path / "damaged.npz"
    whole, original, refused = table.path.read_bytes(), contents(table.path), 0
    for rng in cases(150):
        path.write_bytes(damaged(whole, PIECES, rng))
        try:
            assert contents(path) == original
        except TableError:
            refused += 1
    assert refused


@pytest.mark.parametrize(("game", "plies"), KINDS)
def test_damage_beneath_sound_checksums_raises_only_a_table_error(
    game, plies, built, rewritten, tmp_path
):
    """As from a faulty writer. Only `table verify` can tell whether such scores are right."""
    table, refused = built(game, "3x3", plies), 0
    for rng in cases(40):

        def change(header, blocks, rng=rng):
            content, kind = header["content"], rng.random()
            if kind < 0.3:
                content[rng.choice(sorted(content))] = rng.choice(VALUES)
            elif kind < 0.6:
                blocks[0] = bytearray(damaged(bytes(blocks[0]), PIECES, rng))
            else:
                blocks[0][rng.randrange(len(blocks[0]))] = rng.choice(PIECES)[0]

        try:
            changed = Table.open(rewritten(table, change, reseal=True))
            export(changed, tmp_path / "rows.csv")
            solver = Solver(tables=[changed], threads=1, memory="1M")
            solver.analyze(game.position("3x3"))
        except TableError:
            refused += 1
    assert refused
