"""How the service answers while every search slot is busy on Wong 9x9."""

import statistics
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import click
import grpc
from common import ENDLESS, connect, late_positions, own_channel, report, serving
from grpc_health.v1 import health_pb2, health_pb2_grpc

from smallboard import Wong
from smallboard_service.v1 import solver_pb2 as pb
from smallboard_service.wire.messages import position_message

SLOTS = 4
SAMPLES = 1000
# Thousands of legal moves, which take a while merely to list.
WIDE = {"game": "GAME_GANYMEDE", "text": "8x8", "moves": ["c3", "f6", "c5,c3-d3", "f4,f6-g6"]}


def occupy_slot(stub):
    options = {"time_limit": {"seconds": 60}}
    call = stub.Analyze(pb.AnalyzeRequest(position=ENDLESS, options=options))
    next(call)
    return call


def latency(name, method, requests):
    milliseconds = []
    for request in requests:
        started = time.perf_counter()
        method(request)
        milliseconds.append((time.perf_counter() - started) * 1000)
    p99 = statistics.quantiles(milliseconds, n=100)[-1]
    return report(f"{name}: p99 {p99:.1f} ms", "under 50", p99 < 50)


def deadlines(name, call, callers, calls):
    def status(_):
        try:
            call(timeout=0.5)
        except grpc.RpcError as error:
            return error.code().name
        return "OK"

    with ThreadPoolExecutor(callers) as pool:
        statuses = Counter(pool.map(status, range(calls)))
    met = statuses.keys() <= {"OK", "RESOURCE_EXHAUSTED"}
    return report(f"0.5 s deadline, {name}: {dict(statuses)}", "none exceeded", met)


def cancelling(stub):
    """With the other slots busy, a new search can end only after the cancelled one has."""
    slowest = 0
    # Soon solved, but in no table, and with too many empty cells to be tried without a slot.
    for size in ("6x4", "8x4", "7x4"):
        call = occupy_slot(stub)
        position = position_message(Wong(drops=2).position(size))
        waiting = stub.Evaluate.future(pb.EvaluateRequest(position=position))
        time.sleep(0.05)
        assert not waiting.done()
        started = time.perf_counter()
        call.cancel()
        assert not waiting.result().evaluation.timed_out
        slowest = max(slowest, (time.perf_counter() - started) * 1000)
    return report(f"cancel to next answer: at most {slowest:.0f} ms", "100", slowest < 100)


def measure():
    def requests(size, empty_cells):
        positions = late_positions([Wong().position(size)], SAMPLES, empty_cells)
        return [pb.EvaluateRequest(position=position_message(each)) for each in positions]

    in_table, endgames = requests("4x4", 12), requests("5x5", 12)
    with serving("--max-searches", str(SLOTS)) as (address, _):
        stub = connect(address)
        health = health_pb2_grpc.HealthStub(own_channel(address))
        endless = partial(stub.Evaluate, pb.EvaluateRequest(position=ENDLESS))

        def widest(timeout):
            return list(stub.Analyze(pb.AnalyzeRequest(position=WIDE), timeout))

        busy = [occupy_slot(stub) for _ in range(SLOTS)]
        results = [
            latency("in a table", stub.Evaluate, in_table),
            latency("an endgame", stub.Evaluate, endgames),
            latency("health", health.Check, [health_pb2.HealthCheckRequest()] * SAMPLES),
            deadlines("waiting", endless, callers=100, calls=2000),
        ]
        busy.pop().cancel()
        results += [
            deadlines("searching", endless, callers=1, calls=10),
            deadlines("analysing Ganymede 8x8", widest, callers=1, calls=10),
            cancelling(stub),
        ]
        assert not any(call.done() for call in busy)
    return results


@click.command(help=__doc__)
def main():
    sys.exit(not all(measure()))


if __name__ == "__main__":
    main()
