"""What is called certified is what the checker printed, whatever goes wrong above the engine."""

import json
from dataclasses import replace

import pytest

from smallboard import CertificateError, Table, Wong
from smallboard.building import claims, listing, searches, settling
from smallboard.building.listing import build_listing
from smallboard.building.verifying.verify import verify
from smallboard.cli import main
from smallboard.games.grid import Side
from smallboard.proof.certificates.certifier import Certifier
from smallboard.proof.certificates.verdict import Verdict
from smallboard.tables.coverage import Coverage
from smallboard.tables.entry import Bounds, TableKey
from smallboard.tables.formats import compact
from support import searching_solver

START = Wong().position("5x5")  # its score is +1
COVERAGE = Coverage(START.game, START.size, 0)


def undecided(answer):
    return replace(answer, lower=-25, upper=25)


def leave_tests_undecided(monkeypatch):
    solve = searches.FullSearch.run
    monkeypatch.setattr(searches.FullSearch, "run", lambda *a, **k: undecided(solve(*a, **k)))


def skip_the_guard(monkeypatch):
    """As well, nothing notices that the tests are undecided, and White is taken to have won."""

    def unguarded(session, position, score, on_progress=None, stop=None):
        return undecided(searching_solver().solve(position, time_limit=0))

    for module in (claims, settling):
        monkeypatch.setattr(module, "prove_at_least", unguarded)
    monkeypatch.setattr(listing, "_winner", lambda _s, _c, score, _p: (Side.WHITE, 1 - score))


def claim_nothing_of_note(monkeypatch):
    claim = Certifier.claim
    monkeypatch.setattr(Certifier, "claim", lambda self, at, *_: claim(self, at, -25, 25))


def claim_too_little(monkeypatch):
    skip_the_guard(monkeypatch)
    claim_nothing_of_note(monkeypatch)


FAULTS = [
    (leave_tests_undecided, RuntimeError, "came back undecided"),
    (skip_the_guard, RuntimeError, "does not rest on its moves|two proofs disagree"),
    (claim_too_little, CertificateError, "from -25 to 0, but the checker accepted -25 to 25"),
]


@pytest.fixture
def at_most_zero(tmp_path):
    """A table that is wrong, and says nothing else."""
    path, row = tmp_path / "wrong.npz", (TableKey.of(START), Bounds(-25, 0), None)
    compact.write(path, replace(COVERAGE, strategy=Side.WHITE), "", [row], {})
    return Table.open(path)


@pytest.mark.parametrize(("plant", "error", "cause"), FAULTS)
def test_no_fault_lets_a_build_certify_a_wrong_bound(plant, error, cause, tmp_path, monkeypatch):
    plant(monkeypatch)
    with pytest.raises(error, match=cause):
        build_listing(COVERAGE, tmp_path / "t.npz", searching_solver(), at_least=1, check=True)
    assert not (tmp_path / "t.npz").exists()


@pytest.mark.parametrize(("plant", "error", "cause"), FAULTS)
def test_no_fault_lets_verify_certify_a_wrong_bound(plant, error, cause, at_most_zero, monkeypatch):
    plant(monkeypatch)
    with pytest.raises(error, match=cause):
        verify(at_most_zero, searching_solver(), sample=None, check=True)


def test_an_undecided_test_is_no_proof_without_the_checker_either(tmp_path, monkeypatch):
    leave_tests_undecided(monkeypatch)
    with pytest.raises(RuntimeError, match="came back undecided"):
        build_listing(COVERAGE, tmp_path / "t.npz", searching_solver(), at_least=1)


def test_a_solve_is_certified_only_for_the_bounds_that_it_gives(monkeypatch):
    claim_nothing_of_note(monkeypatch)
    with pytest.raises(CertificateError, match="from 1 to 1, but the checker accepted -25 to 25"):
        searching_solver().solve(START, check=True)


def test_what_is_certified_is_read_back_from_the_file(tmp_path, monkeypatch):
    row = compact.RowCodec.row
    monkeypatch.setattr(compact.RowCodec, "row", lambda s, k, _, m: row(s, k, Bounds(2, 2), m))
    with pytest.raises(ValueError, match="is wrong at"):
        build_listing(COVERAGE, tmp_path / "t.npz", searching_solver(), check=True)
    assert not (tmp_path / "t.npz").exists()


def test_a_verdict_confirms_nothing_that_the_checker_did_not_print():
    line = {"game": "wong", "drops": 4, "position": str(START), "lower": 1, "upper": 25}
    verdict = Verdict(START, [json.dumps(line)], "")
    verdict.confirm(str(START), 1, 25)
    for position, *bounds in [(START, 1, 1), (START, 2, 25), (START.play("a1"), 1, 25)]:
        with pytest.raises(CertificateError, match="but the checker accepted"):
            verdict.confirm(str(position), *bounds)
    with pytest.raises(CertificateError, match="other rules"):
        Verdict(START, [json.dumps(line | {"drops": 3})], "")
    with pytest.raises(CertificateError, match="accepted nothing"):
        Verdict(START.play("a1"), [json.dumps(line)], "").testimony()


@pytest.mark.parametrize("flags", ["", "--plies 1 --check", "--plies 1 --at-least 4 --check"])
def test_the_commands_quote_the_checker(flags, tmp_path, capsys):
    path = tmp_path / "t.npz"
    assert main(f"table build wong 3x2 {flags} -o {path} --json".split()) == 0
    assert main(f"table verify {path} --check --json".split()) == 0
    records = list(map(json.loads, capsys.readouterr().out.splitlines()))
    for record in records[not flags :]:
        assert record["certified"]
        assert record["claim"].items() <= json.loads(record["checker"]["said"]).items()
        assert len(record["checker"]["source"]) == 64
