"""The graph and the choice of leaves, on made-up games whose results the tests give."""

import pytest

from smallboard.errors import ContradictionError
from smallboard.proof.branch import Branch
from smallboard.proof.frontier import Frontier
from smallboard.proof.goal import CANDIDATES
from smallboard.proof.graph import Graph, Vertex
from smallboard.proof.job import Result
from smallboard.proof.progress import share_proven
from smallboard.proof.selection import OVERRUN, choose

BUDGET = 1000


class NoSearch:
    def known(self, _node, _target):
        return -100, 100

    def record(self, *_):
        pass


class Proof:
    """A test of whether the root's mover, who is expected to, reaches 1. Nodes have names."""

    def __init__(self, *moves):
        self.frontier = Frontier(Graph(), NoSearch())
        self.root = self.frontier.open_root(("root", 0, 0), self.branches(moves), 1)
        self.running = {}

    def branches(self, names):
        return [Branch((name, 0, 0), [], 1.0) for name in names]

    def start(self):
        """The names in the next job."""
        while choice := choose(self.root, BUDGET, threads=64):
            if leaves := self.frontier.leaves(*choice):
                for leaf in leaves:
                    leaf.is_running, self.running[leaf.node[0]] = True, leaf
                return [leaf.node[0] for leaf in leaves]
        return None

    def end(self, name, *moves, succeeds=None, work=BUDGET):
        """The test of this node is decided, or else is too big and has these moves."""
        if name not in self.running:
            first, *unreached = self.start()
            assert first == name
            for each in unreached:
                self.running.pop(each).is_running = False
        leaf = self.running.pop(name)
        leaf.is_running = False
        if moves:
            self.frontier.take_in(leaf, Result(None, work, None, self.branches(moves)))
        else:
            self.frontier.take_in(leaf, Result(leaf.target - (not succeeds), work))

    def vertex(self, name):
        return self.frontier.graph.vertex((name, 0, 0))


def test_all_the_replies_to_a_move_go_before_a_second_move():
    proof = Proof("a", "b", "c")
    proof.end("a", 1, 2, 3, 4)
    assert [proof.start() for _ in range(5)] == [[1], [2], [3, 4], ["b"], None]


def test_cheap_tests_go_many_to_a_job():
    proof = Proof("a")
    proof.end("a", *range(10))
    proof.end(0, succeeds=True, work=BUDGET // 4 - 1)
    assert [proof.start() for _ in range(2)] == [[1, 2, 3, 4], [5, 6, 7, 8, 9]]


def test_a_decided_goal_leaves_its_bound_move_and_cost_in_the_graph():
    proof = Proof("a")
    proof.end("a", "reply")
    proof.end("reply", "bad", "good", "untried")
    proof.end("bad", succeeds=True)
    proof.end("good", succeeds=False)
    assert proof.root.winner.node[0] == "a"
    assert proof.vertex("reply") == Vertex(lower=1, securing=("good", 0, 0), work=3 * BUDGET)
    assert proof.vertex("a") == Vertex(upper=-1, work=4 * BUDGET)
    assert proof.vertex("untried") == Vertex()


@pytest.mark.parametrize("is_running", [True, False])
def test_a_transposition_is_tested_once_and_serves_both_parents(is_running):
    proof = Proof("a")
    proof.end("a", "a1", "a2")
    assert (proof.start(), proof.start()) == (["a1"], ["a2"])
    proof.end("a1", "same")
    assert proof.start() == ["same"]
    if is_running:
        proof.end("a2", "same")
        assert proof.start() is None
    proof.end("same", succeeds=False)
    if not is_running:
        proof.end("a2", "same")
    assert proof.root.winner
    assert proof.vertex("a1").securing == proof.vertex("a2").securing == ("same", 0, 0)


def test_a_refutation_makes_the_other_replies_needless():
    proof = Proof("a", "b")
    proof.end("a", "a1", "a2")
    assert (proof.start(), proof.start()) == (["a1"], ["a2"])
    proof.end("a2", succeeds=False)
    assert not proof.running["a1"].parents
    assert proof.start() == ["b"]


def troubled(work_on_other_replies):
    """The prover's first move has met a reply after which the best moves all fail."""
    proof = Proof("a", "b")
    proof.end("a", "easy", "hard")
    proof.end("easy", succeeds=True, work=work_on_other_replies)
    proof.end("hard", *range(CANDIDATES + 5))
    for move in range(CANDIDATES):
        proof.end(move, succeeds=True)
    return proof


def test_a_move_that_looks_refuted_is_left_for_another_and_can_be_taken_up_again():
    proof = troubled(work_on_other_replies=BUDGET)
    proof.end("b", succeeds=True)
    proof.end(CANDIDATES, succeeds=False)
    assert proof.root.winner.node[0] == "a"


def test_a_move_that_is_mostly_proven_is_seen_through():
    assert troubled(work_on_other_replies=100 * BUDGET).start()[0] == CANDIDATES


@pytest.mark.parametrize(("work", "chosen"), [(OVERRUN - 2, "more"), (OVERRUN + 1, "second")])
def test_a_move_whose_cost_outruns_its_estimate_is_left(work, chosen):
    proof = Proof("a")
    proof.end("a", "usual", "odd")
    proof.end("usual", succeeds=True, work=2 * BUDGET)
    proof.end("odd", "first", "second")
    proof.end("first", "more", work=work * 2 * BUDGET)
    assert proof.start() == [chosen]


def test_the_share_proven_rises_with_each_reply():
    proof = Proof("a", "b")
    proof.end("a", *range(5))
    shares = [share_proven(proof.root, decay=0.5)]
    for reply in range(5):
        proof.end(reply, succeeds=True)
        shares.append(share_proven(proof.root, decay=0.5))
    assert shares == sorted(set(shares))
    assert (shares[0], shares[-1]) == (pytest.approx(0), 1)


def test_only_an_unfinished_test_leaves_attempts():
    for is_finished in (False, True):
        proof = Proof("a")
        proof.end("a", "reply")
        proof.frontier.note_attempts()
        if is_finished:
            proof.end("reply", succeeds=True)
        proof.frontier.close_root(proof.root)
        names = {node[0] for node, _ in proof.frontier.graph.attempts}
        assert names == (set() if is_finished else {"root", "a"})


def test_bounds_that_cross_in_the_graph_are_an_error():
    graph = Graph()
    graph.prove(((0, 0, 0), 2), 2, 1, None)
    with pytest.raises(ContradictionError):
        graph.prove(((0, 0, 0), 2), 1, 1, None)
