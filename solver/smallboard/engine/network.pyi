from functools import cache
from pathlib import Path

TARGETS: tuple[str, ...]
UNITS_PER_POINT: int
FEATURE_COUNT: int
HIDDEN_UNITS: int
WEIGHTS: Path

def cpu_path() -> str: ...
@cache
def packed_networks(name: str) -> bytes: ...
