import random

import pytest

from smallboard import Ganymede, Wong
from smallboard.engine.search.journal import Journal, by_cost, entries
from support import random_game, search_for

LATE = [(Wong(), "7x6", 9), (Wong(), "9x9", 50), (Ganymede(), "5x5", 5), (Ganymede(), "9x9", 26)]
UNLIMITED = 10**12


@pytest.mark.parametrize("memory", [1 << 12, 1 << 24])
@pytest.mark.parametrize(("game", "size", "plies"), LATE, ids=str)
def test_a_page_tells_a_table_of_any_size_only_what_is_true(game, size, plies, memory):
    position = random_game(game.position(size), random.Random(1))[plies]
    writer, reader, judge = search_for(position), search_for(position, memory), search_for(position)
    node, writer.journal = writer.game.node(position), Journal(position.size.area)
    children = [child for _, child, _ in writer.children(node, 0)][:3]
    tests = [(child, round(writer.guess(child, 1)) + step) for child in children for step in (0, 1)]
    finished = [test for test in tests if writer.test(*test, 100_000) is not None]
    assert len(writer.journal) > 10
    reader.replay(writer.journal.take())
    assert len(writer.journal) == 0
    assert finished
    for child, target in finished:
        is_reached = judge.test(child, target, UNLIMITED) >= target
        assert (reader.test(child, target, UNLIMITED) >= target) == is_reached
    if memory > 1 << 20:
        assert reader.nodes < judge.nodes / 2


def test_cheap_stores_are_left_out_and_a_full_journal_still_takes_costly_ones():
    start, lengths = Wong().position("7x7"), []
    for least_work in (1, 64):
        search = search_for(start)
        search.journal = Journal(start.size.area, least_work)
        assert search.test(search.game.node(start), 1, 500_000) is None
        lengths.append(len(search.journal))
    assert 0 < lengths[1] < 20_000
    assert 57_344 < lengths[0] <= 57_344 + lengths[1]


def test_a_reader_may_skip_the_cheap_stores():
    start = Wong().position("5x5")
    writer, node = search_for(start), search_for(start).game.node(start)
    writer.journal = Journal(start.size.area)
    assert writer.test(node, 1, UNLIMITED) == 1
    page = writer.journal.take()
    for least_work, is_known in ((512, True), (UNLIMITED, False)):
        reader = search_for(start)
        reader.replay(page, least_work)
        assert (reader.known(node, 1)[0] == 1) == is_known


def test_a_page_is_divided_by_cost_and_loses_nothing():
    start = Ganymede().position("4x4")
    search = search_for(start)
    search.journal = Journal(16, 4)
    search.test(search.game.node(start), 3, UNLIMITED)
    page = search.journal.take()
    parts = by_cost(page, 16)
    assert (min(parts), max(parts)) == (2, search.work.bit_length() - 1)
    assert entries(parts[max(parts)], 16)[-1] == ((0, 0, 0), 3, True)
    assert sorted(entries(b"".join(parts.values()), 16)) == sorted(entries(page, 16))


def test_a_page_with_stones_off_the_board_is_refused():
    with pytest.raises(ValueError, match="cannot be"):
        search_for(Wong().position("3x3")).replay(bytes([0, 2, 0, 0, 0, 0]))


def test_a_torn_page_is_refused():
    with pytest.raises(ValueError, match="not a page"):
        search_for(Wong().position("3x3")).replay(bytes(33))
