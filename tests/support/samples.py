"""Makes samples, and reads their arrays."""

import shlex

import numpy as np
import pytest

from smallboard import Cell, Move
from smallboard.cli import main


@pytest.fixture
def sample(tmp_path):
    """Runs `sample`, and gives the path of its output."""

    def run(arguments, name="sample.npz", status=0):
        output = tmp_path / name
        words = ["sample", "--memory", "16M", *shlex.split(arguments), "--output", str(output)]
        assert main(words) == status
        return output

    return run


def arrays_of(path):
    with np.load(path) as file:
        return dict(file)


def positions_of(game, arrays):
    rows = zip(arrays["boards"], arrays["sides"].tolist(), arrays["passes"].tolist(), strict=True)
    return [game.position(board, to_move=side, passes=passes) for board, side, passes in rows]


def move_of(size, indexes):
    rows_and_columns = (divmod(index, size.width) for index in indexes.tolist() if index >= 0)
    return Move(*(Cell(column, size.height - 1 - row) for row, column in rows_and_columns))
