"""Answers a second for one caller, beside an empty grpcio handler and release 0.1.0.

    python benchmarks/service/throughput.py RELEASE/bin/python

No server is asked about a position twice. Every score is checked.
"""

import asyncio
import random
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import grpc
from common import connect, listening, report, serving

from smallboard import Ganymede, Solver, Wong
from smallboard_service.v1 import solver_pb2 as pb
from smallboard_service.v1 import solver_pb2_grpc
from smallboard_service.wire.messages import position_message

POSITIONS = 1200
# The contestants take turns, so that a change in the machine's speed affects them alike.
# The first is not timed, as it connects, and loads the tables and the networks.
TURN = 200
IN_TABLES = {"Wong 4x4": (Wong(), "4x4", 8), "Ganymede 5x4": (Ganymede(), "5x4", 6)}
LATE = {"Wong 6x6": (Wong(), "6x6", 22), "Ganymede 6x6": (Ganymede(), "6x6", 22)}


class EmptyThreaded(solver_pb2_grpc.SolverServiceServicer):
    def Evaluate(self, request, context):  # noqa: N802
        return pb.EvaluateResponse()


class EmptyAsyncio(solver_pb2_grpc.SolverServiceServicer):
    async def Evaluate(self, request, context):  # noqa: N802
        return pb.EvaluateResponse()


def announce(server, servicer):
    solver_pb2_grpc.add_SolverServiceServicer_to_server(servicer, server)
    print(f"listening on 127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}", flush=True)
    return server


def serve_threaded():
    server = announce(grpc.server(ThreadPoolExecutor(4)), EmptyThreaded())
    server.start()
    server.wait_for_termination()


async def serve_asyncio():
    server = announce(grpc.aio.server(), EmptyAsyncio())
    await server.start()
    await server.wait_for_termination()


def unary(stub, **options):
    def run(positions):
        requests = (pb.EvaluateRequest(position=each, options=options) for each in positions)
        return [stub.Evaluate(request) for request in requests]

    return run


def streamed(stub, **options):
    def run(positions):
        requests = (pb.EvaluateManyRequest(position=each, options=options) for each in positions)
        return list(stub.EvaluateMany(requests))

    return run


def random_positions(game, size, plies):
    """Distinct and unfinished. A side passes only if it must."""
    rng, found = random.Random(0), {}
    while len(found) < POSITIONS:
        position = game.position(size)
        for _ in range(plies):
            if moves := position.moves():
                position = position.play(rng.choice([m for m in moves if m.place] or moves))
        if not position.is_over:
            found[position] = None
    return list(found)


def rates(title, contestants, positions):
    solver = Solver(threads=1)
    scores = [solver.solve(position, line=False).score for position in positions]
    asked, seconds = list(map(position_message, positions)), Counter()
    for first in range(0, len(asked), TURN):
        turn = slice(first, first + TURN)
        for name, run in contestants.items():
            started = time.perf_counter()
            replies = run(asked[turn])
            if first:
                seconds[name] += time.perf_counter() - started
            if not name.startswith("empty"):
                values = [reply.evaluation.value for reply in replies]
                assert [(v.lower, v.upper) for v in values] == [(s, s) for s in scores[turn]]
    rate = {name: (len(asked) - TURN) / spent for name, spent in seconds.items()}
    print(title, *(f"  {name:<28}{value:>7,.0f}" for name, value in rate.items()), sep="\n")
    return rate


def main(release):
    with (
        serving() as (address, _),
        serving() as (second_address, _),
        serving(python=release) as (released_address, _),
        listening(__file__, "threaded") as (threaded, _),
        listening(__file__, "asyncio") as (asynchronous, _),
    ):
        # The release knows no skip_line, and always finds the line.
        stub, second, released = map(connect, (address, second_address, released_address))
        for name, case in IN_TABLES.items():
            contestants = {
                "empty handler, threads": unary(connect(threaded)),
                "empty handler, asyncio": unary(connect(asynchronous)),
                "skip_line": unary(stub, skip_line=True),
                "with the line": unary(second),
                "the release": unary(released),
            }
            rate = rates(f"Evaluate, {name}, in a table", contestants, random_positions(*case))
            empty = max(rate["empty handler, threads"], rate["empty handler, asyncio"])
            share, before = rate["skip_line"] / empty, rate["the release"] / empty
            figure = f"  {share:.0%} of the faster empty handler; the release {before:.0%}"
            yield report(figure, "60%", share >= 0.6)
        for name, case in LATE.items():
            contestants = {
                "skip_line": streamed(stub, skip_line=True),
                "with the line": streamed(second),
                "the release": streamed(released),
            }
            title = f"EvaluateMany, {name}, after {case[-1]} moves"
            rate = rates(title, contestants, random_positions(*case))
            gain = rate["skip_line"] / rate["the release"]
            yield report(f"  {gain:.1f} times the release", "5", gain >= 5)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["threaded"]:
            serve_threaded()
        case ["asyncio"]:
            asyncio.run(serve_asyncio())
        case [release]:
            sys.exit(not all(list(main(release))))
        case _:
            sys.exit(__doc__)
