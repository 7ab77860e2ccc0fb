"""What the strength benchmarks share: the full-size boards, and players that do not prove."""

from contextlib import closing

from smallboard import Ganymede, Wong, engine
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.proof.branch import branches_of, favourite_of
from smallboard.proof.deadline import Deadline
from smallboard.proof.executors.threads import SearchThreads
from smallboard.solving.full.deepening import deepening

FULL_SIZE = {"wong": Wong().position("9x9"), "ganymede": Ganymede().position("8x8")}


def random_placement(position, rng):
    moves = position.moves()
    return rng.choice([move for move in moves if move.place] or moves)


def opening(start, rng):
    """The position after one random placement by each side."""
    position = start.play(random_placement(start, rng))
    return position.play(random_placement(position, rng))


def estimated_move(position, seconds=0.0, threads=1):
    """The move by estimates alone. With no time, that is the best rated of all: one move ahead."""
    deadline, table = Deadline(seconds, None), TranspositionTable(1 << 10)

    def new_search():
        return Search(engine.game_for(position), table)

    search = new_search()
    node = search.game.node(position)
    branches = branches_of(search, node, effort=0)
    with closing(SearchThreads(threads, new_search)) as workers, deadline.allowing(seconds):
        list(deepening(branches, workers, deadline, every_move=False))
    return search.game.moves(node, favourite_of(branches).codes[0])[0]
