"""Keeps the stopped proof in FOLDER, a FILE.partial of `table build --check`, for others to resume.

It goes in unfinished/, with its checkpoint compacted. Commit that and unfinished.jsonl.
"""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

import click
from compute import FOLDER, run_smallboard

from smallboard import Ganymede, Position, Progress, Solver, Wong

KEPT = FOLDER / "unfinished"
RECORDS = FOLDER / "unfinished.jsonl"
_SECONDS_TO_FIND_THE_SHARE = 3


def records() -> list[dict[str, Any]]:
    return [json.loads(line) for line in RECORDS.read_text().splitlines()]


def question_of(command: str) -> tuple[Position, int]:
    """The start and the score of a `table build --at-least`, which spells out its rules."""
    game, size, *flags = command.removeprefix("smallboard table build ").split()
    options = dict(zip(flags[::2], flags[1::2], strict=True))
    rules = Wong(int(options["--drops"])) if game == "wong" else Ganymede(options["--slide"])
    return rules.position(size), int(options["--at-least"])


def _share_done(command: str, checkpoint: Path) -> float:
    reports: list[Progress] = []
    with tempfile.TemporaryDirectory() as folder:
        Solver(tables=[], threads=1).solve_at_least(
            *question_of(command),
            time_limit=_SECONDS_TO_FIND_THE_SHARE,
            on_progress=reports.append,
            checkpoint=shutil.copy(checkpoint, folder),
        )
    return max((report.proof_done for report in reports), default=1.0)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--core-seconds", type=int, required=True, help="Spent since it was last kept.")
def main(folder: Path, core_seconds: int) -> None:
    kept = KEPT / folder.name
    kept.mkdir(parents=True, exist_ok=True)
    source = folder.absolute() / "checkpoint"
    run_smallboard("checkpoint", "compact", source, "--output", kept / "checkpoint")
    for name in ("owner", "checkpoint.checked"):
        shutil.copy(folder / name, kept)
    command = (kept / "owner").read_text().strip()
    by_folder = {record["folder"]: record for record in records()}
    by_folder[kept.name] = {
        "folder": kept.name,
        "command": command,
        "core_seconds": by_folder.get(kept.name, {}).get("core_seconds", 0) + core_seconds,
        "proof_done": round(_share_done(command, kept / "checkpoint"), 3),
    }
    RECORDS.write_text("".join(f"{json.dumps(record)}\n" for record in by_folder.values()))


if __name__ == "__main__":
    main()
