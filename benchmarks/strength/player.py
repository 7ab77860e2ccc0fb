"""Answers each position on standard input with a move: python player.py GAME SECONDS.

It uses only the public API, so that any version can run it.
"""

import sys

from smallboard import Ganymede, Solver, Wong

game, seconds = {"wong": Wong(), "ganymede": Ganymede()}[sys.argv[1]], float(sys.argv[2])
solver = Solver(threads=1, memory="256M", tables=[])
for line in sys.stdin:
    answer = solver.solve(game.position(line.strip()), time_limit=seconds, line=False)
    print(answer.best_move, flush=True)
