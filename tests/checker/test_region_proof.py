"""Each step of the proof of the region lemma in docs/internals/lemmas.md, on seeded endgames.

test_regions.py shows that the checker's bound is the one that is defined there.
"""

import math
from collections import defaultdict
from functools import cache

import pytest

from support.checker.encoding import Rules
from support.checker.regions import TAXES, Definition, endgames

on_each_board = pytest.mark.parametrize(
    ("rules", "empties"), [(Rules(0, 4, 4, 1), 7), (Rules(0, 6, 3, 1), 8)], ids=["4x4", "6x3"]
)
COUNT = 30


def cases(rules, empties):
    for (prover, opponent, prover_moves), held_sets in endgames(rules, empties, COUNT):
        for held in held_sets[::3]:
            bound = Definition(rules, held)
            yield bound, bound.cells_in(prover), bound.cells_in(opponent), prover_moves


def generations(bound, root):
    """Every (split, region of it, split after a move there) that descends from the root."""
    splits = [root]
    for split in splits:
        for region in split.regions:
            children = [bound.after_option(region, cell) for cell in bound.options(region)]
            children += [bound.after_threat(region, c) for c in bound.threats(region) - bound.held]
            for child in children:
                yield split, region, child
                if child not in splits:
                    splits.append(child)


@on_each_board
def test_a_later_split_finds_nothing_new(rules, empties):
    shrunk = 0
    for bound, prover, opponent, _ in cases(rules, empties):
        for parent, region, child in generations(bound, bound.root(prover, opponent)):
            assert child.contested <= parent.contested
            assert child.needed <= parent.needed
            for part in child.regions:
                assert part.provers_cells <= region.provers_cells
                assert part.opponents_cells <= region.opponents_cells
            shrunk += bool(child.idle & parent.needed)
    assert shrunk


def play_every_line(bound, prover, opponent, tax, prover_moves):
    """Follows the strategy on the real board, against an opponent who may even pass at will.

    The fight is a split, with the credited cells as its idle ones. Gives how many moves were made
    outside its regions.
    """
    root = bound.root(prover, opponent)
    value = bound.promise(root, tax, prover_moves)

    def after(fight, region, child, *played):
        regions = (*(each for each in fight.regions if each != region), *child.regions)
        return fight._replace(idle=fight.idle.union(child.idle, played), regions=regions)

    @cache
    def provers_turn(own, other, fight, tax):
        promise = bound.first(fight, tax)
        assert promise >= value
        for region in fight.regions:
            if bound.total(fight.idle, fight.regions, tax, region) == promise:
                cell = max(bound.options(region), key=lambda each: bound.gain(region, each, tax))
                assert bound.playable({cell} - own - other, own)
                fight = after(fight, region, bound.after_option(region, cell), cell)
                return opponents_turn(own | {cell}, other, fight, tax, False)
        if tax:
            return provers_turn(own, other, fight, tax - 1)
        return opponents_turn(own, other, fight, tax, True)

    def opponents_turn(own, other, fight, tax, passed):
        assert bound.promise(fight, tax, False) >= value
        elsewhere = 0
        for cell in bound.playable(bound.board - own - other, other):
            assert cell not in bound.held | fight.idle
            region = next((each for each in fight.regions if cell in each.cells), None)
            assert not region or cell in bound.threats(region)
            then = after(fight, region, bound.after_threat(region, cell)) if region else fight
            elsewhere += (not region) + provers_turn(own, other | {cell}, then, tax)
        if not passed:
            return elsewhere + provers_turn(own, other, fight, tax)
        assert bound.worth(fight.idle) >= value
        assert bound.fill(own, fight.idle - own) == fight.idle - own
        return elsewhere

    if value == -math.inf:
        return 0
    if prover_moves:
        return provers_turn(prover, opponent, root, tax)
    return opponents_turn(prover, opponent, root, tax, False)


@on_each_board
def test_the_strategy_is_legal_and_keeps_its_promise(rules, empties):
    assert sum(
        play_every_line(bound, prover, opponent, tax, prover_moves)
        for bound, prover, opponent, prover_moves in cases(rules, empties)
        for tax in TAXES
    )


def key_of(bound, region, counts):
    """`counts` says how the stones beside a cell are told apart: none, one, and two or more."""
    shares = (region.provers_cells, region.prover), (region.opponents_cells, region.opponent)
    return bound.held & region.cells, *(
        frozenset((cell, counts[min(len(bound.near[cell] & stones), 2)]) for cell in cells)
        for cells, stones in shares
    )


def test_the_key_is_enough_and_one_that_omits_single_stones_is_not():
    whole, coarse = defaultdict(set), defaultdict(set)
    for bound, prover, opponent, _ in cases(Rules(0, 4, 4, 1), 7):
        for _, region, _ in generations(bound, bound.root(prover, opponent)):
            values = str(bound.values(region))
            whole[key_of(bound, region, (0, 1, 2))].add(values)
            coarse[key_of(bound, region, (0, 0, 2))].add(values)
    assert max(map(len, whole.values())) == 1
    assert max(map(len, coarse.values())) > 1
