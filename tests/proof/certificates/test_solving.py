"""`Solver.solve` with `check` and `certificate`."""

import json
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

from smallboard import (
    CertificateError,
    CheckpointError,
    Ganymede,
    OptionError,
    Solver,
    Source,
    Wong,
)
from smallboard.proof.certificates import encoding
from smallboard.proof.certificates.certifier import Certifier
from smallboard.proof.certificates.record import RecordedFact
from smallboard.saving.paths import record_beside
from smallboard_check import PROGRAM
from support import assert_sound, searching_solver, vector_rows

WONG = Wong().position("5x5")
GANYMEDE = Ganymede().position("5x4")
KEPT = Path(__file__).with_name("kept")
"""Files that version 0.1.0 wrote, which every later version must accept. Never rebuild them."""


def proven_by(path):
    """The position and bounds that the checker finds in a file, with no record to go on."""
    output = subprocess.run([PROGRAM, path, "--json"], capture_output=True, check=True).stdout
    claim = json.loads(output)
    return claim["position"], claim["lower"], claim["upper"]


def said_by(answer):
    return str(answer.position), answer.lower, answer.upper


def test_the_vectors():
    """test_shortcuts_checked.py has every position, without starting a checker for each."""
    solver = searching_solver()
    starts = [row for row in vector_rows("starts") if row[0].size.area <= 20]
    for position, row in starts + vector_rows("positions")[::10]:
        answer = solver.solve(position, check=True, line=False)
        assert (answer.score, answer.certified) == (int(row["score"]), True)


@pytest.mark.parametrize("options", [{"threads": 4}, {"threads": 3, "memory": "1M"}], ids=str)
@pytest.mark.parametrize(("start", "score"), [(WONG, 1), (Ganymede().position("5x5"), 2)], ids=str)
def test_threads_write_one_proof(start, score, options, tmp_path):
    answer = searching_solver(**options).solve(start, certificate=tmp_path / "proof", check=True)
    assert_sound(answer, score)
    assert proven_by(tmp_path / "proof") == (str(start), score, score)


@pytest.mark.parametrize(
    ("position", "options"),
    [
        (WONG.play("b2"), {"outcome_only": True}),
        (GANYMEDE, {"outcome_only": True, "komi": 5.5}),
        (GANYMEDE.play("pass"), {"outcome_only": True, "komi": -3}),
        (GANYMEDE.play("b2").play("pass").play("pass"), {}),
        (Wong().position("xx/oo x"), {}),
        (Wong().position("6x6"), {"time_limit": 0}),
        (Wong().position("9x9"), {"time_limit": 0.1}),
        (Ganymede().position("9x8").play("c3").play("g6"), {"time_limit": 0.1}),
    ],
    ids=str,
)
def test_a_file_proves_just_the_answers_bounds(position, options, tmp_path):
    answer = searching_solver().solve(position, certificate=tmp_path / "proof", **options)
    assert not answer.certified, "nothing has checked it yet"
    assert proven_by(tmp_path / "proof") == said_by(answer)


def test_tables_earlier_searches_and_checkpoints_are_no_evidence(tmp_path):
    solver, checkpoint = Solver(threads=1), tmp_path / "checkpoint"
    searching_solver().solve(WONG, checkpoint=checkpoint)
    assert solver.solve(WONG).source is Source.TABLE
    for _ in range(2):
        answer = solver.solve(WONG, check=True, certificate=tmp_path / "p", checkpoint=checkpoint)
        assert (answer.source, answer.certified, answer.resumed) == (Source.SEARCH, True, 0)
        assert proven_by(tmp_path / "p") == (str(WONG), 1, 1)


def test_a_checked_solve_resumes_from_the_checkers_record(tmp_path):
    def solve(**options):
        return searching_solver().solve(
            start, check=True, line=False, checkpoint=tmp_path / "c", **options
        )

    start = Ganymede().position("5x5")
    first = solve(outcome_only=True)
    assert (first.score, first.resumed) == (None, 0)
    with record_beside(tmp_path / "c").open("ab") as record:
        record.write(b"torn")
    second, third = solve(), solve()
    assert (second.score, third.score) == (2, 2)
    assert 0 < second.resumed < third.resumed
    assert third.nodes < second.nodes / 4

    record_beside(tmp_path / "c").unlink()
    afresh = solve()
    assert (afresh.score, afresh.resumed) == (2, 0)
    assert afresh.nodes > 4 * third.nodes


def test_a_stopped_solve_certifies_what_it_has():
    stop = threading.Event()
    answer = searching_solver(threads=2).solve(
        Wong().position("7x7"), check=True, stop=stop, on_progress=lambda _: stop.set()
    )
    assert (answer.timed_out, answer.certified, answer.score) == (True, True, None)


def test_a_record_of_other_rules_is_refused_and_left(tmp_path):
    record = record_beside(tmp_path / "c")
    record.write_bytes(b"smallboard facts\1\0\4\4\3")
    with pytest.raises(CheckpointError, match="not the checker's record for these rules"):
        searching_solver().solve(WONG, check=True, checkpoint=tmp_path / "c")
    assert record.read_bytes() == b"smallboard facts\1\0\4\4\3"


def test_a_record_that_is_damaged_before_its_end_is_refused_and_left(tmp_path, caplog):
    def solve():
        return searching_solver().solve(WONG, check=True, checkpoint=tmp_path / "c")

    solve()
    record = record_beside(tmp_path / "c")
    whole = record.read_bytes()
    record.write_bytes(damaged := whole[:22] + bytes([whole[22] ^ 1]) + whole[23:])
    with pytest.raises(CheckpointError, match=r"damaged at fact 1, .* cut it to 21 bytes"):
        solve()
    assert record.read_bytes() == damaged

    record.write_bytes(whole + bytes(100))  # as a power cut can leave it
    assert solve().resumed == (len(whole) - 21) // 14
    assert "the last fact" in caplog.text


def test_the_solvers_word_for_a_recorded_fact_is_not_enough(tmp_path, monkeypatch):
    invented = RecordedFact(node=(0, 0, 0), target=1, bound=1)
    monkeypatch.setattr("smallboard.proof.certificates.certifier.recorded", lambda *_: [invented])
    with pytest.raises(CertificateError, match="resumes from 1 fact"):
        searching_solver().solve(WONG, check=True, checkpoint=tmp_path / "c")


def test_a_refused_proof_gives_no_answer_and_no_file(tmp_path, monkeypatch):
    claim = encoding.claim
    monkeypatch.setattr(
        encoding, "claim", lambda p, node, lower, upper, slots: claim(p, node, 4, 4, slots)
    )
    with pytest.raises(CertificateError, match=r"step \d+.*lower bound"):
        searching_solver().solve(GANYMEDE, check=True, certificate=tmp_path / "proof")
    assert not list(tmp_path.iterdir())


def test_a_bound_that_no_search_gave_cannot_be_claimed(monkeypatch):
    claim = Certifier.claim
    monkeypatch.setattr(Certifier, "claim", lambda self, p, _, upper: claim(self, p, 4, upper))
    with pytest.raises(RuntimeError):
        searching_solver().solve(GANYMEDE, check=True)


def test_a_file_that_cannot_be_written_is_refused_at_once(tmp_path):
    with pytest.raises(OptionError, match="there is no folder"):
        searching_solver().solve(Wong().position("9x9"), certificate=tmp_path / "no" / "proof")


def test_a_certificate_may_not_replace_the_checkpoint(tmp_path):
    with pytest.raises(OptionError, match="two files"):
        searching_solver().solve(WONG, certificate=tmp_path / "c", checkpoint=tmp_path / "c")


def test_a_kept_certificate_still_holds():
    assert proven_by(KEPT / "wong-5x5-format-2.proof") == (str(WONG), 3, 3)


def test_a_checked_solve_resumes_from_a_kept_record(tmp_path):
    shutil.copy(KEPT / "wong-5x5-version-1.record", record_beside(tmp_path / "c"))
    answer = searching_solver().solve(WONG, check=True, line=False, checkpoint=tmp_path / "c")
    assert (answer.score, answer.certified, answer.resumed) == (1, True, 2)
