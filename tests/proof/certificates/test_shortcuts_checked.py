"""The checker accepts what the engine logs, through every shortcut.

These tests assert nothing about scores, so that only the checker can fail them: that is how
`benchmarks/solve/variants.py faults` tells whether it catches a fault.
"""

import pytest

from smallboard import Ganymede, Side, Wong
from smallboard.proof.certificates.certifier import certifying
from support import SLIDES, descendants, vector_rows

NO_LIMIT = 1 << 60


def prove_scores(positions, memory=1 << 24, patience=None):
    """Close in on each margin from both sides, and have the checker accept it."""
    with certifying(positions[0], memory, check=True) as certifier:
        search = certifier.new_search()
        search.patience = patience or search.patience
        scores = {}
        for position in positions:
            lower, upper, target = -position.size.area, position.size.area, 0
            while lower < upper:
                bound = search.test(search.game.node(position), target, NO_LIMIT)
                lower, upper = (bound, upper) if bound >= target else (lower, bound)
                target = bound + (bound >= target)
            score = lower if position.to_move is Side.BLACK else -lower
            certifier.claim(position, score, score)
            scores[position] = score
    assert scores
    for position, score in scores.items():
        certifier.verdict.confirm(str(position), score, score)


@pytest.mark.parametrize("memory", [1, 1 << 24], ids=["one bucket", "ample"])
@pytest.mark.parametrize(
    "start",
    [Wong(2).position("3x3"), Wong(3).position("4x2")]
    + [Ganymede(slide).position("4x2") for slide in SLIDES],
    ids=repr,
)
def test_every_position_of_a_small_board(start, memory):
    prove_scores(descendants(start), memory)


@pytest.mark.parametrize(
    "start",
    [Wong(2).position("5x5"), Wong(3).position("5x4"), Wong(4).position("5x5")]
    + [Ganymede(slide).position("5x4") for slide in SLIDES],
    ids=repr,
)
@pytest.mark.parametrize("patience", [None, 300], ids=["plain", "with moves left unfinished"])
def test_a_start(start, patience):
    prove_scores([start], patience=patience)


def test_the_vectors():
    by_rules = {}
    for position, _ in vector_rows("positions"):
        by_rules.setdefault((position.game, position.size), []).append(position)
    for positions in by_rules.values():
        prove_scores(positions)


@pytest.mark.parametrize("text", ["o.o./...o/o..o/oooo x", "ooo./o..o/...o/o.oo x"])
def test_a_fill_beside_the_enemys_room(text):
    prove_scores([Ganymede().position(text)])
