from smallboard.engine.certify.stream import Stream
from smallboard.engine.core.game import Game

class FactTable:
    def __init__(
        self, stream: Stream, game: Game, memory: int, resumed: int, has_record: bool
    ) -> None: ...
