"""`--memory` bounds the caches as well as the transposition table."""

import pytest

from smallboard import Ganymede, Solver, Table, Wong
from smallboard.solver import core_of
from smallboard.tables.formats import cache
from smallboard_service.server.memory import Budget

MIB = 1 << 20


@pytest.mark.parametrize("memory", [1024, MIB, 16 * MIB, 256 * MIB, 4096 * MIB, 1 << 40])
def test_the_parts_exceed_the_whole_by_no_more_than_the_stated_least(memory):
    budget = Budget.of(memory)
    total = sum(budget[:3]) + budget.idle_searches * 8 * MIB
    assert total <= memory + (40 * MIB + 1024 if memory < 256 * MIB else 0)
    assert budget.transpositions >= memory * 2 / 3


def test_mixed_rules_keep_only_so_many_searches(monkeypatch):
    monkeypatch.setattr(cache, "_blocks", cache._blocks)
    solver = Solver(threads=1, memory="1M", tables=[])
    Budget.of(16 * MIB).bound_caches(solver)
    for width in range(2, 10):
        solver.solve(Ganymede().position(f"{width}x2"), time_limit=0)
    assert len(core_of(solver).searches._idle) == 4
    assert cache._blocks.maxsize == 8 * MIB


@pytest.mark.parametrize("name", ["wong-4x4.npz", "wong-7x7-black.npz"])
def test_the_blocks_of_tables_are_kept_in_the_one_cache(name, monkeypatch):
    monkeypatch.setattr(cache, "_blocks", blocks := cache.sized_cache(8 * MIB))
    (path,) = (table.path for table in Table.installed() if table.path.name == name)
    assert Table(path).lookup(Wong().position(name[5:8]))
    assert 0 < blocks.currsize <= 8 * MIB


def test_a_block_too_big_for_the_cache_is_still_read(monkeypatch):
    monkeypatch.setattr(cache, "_blocks", cache.sized_cache(1000))
    assert Table.open("wong-4x4.npz").lookup(Wong().position("4x4")) == (0, 0)
