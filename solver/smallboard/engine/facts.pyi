from smallboard.engine.game import Game
from smallboard.engine.stream import Stream

class FactTable:
    def __init__(
        self, stream: Stream, game: Game, memory: int, resumed: int, has_record: bool
    ) -> None: ...
