"""The command as a process: signals, pipes, terminals, imports and a server."""

import json
import os
import pty
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE

import pytest


@contextmanager
def started(command, stdout=PIPE, stderr=PIPE, stdin=None, **variables):
    unset = {"NO_COLOR": "", "SMALLBOARD_TOKEN": "", "PYTHONUNBUFFERED": ""}
    with subprocess.Popen(
        [sys.executable, "-m", "smallboard", *command.split()],
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        env=os.environ | unset | variables,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def finished(command, **arguments):
    with started(command, **arguments) as process:
        out, err = process.communicate(timeout=30)
        return process.returncode, out, err


def on_a_terminal(command, **variables):
    """All that the command writes to a terminal that has not been told its size."""
    screen, terminal = pty.openpty()
    with started(command, stdout=terminal, stderr=terminal, **variables):
        os.close(terminal)
        written = b""
        try:
            while chunk := os.read(screen, 4096):
                written += chunk
        except OSError:  # how Linux says that the other end has closed
            pass
    os.close(screen)
    return written


def test_a_small_solve_imports_nothing_heavy():
    status, _, imports = finished("solve wong 4x4", PYTHONPROFILEIMPORTTIME="1")
    loaded = {line.split()[-1] for line in imports.splitlines()}
    assert status == 0
    assert loaded & {"click", "numpy", "tqdm", "grpc", "smallboard_service"} == {"click"}


@pytest.mark.parametrize("command", ["solve", "analyze"])
def test_ctrl_c_prints_what_is_known(command):
    with started(f"{command} wong 9x9 --json") as process:
        assert process.stderr.readline().startswith("Warning")
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=30)
    record = json.loads(out)
    assert (process.returncode, record["timed_out"], record["score"]) == (130, True, None)
    assert record["lower"] < record["upper"]
    assert record["best_move"] is not None
    assert err.split()[0] == "Interrupted."


@pytest.mark.parametrize(
    "command",
    ["solve wong 3x3", "play wong 3x3", "table list", "serve --port 0", "web --port 0", "--help"],
)
def test_a_closed_pipe_ends_it_quietly(command):
    reading, writing = os.pipe()
    os.close(reading)
    assert finished(command, stdout=writing) == (1, None, "")
    os.close(writing)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_that_cannot_be_written_is_one_line_of_error():
    with Path("/dev/full").open("w") as full:
        status, _, err = finished("solve wong 3x3", stdout=full)
    assert (status, err.count("\n")) == (1, 1)
    assert "No space left" in err


def test_a_terminal_gets_colour_unless_it_asks_for_none_and_no_bar_for_a_short_search():
    coloured = on_a_terminal("analyze wong 3x3")
    plain = on_a_terminal("analyze wong 3x3", NO_COLOR="1")
    assert b"\x1b[" in coloured
    assert b"\x1b[" not in plain
    assert b"Black wins by 3" in plain
    assert b"nodes/s" not in plain


def test_a_long_search_shows_a_bar_even_on_an_ascii_terminal():
    written = on_a_terminal("solve wong 9x9 --threads 1 --time 2", PYTHONIOENCODING="ascii")
    bar = r"score \S+ to \S+, best [a-i][1-9], this proof +\d+%\|.*\| .*[\d.]+[kM] nodes/s"
    assert re.search(bar, written.decode("ascii"))


def ask(process, line):
    process.stdin.write(line + "\n")
    process.stdin.flush()
    return json.loads(process.stdout.readline())


@pytest.mark.parametrize("threads", [1, 2])
def test_a_pipe_is_answered_line_by_line_until_ctrl_c(threads):
    with started(f"solve wong --file - --json --threads {threads}", stdin=PIPE) as process:
        assert ask(process, "3")["score"] == 3
        assert ask(process, "three")["input_line"] == 2
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        assert process.wait(timeout=30) == 130
        assert process.stderr.read().strip() == "Interrupted after line 2."


def test_a_closed_pipe_ends_a_file_quietly_though_hard_positions_remain(tmp_path):
    (file := tmp_path / "positions").write_text("3\n" + "9\n" * 1000)
    reading, writing = os.pipe()
    os.close(reading)
    assert finished(f"solve wong --file {file} --threads 2", stdout=writing) == (1, None, "")
    os.close(writing)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems count only CPU time")
@pytest.mark.parametrize(
    ("before", "is_counted"), [("", True), ("subprocess.run(['true'])", False)]
)
def test_the_time_limit_covers_a_stalled_start_but_not_a_shells_earlier_work(before, is_counted):
    script = f"""if True:
        import subprocess, sys, time
        from smallboard.cli import main
        {before}
        clock = time.clock_gettime
        time.clock_gettime = lambda which: clock(which) + 1000  # as if it had waited so long
        main()
    """
    flags = ["solve", "wong", "4x4", "--no-tables", "--json", "--time", "500"]
    record = json.loads(subprocess.check_output([sys.executable, "-c", script, *flags]))
    assert record["timed_out"] == is_counted


def test_a_long_file_shows_a_bar(tmp_path):
    (file := tmp_path / "positions").write_text("9\n9\n")
    written = on_a_terminal(f"solve wong --file {file} --threads 1 --time 0.6").decode()
    assert re.search(r"line 2 of 2 100%\|.*\| \d\d:\d\d", written)


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [("an", "analyze"), ("solve g", "ganymede"), ("solve ganymede 4x4 --slide if", "if-able")],
)
def test_bash_completes_a_word(typed, offered):
    script = f"""
        eval "$(_SMALLBOARD_COMPLETE=bash_source smallboard)"
        COMP_WORDS=(smallboard {typed}) COMP_CWORD={len(typed.split())}
        _smallboard_completion smallboard
        echo "${{COMPREPLY[@]}}"
    """
    path = {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    shell = subprocess.run(["bash", "-c", script], env=os.environ | path, capture_output=True)
    assert shell.stdout.decode().split() == [offered]


def test_a_server_answers_as_a_search_here_does(run, monkeypatch, tmp_path):
    monkeypatch.setenv("SMALLBOARD_TOKEN", "the-right-token")
    with started("serve --port 0", SMALLBOARD_TOKEN="the-right-token") as server:
        flag = "--server " + server.stdout.readline().split()[-1]
        question = "ganymede 3x3 --slide if-able --komi 2 --json"
        solved = run(f"solve {question} {flag}").record
        assert (solved["score"], solved["outcome"]) == (2, "draw")
        here, there = (run(f"analyze {question} {where}").record for where in ("", flag))
        assert here["moves"] == there["moves"]

        assert run(f"solve {question} {flag} --no-line").record["line"] == []
        assert run(f"analyze {question} {flag} --lines").record["moves"][0]["line"]

        (file := tmp_path / "positions").write_text("3x3\nnone\n4x3\n")
        status, out, _ = run(f"solve {question.replace('3x3', '')} --file '{file}' {flag}")
        outcomes = [json.loads(line).get("outcome") for line in out.splitlines()]
        assert (status, outcomes) == (2, ["draw", None, "black"])

        status, out, err = run(f"solve {question} {flag} --tls-ca '{__file__}'")
        assert (status, out) == (2, "")
        assert "PEM" in err

        monkeypatch.setenv("SMALLBOARD_TOKEN", "another-token")
        status, out, err = run(f"solve {question} {flag}")
        assert (status, out, err.count("\n")) == (1, "", 1)
        assert "SMALLBOARD_TOKEN" in err
