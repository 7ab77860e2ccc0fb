"""Publishes the work of each long proof that was stopped, as a small checkpoint.

`python compute.py` goes on from it on any machine. The proof's own folder is left as it is.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import click
from checked import stopped_core_seconds
from compute import CHECKPOINTS, LONG_PROOFS, table_path, workspace_of
from wording import duration, signed

from smallboard import Ganymede, Progress, Solver

START = Ganymede().position("7x7")
TEST_HEADS = ["test", "done", "CPU time so far", "checkpoint"]


def test_rows() -> list[list[str]]:
    """The tests that are still open."""
    rows = []
    for name, score in LONG_PROOFS.items():
        test = f"is the score at least {signed(score)}?"
        if (note := CHECKPOINTS / f"{name}.json").exists():
            share = json.loads(note.read_text())["proof_done"]
            spent = duration(stopped_core_seconds(table_path(name).name))
            link = f"[{name}](checkpoints/{name}/checkpoint)"
            rows.append([test, f"about {share:.0%}", spent, link])
        elif not table_path(name).exists():
            rows.append([test, "not begun", "", ""])
    return rows


def _publish(name: str, score: int, most: str) -> None:
    workspace, folder = workspace_of(name), CHECKPOINTS / name
    folder.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-m", "smallboard", "checkpoint", "compact"]
    options = ["--output", str(folder / "checkpoint"), "--most", most, "--cut-record"]
    subprocess.run([*command, str(workspace / "checkpoint"), *options], check=True)
    shutil.copy(workspace / "owner", folder)
    note = {"proof_done": round(_share_done(folder / "checkpoint", score), 2)}
    (CHECKPOINTS / f"{name}.json").write_text(f"{json.dumps(note)}\n")


def _share_done(checkpoint: Path, score: int) -> float:
    """As the progress bar shows it on resuming. The search goes on in a copy."""
    reports: list[Progress] = []
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copy(checkpoint, folder)
        solver = Solver(threads=1, tables=[])
        solver.solve_at_least(
            START, score, time_limit=5, on_progress=reports.append, checkpoint=copy
        )
    return max(report.proof_done for report in reports)


@click.command(help=__doc__)
@click.option("--most", default="4M", show_default=True, help="For each checkpoint.")
def main(most: str) -> None:
    for name, score in LONG_PROOFS.items():
        if table_path(name).exists():
            shutil.rmtree(CHECKPOINTS / name, ignore_errors=True)
            (CHECKPOINTS / f"{name}.json").unlink(missing_ok=True)
        elif workspace_of(name).exists():
            _publish(name, score, most)


if __name__ == "__main__":
    main()
