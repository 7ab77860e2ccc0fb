"""The arguments and options that several commands share."""

from smallboard.cli.options.cluster import cluster_option
from smallboard.cli.options.output import json_option
from smallboard.cli.options.position import (
    FileOfPositions,
    game_arguments,
    position_arguments,
    position_or_file_arguments,
    size_arguments,
)
from smallboard.cli.options.search import (
    chosen_tables,
    komi_option,
    memory_option,
    search_options,
    solver_options,
    table_options,
    threads_option,
    time_each_option,
    warn_of_unused_tables,
)

__all__ = [
    "FileOfPositions",
    "chosen_tables",
    "cluster_option",
    "game_arguments",
    "json_option",
    "komi_option",
    "memory_option",
    "position_arguments",
    "position_or_file_arguments",
    "search_options",
    "size_arguments",
    "solver_options",
    "table_options",
    "threads_option",
    "time_each_option",
    "warn_of_unused_tables",
]
