"""Puts an answer into words for a person."""

import textwrap
from functools import reduce

import click

from smallboard import Answer, Outcome, Position, Source, Value
from smallboard.cli.text.board import draw_board
from smallboard.games.notation import MARKS

WIDTH = 80
GUESS = "~"


def answer_text(answer: Answer, komi: float, board: str | None = None) -> str:
    """The rules, the board (a plain one, unless given) and what is known of the position."""
    position = answer.position
    facts = [click.style(verdict(answer, komi), bold=True), _score(answer)]
    if answer.estimate is not None:
        facts.append(f"Estimate: {answer.estimate:+z.1f} (a guess, not proven)")
    if answer.best_move is not None:
        facts.append(f"Best move{_so_far(answer)}: {answer.best_move}")
    if not answer.is_secured:
        facts.append(shortfall(answer))
    if answer.line:
        so_far = "" if reduce(Position.play, answer.line, position).is_over else " so far"
        facts.append(wrapped(f"Line{so_far}: ", " ".join(map(str, answer.line))))
    facts.append(_cost(answer))
    if answer.certified:
        facts.append(_certification(answer))
    return "\n\n".join([_heading(position), board or draw_board(position), "\n".join(facts)])


def answer_line(answer: Answer, komi: float) -> str:
    """The position and the gist of its answer, in one line."""
    label = "Proven bounds" if answer.score is None else "Score"
    facts = f"{label} {bounds(answer)}"
    if answer.best_move is not None:
        facts += f", best move{_so_far(answer)} {answer.best_move}"
    if not answer.is_secured:
        facts += f" (not proven to secure {signed(answer.own_bound)})"
    return f"{answer.position}  {click.style(verdict(answer, komi), bold=True)} {facts}."


def shortfall(answer: Answer) -> str:
    """For an answer whose move is not proven to secure the mover's bound."""
    bound = signed(answer.own_bound)
    return f"A table proves {bound}, but this move is not yet proven to secure it."


def verdict(value: Value, komi: float) -> str:
    after_komi = f", after a komi of {komi:g}" if komi else ""
    if value.outcome is Outcome.UNKNOWN:
        return f"The outcome is not proven{after_komi}."
    if value.outcome is Outcome.DRAW:
        return f"The game is a draw{after_komi}."
    margin = value.lower - komi if value.outcome is Outcome.BLACK else komi - value.upper
    at_least = "at least " if value.score is None else ""
    return f"{value.outcome.title()} wins by {at_least}{margin:g}{after_komi}."


def signed(score: int) -> str:
    return f"{score:+}" if score else "0"


def guessed(estimate: float) -> str:
    return f"{GUESS}{estimate:+z.1f}"


def bounds(value: Value) -> str:
    """The score, or the range that it is proven to lie in."""
    if value.score is not None:
        return signed(value.score)
    return f"{signed(value.lower)} to {signed(value.upper)}"


def abbreviated(count: float) -> str:
    return f"{count / 1e6:.1f}M" if count >= 1e6 else f"{count / 1e3:.0f}k"


def wrapped(lead: str, words: str, max_lines: int | None = None) -> str:
    """`words` in a block to the right of `lead`. A move is never split at its hyphen."""
    return textwrap.fill(
        words,
        WIDTH,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_on_hyphens=False,
        max_lines=max_lines,
        placeholder=" ...",
    )


def _so_far(answer: Answer) -> str:
    return "" if answer.score is not None and answer.is_secured else " so far"


def _heading(position: Position) -> str:
    turn = f"{position.to_move.title()} ({MARKS[position.to_move]}) to move"
    if position.is_over:
        turn = "The game is over"
    elif position.passes:
        turn += ", after a pass"
    return f"{position.game.heading(position.size)}. {turn}."


def _score(value: Value) -> str:
    label = "Proven bounds" if value.score is None else "Score"
    return f"{label}: {bounds(value)} (Black minus White)"


def _certification(answer: Answer) -> str:
    what = "these bounds" if answer.score is None else "this score"
    how = "resuming from its own record" if answer.resumed else "from the rules up"
    return f"Certified: the checker accepted a proof of {what}, {how}."


def _cost(answer: Answer) -> str:
    spent = f"{answer.nodes:,} node{'' if answer.nodes == 1 else 's'} in {answer.seconds:.2f} s"
    if answer.timed_out:
        return f"Stopped early, after {spent}."
    if answer.source is Source.SEARCH:
        return f"Searched {spent}."
    if answer.nodes:
        return f"From a table; finding the moves took {spent}."
    return f"From a table, in {answer.seconds:.2f} s."
