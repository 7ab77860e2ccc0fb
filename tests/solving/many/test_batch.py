import itertools
import os
import random
import signal
import threading
from collections import defaultdict

import numpy as np
import pytest

from smallboard import Ganymede, OptionError, PositionError, Solver, Table, Wong
from smallboard.solving.many import scheduler
from smallboard.solving.many.scheduler import Scheduler
from smallboard.tables.batch import Batch, notation_of
from support import minimax, random_game, searching_solver


def solve(solver, positions, **options):
    boards, sides = [p.board for p in positions], [p.to_move.sign for p in positions]
    passes = [position.passes for position in positions]
    return solver.solve_batch(positions[0].game, boards, sides, passes=passes, **options)


def after(start, plies, count):
    games = (random_game(start, random.Random(seed)) for seed in range(count))
    return [game[min(plies, len(game) - 1)] for game in games]


@pytest.fixture(scope="module")
def groups(late):
    by_rules = defaultdict(list)
    for position in late:
        by_rules[position.game, position.size].append(position)
    return list(by_rules.values())


@pytest.mark.parametrize("tables", [[], None], ids=["searched", "with tables"])
def test_scores_agree_with_minimax(tables, groups):
    solver = Solver(threads=3, memory="16M", tables=tables)
    for positions in groups:
        batch = solve(solver, positions)
        assert batch.lower.tolist() == batch.upper.tolist() == list(map(minimax, positions))
        assert notation_of(batch) == list(map(str, positions))
        assert {column.dtype.name for column in batch} == {"int8"}


def test_with_no_time_the_bounds_hold(groups):
    for positions in groups:
        batch = solve(searching_solver(), positions, time_limit=0)
        for position, lower, upper in zip(positions, batch.lower, batch.upper, strict=True):
            assert lower <= minimax(position) <= upper
            assert lower == upper or not position.is_over


def test_costly_rows_go_to_the_full_search(monkeypatch):
    positions = after(Wong().position("6x6"), 14, 6)
    expected = solve(searching_solver(), positions).lower.tolist()
    monkeypatch.setattr(scheduler, "WORK_PER_THREAD_IN_ARRAYS", 5)
    batch = solve(searching_solver(threads=2), positions)
    assert batch.lower.tolist() == batch.upper.tolist() == expected


@pytest.mark.parametrize(
    ("start", "plies"),
    [
        (Wong().position("6x6"), 1),
        (Ganymede().position("6x7"), 0),
        (Wong().position("4x4"), 7),
        (Ganymede("if-able").position("4x5"), 5),
        (Ganymede().position("5x4"), 9),
    ],
    ids=str,
)
def test_tables_answer_with_no_time(start, plies):
    positions, solver = after(start, plies, 20), Solver(memory="1M")
    batch = solve(solver, positions, time_limit=0)
    for position, *bounds in zip(positions, batch.lower, batch.upper, strict=True):
        held = [found for table in Table.installed() if (found := table.lookup(position))]
        assert bounds == [max(low for low, _ in held), min(high for _, high in held)]


def test_what_a_complete_table_lacks_is_searched():
    unreachable = Wong().position("xxx./xxx./xxx./.ooo o")
    assert not any(table.lookup(unreachable) for table in Table.installed())
    assert solve(Solver(memory="1M"), [unreachable]).lower.tolist() == [minimax(unreachable)]


def test_a_costly_row_does_not_starve_those_after_it(monkeypatch):
    start, stop = Wong().position("9x9"), threading.Event()
    ending = random_game(start, random.Random(1))[-4]
    solve_rows = Scheduler._try_rows

    def stopping_before_the_long_try(self, batch, work):
        if work >= scheduler.WORK_PER_THREAD_IN_ARRAYS:
            stop.set()
        solve_rows(self, batch, work)

    monkeypatch.setattr(Scheduler, "_try_rows", stopping_before_the_long_try)
    batch = solve(searching_solver(), [start, ending], stop=stop)
    assert batch.lower[0] < batch.upper[0]
    assert batch.lower[1] == batch.upper[1] == minimax(ending)


def test_a_time_limit_ends_a_search_that_is_out_of_reach():
    batch = solve(searching_solver(), [Ganymede().position("8x8")] * 50, time_limit=0.05)
    assert (batch.lower < batch.upper).all()


def test_ctrl_c_stops_every_thread_and_leaves_the_solver_usable(monkeypatch):
    solver, before = searching_solver(threads=2), threading.active_count()
    wait = Scheduler._awaited

    def interrupted(*arguments):
        os.kill(os.getpid(), signal.SIGINT)
        return wait(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Scheduler, "_awaited", interrupted)
        patch.setattr(scheduler, "WORK_PER_THREAD_IN_ARRAYS", 10**15)
        with pytest.raises(KeyboardInterrupt):
            solve(solver, [Wong().position("9x9")] * 4)
    assert threading.active_count() == before
    ending = random_game(Wong().position("9x9"), random.Random(1))[-4]
    assert solve(solver, [ending]).lower.tolist() == [minimax(ending)]


@pytest.mark.parametrize("game", [Wong(), Wong(2), Ganymede()], ids=repr)
def test_a_row_is_refused_exactly_when_its_position_is(game):
    solver, refused = searching_solver(), 0
    states = itertools.product(itertools.product((0, 1, -1), repeat=6), (1, -1), (0, 0, 1))
    for cells, side, passes in random.Random(1).sample(list(states), 500):
        boards, sides = np.array([np.zeros(6), cells], np.int8).reshape(2, 2, 3), [1, side]
        batch = Batch(boards, np.array(sides), None, None, np.array([0, passes]))
        try:
            game.position(notation_of(batch)[1])
        except PositionError as error:
            refused += 1
            expected = f"row 1: {error}"
        else:
            expected = None
        try:
            solver.solve_batch(game, boards, sides, passes=batch.passes, time_limit=0)
        except PositionError as error:
            message = str(error)
        else:
            message = None
        assert message == expected
    assert 0 < refused < 500


EMPTY = np.zeros((3, 3, 3), int)


def with_cell(value):
    boards = EMPTY.astype(type(value))
    boards[2, 1, 0] = value
    return boards


@pytest.mark.parametrize(
    ("boards", "sides", "passes", "message"),
    [
        (with_cell(2), 1, None, "row 2: a cell is .* not 2"),
        (with_cell(257), 1, None, "row 2: a cell is .* not 257"),
        (with_cell(0.5), 1, None, "row 2: a cell is .* not 0.5"),
        (with_cell(np.nan), 1, None, "row 2: a cell is .* not nan"),
        (with_cell(-1).astype(np.uint8), 1, None, "row 2: a cell is .* not 255"),
        (EMPTY, [1, 0, 1], None, "row 1: a side is .* not 0"),
        (EMPTY, 1, [0, 0, 3], "row 2: passes is .* not 3"),
        (EMPTY, [1, 1], None, r"sides must have the shape \(3,\)"),
        (EMPTY, ["black"] * 3, None, "sides must be an array of numbers"),
        (EMPTY[0], 1, None, r"\(positions, height, width\), not \(3, 3\)"),
        ([np.zeros((3, 3)), np.zeros((4, 4))], 1, None, "one shape"),
        (np.zeros((1, 2, 10)), 1, None, "10x2 board is not supported"),
    ],
)
def test_bad_arrays(boards, sides, passes, message):
    with pytest.raises(PositionError, match=message):
        searching_solver().solve_batch(Ganymede(), boards, sides, passes=passes)


def test_bad_arguments():
    with pytest.raises(PositionError, match="expected a game"):
        searching_solver().solve_batch("wong", EMPTY, 1)
    with pytest.raises(OptionError, match="time limit"):
        searching_solver().solve_batch(Wong(), EMPTY, 1, time_limit=-1)


@pytest.mark.parametrize("size", [(4, 4), (6, 6)])
def test_no_rows(size):
    batch = Solver(memory="1M").solve_batch(Wong(), np.zeros((0, *size)), [])
    assert (batch.boards.shape, batch.lower.shape) == ((0, *size), (0,))


def test_any_layout_of_array_is_read_and_none_is_changed():
    positions = after(Wong().position("5x4"), 10, 8)
    boards = np.asfortranarray([position.board for position in positions], np.float32)[::-2]
    boards.flags.writeable = False
    batch = searching_solver().solve_batch(Wong(), boards, 1)
    assert batch.lower.tolist() == solve(searching_solver(), positions).lower[::-2].tolist()
