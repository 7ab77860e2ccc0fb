"""How the page writes scores, costs and rules."""

from smallboard import Position


def signed(score: int) -> str:
    return f"{score:+}" if score else "0"


def score_range(lower: int, upper: int) -> str:
    return " to ".join(map(signed, sorted({lower, upper})))


def two_figures(cost: float) -> str:
    return f"{float(f'{cost:.2g}'):,.10g}"


def board_name(start: Position) -> str:
    options = "".join(f", {name} {value}" for name, value in start.game.options.items())
    return f"{start.game.title} {start.size}{options}"
