from smallboard.engine.game import _Node
from smallboard.engine.walk import Walk

class Forecast:
    def margin(
        self, walk: Walk, triple: _Node, depth: int, expected: float, enough: float = ...
    ) -> float | None: ...
