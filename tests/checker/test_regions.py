"""Held sets: their bound against plain minimax and against its definition, and their refusals."""

import ctypes
import math
import random
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

from smallboard import Wong
from smallboard_check import PROGRAM
from support.checker.building import SOURCE, build
from support.checker.encoding import (
    Claim,
    Derivation,
    Fact,
    Keep,
    Rules,
    fact_of,
    held_items,
    write,
)

HERE = Path(__file__).parent
NO_BOUND = -998
TAXES = range(4)


def load(folder, source=HERE / "regions.c"):
    library = ctypes.CDLL(build(folder / "regions.so", "-O1", "-shared", "-fPIC", source=source))
    position = [ctypes.c_uint64, ctypes.c_uint64, ctypes.c_bool]
    library.true_margin.argtypes = position
    library.bound.argtypes = [*position, ctypes.c_uint64]
    library.accepts.argtypes = [*position, ctypes.c_int, ctypes.c_uint64, ctypes.c_int]
    library.accepts.restype = ctypes.c_bool
    return library


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    return load(tmp_path_factory.mktemp("regions"))


def subsets(cells):
    subset = cells
    while subset:
        yield subset
        subset = subset - 1 & cells
    yield 0


def endgames(rules, empties, count):
    """Seeded (position, held sets), with a position as (prover, opponent, whether they move)."""
    rng = random.Random(1)
    for _ in range(count):
        # Empty cells near one another make large regions, and scattered ones make many.
        centre, scatter = divmod(rng.randrange(rules.cells), rules.width), rng.choice([4, 9, 99])
        distances = (math.dist(centre, divmod(n, rules.width)) for n in range(rules.cells))
        ranks = sorted((far + scatter * rng.random(), 1 << n) for n, far in enumerate(distances))
        cells = [cell for _, cell in ranks]
        empty, (own, other, *stones) = cells[:empties], cells[empties:]
        share = rng.uniform(0.35, 0.8)
        own += sum(cell for cell in stones if rng.random() < share)
        other += sum(stones) & ~own
        held_sets = [sum(rng.sample(empty, size)) for size in (0, 1, 1, 1, 2, 2, 3, 4)]
        yield (own, other, rng.random() < 0.5), held_sets


def tight_share(checker, cases):
    """Of the positions that no other bound settles, the share that one of their held sets does."""
    settled = []
    for position, held_sets in cases:
        margin = checker.true_margin(*position)
        for held in held_sets:
            assert not checker.accepts(*position, margin + 1, held, 2), (position, held)
        if not checker.accepts(*position, margin, 0, 0):
            settled.append(any(checker.accepts(*position, margin, held, 2) for held in held_sets))
    return sum(settled) / len(settled)


def test_no_held_set_exceeds_the_score_of_any_position_of_a_small_board(checker):
    checker.set_rules(*Rules(0, 3, 3, 1))
    cases = (
        ((own, other, moves), list(subsets(0o777 ^ own ^ other)))
        for own in range(1, 0o777)
        for other in subsets(0o777 ^ own)
        if other
        for moves in (False, True)
    )
    assert tight_share(checker, cases) > 0.9


@pytest.mark.parametrize(
    ("width", "height", "empties", "count"),
    [(4, 4, 8, 2000), (5, 5, 10, 600), (2, 9, 9, 500), (9, 7, 10, 200), (7, 7, 12, 100)],
)
def test_no_held_set_exceeds_the_score_of_an_endgame(checker, width, height, empties, count):
    checker.set_rules(*(rules := Rules(0, width, height, 1)))
    assert tight_share(checker, endgames(rules, empties, count)) > 0.7


class Definition:
    """The bound as docs/formats/certificates.md words it, on sets of cell numbers."""

    def __init__(self, rules, held):
        self.board = frozenset(range(rules.cells))
        self.near = neighbours(rules)
        self.held = self.cells_in(held)
        self.region = cache(self._region)

    def cells_in(self, stones):
        return frozenset(cell for cell in self.board if stones >> cell & 1)

    def playable(self, cells, stones):
        return frozenset(cell for cell in cells if len(self.near[cell] & stones) >= 2)

    def fill(self, stones, cells):
        more = self.playable(cells, stones)
        return more and more | self.fill(stones | more, cells - more)

    def with_openers(self, cells, stones, reach):
        shut = cells - self.playable(cells, stones)
        more = {cell for cell in reach - cells if self.near[cell] & shut}
        return self.with_openers(cells | more, stones, reach) if more else cells

    def local_game(self, prover, opponent, cells):
        """Gives `first` and `second`, by the tax."""
        own, enemy = self.fill(prover, cells), self.fill(opponent, cells - self.held)
        contested = own & enemy | self.playable(cells & self.held, opponent | enemy)
        theirs = self.with_openers(contested, opponent, enemy)
        idle = self.fill(prover, own - self.with_openers(contested & own, prover, own))
        prover, own = prover | idle, own - idle
        regions = [frozenset({cell}) for cell in own | theirs]
        for stones, share, targets in (prover, own, own), (opponent, theirs, theirs - self.held):
            for cell in share - self.playable(share, stones):
                linked = self.near[cell] & targets | {cell}
                joined = frozenset().union(*(each for each in regions if each & linked))
                regions = [joined, *(each for each in regions if not each & linked)]
        values = [self.region(prover, opponent, own & each, theirs & each) for each in regions]

        def total(tax, moved=None):
            parts = (move if at == moved else wall for at, (move, wall) in enumerate(values))
            return 2 * len(idle - self.held) + sum(part[tax] for part in parts)

        first = [max(total(tax, at) for at in (None, *range(len(values)))) for tax in TAXES]
        return first, [total(tax) for tax in TAXES]

    def _region(self, prover, opponent, own, theirs):
        """Gives `move` and `wall`, by the tax."""
        options, threats = self.playable(own, prover), self.playable(theirs, opponent)
        options = self.playable(options & theirs, opponent | threats) or options
        cells = own | theirs
        seconds = {c: self.local_game(prover | {c}, opponent, cells - {c})[1] for c in options}
        firsts = [self.local_game(prover, opponent | {c}, cells - {c})[0] for c in threats]
        moves, walls = [], [0]
        for tax in TAXES:
            gains = (2 * (cell not in self.held) + after[tax] for cell, after in seconds.items())
            moves.append(max(gains, default=-math.inf) - tax)
            threat = min((after[tax] + tax for after in firsts), default=math.inf)
            walls.append(
                -math.inf if threats & self.held else min(threat, max(moves[-1], walls[-1]))
            )
        return moves, walls[1:]

    def bound(self, prover, opponent, prover_moves):
        prover, opponent = self.cells_in(prover), self.cells_in(opponent)
        cells = self.board - prover - opponent - self.held
        cells |= {cell for cell in self.held if self.near[cell] & cells}
        cells |= self.playable(self.held, opponent)
        first, second = self.local_game(prover, opponent, cells)
        value = max(first[tax] if prover_moves else second[tax] - tax for tax in TAXES)
        if value == -math.inf:
            return NO_BOUND
        points = len(prover | self.fill(prover, self.held)) + math.ceil(value / 2)
        return 2 * points - len(self.board)


@cache
def neighbours(rules):
    places = [divmod(cell, rules.width) for cell in range(rules.cells)]
    return [{n for n, other in enumerate(places) if 0 < math.dist(at, other) < 2} for at in places]


@pytest.mark.parametrize(("width", "height", "empties"), [(4, 4, 6), (9, 3, 7), (8, 8, 7)])
def test_the_bound_is_the_one_that_is_defined(checker, width, height, empties):
    checker.set_rules(*(rules := Rules(0, width, height, 1)))
    for position, held_sets in endgames(rules, empties, 40):
        for held in held_sets[::2]:
            expected = Definition(rules, held).bound(*position)
            assert checker.bound(*position, held) == expected, (position, held)


def test_only_urgent_cells_are_options_even_where_another_is_better(checker):
    position = Wong(1).position("xx..o/xxxo./ox.../ox... x")
    checker.set_rules(*(rules := Rules.of(position)))
    stones = fact_of(position, 0)[:3]
    assert checker.bound(*stones, 0) == Definition(rules, 0).bound(*stones) == 2
    assert checker.true_margin(*stones) == 6


def test_the_bound_does_not_depend_on_what_the_memo_holds(checker, tmp_path):
    """In a memo of two entries, regions that differ meet all the time, and few are recalled."""
    folder = shutil.copytree(SOURCE, tmp_path / "forgetful")
    header = folder / "regions.h"
    assert "MEMO_BITS = 20" in header.read_text()
    header.write_text(header.read_text().replace("MEMO_BITS = 20", "MEMO_BITS = 1"))
    shutil.copy(HERE / "probe.c", folder)
    forgetful = load(tmp_path, shutil.copy(HERE / "regions.c", folder))
    rules = Rules(0, 4, 4, 1)
    for each in checker, forgetful:
        each.set_rules(*rules)
    for position, held_sets in endgames(rules, 6, 1000):
        for held in held_sets:
            assert checker.bound(*position, held) == forgetful.bound(*position, held)


def check(certificate, *options):
    done = subprocess.run([PROGRAM, "-", *options], input=certificate, capture_output=True)
    return done.returncode, (done.stdout + done.stderr).decode()


def proof(text, margin, items, drops=1):
    position = Wong(1).position(text)
    rules, fact = Rules.of(position)._replace(option=drops), fact_of(position, margin)
    steps = [Derivation("B", 0, fact, items), Claim(fact, rules.cells, (0, 0))]
    return write(rules, steps)


# Whoever takes b2 gets the right-hand side.
GATE, RIGHT = "ox../o.../xo.. x", held_items(0b1100_1110_1100)
LATE = GATE.replace(" x", " o")
STEPS = {
    "tight": (proof(GATE, 6, RIGHT), None),
    "overstated": (proof(GATE, 7, RIGHT), "no bound gives that margin"),
    "nothing held": (proof(GATE, 6, ()), "no bound gives that margin"),
    "not kept": (proof(LATE, -8, RIGHT), None),  # the reach gives that much
    "lost": (proof(LATE, -7, RIGHT), "no bound gives that margin"),
    "own stone": (proof(GATE, -12, held_items(1)), "not an empty cell"),
    "other stone": (proof(GATE, -12, held_items(2)), "not an empty cell"),
    "off the board": (proof(GATE, -12, held_items(1 << 12)), "not an empty cell"),
    "far off": (proof(GATE, -12, held_items(1 << 63)), "not an empty cell"),
    "one item": (proof(GATE, -12, RIGHT[:1]), "a held set is two items"),
    "three items": (proof(GATE, -12, (*RIGHT, 0)), "a held set is two items"),
    "placement": (proof(GATE, -12, RIGHT, drops=3), "a position in growth"),
    "64 cells": (
        proof("xxxxxxx./" + "/".join(["x" * 8] * 6) + "/oooooooo o", 48, (0, 1 << 31)),
        None,
    ),
    "72 cells": (proof("/".join(["xoxoxoxox"] * 8) + " x", -72, (0, 0)), "at most 64 cells"),
    "region of 12": (proof("..x.x/x...o/o...x/o...o x", -20, (0, 0)), None),
    "region of 13": (proof(".xo../..o../...xo/x.x.. x", -20, (0, 0)), "more than 12 cells"),
}


@pytest.mark.parametrize(("certificate", "reason"), STEPS.values(), ids=STEPS)
def test_a_held_set_is_accepted_or_refused(certificate, reason):
    status, output = check(certificate)
    assert (status, (reason or "Verified") in output) == (bool(reason), True), output
