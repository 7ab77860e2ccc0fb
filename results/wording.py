"""How the page writes scores, costs and rules."""

from smallboard import Position


def signed(score: int) -> str:
    return f"{score:+}" if score else "0"


def score_range(lower: int, upper: int) -> str:
    return " to ".join(map(signed, sorted({lower, upper})))


def core_hours(hours: float) -> str:
    """To two figures, which is more than an estimate deserves."""
    return f"{float(f'{hours:.2g}'):,.10g}"


def board_name(start: Position) -> str:
    options = "".join(f", {name} {value}" for name, value in start.game.options.items())
    return f"{start.game.title} {start.size}{options}"
