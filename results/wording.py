"""How the page writes scores, costs and rules."""

from smallboard import Position


def signed(score: int) -> str:
    return f"{score:+}" if score else "0"


def score_range(lower: int, upper: int) -> str:
    return " to ".join(map(signed, sorted({lower, upper})))


def two_figures(cost: float) -> str:
    rounded = float(f"{cost:.2g}")
    for name, size in (("trillion", 1e12), ("billion", 1e9), ("million", 1e6)):
        if rounded >= size:
            return f"{rounded / size:,g} {name}"
    return f"{rounded:,g}"


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{two_figures(seconds)} s"
    return f"{two_figures(seconds / 60)} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def board_name(start: Position) -> str:
    options = "".join(f", {name} {value}" for name, value in start.game.options.items())
    return f"{start.game.title} {start.size}{options}"
