"""Turns samples of a proof's tree into an estimate of what the solve will cost."""

import math
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import NamedTuple

from smallboard import engine
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.errors import OptionError, quoted
from smallboard.games.position import Position
from smallboard.games.proof_shape import UNSHARED_WORK, ProofShape
from smallboard.options import check_whole
from smallboard.proof.branch import branches_of
from smallboard.proof.deadline import Deadline, TimeUp
from smallboard.proof.executors.threads import SearchThreads
from smallboard.proof.graph import Node
from smallboard.solving.cost.tree_size import Hypothesis, tree_work

_GUESSING_WORK = 100_000
_DEVIATIONS_FOR_90_PERCENT = 1.645
_DOUBT_OF_ANY_SOLVE = math.log(2.5)  # luck in the order of moves, and a wrong guess of the score


@dataclass(frozen=True, kw_only=True)
class CostEstimate:
    """What a solve is likely to cost. Nothing here is proven."""

    position: Position
    assumed_score: int
    """The score that the sampled proofs would show."""
    nodes: float
    core_hours: float
    """On this machine, with memory enough for the proof."""
    uncertainty: float
    """A factor, either way, meant to hold the real cost nine times in ten."""
    samples: int


class _Probe(NamedTuple):
    tree_work: float
    # What taking the sample cost, which gives this machine's speed on such positions.
    work: int
    nodes: int
    seconds: float


def estimate_cost(
    position: Position,
    *,
    score: int | None,
    komi: float,
    outcome_only: bool,
    samples: int,
    seed: int,
    threads: int,
    memory: int,
    deadline: Deadline,
) -> CostEstimate:
    if score is not None:
        check_whole("the score", score, -position.size.area, position.size.area)
    check_whole("samples", samples, 1, 10_000)
    if type(seed) is not int:
        raise OptionError(f"the seed must be a whole number, not {quoted(seed)}")

    def new_search() -> Search:
        """With a table of its own, or each sample would make the next one look cheaper."""
        return Search(engine.game_for(position), TranspositionTable(memory // threads))

    search, sign = new_search(), position.to_move.sign
    node = search.game.node(position)
    margin = _likely_margin(search, node) if score is None else sign * score
    hypotheses = _hypotheses(node, margin, sign * komi if outcome_only else None)
    jobs = [
        partial(_sample, hypotheses=hypotheses, random=Random(f"{seed} {n}"))
        for n in range(samples)
    ]
    if not (taken := _run(jobs, threads, new_search, deadline)):
        raise OptionError(f"no sample was finished in {deadline.elapsed:.1f} s: allow more time")

    work, doubt = _solve_work([sample.tree_work for sample in taken], position.game.proof_shape)
    scale = work / sum(sample.work for sample in taken)
    return CostEstimate(
        position=position,
        assumed_score=sign * margin,
        nodes=scale * sum(sample.nodes for sample in taken),
        core_hours=scale * sum(sample.seconds for sample in taken) / 3600,
        uncertainty=math.exp(_DEVIATIONS_FOR_90_PERCENT * doubt),
        samples=len(taken),
    )


def _likely_margin(search: Search, node: Node) -> int:
    estimates = (branch.estimate for branch in branches_of(search, node, _GUESSING_WORK))
    guess = round(max(estimates, default=0))
    return min(max(guess, search.known(node, guess + 1)[0]), search.known(node, guess)[1])


def _hypotheses(node: Node, margin: int, level: float | None) -> list[Hypothesis]:
    """The tests that settle the margin, or only which side of `level` it is on."""
    if level is None or margin == level:
        return [Hypothesis(node, margin, True), Hypothesis(node, margin + 1, False)]
    if margin > level:
        return [Hypothesis(node, math.floor(level) + 1, True)]
    return [Hypothesis(node, math.ceil(level), False)]


def _sample(search: Search, hypotheses: list[Hypothesis], random: Random) -> _Probe:
    began = time.thread_time()
    work = sum(tree_work(search, each, random) for each in hypotheses)
    return _Probe(work, search.work, search.nodes, time.thread_time() - began)


def _run(
    jobs: list[partial[_Probe]], threads: int, new_search: Callable[[], Search], deadline: Deadline
) -> list[_Probe]:
    """The results of the jobs that finish in time."""
    taken: list[_Probe] = []
    running: set[Future[_Probe]] = set()
    with closing(SearchThreads(threads, new_search)) as pool, suppress(TimeUp):
        while jobs or running:
            deadline.check()
            while jobs and pool.has_room:
                running.add(pool.start(jobs.pop(0)))
            done, running = wait(running, deadline.patience, FIRST_COMPLETED)
            taken += [pool.collect(future, keep_search=False) for future in done]
    return sorted(taken)


def _solve_work(trees: list[float], shape: ProofShape) -> tuple[float, float]:
    """The likely work of the solve, and the standard deviation of its logarithm."""
    import statistics  # here, as it would slow the start of every command

    tree = statistics.fmean(trees)
    noise = statistics.stdev(trees) / tree / math.sqrt(len(trees)) if len(trees) > 1 else 1.0
    if tree <= UNSHARED_WORK:
        return tree, math.hypot(noise, _DOUBT_OF_ANY_SOLVE)
    power = shape.large_power if tree > shape.large_tree else shape.power
    doubt_of_power = shape.doubt * math.log(tree / UNSHARED_WORK)
    return shape.solve_work(tree), math.hypot(noise * power, doubt_of_power, _DOUBT_OF_ANY_SOLVE)
