"""`--memory` bounds the caches as well as the transposition table."""

import pytest

from smallboard import Ganymede, Solver, Table, Wong
from smallboard.tables.formats import cache
from smallboard.tables.formats.cache import SizedCache
from smallboard_service.server.memory import Budget

MIB = 1 << 20


@pytest.mark.parametrize("memory", [1024, MIB, 16 * MIB, 256 * MIB, 4096 * MIB, 1 << 40])
def test_the_parts_exceed_the_whole_by_no_more_than_the_stated_least(memory):
    budget = Budget.of(memory)
    total = sum(budget[:3]) + budget.idle_searches * 8 * MIB
    assert total <= memory + (40 * MIB + 1024 if memory < 256 * MIB else 0)
    assert budget.transpositions >= memory * 2 / 3


def test_mixed_rules_keep_only_so_many_searches(monkeypatch):
    monkeypatch.setattr(cache.BLOCKS, "capacity", cache.BLOCKS.capacity)
    solver = Solver(threads=1, memory="1M", tables=[])
    Budget.of(16 * MIB).bound_caches(solver)
    for width in range(2, 10):
        solver.solve(Ganymede().position(f"{width}x2"), time_limit=0)
    assert len(solver._quick.idle._searches) == 4
    assert cache.BLOCKS.capacity == 8 * MIB


@pytest.mark.parametrize("name", ["wong-4x4.npz", "wong-7x7-black.npz"])
def test_the_blocks_of_tables_are_kept_in_the_one_cache(name, monkeypatch):
    monkeypatch.setattr(cache, "BLOCKS", blocks := SizedCache(8 * MIB))
    (path,) = (table.path for table in Table.installed() if table.path.name == name)
    assert Table(path).lookup(Wong().position(name[5:8]))
    assert 0 < blocks._bytes <= 8 * MIB


def test_the_least_recently_used_makes_room():
    recent = SizedCache(25_000)
    for key in "abb":
        recent.add(key, key, 10_000)
    recent.get("a")
    recent.add("c", "c", 10_000)
    assert [recent.get(key) for key in "abc"] == ["a", None, "c"]
