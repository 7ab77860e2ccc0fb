"""Builds of the checker other than the installed one."""

import subprocess
from pathlib import Path

SOURCE = Path(__file__).parents[3] / "solver" / "checker"
SANITIZERS = ["-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


def build(output, *flags, source=SOURCE / "check.c"):
    subprocess.run(["cc", *flags, "-I", SOURCE, "-o", output, source], check=True)
    return output
