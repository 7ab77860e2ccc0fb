"""``smallboard bench``"""

import json

import click

from smallboard import Answer
from smallboard.bench import MEMORY, SETS, solve_afresh
from smallboard.cli.options.output import json_option
from smallboard.cli.text.answer import abbreviated, bounds
from smallboard.cli.text.records import answer_record
from smallboard.engine import cpu_path

_ROW = "{:<26}{:>6}{:>13}{:>9}{:>9}"


@click.command(short_help="Time a fixed set of solves.")
@click.option("--threads", default=1, metavar="N", show_default=True, help="Threads to search on.")
@click.option(
    "--memory",
    default=MEMORY,
    metavar="SIZE",
    show_default=True,
    help="The most to use for the transposition table.",
)
@json_option
def bench(threads: int, memory: str, as_json: bool) -> None:
    """Solve a fixed set of starts and middle games, each from nothing.

    With the default options the node count is the same on every machine, and changes only when the
    search does.

    \b
    Examples:
      smallboard bench
      smallboard bench --threads 2 --json
    """
    (_print_json if as_json else _print_table)(threads, memory)


def _print_json(threads: int, memory: str) -> None:
    answers = [
        (name, solve_afresh(position, threads=threads, memory=memory))
        for name, positions in SETS.items()
        for position in positions
    ]
    record = {
        "cpu_path": cpu_path(),
        "threads": threads,
        "nodes": sum(answer.nodes for _, answer in answers),
        "seconds": round(sum(answer.seconds for _, answer in answers), 6),
        "solves": [{"set": name, **answer_record(answer)} for name, answer in answers],
    }
    click.echo(json.dumps(record))


def _print_table(threads: int, memory: str) -> None:
    everything: list[Answer] = []
    for name, positions in SETS.items():
        answers: list[Answer] = []
        for position in positions:
            answer = solve_afresh(position, threads=threads, memory=memory)
            if not answers:  # only now, so that bad options print nothing but their error
                titles = _ROW.format(name.capitalize(), "Score", "Nodes", "Seconds", "Nodes/s")
                click.secho(titles, bold=True)
            answers.append(answer)
            stones = len(position.black | position.white)
            label = f"{position.game.name} {position.size}" + (f", {stones} stones" * (stones > 0))
            click.echo(_row(label, bounds(answer), [answer]))
        click.echo(_row(f"all {name}", "", answers) + "\n")
        everything += answers
    click.secho(_row("Total", "", everything), bold=True)
    click.echo(f"CPU path {cpu_path()}, threads {threads}, memory {memory}")


def _row(label: str, score: str, answers: list[Answer]) -> str:
    nodes = sum(answer.nodes for answer in answers)
    seconds = sum(answer.seconds for answer in answers)
    return _ROW.format(label, score, f"{nodes:,}", f"{seconds:.2f}", abbreviated(nodes / seconds))
