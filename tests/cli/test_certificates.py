import json
import re
import subprocess
from pathlib import Path

import pytest

from smallboard_check import PROGRAM

PAGE = Path(__file__).parents[2] / "docs/guide/certificates.md"


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_example_of_the_page(run):
    solve, check, shown = re.search(
        r"(?m)^\$ smallboard (.+) > .+\n\$ smallboard-check (.+)\n(.+\n)", PAGE.read_text("utf-8")
    ).groups()
    assert run(solve).status == 0
    assert subprocess.check_output([PROGRAM, check], text=True) == shown


def test_the_python_example_of_the_page():
    names = {}
    exec(re.search(r"(?s)```python\n(.+?)```", PAGE.read_text("utf-8"))[1], names)
    assert (names["answer"].score, names["answer"].certified) == (1, True)


def test_only_a_checked_answer_is_called_certified(run, tmp_path):
    assert run("solve ganymede 4x4 --check --json").record["certified"] is True
    assert not list(tmp_path.iterdir())
    assert "accepted a proof of this score, from the rules up" in run("solve wong 4x4 --check").out
    assert "certified" not in run("solve wong 4x4 --certificate proof --json").record
    assert "Certified" not in run("solve wong 4x4 --certificate proof").out


def test_an_answer_says_when_it_resumed(run):
    command = "solve wong 5x5 --check --checkpoint c --threads 1"
    assert run(f"{command} --json").record["resumed"] == 0
    assert run(f"{command} --json").record["resumed"] > 0
    assert "resuming from its own record" in run(command).out


@pytest.mark.parametrize("flag", ["--check", "--certificate proof"])
@pytest.mark.parametrize(
    ("question", "other"),
    [
        ("wong 3x3 --server 127.0.0.1:0", "--server"),
        ("wong 3x3 --cluster tcp://127.0.0.1:0", "--cluster"),
        (f"wong --file {__file__}", "--file"),
    ],
    ids=["server", "cluster", "file"],
)
def test_what_cannot_be_certified_is_refused(run, flag, question, other, tmp_path):
    status, out, err = run(f"solve {question} {flag}")
    assert (status, out, list(tmp_path.iterdir())) == (2, "", [])
    assert f"Error: {flag.split()[0]} is for" in err
    assert f"leave it out with {other}" in err


def test_a_refusal_is_one_line_and_no_answer(run, monkeypatch):
    monkeypatch.setattr("smallboard.proof.certificates.encoding.VERSION", 99)
    status, out, err = run("solve wong 5x5 --check")
    assert (status, out) == (1, "")
    assert re.fullmatch(r"Error: the checker did not accept the proof: .*format is 99.*\n", err)


@pytest.mark.parametrize(("score", "claim"), [(3, "at least +3"), (4, "at most +3")])
def test_a_proof_table_is_built_and_verified_with_the_checker(run, score, claim, tmp_path):
    assert run(f"table build ganymede 4x4 --plies 2 --at-least {score} --check -o t").status == 0
    assert [path.name for path in tmp_path.iterdir()] == ["t"]
    for options, basis in {
        "--sample 1": "a sample",
        "--all": "the engine's word for each search",
        "--check": "No entry rests on the engine's word",
    }.items():
        report = " ".join(run(f"table verify t {options}").out.split())
        assert f"the score of the empty board is {claim}." in report
        assert basis in report
    record = json.loads(run("table verify t --check --json").out)
    assert (record["certified"], record["claim"]["lower"] == 3) == (True, score == 3)


@pytest.mark.parametrize("options", ["", "--plies 1 --at-least 1 --cluster tcp://127.0.0.1:0"])
def test_check_is_for_a_book_or_a_strategy_built_here(run, options):
    status, _, err = run(f"table build wong 3x3 --check -o t {options}")
    assert status == 2
    assert "--check is for" in err
