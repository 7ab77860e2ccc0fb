"""Starts the proof checker, which is compiled from solver/checker and installed beside this file.

This is a package of its own so that the command loads nothing of the solver.
"""

import os
import sys
from pathlib import Path

PROGRAM = Path(__file__).with_name("smallboard-check")


def main() -> None:
    os.execv(PROGRAM, [PROGRAM.name, *sys.argv[1:]])
