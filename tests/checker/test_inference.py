"""The checker's rules and lemmas, one step at a time, against the vectors and plain minimax."""

import itertools
import math
import random
from array import array
from collections import defaultdict
from dataclasses import replace
from functools import cache

import pytest

from smallboard import Ganymede, Side, Wong
from support import children, images, minimax, vector_rows
from support.checker.encoding import Fact, Rules, fact_of
from support.checker.probe import Probe

WONG = [Rules(0, 3, 3, 2), *(Rules(0, 3, 2, drops) for drops in (1, 2, 3))]
GANYMEDE = [Rules(1, 3, 3, slide) for slide in range(3)]


def on_each(rules):
    return pytest.mark.parametrize("rules", rules, ids=lambda each: "-".join(map(str, each)))


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    return Probe(tmp_path_factory.mktemp("probe"))


def truth(position, prover=Side.BLACK):
    """The best fact that is true of the position."""
    return fact_of(position, prover.sign * minimax(position), prover)


def in_growth(fact, rules):
    return min(fact.prover.bit_count(), fact.opponent.bit_count()) >= rules.option


def overstated(fact):
    return fact._replace(margin=fact.margin + 1)


def arrangements(cells):
    """Every pair of sets that share no cell."""
    return ((a, b) for a in range(1 << cells) for b in range(1 << cells) if not a & b)


def wong_facts(rules):
    """Plain minimax once more, as facts may be about arrangements that are not positions."""
    places = [divmod(cell, rules.width) for cell in range(rules.cells)]
    neighbours = {
        1 << cell: sum(1 << n for n, other in enumerate(places) if math.dist(place, other) < 2)
        for cell, place in enumerate(places)
    }

    @cache
    def playable(own):
        may_drop = own.bit_count() < rules.option
        return [c for c, near in neighbours.items() if may_drop or (near & own).bit_count() >= 2]

    @cache
    def margin(own, other, passed=False):
        if moves := [cell for cell in playable(own) if not cell & (own | other)]:
            return max(-margin(other, own | cell) for cell in moves)
        return own.bit_count() - other.bit_count() if passed else -margin(other, own, True)

    for own, other in arrangements(rules.cells):
        yield Fact(own, other, 1, margin(own, other))
        yield Fact(own, other, 0, -margin(other, own))


def ganymede_facts(rules):
    for own, other in arrangements(rules.cells):
        black, white = rules.cells_in(own), rules.cells_in(other)
        if all(math.dist(disk, enemy) > 1 for disk in black for enemy in white):
            for state in range(6):
                yield truth(rules.position_of(Fact(own, other, state, 0)))


@cache
def true_facts(rules):
    """The best true fact about everything that a fact can be about."""
    return list((ganymede_facts if rules.game else wong_facts)(rules))


def test_the_moves_are_as_many_as_the_vectors_say(probe):
    for position, row in vector_rows("perft"):
        probe.use(Rules.of(position))
        fact = fact_of(position, 0, position.to_move)
        assert probe.perft(fact, int(row["depth"])) == int(row["count"]), position


def test_each_move_of_the_vectors_is_accepted_and_none_may_be_left_out(probe):
    rng = random.Random(1)
    for position, _ in vector_rows("positions"):
        if position.is_over:
            continue
        probe.use(Rules.of(position))
        mover, other = position.to_move, position.to_move.opponent
        after = list(dict.fromkeys(children(position)))
        for child in after:
            slot = probe.assume(fact_of(child, 0, mover))
            assert probe.follows("M", fact_of(position, 0, mover), [slot]), (position, child)
        slots = {child: probe.assume(fact_of(child, 0, other)) for child in after}
        assert probe.follows("A", fact_of(position, 0, other), slots.values()), position
        left_out = images(rng.choice(after))
        rest = [slot for child, slot in slots.items() if child not in left_out]
        assert not probe.follows("A", fact_of(position, 0, other), rest), position


@on_each(WONG[1:])
def test_the_rules_read_player_by_player_are_the_same_game(rules):
    for fact in true_facts(rules):
        lead = fact.prover.bit_count() - fact.opponent.bit_count()
        if in_growth(fact, rules) or lead == 1 - fact.state:
            assert truth(rules.position_of(fact)) == fact


@on_each([*WONG, Rules(0, 2, 3, 2), *GANYMEDE])
def test_no_bound_exceeds_the_score(probe, rules):
    probe.use(rules)
    slack = [fact.margin - probe.best_bound(fact) for fact in true_facts(rules)]
    assert min(slack) == 0


def test_no_bound_exceeds_the_score_on_larger_boards(probe, late):
    for position, prover in itertools.product(late, Side):
        probe.use(Rules.of(position))
        fact = truth(position, prover)
        assert probe.best_bound(fact) <= fact.margin, (position, prover)


@on_each(WONG + GANYMEDE)
def test_no_rule_derives_a_false_fact_whichever_true_ones_it_cites(probe, rules):
    probe.use(rules)
    facts = true_facts(rules)
    slots = [probe.assume(fact) for fact in facts]

    @cache
    def at_least(margin):
        return array("I", itertools.compress(slots, (fact.margin >= margin for fact in facts)))

    # This is quadratic, so only the smallest boards have every position tried.
    rng = random.Random(1)
    for fact in facts if len(facts) < 2000 else rng.sample(facts, 50):
        false = overstated(fact)
        for rule in "MAC":
            assert not probe.follows(rule, false, at_least(false.margin)), (rule, fact)
        assert probe.follows("C", fact, at_least(fact.margin)), fact
        if fact.state < 4:
            assert probe.follows("M" if fact.state % 2 else "A", fact, at_least(fact.margin)), fact


@on_each([Rules(0, 3, 2, 1), Rules(0, 2, 2, 1), GANYMEDE[0]])
def test_a_fact_covers_its_images_which_have_its_score(probe, rules):
    probe.use(rules)
    for fact in true_facts(rules):
        if fact.state == 1 and (rules.game or in_growth(fact, rules)):
            slot = probe.assume(fact)
            for image in map(truth, images(rules.position_of(fact))):
                assert image.margin == fact.margin
                assert probe.follows("C", image, [slot]), fact


@on_each([Rules(0, 4, 2, 2), *WONG[1:]])
def test_an_extra_stone_is_accepted_only_where_it_never_hurts(probe, rules):
    probe.use(rules)
    margins = {fact[:3]: fact.margin for fact in true_facts(rules)}
    for cited in true_facts(rules):
        slot = probe.assume(cited)
        for cell in range(rules.cells):
            if cited.opponent >> cell & 1:
                fact = Fact(cited.prover, cited.opponent ^ 1 << cell, cited.state, cited.margin)
                accepted = probe.follows("C", fact, [slot])
                assert accepted == (fact.opponent.bit_count() >= rules.option)
                assert not accepted or margins[fact[:3]] >= fact.margin, fact


@pytest.mark.parametrize(("drops", "accepted"), [(2, True), (3, False)])
def test_one_fact_covers_many_moves_only_from_the_last_drop_on(probe, drops, accepted):
    probe.use(Rules(0, 3, 3, drops))
    everything = probe.assume(Fact(0b11, 0b111_111_100, 1, 0))
    assert probe.follows("A", Fact(0b11, 0b100, 0, 0), [everything]) == accepted


@pytest.mark.parametrize(
    ("text", "prover", "bound"),
    [
        ("..oo/..../..../xx.. x", Side.WHITE, 0),
        ("..oo/..../..../xx.. x", Side.BLACK, -10),  # the prover is to move
        ("..../..../...o/xx.o x", Side.WHITE, -10),  # a quarter-turn is not its own inverse
        ("..../o.../o.../.xx. x", Side.WHITE, -10),  # a diagonal is fixed
    ],
)
def test_only_a_mirror_is_sure_of_a_draw(probe, text, prover, bound):
    position = Wong(3).position(text)
    probe.use(Rules.of(position))
    assert probe.best_bound(fact_of(position, 0, prover)) == bound


@on_each(GANYMEDE)
def test_replies_prove_no_false_fact(probe, rules):
    """Each position cites every true fact of a child, and every reply that could be played."""
    probe.use(rules)
    cited = defaultdict(list)
    for fact in true_facts(rules):
        if fact.state % 2:
            cited[fact.prover].append((fact.margin, probe.assume(fact), False))
        elif fact.state == 0:
            reply = fact._replace(margin=probe.best_bound(fact))
            cited[fact.prover].append((reply.margin, probe.assume(reply, True), True))

    @cache
    def slots_for(prover, margin, is_reply):
        size = prover.bit_count() + is_reply
        sets = [disks for disks in cited if disks.bit_count() == size] if is_reply else [prover]
        found = (entry for disks in sets for entry in cited[disks])
        return array("I", [slot for m, slot, kind in found if kind == is_reply and m >= margin])

    by_replies_alone = 0
    for fact in true_facts(rules):
        if fact.state in (0, 2):
            exact, replies = (slots_for(fact.prover, fact.margin + 1, r) for r in (False, True))
            assert not probe.follows("A", overstated(fact), exact + replies), fact
            by_replies_alone += probe.follows("A", fact, slots_for(fact.prover, fact.margin, True))
    assert by_replies_alone


def room_of(disks, rules):
    cells = rules.start().empty_cells()
    return frozenset(cell for cell in cells if all(math.dist(cell, disk) > 1 for disk in disks))


def test_a_series_has_just_the_moves_that_are_legal_with_the_room_full(probe):
    rng, rules = random.Random(1), Rules(1, 5, 4, 0)
    probe.use(rules)
    for _ in range(100):
        own = rng.sample(range(rules.cells), 6)
        fact = Fact(sum(1 << cell for cell in own), 0, 1, -99)
        position = rules.position_of(fact)
        crowded = replace(position, white=room_of(position.black, rules))
        accepted = {
            fact.prover ^ 1 << start ^ 1 << one ^ 1 << other
            for start in own
            for one, other in itertools.combinations(set(range(rules.cells)) - set(own), 2)
            if probe.follows("B", fact, [one | start << 8 | other << 16])
        }
        assert accepted == {fact_of(child, 0).prover for child in children(crowded)} - {fact.prover}


def test_neither_a_move_nor_a_reply_slides_through_a_disk(probe):
    position = Ganymede().position("....../x.o.../x...../x..... x")
    rules = Rules.of(position)
    probe.use(rules)
    legal = {child.black for child in children(position)}
    waiting = replace(position, to_move=Side.WHITE)
    all_but_the_pass = [probe.assume(fact_of(c, 0)) for c in children(waiting) if not c.passes]
    pairs = itertools.combinations(room_of(position.white, rules) - position.black, 2)
    for pair, start in itertools.product(pairs, position.black):
        disks = position.black - {start} | set(pair)
        slot = probe.assume(fact_of(replace(waiting, black=disks), 0), is_reply=True)
        assert probe.follows("M", fact_of(position, 0), [slot]) == (disks in legal)
        assert probe.follows("A", fact_of(waiting, 0), [slot, *all_but_the_pass]) == (
            disks in legal
        )


def test_a_reply_answers_just_the_moves_after_which_it_is_legal(probe):
    rng = random.Random(1)
    seen = set()
    for position, _ in vector_rows("positions"):
        if not isinstance(position.game, Ganymede) or not 0 < len(position.moves()) < 40:
            continue
        probe.use(Rules.of(position))
        prover = position.to_move.opponent
        answers = {}
        for child in children(position):
            slides = (move for move in child.moves() if move.slide_from)
            answers[child] = {child.game.after(child, move).stones(prover) for move in slides}
        if not (candidates := sorted(map(sorted, set().union(*answers.values())))):
            continue
        disks = frozenset(rng.choice(candidates))
        room = room_of(disks, Rules.of(position))
        after = replace(position, black=disks, white=frozenset())
        reply = probe.assume(Fact(fact_of(after, 0).prover, 0, 0, 0), is_reply=True)
        slots = {child: probe.assume(fact_of(child, 0, prover)) for child in answers}
        for child in answers:
            twins = set(images(child)) & set(answers)
            answered = all(disks in answers[t] and t.stones(prover.opponent) != room for t in twins)
            rest = [slot for other, slot in slots.items() if other not in twins]
            accepted = probe.follows("A", fact_of(position, 0, prover), [reply, *rest])
            assert accepted == answered, (position, child, disks)
            seen.add(accepted)
    assert seen == {False, True}
