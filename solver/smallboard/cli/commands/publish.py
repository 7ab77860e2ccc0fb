"""``smallboard table publish``: tables as a static site."""

import shlex
from pathlib import Path

import click

from smallboard import Table
from smallboard.cli.text.stage_bars import stage_bars

_PATH = click.Path(path_type=Path)


@click.command(short_help="Write tables as a static site, with a board to walk through them.")
@click.argument("files", nargs=-1, type=_PATH, metavar="[TABLE]...")
@click.option("--output", "-o", type=_PATH, required=True, metavar="DIR", help="The site's folder.")
@click.option("--title", metavar="TEXT", help="The site's title.")
@click.option("--author", metavar="TEXT", help="Who publishes it.")
@click.option(
    "--checked",
    "reports",
    type=_PATH,
    multiple=True,
    metavar="FILE",
    help="Mark tables as checked by this output of 'table verify --check --json' or 'table build "
    "--check --json'. May be repeated.",
)
@click.option(
    "--force",
    is_flag=True,
    help="Write into a folder that holds other files, or drop a table from an earlier site.",
)
def publish(
    files: tuple[Path, ...],
    output: Path,
    title: str | None,
    author: str | None,
    reports: tuple[Path, ...],
    force: bool,
) -> None:
    """Write each TABLE, or else the installed tables, as a site for any static host: an index with
    downloads, and the analysis board, which answers from the tables.

    \b
    Examples:
      smallboard table publish --output site
      smallboard table publish wong-4x4.npz --output site --title "Wong 4x4" --author "A. Name"
    """
    from smallboard_service.web import publishing  # here, as it is slow to import

    tables = [Table.open(file) for file in files] or Table.installed()
    with stage_bars() as show:
        published = publishing.publish(
            tables, output, title=title, author=author, reports=reports, force=force,
            on_progress=show,
        )  # fmt: skip
    count = f"{len(published)} table{'s' * (len(published) != 1)}"
    checked = sum(each.check is not None for each in published)
    serve = ["python3", "-m", "http.server", "--bind", "127.0.0.1", "--directory", str(output)]
    click.echo(
        f"Published {count} in {output}; {checked} with a check on record.\n"
        f"To see the site here: {shlex.join(serve)}"
    )
