from smallboard.engine.stream import Stream

class FactTable:
    def __init__(
        self, stream: Stream, cells: int, memory: int, resumed: int, has_record: bool
    ) -> None: ...
