import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from smallboard import Ganymede
from smallboard.proof.branch import Branch
from support import assert_sound, children, minimax, searching_solver, vector_rows


def test_eight_threads_on_a_tiny_table_give_no_wrong_score(late, tiny_jobs):
    solver = searching_solver(threads=8, memory="1K")
    positions = list(dict.fromkeys(late + [c for p in late[::2] for c in children(p)]))[:3000]
    assert len(positions) >= 2000
    with ThreadPoolExecutor(4) as callers:
        answers = callers.map(lambda position: solver.solve(position, line=False), positions)
        assert [answer.score for answer in answers] == list(map(minimax, positions))


@pytest.mark.parametrize("threads", [2, 8])
def test_scores_do_not_depend_on_the_threads(small_jobs, threads):
    for position, row in vector_rows("starts") + vector_rows("positions")[::5]:
        answer = searching_solver(threads=threads, memory="256K").solve(position)
        assert answer.score == int(row["score"])
        assert_sound(answer, answer.score)


def test_proofs_that_disagree_are_never_an_answer():
    with pytest.raises(RuntimeError, match="disagree"):
        Branch((0, 0, 0), [0], 0.0, lower=1).narrow(upper=0)


def test_rules_that_a_solver_first_meets_at_the_same_moment_are_kept_apart(monkeypatch):
    plain_hash = Ganymede.__hash__

    def slow_hash(game):
        time.sleep(0.02)  # gives the other thread its turn in the middle of a look-up
        return plain_hash(game)

    solver = searching_solver()
    starts = [Ganymede(slide).position("4x4") for slide in ("optional", "required")]
    with monkeypatch.context() as patch, ThreadPoolExecutor(2) as callers:
        patch.setattr(Ganymede, "__hash__", slow_hash)
        list(callers.map(lambda start: solver.solve(start, time_limit=0), starts))
    assert [solver.solve(start).score for start in starts] == [2, 3]
