"""Holds each shortcut of docs/internals/method.md to plain minimax over the Python rules."""

import itertools
import math
import random
from dataclasses import replace

import pytest

from smallboard import Ganymede, Side, Table, Wong, engine
from smallboard.engine.ganymede.pools import last_pool
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.engine.wong.gifts import last_gift
from smallboard.games.grid import cells, symmetries
from support import SLIDES, children, descendants, margin, minimax, random_game

NO_LIMIT = 1 << 60


def new_search(position, memory=1 << 16):
    return Search(engine.game_for(position), TranspositionTable(memory))


def by_rules(positions):
    def rules(position):
        return repr(position.game), position.size

    return [list(group) for _, group in itertools.groupby(sorted(positions, key=rules), rules)]


def assert_known_is_true(search, position):
    true = margin(position)
    for target in (true - 2, true, true + 1, true + 3):
        lower, upper = search.known(search.game.node(position), target)
        assert lower <= true <= upper, (position, target)


def assert_tests_are_true(search, position):
    true = margin(position)
    for target in (true - 3, true + 2, true - 1, true + 1, true):
        bound = search.test(search.game.node(position), target, NO_LIMIT)
        assert target <= bound <= true or true <= bound < target, (position, target)


def assert_gift_is_free(search, position, bound, target):
    bits = last_gift(search, bound >= target)
    gift = {cell for n, cell in enumerate(cells(position.size)) if bits >> n & 1}
    loser = position.to_move.opponent if bound >= target else position.to_move
    assert gift <= set(position.empty_cells())
    after = margin(replace(position, **{loser: position.stones(loser) | gift}))
    assert after >= bound if bound >= target else after <= bound, (position, target)
    return gift


def contested_wong_positions(count, seed):
    """Set-up problems with scattered stones, in which far more is contested than in random play."""
    rng = random.Random(seed)
    for _ in range(count):
        start = Wong(drops=2).position(rng.choice(["4x3", "4x4", "5x3", "6x2"]))
        stones = rng.sample(cells(start.size), start.size.area - rng.randint(6, 8))
        half = len(stones) // 2
        yield replace(start, black=frozenset(stones[:half]), white=frozenset(stones[half:]))


def room_of(disks, size):
    return {cell for cell in cells(size) if all(math.dist(cell, disk) > 1 for disk in disks)}


def largest_group(stones):
    groups = []
    for stone in stones:
        touching = [group for group in groups if any(math.dist(stone, s) == 1 for s in group)]
        groups = [group for group in groups if group not in touching] + [{stone}.union(*touching)]
    return max(map(len, groups), default=0)


@pytest.fixture(scope="module")
def positions(late):
    return late + list(contested_wong_positions(120, seed=2))


def test_static_bounds(positions):
    """Wong's reach bounds and Ganymede's guarantee, with nothing in the table."""
    exact = 0
    for group in by_rules(positions):
        search = new_search(group[0])
        for position in {child for parent in group for child in [parent, *children(parent)]}:
            assert_known_is_true(search, position)
            true = margin(position)
            exact += search.known(search.game.node(position), true)[0] == true
    assert exact > 1000, "the bounds must be tight often, or an error of one would go unseen"


@pytest.mark.parametrize("memory", [64, 1 << 20])
def test_results_and_their_bounds(positions, memory):
    """With one bucket, every result rests on the pruning alone."""
    for group in by_rules(positions):
        search = new_search(group[0], memory)
        for position in group:
            assert_tests_are_true(search, position)


@pytest.mark.parametrize(
    "start",
    [Wong(2).position("3x3"), Wong(3).position("4x2"), Wong(2).position("5x2")]
    + [Ganymede(slide).position(size) for slide in SLIDES for size in ("3x3", "4x2")],
    ids=repr,
)
def test_all_that_is_stored_in_a_whole_game(start):
    """Covers the family table and the looking up of children: each shows in a table."""
    search = new_search(start, 1 << 20)
    everything = descendants(start)
    for position in everything[:300]:
        assert_tests_are_true(search, position)
    for position in everything:
        assert_known_is_true(search, position)


@pytest.mark.parametrize(
    "pair",
    [
        ("o....o/xxo..o x", "o....o/xxo..x x"),
        ("o.x.x../xo...oo x", "o.x.x../xo...o. x"),
        (".o....o/o.x.x.o x", ".o....o/..x.x.o x"),
    ],
)
def test_a_gift_decides_no_position_with_a_stone_beyond_it(pair):
    first, second = map(Wong(drops=1).position, pair)
    search = new_search(first)
    assert_tests_are_true(search, first)
    assert_tests_are_true(search, second)


@pytest.mark.parametrize("text", ["o.o./...o/o..o/oooo x", "ooo./o..o/...o/o.oo x"])
def test_a_ganymede_fill_does_not_slide_where_the_enemy_may_be(text):
    position = Ganymede().position(text)
    assert_known_is_true(new_search(position), position)


@pytest.mark.parametrize("size", ["5x2", "4x3"])
def test_ganymede_outposts(size):
    """Late positions in which the room that the other side leaves is in several parts."""
    start, rng = Ganymede().position(size), random.Random(4)
    search, watched = new_search(start), 0
    for position in {each for _ in range(150) for each in random_game(start, rng)[3:]}:
        assert_known_is_true(search, position)
        other = position.stones(position.to_move.opponent)
        room = room_of(other, position.size)
        _, upper = search.known(search.game.node(position), margin(position) + 1)
        # Without outposts, the bound would concede the whole of the largest part.
        without = largest_group(room) - largest_group(room_of(room, position.size))
        watched += largest_group(room) < len(room) and upper < without and not position.passes
    assert watched > 10


@pytest.mark.parametrize("slide", SLIDES)
def test_ganymede_replies_and_outposts_against_the_complete_table(slide):
    """One search keeps its replies from game to game. Retrograde analysis made the table."""
    start, rng = Ganymede(slide).position("5x4"), random.Random(5)
    (table,) = (t for t in Table.installed() if t.info.name == f"ganymede-5x4-{slide}.npz")
    search = new_search(start)
    for position in (each for _ in range(100) for each in random_game(start, rng)[3:]):
        true = position.to_move.sign * table.lookup(position).score
        for target in (true - 1, true + 2, true, true + 1):
            bound = search.test(search.game.node(position), target, NO_LIMIT)
            assert target <= bound <= true or true <= bound < target, (position, target)


def members_of(position, loser, pool, rng):
    """Some of the positions that differ only in where the loser's disks are within the pool."""
    disks = position.stones(loser)
    for _ in range(8):
        inside = rng.sample(sorted(pool), len(disks & pool))
        yield replace(position, **{loser: disks - pool | set(inside)})


def test_ganymede_pools():
    """A bound holds in every member of its family. Retrograde analysis made the table."""
    start, rng = Ganymede().position("5x4"), random.Random(7)
    (table,) = (t for t in Table.installed() if t.info.name == "ganymede-5x4-required.npz")
    search, checked = new_search(start, 1 << 22), {False: 0, True: 0}
    for position in (each for _ in range(150) for each in random_game(start, rng)[4:]):
        true = position.to_move.sign * table.lookup(position).score
        for target in (true + 1, true, true - 1, true + 2):
            bound = search.test(search.game.node(position), target, NO_LIMIT)
            reached = bound >= target
            bits = last_pool(search, reached)
            pool = {cell for n, cell in enumerate(cells(start.size)) if bits >> n & 1}
            loser = position.to_move.opponent if reached else position.to_move
            for member in set(members_of(position, loser, pool, rng)) - {position}:
                if found := table.lookup(member):
                    value = position.to_move.sign * found.score
                    assert value >= bound if reached else value <= bound, (position, member, target)
                    checked[reached] += value == bound
    assert min(checked.values()) > 100, "the bounds must often be tight, or an error would hide"


@pytest.mark.parametrize(
    "text",
    [
        # A disk that is moved within the pool could stop the winning move,
        ".x..o/..x.o/...x./....o x",
        "....o/...o./....x/x.... x",
        "xx.o./...../x...o/..... o",
        "o..../.o.../x..../...x. x",
        # or a kept reply.
        "....x/...x./.o.../o.... x",
        "....o/.x.o./...../.x... x",
        "o...x/o..../...../....x x",
        "....x/...../.o.../o...x x",
    ],
)
def test_a_pool_keeps_out_of_the_provers_way(text):
    """Only about one random position in ten thousand has a score that depends on this."""
    position = Ganymede().position(text)
    (table,) = (t for t in Table.installed() if t.info.name == "ganymede-5x4-required.npz")
    true = position.to_move.sign * table.lookup(position).score
    for target in (true, true + 1):
        search = new_search(position)
        bound = search.test(search.game.node(position), target, NO_LIMIT)
        assert target <= bound <= true or true <= bound < target


def test_no_kept_reply_answers_the_pass_that_ends_the_game():
    """The second search of each position has the replies of all the others."""
    start = Ganymede().position("3x3")
    everything = descendants(start)
    search = new_search(start, memory=64)
    for position in everything + [each for each in everything if each.passes == 1]:
        assert_tests_are_true(search, position)


def test_wong_gifts(positions):
    """The loser of a test may be given the whole gift, and the bound still holds."""
    given = 0
    for position in positions:
        if position.game.name != "wong" or position.game.is_placing(position):
            continue
        true = margin(position)
        for target in (true - 2, true, true + 1, true + 3):
            search = new_search(position)
            bound = search.test(search.game.node(position), target, NO_LIMIT)
            given += len(assert_gift_is_free(search, position, bound, target))
    assert given > 1000


def wong_endgames(size, count, seed):
    """Late positions of games with few drops, whose empty cells lie in several places."""
    rng = random.Random(seed)
    for _ in range(count):
        game = random_game(Wong(drops=4).position(size), rng)
        late = [each for each in game if len(each.empty_cells()) <= 9 and not each.is_over]
        yield from late[:1]


def bound_by_reach(position):
    """What the mover is sure of without regions, or more: all but the opponent's reach."""
    other = set(position.stones(position.to_move.opponent))
    empty = set(position.empty_cells())

    def filled(stones, within):
        near = {c for c in within if sum(math.dist(c, stone) < 2 for stone in stones) >= 2}
        return filled(stones | near, within - near) if near else stones

    own, theirs = set(position.stones(position.to_move)), filled(other, empty)
    playable = {move.place for move in position.moves()} & theirs
    return len(filled(own, empty - theirs)) - len(theirs) + (len(playable) + 1) // 2 * 2


@pytest.mark.parametrize("size", ["5x5", "7x4", "6x6"])
def test_wong_regions(size):
    """One search keeps its regions from game to game. The bound must hold with its gift, too."""
    search, beyond_reach = new_search(Wong(drops=4).position(size)), 0
    for position in wong_endgames(size, 60, seed=6):
        true, node = margin(position), search.game.node(position)
        for target in range(true - 2, true + 4):
            lower, upper = search.known(node, target)
            assert lower <= true <= upper, (position, target)
            if not lower < target <= upper:
                assert_gift_is_free(search, position, lower if lower >= target else upper, target)
        beyond_reach += bound_by_reach(position) < search.known(node, true)[0] == true
    assert beyond_reach > 10, "the regions must often be tight, or an error would go unseen"


def test_a_loser_with_a_drop_left_gets_no_gift():
    """The gift would use up that drop, so an extra stone could hurt."""
    start = Wong(drops=2).position("3x3")
    for position in filter(start.game.is_placing, descendants(start)):
        for target in (margin(position), margin(position) + 1, margin(position) + 3):
            search = new_search(position)
            reached = search.test(search.game.node(position), target, NO_LIMIT) >= target
            loser = position.to_move.opponent if reached else position.to_move
            assert len(position.stones(loser)) == 2 or not last_gift(search, reached), position


@pytest.mark.parametrize("size", ["4x2", "3x2", "5x2", "3x3"])
def test_wong_mirrors(size):
    """Every position of the placement in which White is an image of Black."""
    start = Wong(drops=3).position(size)
    search, capped = new_search(start), 0
    for stones in itertools.chain(*(itertools.combinations(cells(start.size), n) for n in (1, 2))):
        for turn in symmetries(start.size):
            if (image := frozenset(map(turn.get, stones))).isdisjoint(stones):
                position = replace(start, black=frozenset(stones), white=image)
                assert position.to_move is Side.BLACK
                upper = search.known(search.game.node(position), 1)[1]
                assert upper >= minimax(position)
                capped += upper == 0
    assert bool(capped) == (start.size.area % 2 == 0)


def test_a_stopped_search_stores_nothing_false(positions):
    rng = random.Random(3)
    cut_short = 0
    for group in by_rules(positions):
        search = new_search(group[0])
        for position in group:
            target = margin(position) + rng.randint(0, 1)
            if search.test(search.game.node(position), target, rng.randint(1, 8)) is None:
                cut_short += 1
                for near in [position, *children(position)]:
                    assert_known_is_true(search, near)
    assert cut_short > 50
