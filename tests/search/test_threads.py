import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from smallboard import Ganymede, Wong
from smallboard.search.branch import Branch
from smallboard.search.coordinator import Coordinator
from smallboard.search.split import Split
from support import assert_sound, children, minimax, searching_solver, vector_rows


def test_eight_threads_on_a_tiny_table_give_no_wrong_score(late, tiny_tasks):
    solver = searching_solver(threads=8, memory="1K")
    positions = list(dict.fromkeys(late + [c for p in late[::2] for c in children(p)]))[:3000]
    assert len(positions) >= 2000
    with ThreadPoolExecutor(4) as callers:
        answers = callers.map(lambda position: solver.solve(position, line=False), positions)
        assert [answer.score for answer in answers] == list(map(minimax, positions))


@pytest.mark.parametrize("threads", [2, 8])
def test_scores_do_not_depend_on_the_threads(small_tasks, threads):
    for position, row in vector_rows("starts") + vector_rows("positions")[::5]:
        answer = searching_solver(threads=threads, memory="256K").solve(position)
        assert answer.score == int(row["score"])
        assert_sound(answer, answer.score)


@pytest.mark.parametrize("start", [Wong().position("6x5"), Ganymede().position("5x5")], ids=repr)
def test_many_tests_are_ready_at_once(small_tasks, monkeypatch, start):
    counts, hand_out = [], Coordinator._hand_out

    def counting(self, proof):
        counts.append(sum(split.ready for split in proof.undecided()))
        hand_out(self, proof)

    monkeypatch.setattr(Coordinator, "_hand_out", counting)
    searching_solver().solve(start, line=False)
    assert statistics.median(counts) >= 8


def test_moves_go_one_at_a_time_only_while_one_is_expected_to_succeed():
    split = Split([Branch((n, 0, 0), [n], estimate) for n, estimate in enumerate([2, 1, 0, -1])], 1)
    ready = []
    while not split.is_decided:
        ready.append(split.ready)
        split.settle(split.waiting.popleft(), bound=0, work=1)
    assert (ready, split.bound, split.share_done) == ([1, 1, 2, 1], 0, 1)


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
