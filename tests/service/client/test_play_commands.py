"""`play` and `review` give on a server what they give here."""

import io
import shlex

import pytest

from smallboard.cli import main


@pytest.mark.parametrize(
    ("command", "method"),
    [
        ("play wong 3x3 --colour white --slack 4 --seed 2 --time 60", "Analyze"),
        ("review ganymede 3x3 --moves 'a1 c3 pass' --komi 0.5 --time 60", "Evaluate"),
    ],
)
def test_the_output_is_the_same(start_server, capsys, monkeypatch, command, method):
    def output(*flags):
        monkeypatch.setattr("sys.stdin", io.StringIO("a1\n"))
        assert main([*shlex.split(command), *flags]) == 0
        return capsys.readouterr().out

    # A new one, as earlier searches decide which of several best moves is named.
    with start_server("--no-tables", "--threads", "1") as server:
        assert output("--server", server.address) == output("--no-tables", "--threads", "1")
        server.await_log(method, 1)
