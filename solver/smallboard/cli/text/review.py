"""Shows a review to a person."""

import click

from smallboard import Outcome, Review, ReviewedMove, Value
from smallboard.cli.text.answer import GUESS, guessed, signed, verdict, wrapped
from smallboard.cli.text.board import draw_board
from smallboard.cli.text.links import link_text


def review_text(review: Review, komi: float) -> str:
    end = review.end.position
    state = "The game is over." if end.is_over else "The game is not over."
    result = verdict(review.end, komi)
    if not end.is_over and review.end.outcome is not Outcome.UNKNOWN:
        result = f"With best play from here: {result}"
    findings = [click.style(result, bold=True), wrapped("", _blame(review))]
    if review.biggest_mistake is not None:
        findings.append(wrapped("", _biggest_mistake(review.biggest_mistake, review.moves)))
    return "\n\n".join(
        [
            f"{end.game.heading(end.size)}. {state}",
            draw_board(end),
            _table(review),
            "\n".join(findings),
            link_text(review.moves[0].position, [each.move for each in review.moves], komi),
        ]
    )


def _table(review: Review) -> str:
    rows = [["No.", "Side", "Move", "Score", "Cost", "Better"], *map(_row, review.moves)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    aligners = (str.rjust, str.ljust, str.ljust, str.rjust, str.rjust, str.ljust)
    lines = [
        "  ".join(
            align(text, width) for align, text, width in zip(aligners, row, widths, strict=True)
        ).rstrip()
        for row in rows
    ]
    lines[0] = click.style(lines[0], bold=True)
    if review.losing_move is not None:
        number = review.losing_move.number
        lines[number] = click.style(lines[number], fg="red")
    key = "Score is Black minus White, with best play after the move."
    if any(GUESS in text for row in rows for text in row):
        key += f"\n{GUESS} marks an estimate, which is not proven; more --time may prove it."
    return "\n".join([*lines, click.style(key, dim=True)])


def _row(move: ReviewedMove) -> list[str]:
    better = ""
    if move.better_move is not None:
        better = f"{'' if move.cost_lower else GUESS}{move.better_move}"
    side = move.position.to_move.title()
    return [str(move.number), side, str(move.move), _score(move.after), _cost(move), better]


def _cost(move: ReviewedMove) -> str:
    return f"{GUESS}{move.cost_estimate:.1f}" if move.cost is None else str(move.cost)


def _named(move: ReviewedMove) -> str:
    return f"{move.number}, {move.position.to_move.title()}'s {move.move},"


def _biggest_mistake(move: ReviewedMove, moves: list[ReviewedMove]) -> str:
    is_proven = all(move.cost_lower >= other.cost_upper for other in moves if other is not move)
    was = "was" if is_proven and move.cost_lower else "seems to be"
    return f"The biggest mistake {was} move {_named(move)} which cost {_cost(move)}."


def _score(value: Value) -> str:
    return signed(value.lower) if value.estimate is None else guessed(value.estimate)


def _blame(review: Review) -> str:
    move = review.losing_move
    if move is None:
        return _why_no_blame(review)
    named = f"Move {_named(move)}"
    if not review.losing_move_proven:
        better = f"; {move.better_move} looks better" if move.better_move else ""
        return f"{named} seems to have lost the game (not proven){better}."
    kept = {Outcome.DRAW: "drawn", Outcome.UNKNOWN: "at least drawn"}.get(
        move.before.outcome, "won"
    )
    return f"{named} lost the game (proven); {move.better_move} would have {kept}."


def _why_no_blame(review: Review) -> str:
    outcome = review.end.outcome
    if outcome is Outcome.DRAW:
        return "No move lost the game."
    if outcome is not Outcome.UNKNOWN and all(m.before.outcome is outcome for m in review.moves):
        return f"No move lost the game: {outcome.title()} had a proven win throughout."
    if outcome is not Outcome.UNKNOWN:
        return f"No losing move was found: {outcome.title()} seemed ahead throughout."
    return "No losing move was found."
