"""``smallboard checkpoint``: the commands for the files that long solves resume from."""

from pathlib import Path

import click

from smallboard.cli.options.output import force_option
from smallboard.options import byte_count
from smallboard.proof.checkpoints.compaction import compact as compact_checkpoint
from smallboard.saving.paths import record_beside

_PATH = click.Path(path_type=Path)


@click.group(short_help="Work with the checkpoint of a long solve.")
def checkpoint() -> None:
    """Checkpoints, which solve and analyze write with --checkpoint FILE.

    \b
    Examples:
      smallboard checkpoint compact 7x7.checkpoint --output small.checkpoint --most 2M
    """


@checkpoint.command(short_help="Write a small checkpoint from which a solve can go on.")
@click.argument("file", type=_PATH)
@click.option(
    "--output", "-o", type=_PATH, required=True, metavar="FILE", help="The file to write."
)
@click.option(
    "--most", default="2M", show_default=True, metavar="SIZE", help="The largest that it may be."
)
@click.option(
    "--cut-record", is_flag=True, help="Keep only the checker's facts about the kept positions."
)
@force_option
def compact(file: Path, output: Path, most: str, cut_record: bool, force: bool) -> None:
    """Keep the open top of the proof in FILE, and as many of its costliest results as fit.

    The output is a checkpoint like any other. FILE is left as it is, and must not be in use.
    The checker's record, FILE.checked, is copied to the output's name with .checked added.

    \b
    Examples:
      smallboard checkpoint compact 7x7.checkpoint --output small.checkpoint --most 500K
    """
    kept = compact_checkpoint(file, output, byte_count(most, "--most"), force, cut_record)
    click.echo(f"Wrote {output}, {kept.size:,} bytes. It keeps:")
    for (count, whole), what in (
        (kept.attempts, "open tests"),
        (kept.vertices, "proven positions"),
        (kept.entries, "transposition entries"),
    ):
        click.echo(f"  {count:,} of {whole:,} {what}")
    facts, whole = kept.facts
    if whole:
        record = record_beside(output)
        click.echo(
            f"Wrote {record}, {record.stat().st_size:,} bytes, with {facts:,} of the {whole:,} "
            "facts in the checker's record. Keep the two files together."
        )
