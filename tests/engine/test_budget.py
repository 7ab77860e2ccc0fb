import pytest

from smallboard import Ganymede, Wong
from support import search_for

BUDGET = 4_000


@pytest.mark.parametrize("start", [Wong().position("9x9"), Ganymede().position("7x7")], ids=str)
def test_ordering_a_costly_node_does_not_overrun_a_small_budget(start):
    """Such tests run on the caller's thread, where no deadline can stop them."""
    position, cut_short = start, 0
    while not position.is_over:
        search = search_for(position, 1 << 22)
        node = search.game.node(position)
        cut_short += search.test(node, round(search.guess(node, 1)), BUDGET) is None
        assert search.work < 2.5 * BUDGET, position
        position = position.play(search.game.moves(node, search.leaders(node, 1)[0][0])[0])
    assert cut_short >= 5
