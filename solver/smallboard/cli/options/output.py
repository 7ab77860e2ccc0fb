"""The options that choose the form of the output."""

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
