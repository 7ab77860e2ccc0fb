"""The region bound as docs/internals/lemmas.md defines it, and endgames to try it on."""

import math
import random
from functools import cache
from typing import NamedTuple

NO_BOUND = -998
TAXES = range(4)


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


class Region(NamedTuple):
    prover: frozenset
    opponent: frozenset
    provers_cells: frozenset
    opponents_cells: frozenset

    @property
    def cells(self):
        return self.provers_cells | self.opponents_cells


class Split(NamedTuple):
    contested: frozenset
    needed: frozenset
    idle: frozenset
    regions: tuple


class Definition:
    """For one board and one held set. Every set is of cell numbers."""

    def __init__(self, rules, held):
        self.board = frozenset(range(rules.cells))
        self.near = neighbours(rules)
        self.held = self.cells_in(held)
        self.split = cache(self._split)
        self.values = cache(self._values)

    def cells_in(self, stones):
        return frozenset(cell for cell in self.board if stones >> cell & 1)

    def worth(self, cells):
        return 2 * len(cells - self.held)

    def playable(self, cells, stones):
        return frozenset(cell for cell in cells if len(self.near[cell] & stones) >= 2)

    def fill(self, stones, cells):
        more = self.playable(cells, stones)
        return more and more | self.fill(stones | more, cells - more)

    def with_openers(self, cells, stones, reach):
        shut = cells - self.playable(cells, stones)
        more = {cell for cell in reach - cells if self.near[cell] & shut}
        return self.with_openers(cells | more, stones, reach) if more else cells

    def _split(self, prover, opponent, cells):
        own, enemy = self.fill(prover, cells), self.fill(opponent, cells - self.held)
        contested = own & enemy | self.playable(cells & self.held, opponent | enemy)
        theirs = self.with_openers(contested, opponent, enemy)
        needed = self.with_openers(contested & own, prover, own)
        idle = self.fill(prover, own - needed)
        prover, own = prover | idle, own - idle
        parts = [frozenset({cell}) for cell in own | theirs]
        for stones, share, targets in (prover, own, own), (opponent, theirs, theirs - self.held):
            for cell in share - self.playable(share, stones):
                linked = self.near[cell] & targets | {cell}
                joined = frozenset().union(*(each for each in parts if each & linked))
                parts = [joined, *(each for each in parts if not each & linked)]
        regions = (Region(prover, opponent, own & each, theirs & each) for each in parts)
        return Split(contested, needed, idle, tuple(regions))

    def root(self, prover, opponent):
        cells = self.board - prover - opponent - self.held
        cells |= {cell for cell in self.held if self.near[cell] & cells}
        return self.split(prover, opponent, cells | self.playable(self.held, opponent))

    def threats(self, region):
        return self.playable(region.opponents_cells, region.opponent)

    def options(self, region):
        options = self.playable(region.provers_cells, region.prover)
        looming = region.opponent | self.threats(region)
        return self.playable(options & region.opponents_cells, looming) or options

    def after_option(self, region, cell):
        return self.split(region.prover | {cell}, region.opponent, region.cells - {cell})

    def after_threat(self, region, cell):
        return self.split(region.prover, region.opponent | {cell}, region.cells - {cell})

    def total(self, idle, regions, tax, moved=None):
        """With the `move` of the region `moved`, and the `wall` of every other."""
        return self.worth(idle) + sum(self.values(each)[each != moved][tax] for each in regions)

    def second(self, split, tax):
        return self.total(split.idle, split.regions, tax)

    def first(self, split, tax):
        return max(self.total(split.idle, split.regions, tax, at) for at in (None, *split.regions))

    def gain(self, region, option, tax):
        return self.worth({option}) + self.second(self.after_option(region, option), tax) - tax

    def _values(self, region):
        """Gives `move` and `wall`, by the tax."""
        options, threats = self.options(region), self.threats(region)
        moves, walls = [], [0]
        for tax in TAXES:
            moves.append(max((self.gain(region, c, tax) for c in options), default=-math.inf))
            if threats & self.held:
                threat = -math.inf
            else:
                firsts = (self.first(self.after_threat(region, c), tax) for c in threats)
                threat = min(firsts, default=math.inf) + tax
            walls.append(min(threat, max(moves[-1], walls[-1])))
        return moves, walls[1:]

    def promise(self, split, tax, prover_moves):
        return self.first(split, tax) if prover_moves else self.second(split, tax) - tax

    def bound(self, prover, opponent, prover_moves):
        prover, opponent = self.cells_in(prover), self.cells_in(opponent)
        value = max(self.promise(self.root(prover, opponent), tax, prover_moves) for tax in TAXES)
        if value == -math.inf:
            return NO_BOUND
        points = len(prover | self.fill(prover, self.held)) + math.ceil(value / 2)
        return 2 * points - len(self.board)


@cache
def neighbours(rules):
    places = [divmod(cell, rules.width) for cell in range(rules.cells)]
    return [{n for n, other in enumerate(places) if 0 < math.dist(at, other) < 2} for at in places]
