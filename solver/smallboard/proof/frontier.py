"""The open part of the proof graph: the goals under way. Results pass through it into the graph."""

from smallboard.engine.search.alphabeta import Search
from smallboard.proof.branch import Branch, branches_of, look_up, securing_of
from smallboard.proof.goal import CANDIDATES, Goal
from smallboard.proof.graph import Attempt, Graph, Node, Test
from smallboard.proof.job import Result

LEAST_WORK_OF_A_VERTEX = 64
_LEADERS = 8


class Frontier:
    """A root is a goal that a caller opened. Its moves may have bounds from tables, or may be only
    some of its node's, so its own result is kept nowhere.

    Unless it `trusts_graph`, it takes only the order of moves from the graph.
    """

    def __init__(self, graph: Graph, search: Search, trusts_graph: bool = True) -> None:
        self.graph = graph
        self._search = search
        self._trusts_graph = trusts_graph
        self._goals: dict[Test, Goal] = {}
        self._roots: set[Goal] = set()

    def recall(self, node: Node, branches: list[Branch], target: int) -> None:
        """Narrow the bounds of some of the node's moves by all that is known without searching."""
        self._consult_graph(node, branches)
        look_up(self._search, branches, target)

    def open_root(self, node: Node, branches: list[Branch], target: int) -> Goal:
        root = Goal(node, target)
        root.branches = branches
        if attempt := self.graph.attempts.get(root.test):
            root.work = attempt.work
        self.recall(node, branches, target)
        self._roots.add(root)
        self.review(root)
        if attempt:
            self._reopen(root)
        return root

    def review(self, goal: Goal) -> None:
        """Take account of bounds that its moves have got from elsewhere."""
        best = securing_of(goal.branches)
        goal.winner = best if best.lower >= goal.target else None
        for rank in list(goal.children):
            if not goal.branches[rank].is_open(goal.target):
                self._unlink(goal, rank, keeps_attempts=False)
        goal.reassess()

    def close_root(self, root: Goal) -> None:
        """If it is undecided, its attempts stay in the graph, for it to go on from."""
        is_decided = root.is_decided
        if is_decided:
            self.graph.drop_attempt(root.test)
        elif root.work:
            self.note_attempts()
        self._roots.remove(root)
        for rank in list(root.children):
            self._unlink(root, rank, keeps_attempts=not is_decided)

    def leaves(self, goal: Goal, ranks: list[int]) -> list[Goal]:
        """The goals of these moves, as far as the first that turns out to need no job."""
        leaves = []
        for rank in ranks:
            child = goal.children.get(rank) or self._link(goal, rank)
            if child.branches or child.is_running or not child.parents:
                break
            leaves.append(child)
        return [leaf for leaf in leaves if leaf.parents]

    def take_in(self, leaf: Goal, result: Result, runner: str | None = None) -> None:
        """The result is kept even if the leaf is no longer needed."""
        ancestor: Goal | None = leaf
        while ancestor:  # by one route, so that work counts once in a root
            ancestor.work += result.work
            ancestor = next(iter(ancestor.parents), None)
        if result.bound is not None:
            self._decide(leaf, result.bound, result.securing)
        elif result.branches is not None and leaf.parents:
            leaf.runner = runner
            self._expand(leaf, result.branches)

    def reassess(self, goal: Goal) -> None:
        """Bring the outlooks of the goal and of those above it up to date."""
        pending = {goal: None}
        while pending:
            del pending[goal := next(iter(pending))]
            goal.reassess()
            pending |= dict.fromkeys(goal.parents)

    def note_attempts(self) -> None:
        for goal in (*self._roots, *self._goals.values()):
            if goal.branches and goal.work:
                leaders = tuple(branch.node for branch in goal.branches[:_LEADERS])
                self.graph.note_attempt(goal.test, Attempt(goal.work, leaders))

    def _link(self, parent: Goal, rank: int) -> Goal:
        test = (parent.branches[rank].node, 1 - parent.target)
        if (child := self._goals.get(test)) is None:
            child = self._goals[test] = Goal(*test)
        child.parents[parent], parent.children[rank] = rank, child
        parent.tried = rank + 1
        lower, upper, *_ = self.graph.vertex(child.node)
        if self._trusts_graph and not lower < child.target <= upper:  # by a transposition
            self._conclude(child, lower if lower >= child.target else upper)
        elif child.branches:
            self.reassess(parent)
        elif not child.is_running and (attempt := self.graph.attempts.get(test)):
            self._resume(child, attempt)
        return child

    def _resume(self, goal: Goal, attempt: Attempt) -> None:
        """The engine lists the moves afresh, so a stored attempt cannot hide one."""
        goal.work = attempt.work
        if branches := branches_of(self._search, goal.node, 0, goal.target):
            places = {node: place for place, node in enumerate(attempt.leaders)}
            branches.sort(key=lambda branch: places.get(branch.node, len(places)))
            look_up(self._search, branches, goal.target)
            self._expand(goal, branches)
            self._reopen(goal)

    def _reopen(self, goal: Goal) -> None:
        """Link the moves that have attempts, so that outlooks and progress are as they were."""
        ranks = list(goal.open_ranks())
        while ranks and (goal.branches[ranks[-1]].node, 1 - goal.target) not in self.graph.attempts:
            ranks.pop()
        for rank in ranks:
            if goal.is_decided or not (goal.parents or goal in self._roots):
                return
            if rank not in goal.children and goal.branches[rank].is_open(goal.target):
                self._link(goal, rank)

    def _expand(self, goal: Goal, branches: list[Branch]) -> None:
        goal.branches = branches
        self._consult_graph(goal.node, branches)
        self.review(goal)
        self._pass_up(goal)

    def _consult_graph(self, node: Node, branches: list[Branch]) -> None:
        vertices = self.graph.vertices
        if not (self._trusts_graph and vertices):
            return
        own = self.graph.vertex(node)
        for branch in branches:
            if vertex := vertices.get(branch.node):
                branch.narrow_by_node(vertex.lower, vertex.upper)
            if branch.node == own.securing:
                branch.narrow(lower=own.lower)
            branch.narrow(upper=own.upper)

    def _pass_up(self, goal: Goal) -> None:
        """Follow up a change to an expanded goal."""
        if goal.is_decided and goal.parents:
            self._search.record(goal.node, goal.target, goal.bound, goal.work)
            self._decide(goal, goal.bound, goal.winner.node if goal.winner else None)
        else:
            self.reassess(goal)

    def _decide(self, goal: Goal, bound: int, securing: Node | None) -> None:
        if goal.work >= LEAST_WORK_OF_A_VERTEX:
            self.graph.prove(goal.test, bound, goal.work, securing)
        self._conclude(goal, bound)

    def _conclude(self, goal: Goal, bound: int) -> None:
        # Deciding one parent can make another needless, and so take it off this list.
        while goal.parents:
            parent, rank = next(iter(goal.parents.items()))
            self._unlink(parent, rank, keeps_attempts=False)
            branch = parent.branches[rank]
            branch.narrow_by_test(parent.target, -bound)
            if branch.lower >= parent.target:
                parent.winner = branch
            else:
                parent.note_refutation(goal.work)
            # A job can have thousands of late leaves, so their parent is reassessed once after it.
            if goal.branches or rank < CANDIDATES or parent.is_decided:
                self._pass_up(parent)

    def _unlink(self, parent: Goal, rank: int, keeps_attempts: bool) -> None:
        """A goal that is left with no parent is forgotten, and so are those only it needs."""
        goal = parent.children.pop(rank)
        del goal.parents[parent]
        if not goal.parents:
            del self._goals[goal.test]
            if not keeps_attempts:
                self.graph.drop_attempt(goal.test)
            for its_rank in list(goal.children):
                self._unlink(goal, its_rank, keeps_attempts)
