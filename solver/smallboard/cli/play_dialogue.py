"""The conversation of `smallboard play`: shows the game, and acts on each line typed."""

import io
import sys
from collections.abc import Callable
from itertools import accumulate

import click

from smallboard import Answer, Move, MoveError, Opponent, Position, Side
from smallboard.cli.text.links import command_line, link_text
from smallboard.cli.text.play import HELP, hint_text, moves_text, result_text, turn_text
from smallboard.games.move import PASS
from smallboard.games.notation import read_move


class Dialogue:
    """One game between the person, who has `side`, and `opponent`."""

    def __init__(
        self,
        start: Position,
        moves: list[Move],
        side: Side,
        opponent: Opponent,
        advise: Callable[[Position], Answer],
        komi: float,
    ) -> None:
        self._start = start
        self._moves = list(moves)
        self._side = side
        self._opponent = opponent
        self._advise = advise
        self._komi = komi
        self._left = False

    def run(self) -> None:
        """Play until the game or the input ends. The moves are printed whatever happens."""
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        try:
            while not (self._left or self._position.is_over):
                self._take_turn()
            if self._position.is_over:
                click.echo(result_text(self._position, self._side, self._komi))
        finally:
            self._print_record()

    @property
    def _positions(self) -> list[Position]:
        # Derived, so that Ctrl-C can never catch the moves and the positions out of step.
        return list(accumulate(self._moves, Position.play, initial=self._start))

    @property
    def _position(self) -> Position:
        return self._positions[-1]

    def _take_turn(self) -> None:
        position = self._position
        if position.to_move is not self._side:
            move = self._opponent.choose(position)
            self._moves.append(move)
            action = "passes" if move == PASS else f"plays {move}"
            click.echo(f"{position.to_move.title()} {action}.")
        elif not self._asks_person(position):
            self._moves.append(PASS)
            click.echo("You have no move, and pass.")
        else:
            click.echo(turn_text(position))
            moves_made = len(self._moves)
            while len(self._moves) == moves_made and not self._left:
                try:
                    self._obey(self._read_line(), position)
                except MoveError as error:
                    click.echo(f"{error}. Type help for help.")

    def _asks_person(self, position: Position) -> bool:
        return position.to_move is self._side and position.moves() != [PASS]

    def _read_line(self) -> str:
        click.echo(f"{self._side.title()}> ", nl=False)
        line = sys.stdin.readline() if sys.stdin else ""
        if not (line and sys.stdin.isatty()):  # as a terminal would, so a transcript reads alike
            click.echo("".join(filter(str.isprintable, line)))
        return line or "quit"

    def _obey(self, line: str, position: Position) -> None:
        match line.lower().split():
            case []:
                pass
            case ["help" | "?"]:
                click.echo(HELP)
            case ["board"]:
                click.echo(turn_text(position))
            case ["moves"]:
                click.echo(moves_text(position, None))
            case ["moves", cell]:
                click.echo(moves_text(position, read_move(cell).place))
            case ["hint"]:
                click.echo(hint_text(self._advise(position)))
            case ["undo"]:
                self._undo()
            case ["resign"]:
                click.echo(f"You resign. {self._side.opponent.title()} wins.")
                self._left = True
            case ["quit" | "exit"]:
                self._left = True
            case _:
                move = read_move(line.strip())
                position.play(move)
                self._moves.append(move)

    def _undo(self) -> None:
        """Go back to the person's last choice."""
        earlier = self._positions[:-1]
        choices = [number for number, each in enumerate(earlier) if self._asks_person(each)]
        if not choices:
            click.echo("You have no move to take back.")
            return
        click.echo(f"Took back {' '.join(map(str, self._moves[choices[-1] :]))}.")
        del self._moves[choices[-1] :]

    def _print_record(self) -> None:
        click.echo()
        if self._moves:
            line = command_line("review", self._start, self._moves, self._komi)
            click.echo(f"To review the game: {line}")
            click.echo(link_text(self._start, self._moves, self._komi))
        click.echo(" ".join(["Moves:", *map(str, self._moves)]))
