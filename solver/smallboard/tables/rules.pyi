from smallboard.games.grid import Size
from smallboard.games.position import Game

class Rules:
    def with_passes(self, mover: int, other: int, passes: int, margin: int) -> int: ...

def rules_for(game: Game, size: Size) -> Rules: ...
