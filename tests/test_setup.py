"""The build takes its flags from the target, whatever the host."""

import runpy
import sys
from pathlib import Path
from unittest.mock import MagicMock

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("target", "flags"), [("-D__x86_64__", ["-mpopcnt", "-msse4.2"]), ("-U__x86_64__", [])]
)
def test_only_a_compiler_for_x86_gets_its_flags(target, flags, monkeypatch):
    for module in ("Cython.Build", "setuptools", "setuptools.command.build_ext"):
        monkeypatch.setitem(sys.modules, module, MagicMock(build_ext=object))
    monkeypatch.chdir(ROOT)
    assert runpy.run_path("setup.py")["cpu_flags"](["cc", target]) == flags
