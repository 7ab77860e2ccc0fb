import random
import signal

import pytest

from smallboard import Ganymede, Wong
from smallboard.games.notation import read_move
from smallboard.proof import coordinator, frontier, job
from smallboard.solving import driver
from smallboard.solving.quick import QuickSolver
from smallboard.tables.entry import Bounds, Entry, TableKey
from smallboard.tables.table_set import TableSet
from support import SLIDES, late_positions

STARTS = [
    *(Wong().position(size) for size in ("3x3", "4x4", "5x4", "5x5", "6x6", "3x7", "8x8", "9x9")),
    *(Wong(drops).position("4x3") for drops in (1, 3, 5, 6)),
    Wong(8).position("5x5"),
    Wong(3).position("9x2"),
    *(
        Ganymede(slide).position(size)
        for slide in SLIDES
        for size in ("3x3", "4x3", "4x4", "5x4", "2x7", "5x5", "6x6", "9x8")
    ),
]


def pytest_configure():
    """A background job or nohup ignores signals that tests send, and so would their children."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) is signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: None)


def shrink_jobs(monkeypatch, quick_work, budget):
    """Makes even small proofs grow a graph, many levels deep."""
    for method in ("answer", "analysis"):
        monkeypatch.setattr(QuickSolver, method, lambda *_, **__: None)
    monkeypatch.setattr(coordinator, "QUICK_WORK", quick_work)
    monkeypatch.setattr(coordinator, "LEAST_BUDGET", budget)
    monkeypatch.setattr(coordinator, "MOST_BUDGET", budget)
    monkeypatch.setattr(driver, "WORK_BEFORE_BOUNDS", 20 * budget)
    monkeypatch.setattr(frontier, "LEAST_WORK_OF_A_VERTEX", 2)
    monkeypatch.setattr(job, "_LEAST_WORK_TO_NAME_A_MOVE", 2)


@pytest.fixture
def tiny_jobs(monkeypatch):
    shrink_jobs(monkeypatch, quick_work=2, budget=12)


@pytest.fixture
def small_jobs(monkeypatch):
    shrink_jobs(monkeypatch, quick_work=20, budget=1500)


@pytest.fixture
def vouch(monkeypatch):
    """`vouch(position, lower, upper, *line)` has every solver's tables hold that, and no more."""
    entries = {}

    def bounds(_, key):
        return entries[key].bounds if key in entries else None

    def add(position, lower, upper, *line):
        moves = tuple(read_move(str(move)) for move in line)
        entries[TableKey.of(position)] = Entry(Bounds(lower, upper), line=moves)

    monkeypatch.setattr(TableSet, "__bool__", lambda _: True)
    monkeypatch.setattr(TableSet, "bounds", bounds)
    monkeypatch.setattr(TableSet, "entry_at", lambda _, key: entries.get(key))
    return add


@pytest.fixture(scope="session")
def late():
    """Seeded positions of both games, every option and many sizes, all scored by plain minimax."""
    rng = random.Random(1)
    found = [
        position
        for start in STARTS
        for _ in range(6 if start.size.area <= 36 else 1)
        for position in late_positions(start, rng, budget=700 if start.size.area <= 36 else 150)
    ]
    return list(dict.fromkeys(found))
