import random
import re
from itertools import chain

import pytest

from smallboard import Ganymede, OptionError, Side, Solver, Source, Table, TableError, Wong
from support import play_out, random_game, vector_rows


def solver_with(*tables):
    return Solver(tables=tables, threads=1, memory="16M")


def test_a_complete_table_gives_every_move_and_the_line_with_no_time(built):
    for position, row in vector_rows("positions"):
        if position.size == (4, 4):
            solver = solver_with(built(position.game, "4x4"))
            analysis = solver.analyze(position, time_limit=0)
            assert (analysis.source, analysis.timed_out, analysis.nodes) == (Source.TABLE, False, 0)
            best = {str(move.move) for move in analysis.moves if move.score == int(row["score"])}
            assert best == set(row["best_moves"].split())
            assert str(analysis.best_move) in best
            assert play_out(position, analysis.line).final_score == int(row["score"])


@pytest.mark.parametrize("game", [Wong(), Ganymede()], ids=repr)
@pytest.mark.parametrize("plies", [None, 2])
def test_a_table_answers_its_board_turned_on_its_side(game, plies, built):
    table, start = built(game, "4x3", plies), game.position("3x4")
    solver, upright = solver_with(table), built(game, "3x4")
    held = [random_game(start, random.Random(seed))[: plies and plies + 1] for seed in range(20)]
    for position in set(chain(*held)):
        answer = solver.solve(position, time_limit=0)
        assert (answer.source, answer.timed_out) == (Source.TABLE, False)
        assert answer.score == table.lookup(position).score == upright.lookup(position).score
        assert play_out(position, answer.line).final_score == answer.score
    assert table.lookup(game.position("6x2")) is None


def test_a_finished_game_in_a_table(built):
    position = play_out(Ganymede().position("3x3"), ["b2", "pass", "pass"])
    answer = solver_with(built(Ganymede(), "3x3")).analyze(position)
    assert (answer.score, answer.best_move, answer.source) == (1, None, Source.TABLE)


def test_what_no_table_holds_is_searched(built):
    solver = solver_with(built(Wong(), "4x4", 1))
    for position in (
        play_out(Wong().position("4x4"), ["a1", "b2", "a2", "d1"]),
        Wong(drops=4).position("4x4"),
    ):
        answer = solver.solve(position)
        assert (answer.source, answer.timed_out) == (Source.SEARCH, False)
        assert answer.score == solver_with().solve(position).score


def test_moves_that_a_table_lacks_are_searched(built):
    start, solver = Wong().position("4x4"), solver_with(built(Wong(), "4x4", 1, Side.BLACK))
    assert solver.solve(start).source is Source.TABLE
    analysis = solver.analyze(start)
    assert analysis.source is Source.SEARCH
    assert analysis.moves == solver_with(built(Wong(), "4x4")).analyze(start).moves


def test_the_bounds_of_children_spare_the_search(as_text, rewritten):
    def remove_the_start(header, blocks):
        blocks[0] = blocks[0].partition(b"\n")[2]
        header["content"]["positions"] -= 1

    table = Table.open(rewritten(as_text(Wong(), "4x4", 1), remove_the_start, reseal=True))
    start = Wong().position("4x4")
    assert table.lookup(start) is None
    answer = solver_with(table).solve(start, time_limit=0)
    assert (answer.score, answer.timed_out, answer.nodes) == (0, False, 0)
    assert play_out(start, answer.line).is_over


@pytest.mark.parametrize("has_rival", [False, True])
def test_a_contradiction_is_an_error_and_not_an_answer(has_rival, as_text, rewritten):
    def plant(_header, blocks):
        blocks[0] = re.sub(rb"x\t3\t3", b"x\t1\t1", blocks[0], count=1)

    wrong = Table.open(rewritten(as_text(Wong(), "3x3", 0 if has_rival else 1), plant, reseal=True))
    solver = solver_with(wrong, *[as_text(Wong(), "3x3", 0)] * has_rival)
    with pytest.raises(TableError, match=r"changed\.npz .*is wrong"):
        solver.solve(Wong().position("3x3"))


@pytest.mark.parametrize("tables", ["wong-4x4.npz", "", ["wong-4x4.npz"], False])
def test_tables_must_be_tables(tables):
    with pytest.raises(OptionError, match=r"Table\.open"):
        Solver(tables=tables)


@pytest.mark.parametrize("line", [True, False])
def test_a_line_with_an_illegal_move_is_blamed_on_its_table(line, as_text, rewritten):
    def repeat_a_move(_header, blocks):
        *fields, play = blocks[0].split(b"\t")
        blocks[0][:] = b"\t".join([*fields, play[:3] + play])

    table = Table.open(rewritten(as_text(Wong(), "3x3", 0), repeat_a_move, reseal=True))
    with pytest.raises(TableError, match=r"changed\.npz is wrong"):
        Solver(tables=[table], memory="1M").solve(Wong().position("3x3"), line=line)


@pytest.fixture
def claiming(as_text, rewritten):
    """A table with just the start of Wong 5x5, whose score is 1, and these fields."""

    def table(fields):
        def plant(_header, blocks):
            blocks[0][:] = f"{Wong().position('5x5')}\t{fields}\n".encode()

        return Table.open(rewritten(as_text(Wong(), "5x5", 0), plant, reseal=True))

    return table


def test_a_tables_bounds_never_enter_a_checkpoint(claiming, tmp_path):
    start, path = Wong().position("5x5"), tmp_path / "checkpoint"
    misled = Solver(tables=[claiming("3\t25\t\tb3")], threads=1, memory="16M")
    assert misled.solve(start, line=False, checkpoint=path).score == 3
    assert Solver(tables=[], memory="16M").solve(start, checkpoint=path).score == 1


def test_a_table_that_the_search_contradicts_is_named(claiming):
    with pytest.raises(TableError, match=r"changed\.npz is wrong"):
        Solver(tables=[claiming("2\t25\t\tb3")], memory="16M").solve(Wong().position("5x5"))
