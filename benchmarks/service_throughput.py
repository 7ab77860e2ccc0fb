"""Calls a second for answers already known, against an empty grpcio handler in the same run."""

import asyncio
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import grpc
from service_support import connect, late_positions, listening, report, serving

from smallboard import Ganymede, Wong
from smallboard_service.messages import position_message
from smallboard_service.v1 import solver_pb2 as pb
from smallboard_service.v1 import solver_pb2_grpc

POSITIONS = 10_000
# The contestants take turns, so that a change in the machine's speed affects them alike.
TURN = 500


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


def streamed(stub):
    return lambda positions: list(
        stub.EvaluateMany(pb.EvaluateManyRequest(position=each) for each in positions)
    )


def rates(contestants, positions):
    seconds = Counter()
    for first in range(0, len(positions), TURN):
        for name, run in contestants.items():
            started = time.perf_counter()
            replies = run(positions[first : first + TURN])
            seconds[name] += time.perf_counter() - started
            if not name.startswith("empty"):
                assert all(reply.evaluation.value.HasField("score") for reply in replies)
    return {name: len(positions) / spent for name, spent in seconds.items()}


def main():
    starts = [Wong().position("5x5"), Wong().position("6x6"), Ganymede().position("4x4")]
    positions = [position_message(each) for each in late_positions(starts, POSITIONS, 12)]
    with (
        serving() as (address, _),
        listening(__file__, "threaded") as (threaded, _),
        listening(__file__, "asyncio") as (asynchronous, _),
    ):
        stub = connect(address)
        streamed(stub)(positions)
        contestants = {
            "empty handler, threads": unary(connect(threaded)),
            "empty handler, asyncio": unary(connect(asynchronous)),
            "Evaluate": unary(stub),
            "EvaluateMany": streamed(stub),
            # Another komi makes another request, which only the solver's table can answer.
            "Evaluate, first asked so": unary(stub, komi=0.5),
        }
        rate = rates(contestants, positions)
    for name, value in rate.items():
        print(f"{name:<26}{value:>7,.0f} a second")
    share = rate["Evaluate"] / max(rate["empty handler, threads"], rate["empty handler, asyncio"])
    gain = rate["EvaluateMany"] / rate["Evaluate"]
    return [
        report(f"Evaluate: {share:.0%} of the faster empty handler", "60%", share >= 0.6),
        report(f"EvaluateMany: {gain:.1f} times Evaluate", "3", gain >= 3),
    ]


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["threaded"]:
            serve_threaded()
        case ["asyncio"]:
            asyncio.run(serve_asyncio())
        case _:
            sys.exit(not all(main()))
