"""The arguments and options that several commands share."""

from smallboard.cli.options.output import Output, force_option, json_option, output_options
from smallboard.cli.options.position import (
    FileOfPositions,
    game_arguments,
    position_arguments,
    position_or_file_arguments,
    size_arguments,
)
from smallboard.cli.options.search import komi_option, limit_options, search_options
from smallboard.cli.options.solver import (
    SolverSource,
    chosen_tables,
    cluster_option,
    memory_option,
    solver_or_server_options,
    table_options,
    threads_option,
    warn_of_unused_tables,
)

__all__ = [
    "FileOfPositions",
    "Output",
    "SolverSource",
    "chosen_tables",
    "cluster_option",
    "force_option",
    "game_arguments",
    "json_option",
    "komi_option",
    "limit_options",
    "memory_option",
    "output_options",
    "position_arguments",
    "position_or_file_arguments",
    "search_options",
    "size_arguments",
    "solver_or_server_options",
    "table_options",
    "threads_option",
    "warn_of_unused_tables",
]
