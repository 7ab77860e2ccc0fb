"""20,000 mixed calls from 50 clients: every answer is checked, and the server's memory watched."""

import random
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import grpc
from common import connect, late_positions, report, serving

from smallboard import Ganymede, Side, Solver, Wong
from smallboard_service.v1 import solver_pb2 as pb
from smallboard_service.wire.messages import position_message

CLIENTS = 50
ROUNDS = 10
CALLS_A_ROUND = 40
HANG_SECONDS = 30
HUGE = [Wong().position("9x9"), Wong().position("8x7"), Ganymede().position("8x8")]


class Caller:
    """One client. Each of its methods makes one kind of call, and asserts that it went right."""

    def __init__(self, address, positions, solver, seed):
        self._stub = connect(address)
        self._positions = positions
        self._solver = solver
        self._rng = random.Random(seed)

    def run_round(self):
        weights = {
            self.evaluate: 30,
            self.best_move: 10,
            self.move_with_slack: 5,
            self.review: 5,
            self.evaluate_many: 10,
            self.analyze: 10,
            self.list_moves: 10,
            self.bad_request: 10,
            self.out_of_time: 5,
            self.cancel: 5,
        }
        tally = Counter()
        for call in self._rng.choices(list(weights), list(weights.values()), k=CALLS_A_ROUND):
            try:
                call(self._rng.choice(self._positions))
                tally["right"] += 1
            except AssertionError:
                tally[f"wrong {call.__name__}"] += 1
            except grpc.RpcError as error:
                tally[error.code().name] += 1
        return tally

    def evaluate(self, position):
        request = pb.EvaluateRequest(position=position_message(position))
        self._check(position, self._stub.Evaluate(request, HANG_SECONDS).evaluation)

    def best_move(self, position):
        request = pb.BestMoveRequest(position=position_message(position))
        reply = self._stub.BestMove(request, HANG_SECONDS)
        assert reply.value.score == self._score(position) == self._score(position.play(reply.move))

    def move_with_slack(self, position):
        request = pb.BestMoveRequest(position=position_message(position), slack=1)
        reply = self._stub.BestMove(request, HANG_SECONDS)
        assert abs(self._score(position.play(reply.move)) - self._score(position)) <= 1

    def review(self, position):
        move = self._rng.choice(position.moves())
        options = {"time_limit": {"seconds": HANG_SECONDS}}
        request = pb.ReviewRequest(position=position_message(position), options=options)
        request.position.moves.append(str(move))
        *_, final = self._stub.Review(request, HANG_SECONDS)
        assert final.moves[0].cost == abs(self._score(position.play(move)) - self._score(position))

    def evaluate_many(self, position):
        positions = [position, self._rng.choice(self._positions)]
        requests = [pb.EvaluateManyRequest(position=position_message(each)) for each in positions]
        stream = iter([pb.EvaluateManyRequest(), *requests])
        bad, *replies = self._stub.EvaluateMany(stream, HANG_SECONDS)
        assert bad.error.code == 3
        for each, reply in zip(positions, replies, strict=True):
            self._check(each, reply.evaluation)

    def analyze(self, position):
        request = pb.AnalyzeRequest(position=position_message(position))
        *_, final = self._stub.Analyze(request, HANG_SECONDS)
        scores = [each.value.score for each in final.moves]
        assert scores == [self._score(position.play(each.move)) for each in final.moves]
        assert scores == sorted(scores, reverse=position.to_move is Side.BLACK)
        assert len(scores) == len(position.moves())

    def list_moves(self, position):
        request = pb.ListMovesRequest(position=position_message(position))
        assert self._stub.ListMoves(request, HANG_SECONDS).moves == list(map(str, position.moves()))

    def bad_request(self, position):
        request = pb.EvaluateRequest(position=position_message(position))
        request.position.moves.append(self._rng.choice(["z9", "", "a1\n" * 1000]))
        code = self._stub.Evaluate.future(request, HANG_SECONDS).code()
        assert code is grpc.StatusCode.INVALID_ARGUMENT

    def out_of_time(self, _):
        position = self._rng.choice(HUGE)
        options = {"time_limit": {"nanos": 20_000_000}}
        request = pb.EvaluateRequest(position=position_message(position), options=options)
        evaluation = self._stub.Evaluate(request, HANG_SECONDS).evaluation
        assert evaluation.timed_out
        assert evaluation.best_move in map(str, position.moves())

    def cancel(self, _):
        request = pb.AnalyzeRequest(position=position_message(self._rng.choice(HUGE)))
        call = self._stub.Analyze(request)
        time.sleep(self._rng.random() / 10)
        assert call.cancel()

    def _check(self, position, evaluation):
        assert evaluation.value.score == self._score(position)
        for move in evaluation.line:
            position = position.play(move)
        # With every slot busy a known score does not wait for its line, and says if it was cut.
        assert position.is_over or evaluation.timed_out
        assert self._score(position) == evaluation.value.score

    def _score(self, position):
        return self._solver.solve(position, line=False).score


def resident_mebibytes(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) / 1024


def measure():
    sizes = ["2x2", "3x3", "4x3", "3x5", "4x4", "2x9", "5x4", "5x5"]
    games = [Wong(), Wong(drops=2), Ganymede(), Ganymede("if-able"), Ganymede("optional")]
    starts = [game.position(size) for game in games for size in sizes]
    starts += [Wong().position(size) for size in ("6x6", "7x6", "8x8", "9x9")]
    positions = late_positions(starts, 3000, 12)
    solver = Solver(threads=1, memory="64M", tables=[])
    tally, memory = Counter(), []
    # The table is small so that it is full early, and any later growth is a leak.
    with serving("--memory", "8M") as (address, pid), ThreadPoolExecutor(CLIENTS) as pool:
        callers = [Caller(address, positions, solver, seed) for seed in range(CLIENTS)]
        for _ in range(ROUNDS):
            tally += sum(pool.map(Caller.run_round, callers), Counter())
            memory.append(resident_mebibytes(pid))
    print("MiB after each round:", *(f"{each:.0f}" for each in memory))
    growth = max(memory[ROUNDS // 2 :]) / max(memory[: ROUNDS // 2]) - 1
    return [
        report(f"calls: {dict(tally)}", "all right", tally.keys() == {"right"}),
        report(
            f"peak memory, second half against first: {growth:+.1%}", "under +5%", growth < 0.05
        ),
    ]


@click.command(help=__doc__)
def main():
    sys.exit(not all(measure()))


if __name__ == "__main__":
    main()
