"""The table is given made-up bounds here, so that a mix-up of two keys cannot go unseen."""

import random
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from smallboard import Wong, engine
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.errors import ContradictionError


class Notebook:
    """Stores and reads one made-up lower bound for each of some early positions."""

    def __init__(self, table, size, drops=4):
        self.start = Wong(drops).position(size)
        self.search = Search(engine.game_for(self.start), table)

    def nodes(self, count, rng):
        """Canonical nodes, so that no two share a key by right."""
        found = {}
        while len(found) < count:
            a, b, c, d = (1 << cell for cell in rng.sample(range(self.start.size.area), 4))
            found.update(dict.fromkeys(n for _, n, _ in self.search.children((a | b, c | d, 0), 0)))
        return list(found)

    def made_up(self, node):
        return zlib.crc32(f"{self.start!r} {node}".encode()) % 15 - 7

    def write(self, node):
        self.search.record(node, self.made_up(node), self.made_up(node), 1)

    def holds(self, node):
        lower, _ = self.search.known(node, 8)
        assert lower == self.made_up(node) or lower < -7
        return lower >= -7


@pytest.mark.parametrize("memory", [64, 4096, 3 << 19])
def test_keys_of_every_length_and_rule_share_a_table_without_confusion(memory):
    table, rng = TranspositionTable(memory), random.Random(5)
    rules = [("5x5", 4), ("5x5", 5), ("6x6", 4), ("9x4", 4), ("7x7", 4), ("8x8", 4), ("9x9", 4)]
    books = [Notebook(table, size, drops) for size, drops in rules]
    pairs = [(book, node) for book in books for node in book.nodes(2000, rng)]
    rng.shuffle(pairs)
    for book, node in pairs:
        book.write(node)
        assert book.holds(node)
    assert sum(book.holds(node) for book, node in pairs) >= min(memory // 128, len(pairs) // 2)


def test_the_table_grows_with_its_entries_and_keeps_them():
    table = TranspositionTable(3 << 20)
    book = Notebook(table, "6x6")
    nodes = book.nodes(60_000, random.Random(6))
    assert table.bytes_in_use == 2 << 20
    for node in nodes:
        book.write(node)
    assert 2.8 < table.bytes_in_use / (1 << 20) <= 3
    assert sum(map(book.holds, nodes)) > 0.9 * len(nodes)


def test_costly_results_outlast_cheap_ones():
    book = Notebook(TranspositionTable(64), "5x5")
    costly, *cheap = book.nodes(500, random.Random(7))
    book.search.record(costly, book.made_up(costly), book.made_up(costly), 1 << 25)
    for node in cheap:
        book.write(node)
    assert book.holds(costly)


@pytest.mark.parametrize("claims", [[(3, 3), (3, 2)], [(18, 18)]], ids=["stored", "by the rules"])
def test_bounds_that_cross_are_an_error_from_then_on(claims):
    table = TranspositionTable(4096)
    search, other = Notebook(table, "5x5").search, Notebook(table, "3x3").search
    *sound, crossing = claims
    for target, bound in sound:
        search.record((0, 1, 0), target, bound, 1)
    with pytest.raises(ContradictionError):
        search.record((0, 1, 0), *crossing, 1)
    with pytest.raises(ContradictionError):
        other.test((0, 0, 0), 1, 1000)


def test_threads_fighting_over_two_buckets_prove_the_right_score():
    start, table = Wong().position("5x4"), TranspositionTable(128)

    def bounds(_):
        search = Search(engine.game_for(start), table)
        return [search.test(search.game.node(start), target, 1 << 60) for target in (0, 1)]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(bounds, range(8))) == [[0, 0]] * 8
