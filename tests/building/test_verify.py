import dataclasses
import random
import re
from contextlib import nullcontext

import pytest

from smallboard import Ganymede, Side, Solver, Table, TableError, Wong
from smallboard.building.verifying.verifier import random_ending
from smallboard.building.verifying.verify import verify
from smallboard.games.notation import read_move
from smallboard.tables.coverage import Coverage
from smallboard.tables.entry import Bounds, TableKey
from smallboard.tables.formats import compact
from smallboard.tables.table import layout_of


def editing(name, fields):
    """A change that gives one entry of a table of text these fields."""

    def change(_header, blocks):
        line = re.compile(rb"(?m)^" + re.escape(name.encode()) + rb"\t.*")
        blocks[0], count = line.subn("\t".join((name, *fields)).encode(), blocks[0])
        assert count == 1

    return change


@pytest.mark.parametrize(
    ("game", "plies", "strategy"),
    [
        (Wong(), None, None),
        (Ganymede(), None, None),
        (Wong(), 2, None),
        (Ganymede(), 3, Side.WHITE),
    ],
)
def test_a_sound_table_passes_in_full(game, plies, strategy, built, searcher):
    table = built(game, "3x3", plies, strategy)
    report = verify(table, searcher, sample=None)
    assert report.entries == table.info.positions
    assert (report.edges > 0) == (plies is not None)
    assert report.searches >= report.edges
    assert report.endings > 0


def test_a_sample_is_seeded_and_spans_the_blocks(built, searcher, monkeypatch):
    table, seen = built(Wong(), "4x4"), []
    monkeypatch.setattr(
        "smallboard.building.verifying.verifier.Verifier.check_children",
        lambda _self, position, _entry: not seen.append(position),
    )
    for seed in (1, 1, 2):
        assert verify(table, searcher, sample=40, seed=seed).entries == 40
    assert seen[:40] == seen[40:80] != seen[80:]
    assert len({len(position.black) for position in seen}) > 3


def test_catches_every_wrong_margin_planted_in_a_complete_table(built, searcher, rewritten):
    table = built(Ganymede(), "3x2")
    block = layout_of(table).archive.block(0)
    slots = [slot for slot in range(len(block) // 2) if block[slot] & 3]
    assert len(slots) > 20
    for slot in slots:

        def plant(_header, blocks, slot=slot):
            blocks[0][len(block) // 2 + slot] ^= 1

        with pytest.raises(TableError, match=r"changed\.npz is wrong at"):
            verify(Table.open(rewritten(table, plant, reseal=True)), searcher, sample=None)


def test_catches_a_position_missing_from_a_complete_table(built, searcher, rewritten):
    def remove(header, blocks):
        header["content"]["positions"] -= blocks[0][1].bit_count()
        blocks[0][1] = 0

    path = rewritten(built(Ganymede(), "3x2"), remove, reseal=True)
    with pytest.raises(TableError, match="lacks this position"):
        verify(Table.open(path), searcher, sample=None)


@pytest.mark.parametrize(
    ("plies", "fields", "cause"),
    [
        (1, ("2", "2", "", ""), "it says 2, but its children give 3"),
        (1, ("3", "3", "a1", ""), "gives as best is not"),
        (1, ("3", "3", "b2", "b2 b2"), "b2 is taken"),
        (0, ("2", "2", "", "b2"), "it says 2, but a search gives"),
        (0, ("4", "9", "", "b2"), "it says 4 to 9, but a search gives"),
        (0, ("3", "9", "", "a1"), "a search gives"),
        (0, ("3", "3", "a1", "b2"), "a search gives"),
        (0, ("3", "3", "b2", "b2 a1 b1 c3"), "a search gives"),
    ],
)
def test_catches_a_wrong_entry_in_a_table_of_text(
    plies, fields, cause, as_text, searcher, rewritten
):
    path = rewritten(as_text(Wong(), "3x3", plies), editing(".../.../... x", fields), reseal=True)
    with pytest.raises(TableError, match=cause):
        verify(Table.open(path), searcher, sample=None)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (None, None),
        ("b2 b2", "b2 is taken"),
        ("b2 a2 a1 c2", "a search gives"),
    ],
)
def test_in_format_2_a_line_keeps_within_the_bounds(line, cause, searcher, as_text, rewritten):
    start = Wong().position("3x3")
    fields = "3", "9", "", line or " ".join(map(str, searcher.solve(start).line))
    table = as_text(Wong(), "3x3", 0, Side.BLACK, version=2)
    path = rewritten(table, editing(str(start), fields), reseal=True)
    with pytest.raises(TableError, match=cause) if cause else nullcontext():
        assert verify(Table.open(path), searcher, sample=None).searches == 1


@pytest.mark.parametrize("check", [False, True])
@pytest.mark.parametrize(
    ("margins", "move", "line", "cause"),
    [
        ((2, 2), "b2", None, "a search gives"),
        ((4, 9), "b2", None, "a search gives"),
        ((3, 9), "a1", None, "a search gives"),
        ((3, 3), "a1", "b2", "a search gives"),
        ((3, 3), "b2", "b2 a1 b1 c3", "a search gives"),
        ((3, 3), "b2", "b2 b2", "b2 is taken"),
        ((3, 9), "pass", None, "pass is illegal"),
        ((3, 9), None, None, "no move that secures"),
    ],
)
def test_catches_a_wrong_row(margins, move, line, cause, check, searcher, tmp_path):
    start, path = Wong().position("3x3"), tmp_path / "table.npz"
    key = TableKey.of(start)
    lines = {key.node: list(map(read_move, line.split()))} if line else {}
    row = key, Bounds(*margins), move and read_move(move)
    compact.write(path, Coverage(start.game, start.size, 0), "", [row], lines)
    with pytest.raises(TableError, match=cause):
        verify(Table.open(path), searcher, sample=None, check=check)


def test_minimax_stays_small_where_a_pass_would_open_a_big_game(searcher):
    position = Ganymede().position("x..../...../...../...../..... o")
    for seed in range(3):
        ending, score = random_ending(position, random.Random(seed))
        assert not ending.is_over
        assert searcher.solve(ending, line=False).score == score


def test_catches_a_search_that_disagrees_with_minimax(built, searcher, monkeypatch):
    def too_high(*arguments, solve=Solver.solve, **options):
        answer = solve(*arguments, **options)
        return dataclasses.replace(answer, lower=answer.lower + 1, upper=answer.upper + 1)

    table = built(Wong(), "3x3")
    monkeypatch.setattr(Solver, "solve", too_high)
    with pytest.raises(RuntimeError, match="minimax"):
        verify(table, searcher, sample=10)


@pytest.mark.parametrize(
    ("block", "plies", "cause"),
    [
        (b".../.../..x o\t-5\t-5\t\t\n.../.../... x\t5\t5\t\tb2", 1, "unreadable"),
        (b".../.../... x\t3\t3\t\tb2\r.../.../... x\t5\t5\t\tb2\n", 0, "unreadable"),
        (b".../.../... x\t3\t9\t\tb2 a1\n", 0, "best play without a score"),
        (b".../.../... x\t3\t9\ta1\tb2\n", 0, "best play without a score"),
        (b".../.../... x\t3\t9\t\t\n", 0, "no move that secures"),
        (b".../.../... x\t3\t9\t\tb2\n", 1, "lacks this position"),
    ],
)
def test_no_claim_escapes_the_full_check(block, plies, cause, as_text, rewritten, searcher):
    def plant(header, blocks):
        blocks[0][:], header["content"]["plies"] = block, plies

    path = rewritten(as_text(Wong(), "3x3", 0), plant, reseal=True)
    with pytest.raises(TableError, match=cause):
        verify(Table.open(path), searcher, sample=None)
