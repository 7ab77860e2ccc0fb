"""`table stats` against a plain walk of small boards."""

import json
from collections import Counter

import pytest

from smallboard import Ganymede, Side, Table, TableError, Wong
from smallboard.cli import main
from smallboard.tables.statistics import Statistics, statistics
from smallboard.tables.table import layout_of
from support import SLIDES, children, images, margin, minimax


def classes_within(start, plies=99):
    def least(position):
        return min(images(position), key=str)

    seen = layer = {start}
    for _ in range(plies):
        layer = set(map(least, {child for each in layer for child in children(each)})) - seen
        seen = seen | layer
    return seen


def is_zugzwang(position):
    placed = [-margin(child) for child in children(position) if not child.passes]
    return bool(placed) and max(placed) < margin(position)


def counted(positions, **more):
    return Statistics(
        reachable=len(positions),
        by_stones=Counter(len(each.black | each.white) for each in positions),
        by_score=Counter(map(minimax, positions)),
        **more,
    )


@pytest.mark.parametrize(
    ("slide", "size"), [*((slide, "4x2") for slide in SLIDES), ("required", "3x3")]
)
def test_a_complete_ganymede_table(slide, size, built):
    table, reachable = built(Ganymede(slide), size), classes_within(Ganymede(slide).position(size))
    zugzwangs = [each.passes for each in reachable if is_zugzwang(each)]
    expected = counted(reachable, zugzwangs=len(zugzwangs), zugzwangs_after_a_pass=sum(zugzwangs))
    assert statistics(table) == expected
    assert expected.reachable < table.info.positions


def test_the_boards_above_have_zugzwangs_of_both_kinds(built):
    found = statistics(built(Ganymede(), "3x3"))
    assert 0 < found.zugzwangs_after_a_pass < found.zugzwangs


@pytest.mark.parametrize(("game", "plies"), [(Wong(), None), (Wong(), 2), (Ganymede(), 3)])
def test_all_of_any_other_table_is_reachable(game, plies, built):
    table, start = built(game, "3x3", plies), game.position("3x3")
    held = [each for each, _ in layout_of(table).rows()] if plies else classes_within(start)
    assert statistics(table) == counted(held)
    assert {min(images(each), key=str) for each in held} <= classes_within(start, (plies or 99) + 1)
    assert statistics(table).reachable == table.info.positions


def test_the_counts_do_not_depend_on_how_threads_share_the_rows(built, monkeypatch):
    table = built(Ganymede(), "4x4")
    whole = statistics(table, threads=1)
    monkeypatch.setattr("smallboard.tables.retrograde.sweeps._SLOTS_PER_TASK", 5000)
    assert statistics(table, threads=3) == whole


def test_bounds_are_counted_under_no_score():
    table = Table.open("wong-7x5-black.npz")
    assert table.info.strategy is Side.BLACK
    assert (statistics(table).by_score, statistics(table).unscored) == ({}, table.info.positions)


def test_an_impossible_margin_is_damage(built, rewritten):
    def plant(_header, blocks):
        blocks[0][len(blocks[0]) // 2] = 100

    with pytest.raises(TableError, match="out of range"):
        statistics(Table.open(rewritten(built(Wong(), "3x3"), plant, reseal=True)))


def test_the_command(capsys):
    assert main(["table", "stats", "ganymede-3x3-required.npz", "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert sum(record["by_score"].values()) == record["reachable"] < record["positions"]
    assert record["by_stones"]["0"] == 3  # the start, after one pass and after two
    assert main(["table", "stats", "ganymede-3x3-required.npz"]) == 0
    assert f"Reachable: {record['reachable']:,} " in capsys.readouterr().out
