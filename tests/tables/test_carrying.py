"""What is proven stays proven: after the move that secures a bound, and after every reply."""

import random
from dataclasses import replace

import pytest

from smallboard import Bounds, Ganymede, Side, Solver, Source, Table, Wong
from smallboard.building.listing import build_listing
from smallboard.tables.carrying import after_a_pass, carried_to
from smallboard.tables.coverage import Coverage
from smallboard.tables.entry import Reading, TableKey, for_side
from smallboard.tables.table import layout_of
from smallboard.tables.table_set import TableSet
from support import SLIDES, children, descendants, play_out, random_game, searching_solver

GAMES = [Wong(), *map(Ganymede, SLIDES)]


@pytest.mark.parametrize("game", [Wong(2), *GAMES[1:]], ids=repr)
def test_a_bound_carries_from_just_the_positions_that_a_legal_move_leads_from(game):
    start, rng = game.position("3x3"), random.Random(1)
    positions = descendants(start)
    for parent in rng.sample(positions, 25):
        key, reached = TableKey.of(parent), set(children(parent))
        stones = len(parent.black | parent.white)
        near = [each for each in positions if 0 <= len(each.black | each.white) - stones <= 1]
        others = [each for each in near if each.stones(each.to_move) == parent.stones(each.to_move)]
        for position in others:
            carried = carried_to(position, {key: Bounds(1, 1)}.get)
            expected = (-9, 1) if parent.to_move is Side.BLACK else (1, 9)
            assert carried == (expected if position in reached else None)
        assert reached <= set(others)


@pytest.mark.parametrize("is_text", [False, True])
@pytest.mark.parametrize("size", ["4x3", "3x4"])
@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_a_score_at_the_edge_of_a_book_outlasts_its_move_and_bounds_every_reply(
    game, size, is_text, built, as_text
):
    table, complete = (as_text if is_text else built)(game, "4x3", 2), built(game, "4x3")
    solver = Solver(tables=[table], threads=1, memory="1M")
    tables = TableSet([table], table.info.game, game.position(size).size)
    for seed in range(4):
        edge = random_game(game.position(size), random.Random(seed))[2]
        answer = solver.solve(edge, time_limit=0)
        after = edge.play(answer.best_move)
        assert solver.solve(after, time_limit=0).score == answer.score
        for reply in children(after):
            held = for_side(reply.to_move, tables.read_with_carried(TableKey.of(reply)).margins)
            assert answer.score <= held.lower <= complete.lookup(reply).score <= held.upper
            assert (
                Solver(tables=[table], memory="1K").solve(reply, time_limit=0).lower >= held.lower
            )


def test_a_bound_of_a_strategy_outlasts_its_edge(searcher, tmp_path):
    start, path = Wong().position("5x5"), tmp_path / "table.npz"
    build_listing(Coverage(start.game, start.size, 0), path, searcher, at_least=1)
    solver = Solver(tables=[Table.open(path)], memory="1M")
    after = start.play(solver.solve(start, time_limit=0).best_move)
    for position in (after, *children(after)):
        assert solver.solve(position, time_limit=0).lower >= 1


def test_the_win_on_wong_7x7_is_known_after_its_move():
    position = play_out(Wong().position("7x7"), ["b4", "d6", "f4", "b5"])
    answer = Solver(memory="1M").solve(position, time_limit=0)
    after = position.play(answer.best_move)
    for each in (position, after, *children(after)):
        assert Solver(memory="1M").solve(each, time_limit=0).lower >= 1


@pytest.mark.parametrize("game", GAMES[1:], ids=repr)
@pytest.mark.parametrize("slack", [0, 1])
def test_bounds_carry_to_the_same_board_after_a_pass(game, slack, built):
    complete = built(game, "3x3")
    solver = Solver(tables=[complete], memory="1K")
    positions = [each for each in descendants(game.position("3x3")) if each.passes == 1]
    for position in random.Random(1).sample(positions, 150):
        before = solver.solve(replace(position, passes=0))
        held = Bounds(before.score - slack, before.score + slack)
        side = position.to_move
        margins, move, _ = after_a_pass(position, Reading(for_side(side, held), before.best_move))
        lower, upper = for_side(side, margins)
        assert lower <= complete.lookup(position).score <= upper <= lower + 2 * slack
        assert lower <= complete.lookup(position.play(move)).score <= upper


def test_a_book_answers_after_a_pass_for_a_board_that_it_holds_without_one(built):
    table = built(Ganymede(), "5x4", 0, None, 1500)
    position, _ = [row for row in layout_of(table).rows() if row[1].line][-1]
    position = replace(position, passes=1)
    assert table.lookup(position) is None
    answer = Solver(tables=[table], memory="1M").solve(position, time_limit=0, line=False)
    assert (answer.source, answer.is_secured) == (Source.TABLE, True)
    assert answer.score == searching_solver().solve(position).score


def test_nothing_carries_by_a_move_that_no_look_up_finds(as_text, rewritten):
    def add_a_twin(header, blocks):
        blocks[0] += b".../.../x.. o\t-5\t-5\t\tb1\n"
        header["content"]["positions"] += 1

    table = Table.open(rewritten(as_text(Wong(), "3x3", 1), add_a_twin, reseal=True))
    after = Wong().position(".../.../xo. x")
    assert Solver(tables=[table], memory="1M").solve(after, line=False).score == -1


def test_a_quick_answer_is_no_weaker_than_what_carries_over(built):
    table, improved = built(Wong(), "4x4", 1), 0
    start = Wong().position("4x4")
    for position in children(start.play("a1")):
        least = table.lookup(start.play("a1")).lower
        asked = {"komi": -15.5, "outcome_only": True, "line": False}
        answer = Solver(tables=[table], threads=1, memory="1M").solve(position, **asked)
        assert answer.secured == answer.lower >= least
        improved += searching_solver(memory="1M").solve(position, **asked).lower < least
    assert improved
