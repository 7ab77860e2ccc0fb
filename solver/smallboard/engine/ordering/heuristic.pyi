from smallboard.engine.core.game import Triple
from smallboard.engine.core.stack import Stack

class HeuristicSearch:
    def margin(
        self, stack: Stack, triple: Triple, depth: int, expected: float, enough: float = ...
    ) -> float | None: ...
