import random
import signal
from types import SimpleNamespace

import pytest

from smallboard import Ganymede, Wong
from smallboard.games.notation import read_move
from smallboard.proof import coordinator, frontier, job
from smallboard.solving.core import SolverCore
from smallboard.solving.full import driver
from smallboard.tables import table_set
from smallboard.tables.entry import Bounds, Entry, TableKey
from support import SLIDES, late_positions
from support.commands import run  # noqa: F401
from support.tables import as_text, built, rewritten, searcher  # noqa: F401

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


@pytest.fixture(scope="session", autouse=True)
def own_state_folder(tmp_path_factory):
    """`table verify --check` would keep its progress in the user's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


def shrink_jobs(monkeypatch, quick_work, budget):
    """Makes even small proofs grow a graph, many levels deep."""
    monkeypatch.setattr(SolverCore, "try_quickly", lambda *_: None)
    monkeypatch.setattr(coordinator, "INLINE_WORK", quick_work)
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

    layout = SimpleNamespace(
        known=lambda key: entries[key].bounds if key in entries else None,
        entry=entries.get,
        coverage=SimpleNamespace(strategy=None),
        archive=SimpleNamespace(path="vouched.npz"),
    )
    set_up = table_set.TableSet.__init__

    def set_up_with_it(self, _, game, size):
        set_up(self, (), game, size)
        self._layouts = [layout]

    def add(position, lower, upper, *line):
        moves = tuple(read_move(str(move)) for move in line)
        entries[TableKey.of(position)] = Entry(Bounds(lower, upper), line=moves)

    monkeypatch.setattr(table_set.TableSet, "__init__", set_up_with_it)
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
