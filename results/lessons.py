"""What the results teach. Every figure in these sentences is read from the data."""

from collections.abc import Iterable

from checked import checked_bounds
from compute import SIZES, SLIDE_RULES
from scores import figure, first_move_scores
from wong_7x7 import DISTINCT_MOVES, START, first_move_winners
from wording import signed

from smallboard import Game, Ganymede, Position, Wong


def lessons() -> list[str]:
    return [*_on_wong(), _on_wong_7x7(), *_on_ganymede()]


def _on_wong() -> list[str]:
    starts = _starts(Wong())
    even = [start for start in starts if start.size.area % 2 == 0]
    odd = [start for start in starts if start.size.area % 2]
    drawn = [start for start in even if _score(start) == 0]
    five = Wong().position("5x5")
    scores = first_move_scores(five)
    winning = sorted(move for move, score in scores.items() if score > 0)
    return [
        "**In Wong's Game, White should copy.** If the number of cells is even, White can answer "
        "each move with its reflection through the centre, and so cannot lose. Nor can White do "
        f"better: of the {len(even)} such boards, {len(drawn)} are draws. For a contest, choose a "
        "board with two odd sides.",
        "**On odd boards Black wins, with care.** The scores are "
        + _listed(f"{signed(_score(start))} on {start.size}" for start in odd)
        + f". On 5x5 only {_listed(winning)} win. The centre scores {signed(scores['c3'])}, and a "
        f"corner {signed(scores['a1'])}.",
    ]


def _on_wong_7x7() -> str:
    winners = first_move_winners()
    winning = [move for move in DISTINCT_MOVES if winners[move] == "B"]
    losing = [move for move in DISTINCT_MOVES if winners[move] == "W"]
    score, _ = checked_bounds(START)
    return (
        f"**On 7x7 too, start off-centre.** Black wins by {score} with {_listed(winning)}, and "
        f"loses with {_listed(losing)}. Turns and reflections of those moves do the same."
    )


def _on_ganymede() -> list[str]:
    starts = _starts(Ganymede())
    others = [str(start.size) for start in starts if _score(start) <= 0]
    most = max(map(_score, starts))
    by_rule = [
        [_score(start) for start in boards]
        for boards in zip(*(_starts(Ganymede(slide=slide)) for slide in SLIDE_RULES), strict=True)
    ]
    moved = sum(len(set(scores)) > 1 for scores in by_rule)
    flipped = [
        str(start.size)
        for start, scores in zip(starts, by_rule, strict=True)
        if len({(score > 0) - (score < 0) for score in scores}) > 1
    ]
    spreads = []
    for size in ("5x5", "6x6"):
        scores = first_move_scores(Ganymede().position(size))
        values = sorted({score for move, score in scores.items() if move != "pass"})
        spreads.append(f"{' or '.join(map(signed, values))} on {size}")
    return [
        f"**Ganymede favours Black, by little.** Black wins on every board but {_listed(others)}, "
        f"and never by more than {most}. A first pass would hand that edge to White.",
        f"**The first disk hardly matters**, as it can slide away. Every placement scores "
        f"{_listed(spreads)}.",
        f"**Agree on the `slide` rule first.** It changes the score on {moved} of the "
        f"{len(starts)} boards, and the outcome on {_listed(flipped)}.",
    ]


def _starts(game: Game) -> list[Position]:
    return [game.position(f"{width}x{height}") for width, height in SIZES]


def _score(start: Position) -> int:
    found = figure(start)
    if found.lower != found.upper:
        raise ValueError(f"a lesson needs the score of {start!r}, which is not settled")
    return found.lower


def _listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
