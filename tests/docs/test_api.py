"""The API reference is whole. .ci/docs generates its second half."""

import re
from importlib import import_module
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs/reference/api.md").read_text("utf-8")


def test_its_table_has_every_public_name():
    pytest.importorskip("pyspiel")
    modules = re.findall(r"automodule:: (\S+)", PAGE)
    listed = re.findall(r"`(\S+?)`", "".join(re.findall(r"(?m)^\| (.+?) \|", PAGE)))
    public = {name for module in modules for name in import_module(module).__all__}
    assert set(listed) - set(modules) == public
