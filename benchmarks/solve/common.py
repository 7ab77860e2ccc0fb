"""Times a whole `smallboard` process, in this installation or another."""

import json
import os
import subprocess
import sys
import time

import click


def solve(python: str, arguments: list[str], verb: str = "solve") -> tuple[int, float]:
    """The score, and the seconds."""
    command = [python, "-m", "smallboard", verb, *arguments, "--json"]
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        answer = json.load(process.stdout)
        _, _, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - began
    click.echo(
        f"{' '.join(arguments)}{'' if python == sys.executable else ', the other'}: "
        f"score {answer['score']}, {answer['nodes']:,} nodes, {seconds:.2f} s, "
        f"{usage.ru_maxrss >> 10} MiB"
    )
    return answer["score"], seconds


def solve_beside(python: str, arguments: list[str], verb: str = "solve") -> tuple[float, float]:
    """The seconds without tables here, and with the other installation."""
    arguments = [*arguments, "--no-tables"]
    score, seconds = solve(sys.executable, arguments, verb)
    other_score, other_seconds = solve(python, arguments, verb)
    if score != other_score:
        raise click.ClickException("the scores differ")
    return seconds, other_seconds
