"""What every command has in common: it is listed and documented, and its examples are sound."""

import pkgutil
import re
import sys
from importlib import import_module
from pathlib import Path

import click
import pytest

from smallboard import __version__
from smallboard.cli import COMMANDS, commands
from support.commands import EXAMPLE, assert_parses

ROOT = Path(__file__).parents[2]


def test_version(run):
    assert run("--version") == (0, f"smallboard {__version__}\n", "")


def test_no_command_is_left_off_the_list():
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    found = {
        name: getattr(import_module(f"smallboard.cli.commands.{name}"), name, None)
        for name in names
    }
    defined = {name for name in names if isinstance(found[name], click.Command)}
    assert defined - found["table"].commands.keys() == set(COMMANDS)


def test_no_command_shows_the_commands(run):
    status, _, err = run("")
    assert status == 2
    assert all(f"\n  {command} " in err for command in COMMANDS)


def test_the_manual_lists_every_command():
    page = (ROOT / "docs/reference/cli.md").read_text("utf-8")
    assert set(re.findall(r"(?m)^\| `smallboard (\w+)", page)) == set(COMMANDS)


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_has_examples_that_parse(run, command):
    status, out, _ = run(f"{command} --help")
    examples = EXAMPLE.findall(out.partition("Example")[2])
    assert status == 0
    assert any(example.startswith(command) for example in examples)
    for example in examples:
        assert_parses(example)


@pytest.mark.parametrize(
    ("command", "library", "extra"),
    [
        ("table export {folder}/table.npz --output {folder}/rows.parquet", "pyarrow", "parquet"),
        ("solve wong 3x3 --cluster tcp://127.0.0.1:0", "distributed", "cluster"),
    ],
)
def test_a_missing_extra_is_named_by_its_path(run, monkeypatch, tmp_path, command, library, extra):
    run(f"table build wong 2x2 --output {tmp_path}/table.npz")
    for module in ("link", "executor"):
        monkeypatch.delitem(sys.modules, f"smallboard.proof.executors.dask.{module}", raising=False)
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.setattr("logging.basicConfig", lambda **_: None)
    monkeypatch.setattr("logging.captureWarnings", lambda _: None)
    status, out, err = run(command.format(folder=tmp_path))
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert f'pip install ".[{extra}]"' in err
