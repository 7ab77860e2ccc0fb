"""Work that nothing can interrupt is kept small beside the time that is left."""

import gc

import pytest

from smallboard import Ganymede, Wong
from smallboard.proof import coordinator, deadline
from smallboard.proof.deadline import Deadline
from smallboard.solver import core_of
from support import play_out, searching_solver


@pytest.mark.parametrize(("limit", "work"), [(None, 4000), (60, 4000), (2**-7, 781), (0, 0)])
def test_a_test_that_cannot_be_stopped_fits_the_time_left(limit, work, monkeypatch):
    monkeypatch.setattr(deadline, "monotonic", lambda: 0.0)
    assert Deadline(limit).affordable_unchecked(4000) == work
    assert Deadline(limit, node_limit=10).affordable_unchecked(4000) == min(work, 10)


def test_the_calling_thread_searches_little_near_the_limit(monkeypatch):
    monkeypatch.setattr(deadline, "monotonic", lambda: 0.0)
    position, limit = Wong().position("8x8"), Deadline(0.001)
    with core_of(searching_solver()).session(position, limit) as session:
        session.coordinator.deadline, root = limit, session.root(position)
        began = session.coordinator.search.work
        session.coordinator.test(root.node, root.branches, 1, work=0)
        assert 0 < session.coordinator.search.work - began < coordinator.INLINE_WORK / 4


def test_a_wide_analysis_lists_every_move_in_order_with_its_own_line():
    position = play_out(Ganymede("optional").position("6x6"), ["c3", "f6"])
    moves = searching_solver().analyze(position, time_limit=0).moves
    assert {value.move for value in moves} == set(position.moves())
    assert moves == sorted(moves, key=lambda it: (-it.lower, -it.estimate, str(it.move)))
    assert len({id(value.line) for value in moves}) == len(position.moves())
    assert gc.isenabled()
