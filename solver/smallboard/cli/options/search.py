"""The options that say what a search is to find, and how long it may take."""

from pathlib import Path

import click

from smallboard.cli.options.solver import cluster_option, local_options, server_options
from smallboard.cli.options.stacking import Decorator, stacked
from smallboard.games.notation import read_komi


def limit_options(time_help: str, nodes_help: str) -> Decorator:
    """--time and --nodes. Each is None unless it is given."""
    return stacked(
        click.option("--time", "time_limit", type=float, metavar="SECONDS", help=time_help),
        click.option("--nodes", "node_limit", type=int, metavar="N", help=nodes_help),
    )


komi_option = click.option(
    "--komi",
    type=read_komi,
    default="0",
    metavar="K",
    help="Points given to White, whole or half. Changes the outcome, never a score.",
)

# These are the arguments of `searching.SearchOptions.of`.
search_options = stacked(
    limit_options(
        "Answer by then with what is known.",
        "Answer after about this many nodes. With --threads 1, any machine gives the same answer.",
    ),
    komi_option,
    click.option(
        "--outcome-only",
        is_flag=True,
        help="Stop once the winner is proven, which costs far less than the score.",
    ),
    click.option("--no-line", is_flag=True, help="Skip the line of best play, and its cost."),
    local_options,
    click.option(
        "--checkpoint",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Keep finished work in this file, and resume from it.",
    ),
    cluster_option,
    server_options,
)
