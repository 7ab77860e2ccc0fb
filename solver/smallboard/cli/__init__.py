"""The command line: the list of commands, and how each way of ending becomes an exit status."""

import os
import re
import sys
import time
from collections.abc import Sequence
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import click

from smallboard import CertificateError, InputError, __version__

# Each is the function of that name in the module of that name.
COMMANDS = (
    "solve", "analyze", "play", "review", "sample", "estimate", "perft", "bench", "table",
    "checkpoint", "serve", "web",
)  # fmt: skip

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130

# No option has the end of a row in its name, or is made of a board's marks alone.
_DASHED_BOARD = re.compile(r"-[^=]*[/\r\n]|-[-.*xobw]{3,}(?:[\s;]|$)", re.IGNORECASE)


class _LazyGroup(click.Group):
    """Imports a command only when it is called for, so that none pays for another's imports."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"{__name__}.commands.{cmd_name}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and any(parameter.name == "position" for parameter in command.params):
            rest = _with_boards_marked(rest, command)
        return name, command, rest


def _with_boards_marked(args: list[str], command: click.Command) -> list[str]:
    """Put a space before a position that starts with an empty cell, `-`, as an option does."""
    takes_a_value = {
        name
        for option in command.params
        if isinstance(option, click.Option) and not option.is_flag
        for name in option.opts
    }
    return [
        f" {arg}" if _DASHED_BOARD.match(arg) and before not in takes_a_value else arg
        for before, arg in pairwise(["", *args])
    ]


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="%(prog)s %(version)s")
def smallboard() -> None:
    """Solve Wong's Game and Ganymede exactly.

    Every score is Black's points minus White's, with best play by both.

    \b
    Examples:
      smallboard solve wong 5x5
      smallboard analyze ganymede 4x4 --moves "b2 d4"
      smallboard solve wong 9x9 --time 5 --json
    """


def main(args: Sequence[str] | None = None) -> int:
    """Run the command in `args`, or this process's own, and return its exit status."""
    started = time.monotonic() - (_seconds_since_start() if args is None else 0)  # for --time
    # We do no linear algebra, and its buffers for every core can exceed `ulimit -v`.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    color = False if os.environ.get("NO_COLOR") else None
    try:
        status = smallboard.main(
            args, "smallboard", standalone_mode=False, color=color, obj=started
        )
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return BAD_INPUT
    except click.UsageError as error:
        _report(error.format_message(), error)
        if error.ctx:
            click.echo(f"Try '{error.ctx.command_path} --help'.", err=True)
        return BAD_INPUT
    except InputError as error:
        _report(str(error), error)
        return BAD_INPUT
    except Exception as error:
        _report(_cause(error), error)
        _drop_unwritable_output()
        return FAILED
    return status or 0


def _seconds_since_start() -> float:
    """How long ago this command was started, waits for a slow disk or a busy CPU included.

    Where the system cannot say, the CPU time is the part of it that is known.
    """
    try:
        fields = Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return time.process_time()
    faults_of_children, start_ticks = int(fields[8]), int(fields[19])
    # A shell that ran other commands and then became this one is older than the command.
    if faults_of_children or not start_ticks:
        return time.process_time()
    return time.clock_gettime(time.CLOCK_BOOTTIME) - start_ticks / os.sysconf("SC_CLK_TCK")


def _cause(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory: try a smaller --memory"
    if isinstance(error, RuntimeError) and "can't start new thread" in str(error):
        return "the system allows no more threads: try fewer --threads or a smaller --memory"
    if isinstance(error, OSError | CertificateError | click.ClickException):
        return str(error)
    return f"unexpected {type(error).__name__}: {error}"


def _report(message: str, error: Exception) -> None:
    lines = [*message.splitlines(), *getattr(error, "__notes__", ())]
    click.echo("Error: " + " ".join(filter(None, map(str.strip, lines))), err=True)


def _drop_unwritable_output() -> None:
    """After a failed write Python would try again on exit, and complain at length."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
