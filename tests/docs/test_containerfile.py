"""What can be shown of the Containerfile with no container engine."""

import json
import re
from pathlib import Path

from smallboard.cli import main

ROOT = Path(__file__).parents[2]
TEXT = (ROOT / "Containerfile").read_text("utf-8")


def test_it_copies_only_what_exists():
    sources = " ".join(re.findall(r"(?m)^COPY (?!--)(.+) \S+$", TEXT)).split()
    assert sources
    assert [source for source in sources if not (ROOT / source).exists()] == []


def test_its_service_does_not_start_without_a_token(monkeypatch, capsys):
    monkeypatch.delenv("SMALLBOARD_TOKEN", raising=False)
    monkeypatch.setattr("smallboard_service.server.grpc_server.serve", None)
    _, *arguments = json.loads(re.search(r"(?m)^ENTRYPOINT (.+)", TEXT)[1])
    assert main(arguments) == 2
    assert "token" in capsys.readouterr().err
