from pathlib import Path

from smallboard.games.grid import Size

TARGETS: tuple[str, ...]
WEIGHTS: Path
SIDE: int
SHAPES: tuple[tuple[int, int], ...]
CONSTANTS: dict[str, int]

def cpu_path() -> str: ...
def places_of(size: Size) -> list[int]: ...
