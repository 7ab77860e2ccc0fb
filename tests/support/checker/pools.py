"""The part of docs/internals/lemmas.md on pools, in code that is plain rather than quick."""

import math
from functools import cache
from itertools import combinations, product

from support.checker.encoding import Claim, Derivation, Fact, write

PASS = None
FINISHED = 4
"""The least state of a finished game."""


def bits(cells):
    """Each cell of a set, as a set."""
    return [1 << cell for cell in range(cells.bit_length()) if cells >> cell & 1]


def within(part, whole):
    return not part & ~whole


def members(fact):
    fixed, loose = fact.opponent & ~fact.pool, (fact.opponent & fact.pool).bit_count()
    chosen = combinations(bits(fact.pool), loose)
    return [fact._replace(opponent=fixed + sum(cells), pool=0) for cells in chosen]


def after_pass(fact):
    return fact._replace(state=(fact.state ^ 1) + 2)


class Pools:
    """Ganymede with a slide required, on the board of these rules."""

    def __init__(self, rules):
        self.rules = rules
        self.board = (1 << rules.cells) - 1
        self._places = {1 << cell: divmod(cell, rules.width) for cell in range(rules.cells)}
        self._cells = {place: cell for cell, place in self._places.items()}
        self._near = {
            cell: sum(other for other, there in self._places.items() if math.dist(at, there) <= 1)
            for cell, at in self._places.items()
        }
        self.room, self.images, self._between = map(cache, (self.room, self.images, self._between))

    def room(self, cells):
        return sum(cell for cell, near in self._near.items() if not near & cells)

    def groups(self, cells):
        found = []
        for cell in bits(cells):
            joined = [group for group in found if group & self._near[cell]]
            found = [*(group for group in found if group not in joined), cell + sum(joined)]
        return found

    def _between(self, one, other):
        """None unless they are two cells of one line."""
        (row, column), (last_row, last_column) = self._places[one], self._places[other]
        up, across = last_row - row, last_column - column
        length = max(abs(up), abs(across))
        if not length or {abs(up), abs(across)} - {0, length}:
            return None
        steps = range(1, length)
        return sum(
            self._cells[row + n * up // length, column + n * across // length] for n in steps
        )

    def sees(self, ones, others, blocked):
        lines = (self._between(*pair) for pair in product(bits(ones), bits(others)))
        return any(line is not None and not line & blocked for line in lines)

    def images(self, fact):
        width, height = self.rules.width, self.rules.height

        def image(cells, up, across, order):
            places = map(self._places.get, bits(cells))
            turned = ((range(height)[::up][r], range(width)[::across][c]) for r, c in places)
            return sum(self._cells[place[::order]] for place in turned)

        turns = product((1, -1), (1, -1), (1, -1) if width == height else (1,))
        sets = ("prover", "opponent", "pool")
        return [fact._replace(**{s: image(getattr(fact, s), *t) for s in sets}) for t in turns]

    def is_valid(self, fact):
        in_room = within(fact.opponent | fact.pool, self.room(fact.prover))
        return in_room and (not fact.pool or 0 != fact.pool & fact.opponent != fact.pool)

    def covers(self, cited, fact):
        return cited.state == fact.state and any(
            image.prover == fact.prover
            and within(fact.pool, image.pool)
            and fact.opponent & ~image.pool == image.opponent & ~image.pool
            and fact.opponent.bit_count() == image.opponent.bit_count()
            for image in self.images(cited)
        )

    def present(self, fact):
        loose = fact.opponent & fact.pool
        theirs = (
            min(group.bit_count(), (fact.opponent & group | loose & ~group).bit_count())
            for group in self.groups(fact.opponent | fact.pool)
        )
        return max(map(int.bit_count, self.groups(fact.prover)), default=0) - max(theirs, default=0)

    def is_slide(self, disks, after, enemy):
        start, added = disks & ~after, after & ~disks
        return (
            (start.bit_count(), added.bit_count()) == (1, 2)
            and within(added, self.room(enemy))
            and self.sees(start, added, disks | enemy)
        )

    def own_moves(self, fact):
        """What a fact that rule M cites must cover, for each move that the rule allows."""
        disks, enemy = fact.prover, fact.opponent | fact.pool
        cells = bits(self.room(enemy) & ~disks)
        tried = product(bits(disks), map(sum, combinations(cells, 2)))
        slides = (disks - start + pair for start, pair in tried)
        results = [after for after in slides if self.is_slide(disks, after, enemy)]
        moved = (fact._replace(prover=after, state=0) for after in (results if disks else cells))
        return [after_pass(fact), *moved]

    def possible_moves(self, fact):
        """The pass, and the opponent's disks after each other possible move."""
        cells, pool = bits(self.room(fact.prover) & ~fact.opponent), fact.pool
        blocked = fact.prover | fact.opponent & ~pool

        def alike(cell):
            return pool if cell & pool else cell

        slides = [
            fact.opponent - start + one + other
            for start, (one, other) in product(bits(fact.opponent), combinations(cells, 2))
            if self.sees(alike(start), alike(one) | alike(other), blocked)
        ]
        return [PASS, *(slides if fact.opponent else cells)]

    def deals_with(self, cited, is_reply, fact, move):
        """Whether the cited fact covers or answers that possible move, under rule A."""
        after = after_pass(fact) if move is PASS else fact._replace(opponent=move, state=1)
        if is_reply and after.state < FINISHED:
            return (
                self.is_slide(fact.prover, cited.prover, after.opponent | fact.pool)
                and after.opponent.bit_count() < self.room(cited.prover).bit_count()
            )
        full = within(fact.pool, after.opponent)
        return self.covers(cited, after) or (full and self.covers(cited, after._replace(pool=0)))

    def nearest(self, fact, move):
        """A valid fact that covers that possible move, and as little else as it can."""
        if move is PASS:
            return after_pass(fact)
        after = fact._replace(opponent=move, state=1)
        if within(fact.pool, move):
            return after._replace(pool=0)
        return after if fact.pool & move else after._replace(pool=fact.pool | bits(move)[0])

    def certificate(self, start):
        """Proves what the rules can of `start`, with no plans, and claims it of every member."""

        @cache
        def best(fact):
            if fact.state >= FINISHED:
                return self.present(fact), "B", ()
            if fact.state % 2:
                chosen = max(self.own_moves(fact), key=lambda after: best(after)[0])
                return best(chosen)[0], "M", (chosen,)
            cited = [self.nearest(fact, move) for move in self.possible_moves(fact)]
            return min(best(after)[0] for after in cited), "A", cited

        steps = []

        @cache
        def slot_of(fact):
            margin, rule, cited = best(fact)
            items = tuple(map(slot_of, cited))
            steps.append(Derivation(rule, len(steps), fact._replace(margin=margin), items))
            return len(steps) - 1

        slots = slot_of(start), 0
        claims = [Claim(member, self.rules.cells, slots) for member in members(steps[-1].fact)]
        return write(self.rules, [*steps, *claims])


def pooled_fact(text, state=0, margin=0):
    """From rows in the notation of the rules. In the pool, `O` is a disk and `*` an empty cell."""
    cells = "".join(reversed(text.split("/")))
    prover, opponent, pool = (
        sum(1 << n for n, cell in enumerate(cells) if cell in kinds) for kinds in ("x", "oO", "O*")
    )
    return Fact(prover, opponent, state, margin, pool)
