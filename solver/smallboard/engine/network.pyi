TARGETS: tuple[str, ...]
UNITS_PER_POINT: int

def cpu_path() -> str: ...
