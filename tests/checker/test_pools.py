"""Facts with pools, against their definition and against plain minimax over all their members."""

import random
from collections import Counter
from functools import cache
from itertools import product

import pytest

from support import children
from support.checker.encoding import Fact, Rules, fact_of, move_item
from support.checker.pools import FINISHED, PASS, Pools, bits, members, pooled_fact, within
from support.checker.probe import Probe

SMALL = [Rules(1, 4, 3, 0), Rules(1, 6, 2, 0), Rules(1, 5, 3, 0), Rules(1, 4, 4, 0)]
LARGE = [Rules(1, 5, 5, 0), Rules(1, 9, 8, 0)]


def on_each(rules):
    return pytest.mark.parametrize("rules", rules, ids=lambda each: f"{each.width}x{each.height}")


class Referee(Probe):
    """The probe, with the minimax that test_plans.py holds to the plain rules."""

    def use(self, rules):
        super().use(rules)
        if rules in SMALL:
            self._library.start_minimax()
        self.truth = cache(self._truth)

    def _truth(self, fact):
        """The best margin that is true of every member."""
        return min(self._library.margin_by_minimax(self._rules.pack(m)) for m in members(fact))

    def assume_true(self, fact, is_reply):
        """A reply must be one that a bound gives."""
        margin = self.best_bound(fact) if is_reply else self.truth(fact)
        return margin, self.assume(fact._replace(margin=margin), is_reply)


@pytest.fixture(scope="module")
def referee(tmp_path_factory):
    return Referee(tmp_path_factory.mktemp("pools"), "plans.c")


class Draw(Pools):
    """Seeded facts, and others to cite for them that are right or nearly right."""

    def __init__(self, rules):
        super().__init__(rules)
        self.rng = random.Random(1)

    def some(self, cells, chance):
        return sum(cell for cell in bits(cells) if self.rng.random() < chance)

    def facts(self, count, states):
        """Late positions. One in five has no pool, and in every other the prover can move."""
        for number in range(count):
            while True:
                fact = self._late()._replace(state=self.rng.choice(states))
                fact = fact if number % 5 else fact._replace(pool=0)
                if self.is_valid(fact) and (number % 2 or len(self.own_moves(fact)) > 1):
                    yield fact
                    break

    def _late(self):
        rng = self.rng
        while True:
            area = rng.choice(bits(self.board))
            for _ in range(rng.randint(1, 6)):
                near = self.board & ~self.room(area)
                area |= rng.choice(bits(self.board if rng.random() < 0.3 else near))
            chance = rng.choice([0.3, 0.6]) if self.rules.cells < 30 else 0.85
            room = self.room(prover := self.some(self.room(area), chance))
            if room.bit_count() <= 9 and (pool := self.some(room, rng.choice([0.3, 0.7]))):
                return Fact(prover, self.some(room, rng.random()), 0, 0, pool)

    def varied(self, fact, turned=True):
        """A valid fact that is like this one, or an image of that."""
        rng, room = self.rng, self.room(fact.prover)
        while True:
            more, less = self.some(room, rng.random()), self.some(room, 0.1)
            pool = rng.choice([0, fact.pool, more, fact.pool | more, (fact.pool | more) & ~less])
            opponent = rng.choice(members(fact._replace(pool=pool))).opponent
            opponent ^= self.some(room, rng.choice([0, 0, 0.2]))
            state = rng.choice([fact.state] * 9 + [rng.randrange(6)])
            other = Fact(fact.prover, opponent & room, state, 0, pool & room)
            if self.is_valid(other):
                return rng.choice(self.images(other)) if turned else other

    def moved(self, fact, count):
        """Facts after moves of the prover's: legal in all members, in one, in none, or blocked."""
        loosened = [self.rng.choice(members(fact)), fact._replace(opponent=0, pool=0)]
        found = [self.own_moves(each) for each in (fact, *loosened)]
        clear = [m for m in found[-1] if within(fact.opponent | fact.pool, self.room(m.prover))]
        found.append([m for m in clear if m.prover not in {f.prover for f in found[0]}] or clear)
        for _ in range(count):
            after = self.rng.choice(self.rng.choice(found))
            room = self.room(after.prover)
            yield self.varied(after._replace(opponent=fact.opponent & room, pool=fact.pool & room))

    def citations(self, fact, moves, count):
        """For rule A, each with whether it is a reply."""
        for _ in range(count):
            yield self.varied(self.nearest(fact, self.rng.choice(moves))), False
        slides = self.own_moves(fact._replace(pool=0, opponent=fact.opponent & ~fact.pool))[1:]
        for reply in self.rng.sample(slides, min(len(slides), count // 2)):
            yield self.varied(reply, turned=self.rng.random() < 0.2)._replace(state=0), True


@on_each(SMALL + LARGE)
def test_a_fact_covers_just_what_the_definition_says_and_only_its_own_members(referee, rules):
    referee.use(rules)
    draw, seen = Draw(rules), Counter()
    for fact in draw.facts(60, range(6)):
        for cited in (draw.varied(fact) for _ in range(5)):
            accepted = referee.follows("C", fact, [referee.assume(cited)])
            assert accepted == draw.covers(cited, fact), (fact, cited)
            families = (set(members(image)) for image in draw.images(cited))
            assert not accepted or any(family >= set(members(fact)) for family in families)
            seen[accepted, bool(fact.pool), bool(cited.pool)] += 1
    assert min(seen[True, True, True], seen[False, True, True], seen[True, False, True]) >= 5


@on_each(SMALL + LARGE)
def test_a_bound_is_just_that_of_the_definition(referee, rules):
    referee.use(rules)
    draw, lowered = Draw(rules), 0
    for fact in draw.facts(80 if rules in SMALL else 40, range(6)):
        plain = fact._replace(pool=0, state=0)
        move = draw.rng.choice(draw.own_moves(plain._replace(opponent=draw.room(fact.prover))))
        cells = (cell.bit_length() - 1 for cell in bits(move.prover & ~fact.prover))
        start = (fact.prover & ~move.prover).bit_length() - 1
        plan = [move_item(next(cells), start, next(cells))] if start >= 0 else []
        margins = range(rules.cells, -rules.cells - 1, -1)
        sure = next(m for m in margins if referee.follows("B", plain._replace(margin=m), plan))
        present = draw.present(fact)
        bound = [sure, sure, min(sure, present), max(sure, present), present, present][fact.state]
        assert referee.follows("B", fact._replace(margin=bound), plan), fact
        assert not referee.follows("B", fact._replace(margin=bound + 1), plan), fact
        lowered += fact.state >= FINISHED and present < draw.present(plain)
    assert lowered


@on_each(SMALL)
def test_no_bound_exceeds_the_score_of_a_member(referee, rules):
    referee.use(rules)
    facts = (fact for fact in Draw(rules).facts(300, range(6)) if fact.pool)
    slack = Counter(referee.truth(fact) - referee.best_bound(fact) for fact in facts)
    assert min(slack) == 0
    assert slack[0] >= 80


@on_each(SMALL + LARGE)
def test_a_move_is_accepted_just_where_the_definition_says(referee, rules):
    referee.use(rules)
    draw, seen = Draw(rules), Counter()
    for fact in draw.facts(60 if rules.cells < 30 else 8, (1, 3)):
        moves = draw.own_moves(fact)
        for cited in draw.moved(fact, 12):
            accepted = referee.follows("M", fact, [referee.assume(cited)])
            assert accepted == any(draw.covers(cited, after) for after in moves), (fact, cited)
            seen[accepted] += bool(fact.pool and cited.state == 0)
    assert min(seen[False], seen[True]) >= 10


@on_each(SMALL + LARGE)
def test_a_cited_fact_deals_with_just_the_possible_moves_that_the_definition_says(referee, rules):
    """It is cited beside the nearest facts of all the moves, less those that cover one of them."""
    referee.use(rules)
    draw, seen = Draw(rules), Counter()
    for fact in draw.facts(60 if rules.cells < 30 else 12, (0, 0, 2)):
        moves = draw.possible_moves(fact)

        def dealt_with(cited, is_reply=False, fact=fact, moves=moves):
            return frozenset(m for m in moves if draw.deals_with(cited, is_reply, fact, m))

        nearest = dict.fromkeys(draw.nearest(fact, move) for move in moves)
        slots = {dealt_with(cited): referee.assume(cited) for cited in nearest}
        assert referee.follows("A", fact, slots.values()), fact
        trials = {}
        for move in moves:
            rest = {dealt: slot for dealt, slot in slots.items() if move not in dealt}
            trials[frozenset(moves).difference(*rest)] = list(rest.values())
        for cited, is_reply in draw.citations(fact, moves, 10):
            dealt, slot = dealt_with(cited, is_reply), referee.assume(cited, is_reply)
            for left, rest in trials.items():
                accepted = referee.follows("A", fact, [slot, *rest])
                assert accepted == (left <= dealt), (fact, cited, is_reply, left)
                seen[accepted, is_reply] += bool(fact.pool)
    assert min(seen[key] for key in product((False, True), repeat=2)) >= 20


@on_each(SMALL)
@pytest.mark.parametrize(("rule", "states"), [("M", (1, 3)), ("A", (0, 0, 2))], ids="MA")
def test_no_rule_derives_what_is_false_of_a_member(referee, rules, rule, states):
    """Each fact cites many true ones, among them those that prove its own position."""
    referee.use(rules)
    draw, proven, tempting = Draw(rules), 0, 0
    for fact in draw.facts(150, states):
        plain = fact._replace(pool=0)
        if rule == "M":
            after = [*draw.own_moves(fact), *draw.own_moves(plain), *draw.moved(fact, 8)]
            cited = [(each, False) for each in after]
        else:
            moves = draw.possible_moves(fact)
            cited = [(draw.nearest(each, m), False) for each in (fact, plain) for m in moves]
            cited += draw.citations(fact, moves, 8)
        known = [referee.assume_true(*each) for each in dict.fromkeys(cited)]
        truth = referee.truth(fact)
        exact, false = (
            referee.follows(rule, fact._replace(margin=m), [s for had, s in known if had >= m])
            for m in (truth, truth + 1)
        )
        assert not false, fact
        proven += exact and bool(fact.pool)
        tempting += referee.truth(plain) > truth
    assert proven >= 40
    assert tempting >= 3


@on_each(SMALL)
def test_a_move_that_only_another_member_has_may_not_be_left_out(referee, rules):
    """The members' moves are those of the plain rules, and not the definition's possible ones."""
    referee.use(rules)
    draw, refused = Draw(rules), 0

    def results(member):
        return {fact_of(c, 0).opponent for c in children(rules.position_of(member)) if not c.passes}

    for fact in draw.facts(100, [0]):
        plain = fact._replace(pool=0)
        cited = [draw.nearest(fact, move) for move in (PASS, *results(plain))]
        slots = list(map(referee.assume, cited))
        assert referee.follows("A", plain, slots), fact
        images = (image for each in cited[1:] for image in draw.images(each))
        shown = {m.opponent for i in images if i.prover == fact.prover for m in members(i)}
        if any(results(member) - shown for member in members(fact)):
            assert not referee.follows("A", fact, slots), fact
            refused += 1
    assert refused >= 5


@pytest.mark.parametrize(("rows", "accepted"), [("..O.../x.*...", False), ("..o.../x.....", True)])
def test_neither_a_move_nor_a_reply_slides_through_an_empty_cell_of_a_pool(referee, rows, accepted):
    """Black slides from a1 to e1, and only the member with a disk on c1 would stop that."""
    rules = Rules(1, 6, 2, 0)
    referee.use(rules)
    pools = Pools(rules)
    waiting = pooled_fact(rows)
    after = referee.assume(pooled_fact("..O.../..*.xx"), is_reply=True)
    assert referee.follows("M", waiting._replace(state=1), [after]) == accepted
    slides = [referee.assume(pools.nearest(waiting, m)) for m in pools.possible_moves(waiting)[1:]]
    assert referee.follows("A", waiting, [after, *slides]) == accepted
