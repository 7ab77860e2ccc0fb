"""What `smallboard play` says."""

import click

from smallboard import Answer, Cell, Outcome, Position, Side
from smallboard.answer import outcome_of
from smallboard.cli.text.answer import shortfall, signed, wrapped
from smallboard.cli.text.board import draw_board
from smallboard.games.notation import MARKS
from smallboard.play.opponent import STRONGEST

HELP = """\
  c3         place on c3
  c3,a1-a4   Ganymede: place on c3, then slide your disk from a1 to a4
  pass       Ganymede: pass; two passes in a row end the game
  moves      list the legal cells; moves c3 lists the moves that place on c3
  hint       ask the solver for a move
  undo       take back your last move, and the reply
  board      show the board again
  resign     give up the game
  quit       stop, and print the moves so far"""

_LEGAL = "+"


def welcome(start: Position, side: Side, strength: int, slack: int | None, komi: float) -> str:
    rules = start.game.heading(start.size) + (f", komi {komi:g}" if komi else "")
    aim = start.game.summary.format(**start.game.options)
    against = f"strength {strength} of {STRONGEST}"
    if slack:
        against += f", with a slack of {slack}"
    elif strength == STRONGEST:
        against += f"; --strength 1 to {STRONGEST - 1} is easier"
    return "\n".join(
        [
            f"{rules}.",
            f"You are {side.title()} ({MARKS[side]}), against {against}.",
            wrapped("", aim),
            "Type a move, or hint, undo, resign or help.",
        ]
    )


def turn_text(position: Position) -> str:
    labels = dict.fromkeys(_legal_cells(position), click.style(_LEGAL, fg="green"))
    lead = position.game.score(position)
    standing = f"{'Black' if lead > 0 else 'White'} leads by {abs(lead)}" if lead else "Level"
    warning = " A pass now ends the game." if position.passes else ""
    return (
        f"\n{draw_board(position, labels)}\n\n"
        f"{standing} on the board. You may place on {_LEGAL}.{warning}"
    )


def moves_text(position: Position, cell: Cell | None) -> str:
    """The legal cells, or the whole moves that place on `cell`."""
    if cell is None:
        return wrapped("Legal cells: ", " ".join(map(str, _legal_cells(position))))
    moves = [str(move) for move in position.moves() if move.place == cell]
    return wrapped("Legal moves: ", " ".join(moves)) if moves else f"No move places on {cell}."


def hint_text(answer: Answer) -> str:
    hint = f"Hint: {answer.best_move}\n{_prospect(answer)}"
    return hint if answer.is_secured else f"{hint}\n{shortfall(answer)}"


def _prospect(answer: Answer) -> str:
    side = answer.position.to_move
    if answer.score is not None:
        proven = f"With best play the score is {signed(answer.score)} (Black minus White)"
        return f"{proven}, and {_fate(answer.outcome, side)}."
    guess = f"The score is estimated at {answer.estimate:+z.1f} (Black minus White; not proven)."
    if answer.outcome is Outcome.UNKNOWN:
        return guess
    return f"With best play {_fate(answer.outcome, side)}. {guess}"


def result_text(end: Position, side: Side, komi: float) -> str:
    score = end.final_score
    assert score is not None, "the game is over"
    outcome = outcome_of(score, score, komi)
    margin = "" if outcome is Outcome.DRAW else f" by {abs(score - komi):g}"
    after_komi = f", after a komi of {komi:g}" if komi else ""
    verdict = click.style(f"Game over: {_fate(outcome, side)}{margin}{after_komi}.", bold=True)
    return f"\n{draw_board(end)}\n\n{verdict}\nScore: {signed(score)} (Black minus White)"


def _fate(outcome: Outcome, side: Side) -> str:
    if outcome is Outcome.DRAW:
        return "you draw"
    return "you win" if outcome.value == side.value else "you lose"


def _legal_cells(position: Position) -> list[Cell]:
    return sorted({move.place for move in position.moves() if move.place is not None})
