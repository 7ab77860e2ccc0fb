"""The table is given made-up bounds here, so that a mix-up of two entries cannot go unseen."""

import random
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from smallboard import Wong, engine
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable

DROPS = 4


class Notebook:
    """The mover has made all their drops, so a bound against them is kept as a gift."""

    def __init__(self, table, size):
        self.start = Wong(DROPS).position(size)
        self.search = Search(engine.game_for(self.start), table)

    def nodes(self, count, rng):
        """The other side has one drop left, so that the rules alone decide nothing."""
        found = set()
        while len(found) < count:
            cells = [1 << cell for cell in rng.sample(range(self.start.size.area), 2 * DROPS - 1)]
            found.add(self.search.game.canonical((sum(cells[DROPS:]), sum(cells[:DROPS]), 0)))
        return sorted(found)

    def made_up(self, node):
        return zlib.crc32(f"{self.start!r} {node}".encode()) % 15 - 7

    def write(self, node, work=1):
        self.search.record(node, self.made_up(node), self.made_up(node), work)

    def holds(self, node):
        lower, _ = self.search.known(node, -7)
        assert lower == self.made_up(node) or lower < -7
        return lower >= -7


def test_boards_of_every_size_share_the_table_without_confusion():
    table, rng = TranspositionTable(64 << 20), random.Random(1)
    books = [Notebook(table, size) for size in ("5x5", "6x6", "9x4", "8x7", "8x8", "9x9")]
    pairs = [(book, node) for book in books for node in book.nodes(2000, rng)]
    rng.shuffle(pairs)
    for book, node in pairs:
        assert not book.holds(node)
        book.write(node)
    assert all(book.holds(node) for book, node in pairs)


@pytest.mark.parametrize("size", ["6x6", "9x9"])
def test_a_full_table_keeps_to_its_memory_and_keeps_the_costly_gifts(size):
    table = TranspositionTable(1 << 20)
    book = Notebook(table, size)
    nodes = book.nodes(40_000, random.Random(2))
    random.Random(3).shuffle(nodes)
    costly, cheap = nodes[:50], nodes[50:]
    for node in costly:
        book.write(node, work=1 << 30)
    for node in cheap:
        book.write(node)
    assert table.bytes_in_use < 1.2 * (1 << 20)
    assert all(map(book.holds, costly))
    assert 0 < sum(map(book.holds, cheap)) < len(cheap)


def test_one_prover_may_beat_more_opponents_than_a_list_holds():
    book, rng = Notebook(TranspositionTable(64 << 20), "7x7"), random.Random(4)
    prover = 0b100_0000011
    opponents = {sum(1 << cell for cell in rng.sample(range(10, 49), DROPS)) for _ in range(3000)}
    nodes = [(prover, opponent, 0) for opponent in sorted(opponents)]
    for node in nodes:
        book.write(node)
        assert book.holds(node)
    assert 1000 < sum(map(book.holds, nodes)) < len(nodes)


def test_threads_that_evict_each_others_gifts_prove_the_right_score():
    start, table = Wong().position("5x5"), TranspositionTable(1 << 17)

    def bounds(_):
        search = Search(engine.game_for(start), table)
        return [search.test(search.game.node(start), target, 1 << 60) for target in (1, 2)]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(bounds, range(4))) == [[1, 1]] * 4
