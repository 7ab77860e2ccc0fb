"""An analysis of only the best few moves."""

import pytest

from smallboard import OptionError, Wong
from smallboard.answer import outcome_of
from support import assert_sound, minimax, play_out, searching_solver

OPENED = play_out(Wong().position("5x5"), ["c3", "b2", "d2"])


@pytest.mark.parametrize("top", [1, 3])
def test_the_best_are_scored_and_the_rest_are_shown_no_better(top, late, small_jobs):
    unscored = 0
    for position in late[::4]:
        sign = position.to_move.sign
        moves = searching_solver(memory="1K").analyze(position, top=top, lines=True).moves
        scores = sorted((sign * minimax(position.play(m)) for m in position.moves()), reverse=True)
        assert [sign * each.score for each in moves[:top]] == scores[:top]
        for each in moves[:top]:
            assert play_out(position, [each.move, *each.line]).final_score == each.score
        for each in moves[top:]:
            assert each.lower <= minimax(position.play(each.move)) <= each.upper
            assert max(sign * each.lower, sign * each.upper) <= scores[top - 1]
            unscored += each.score is None
    assert unscored


def test_it_costs_less_than_every_move_and_works_with_the_outcome_alone():
    whole = searching_solver().analyze(OPENED)
    assert searching_solver().analyze(OPENED, top=2).nodes < whole.nodes
    outcomes = searching_solver().analyze(OPENED, top=2, outcome_only=True, komi=2).moves[:2]
    assert [each.outcome for each in outcomes] == [
        outcome_of(each.score, each.score, 2) for each in whole.moves[:2]
    ]


def test_a_limit_leaves_it_sound():
    whole = searching_solver().analyze(OPENED)
    scores = {each.move: each.score for each in whole.moves}
    analysis = searching_solver().analyze(OPENED, top=9, node_limit=whole.nodes // 3)
    assert analysis.timed_out
    assert_sound(analysis, whole.score)
    assert all(each.lower <= scores[each.move] <= each.upper for each in analysis.moves)


@pytest.mark.parametrize("top", [0, -1, 1.0, True, "2"])
def test_a_bad_count_is_refused(top):
    with pytest.raises(OptionError, match="top must be a whole number"):
        searching_solver().analyze(OPENED, top=top)
