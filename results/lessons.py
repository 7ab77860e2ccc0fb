"""What the results teach. Every figure in these sentences is read from the data."""

from collections.abc import Iterable

from checked import checked_bounds
from compute import SIZES, SLIDE_RULES
from score_map import solved_scores
from scores import figure, first_move_scores, solver
from wong_7x7 import START, moves_won_by
from wording import signed

from smallboard import Game, Ganymede, Position, Wong


def lessons() -> list[str]:
    return [*_on_wong(), _on_wong_7x7(), *_on_ganymede()]


def _on_wong() -> list[str]:
    solved = solved_scores(Wong())
    even = [size for size in solved if size.area % 2 == 0]
    odd = [size for size in solved if size.area % 2]
    drawn = [size for size in even if solved[size] == 0]
    by_score = {solved[size]: [s for s in odd if solved[s] == solved[size]] for size in odd}
    five = Wong().position("5x5")
    scores = first_move_scores(five)
    winning = sorted(move for move, score in scores.items() if score > 0)
    return [
        "**In Wong's Game, White should copy.** If the number of cells is even, White can answer "
        "each move with its reflection through the centre, and so cannot lose. Nor can White do "
        f"better: of the {len(even)} such boards that are solved, {len(drawn)} are draws. For a "
        "contest, choose a board with two odd sides.",
        "**On odd boards Black wins, with care.** The score is "
        + "; it is ".join(
            f"{signed(score)} on {_listed(map(str, sizes))}" for score, sizes in by_score.items()
        )
        + f". On 5x5 only {_listed(winning)} win. The centre scores {signed(scores['c3'])}, and a "
        f"corner {signed(scores['a1'])}.",
    ]


def _on_wong_7x7() -> str:
    winning, losing = moves_won_by("black"), moves_won_by("white")
    score, _ = checked_bounds(START)
    return (
        f"**On 7x7 too, start one cell in from the edge.** Black wins by {score} with "
        f"{_listed(winning)}, and loses with {_listed(losing)}. Turns and reflections of those "
        "moves do the same."
    )


def _on_ganymede() -> list[str]:
    starts = _starts(Ganymede())
    solved = solved_scores(Ganymede())
    others = [str(size) for size, score in solved.items() if score <= 0]
    wide = sorted({score for size, score in solved.items() if size.height >= 5})
    opening = solver().solve(Ganymede().position("7x7"), time_limit=0, line=False).best_move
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
        f"**Ganymede favours Black, by little.** Black wins on every solved board but "
        f"{_listed(others)}, and never by more than {max(solved.values())}. Where both sides are 5 "
        f"or longer, every known score is {' or '.join(map(signed, wide))}. A first pass would "
        "hand that edge to White.",
        f"**The first disk hardly matters**, as it can slide away. Every placement scores "
        f"{_listed(spreads)}. On 7x7, Black's proven win begins with {opening}.",
        f"**Agree on the `slide` rule first.** It changes the score on {moved} of the "
        f"{len(starts)} boards up to 6x6, and the outcome on {_listed(flipped)}.",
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
