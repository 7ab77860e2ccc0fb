"""Answers a second for one caller, beside an empty grpcio handler.

No server is asked about a position twice. Every score is checked.
"""

import asyncio
import random
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import click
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


def measure(beside):
    with (
        serving() as (address, _),
        serving() as (second_address, _),
        serving(python=beside) if beside else nullcontext((None, None)) as (other_address, _),
        listening(__file__, "--empty", "threaded") as (threaded, _),
        listening(__file__, "--empty", "asyncio") as (asynchronous, _),
    ):
        stub, second = connect(address), connect(second_address)
        others = {"skip_line, beside": connect(other_address)} if beside else {}
        for name, case in IN_TABLES.items():
            contestants = {
                "empty handler, threads": unary(connect(threaded)),
                "empty handler, asyncio": unary(connect(asynchronous)),
                "skip_line": unary(stub, skip_line=True),
                "with the line": unary(second),
                **{name: unary(other, skip_line=True) for name, other in others.items()},
            }
            rate = rates(f"Evaluate, {name}, in a table", contestants, random_positions(*case))
            empty = max(rate["empty handler, threads"], rate["empty handler, asyncio"])
            share = rate["skip_line"] / empty
            yield report(f"  {share:.0%} of the faster empty handler", "60%", share >= 0.6)
        for name, case in LATE.items():
            contestants = {
                "skip_line": streamed(stub, skip_line=True),
                "with the line": streamed(second),
                **{name: streamed(other, skip_line=True) for name, other in others.items()},
            }
            title = f"EvaluateMany, {name}, after {case[-1]} moves"
            rates(title, contestants, random_positions(*case))


@click.command(help=__doc__)
@click.option("--beside", metavar="PYTHON", help="Measure this installation's server too.")
@click.option("--empty", type=click.Choice(["threaded", "asyncio"]), hidden=True)
def main(beside, empty):
    if empty == "threaded":
        serve_threaded()
    elif empty == "asyncio":
        asyncio.run(serve_asyncio())
    else:
        sys.exit(not all(list(measure(beside))))


if __name__ == "__main__":
    main()
