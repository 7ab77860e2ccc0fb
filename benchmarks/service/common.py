"""What the service's benchmarks share."""

import random
import subprocess
import sys
from contextlib import contextmanager

import grpc

from smallboard_service.v1.solver_pb2_grpc import SolverServiceStub

ENDLESS = {"game": "GAME_WONG", "text": "9x9"}


@contextmanager
def listening(*arguments, python=sys.executable):
    """Run Python with these arguments until it is a server; give its address and process id."""
    with subprocess.Popen(
        [python, *arguments], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            yield process.stdout.readline().split()[-1], process.pid
        finally:
            process.kill()


def serving(*flags, python=sys.executable):
    return listening("-m", "smallboard", "serve", "--port", "0", *flags, python=python)


def own_channel(address):
    """A channel with a connection to itself, as a separate client would have."""
    return grpc.insecure_channel(address, [("grpc.use_local_subchannel_pool", 1)])


def connect(address):
    return SolverServiceStub(own_channel(address))


def late_positions(starts, count, empty_cells):
    """Distinct positions from random games, with so few empty cells that they solve quickly."""
    rng = random.Random(0)
    found = {}
    while len(found) < count:
        position = rng.choice(starts)
        while moves := position.moves():
            if len(position.empty_cells()) <= empty_cells:
                found[position] = None
            position = position.play(rng.choice([move for move in moves if move.place] or moves))
    return list(found)[:count]


def report(figure, target, met):
    print(f"{figure}  (target: {target}){'' if met else '  MISSED'}")
    return met
