"""A check that several checkers share: what it rests on, its parts, and its saved progress."""

import gzip
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from smallboard import (
    CertificateError,
    CheckpointError,
    Ganymede,
    Side,
    Solver,
    Table,
    TableError,
    Wong,
)
from smallboard.building import claims
from smallboard.building.verifying import stages, tasks
from smallboard.building.verifying.progress import Progress
from smallboard.building.verifying.verifier import Verifier
from smallboard.building.verifying.verify import Part, verify
from smallboard.proof.certificates import certifier
from smallboard.proof.certificates.record import recorded, write_record
from smallboard.proof.certificates.verdict import Statement, Verdict
from support.cluster import wait_until
from support.tables import claims_of, with_wrong_entry

KEPT = Path(__file__).with_name("kept") / "verification-1"
PARTS = 4


@pytest.fixture(params=[Wong(), Ganymede()], ids=["wong", "ganymede"])
def book(request, built):
    return built(request.param, "4x3", 2)


@pytest.fixture
def strategy(built):
    return built(Ganymede(), "4x3", 3, Side.BLACK)


@pytest.fixture(autouse=True)
def short_runs(monkeypatch):
    """Each checker gets twenty claims. The endings are slow, and have tests of their own."""
    monkeypatch.setattr(claims, "_CLAIMS_AT_ONCE", 20)
    monkeypatch.setattr(stages, "MOST_SECONDS", 0)
    monkeypatch.setattr("smallboard.building.verifying.verify.MOST_ENDINGS", 1)


@pytest.fixture
def check(searcher):
    def run_check(table, folder=None, solver=searcher, **options):
        progress = Progress(table, folder)
        return verify(table, solver, sample=None, check=True, progress=progress, **options)

    return run_check


def saved(folder):
    paths = sorted(folder.glob("claims-*"), key=lambda path: int(path.name.split("-")[1]))
    return {path: json.loads(gzip.decompress(path.read_bytes())) for path in paths}


def stop_after(monkeypatch, runs):
    def saving(*arguments, save=Progress.save_statement, left=[runs]):  # noqa: B006
        save(*arguments)
        left[0] -= 1
        if not left[0]:
            raise KeyboardInterrupt

    monkeypatch.setattr(Progress, "save_statement", saving)


def test_each_checker_assumes_only_what_earlier_ones_printed(book, check, tmp_path):
    report, printed = check(book, tmp_path), []
    assert (report.entries, report.resumed) == (book.info.positions, 0)
    for content in saved(tmp_path).values():
        assert all(claim in printed for claim in content["assumed"])
        printed += [
            [said["position"], said["lower"], said["upper"]]
            for said in map(json.loads, content["said"])
        ]
    assert content["assumed"]
    assert report.checker.said == content["said"][-1]
    assert len(report.checkers) == len(saved(tmp_path)) > 2
    assert report.claims == len(printed) >= book.info.positions


def test_processes_give_the_report_of_one(built, check, monkeypatch):
    monkeypatch.setattr("smallboard.building.verifying.verify.ENTRIES_PER_PROCESS", 1)
    table, solver = built(Wong(), "4x3", 2), Solver(tables=[], threads=2, memory="16M")
    reports = check(table), check(table, solver=solver)
    assert len({(each.entries, each.edges, each.claims, each.endings) for each in reports}) == 1
    assert json.loads(reports[1].checker.said)["lower"] == table.lookup(Wong().position("4x3"))[0]


def test_the_claims_are_divided_only_once_the_entries_are_all_given_out(strategy):
    in_order, progress = claims_of(strategy), Progress(strategy)
    entries = stages.Entries(range(1000), range(1000), False, progress)
    span, start = range(len(in_order)), Ganymede().position("4x3")
    proofs = stages.Proofs(start, in_order, span, False, entries, progress)
    entries.receive(entries.take(2, 2), tasks.EntriesResult([], {}), seconds=1)
    assert proofs.is_ready
    assert proofs.take(2, 2) == span
    proofs.task(span, 2)
    proofs.receive(span, tasks.ClaimsResult(proven=8), seconds=1)
    while entries.waiting:
        entries.take(2, 2)
    runs = []
    while proofs.is_ready:
        runs.append(proofs.take(2, 1))
    assert len(runs) > 2
    assert [rank for run in runs for rank in run] == list(span[8:])


@pytest.mark.parametrize("number", range(1, PARTS + 1))
def test_a_wrong_entry_in_any_part_is_caught(number, book, check, searcher, tmp_path, monkeypatch):
    """The plain rules are kept out of it, so that the searches must do it."""
    monkeypatch.setattr(Verifier, "check_children", lambda *_: False)
    part, in_order = Part(number, PARTS), claims_of(with_wrong_entry(book, None, tmp_path))
    wrong = with_wrong_entry(book, in_order[part.of(len(in_order))[0]].key, tmp_path)
    with pytest.raises(TableError, match="a search"):
        check(wrong, part=part)
    with pytest.raises(TableError, match="a search"):
        check(wrong)
    with pytest.raises(TableError, match="a search"):
        verify(wrong, searcher, sample=None)


def test_a_part_certifies_nothing_and_all_the_parts_make_the_whole(strategy, run, tmp_path):
    command = f"table verify {strategy.path} --check --threads 1 --checkpoint {tmp_path}"
    parts = [run(f"{command} --part {number}/3 --json").record for number in (3, 1, 2)]
    for record in parts:
        assert (record["certified"], record["checker"], record["resumed"]) == (False, None, 0)
    assert parts[1]["part"] == {"number": 1, "parts": 3, "granted": 0}
    assert parts[2]["part"]["granted"] == parts[1]["checked"]["claims"]
    text = " ".join(run(f"{command} --part 3/3").out.split())
    assert text.startswith("Part 3 of 3 of")
    assert "not certified" in text
    assert "Claim:" not in text

    whole = run(f"{command} --json").record
    assert (whole["certified"], whole["part"]) == (True, None)
    for name in ("entries", "edges", "claims"):
        assert whole["checked"][name] == sum(record["checked"][name] for record in parts)
    assert whole["resumed"] == whole["checked"]["entries"] + whole["checked"]["claims"]
    assert "this check was resumed" in run(command).out


@pytest.mark.parametrize("skipped", [0, 1, -1])
def test_a_run_that_is_skipped_is_missed(skipped, strategy, check, monkeypatch):
    first = range(0, len(claims_of(strategy)), 20)[skipped]

    def skipping(self, run, result, take_in=stages.Proofs.take_in):
        return result.proven if run.start == first else take_in(self, run, result)

    monkeypatch.setattr(stages.Proofs, "take_in", skipping)
    with pytest.raises(CertificateError, match="accepted nothing of it"):
        check(strategy)


def test_a_worker_that_overstates_its_work_is_caught(strategy, check, tmp_path, monkeypatch):
    def boasting(self, *arguments, call=tasks.ClaimsTask.__call__):
        return call(self, *arguments)._replace(proven=len(self.claims))

    monkeypatch.setattr(tasks.ClaimsTask, "__call__", boasting)
    with pytest.raises(CertificateError, match="accepted nothing of it"):
        check(strategy, tmp_path)
    assert not saved(tmp_path)


def test_runs_that_assume_each_other_certify_nothing(strategy, check, monkeypatch):
    def everything_else(self, run):
        return [rank for rank in self.span if rank not in run[:20]]

    monkeypatch.setattr(stages.Proofs, "_children_before", everything_else)
    with pytest.raises(CertificateError, match="accepted nothing of it"):
        check(strategy)


def test_a_checker_that_was_given_more_than_is_on_record_is_caught(strategy, check, monkeypatch):
    def with_one_more(path, start, assumed):
        write_record(path, start, [*assumed, (start, 1, start.size.area)])

    monkeypatch.setattr(certifier, "write_record", with_one_more)
    with pytest.raises(CertificateError, match="was to assume"):
        check(strategy)


def test_the_checker_reads_an_assumption_as_it_was_meant(tmp_path):
    """Even a false one, on a board that is not square, after a pass and for both sides."""
    start = Ganymede().position("4x3")
    for position, bounds in [(start.play("b1"), (-7, -5)), (start.play("a2").play("pass"), (9, 9))]:
        write_record(tmp_path / "record", start, [(position, *bounds)])
        assert len(list(recorded(tmp_path / "record", start))) == 2
        with certifier.certifying(
            start, 1 << 20, check=True, assumed=[(position, *bounds)]
        ) as proof:
            proof.claim(position, *bounds)
        proof.verdict.confirm(str(position), *bounds)


def test_a_verdict_that_takes_anything_as_granted_gives_no_testimony():
    start = Wong().position("3x3")
    child = str(start.play("b2")), 3, 9
    line = {"game": "wong", "drops": 2, "position": str(start), "lower": 3, "upper": 9}
    statement = Statement([json.dumps(line | {"resumed": 1})], "", [child])
    with pytest.raises(CertificateError, match="accepted nothing of it"):
        Verdict(start).join(statement)
    (verdict := Verdict(start, granted=[child])).join(statement)
    verdict.confirm(str(start), 3, 9)
    with pytest.raises(CertificateError, match="accepted nothing of it"):
        verdict.confirm(*child)
    with pytest.raises(CertificateError, match="only a part"):
        verdict.testimony()


def test_a_stopped_check_resumes_by_default_and_leaves_nothing(strategy, run, monkeypatch):
    command = f"table verify {strategy.path} --check --threads 1 --json"
    folder = Path(os.environ["XDG_STATE_HOME"], "smallboard/verify", strategy.info.checksum)
    whole = run(command).record
    stop_after(monkeypatch, 2)
    assert run(command).status == 130
    assert len(saved(folder)) == 2
    again = run(command)
    assert f"Resuming from {folder}" in again.err
    assert (whole["resumed"], again.record["resumed"]) == (0, strategy.info.positions + 40)
    for name in ("certified", "checked", "checker_runs"):
        assert again.record[name] == whole[name]
    assert not folder.exists()


def test_a_check_goes_on_where_it_cannot_save_by_default(strategy, run, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "file"))
    result = run(f"table verify {strategy.path} --check --threads 1 --json")
    assert result.record["certified"]
    assert result.err.count("give --checkpoint FOLDER") == 1


def test_the_progress_of_another_table_is_refused(strategy, built, check, tmp_path):
    check(built(Ganymede(), "4x3", 1, Side.BLACK), tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(CheckpointError, match="another table"):
        check(strategy, tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    for path in tmp_path.glob("entries-*"):
        path.unlink()
    with pytest.raises(CheckpointError, match="another table"):
        check(strategy, tmp_path)


@pytest.mark.parametrize(
    ("change", "error", "cause"),
    [
        ({"version": 2}, CheckpointError, "upgrade smallboard"),
        ({"said": ['{"position": "x", "lower": 1, "upper": 1}']}, CheckpointError, "is damaged"),
        ({"assumed": []}, CertificateError, "was to assume 0 facts"),
        (None, CheckpointError, "is damaged: delete it"),
    ],
)
def test_altered_progress_is_refused(change, error, cause, strategy, check, tmp_path):
    check(strategy, tmp_path)
    *_, (path, content) = saved(tmp_path).items()
    data = gzip.compress(json.dumps(content | (change or {})).encode())
    path.write_bytes(data if change else data[:-9])
    with pytest.raises(error, match=cause):
        check(strategy, tmp_path)
    path.unlink()
    assert check(strategy, tmp_path).checker


def test_progress_in_version_1_still_resumes(check, tmp_path):
    """It has the second half of a check, which rests on a first that is proven now."""
    folder = shutil.copytree(KEPT, tmp_path / "kept")
    table = Table.open(folder / "table.npz")
    report = check(table, folder)
    assert report.checker
    assert report.resumed == sum(len(Part(2, 2).of(n)) for n in (report.entries, report.claims))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--part 1/2", "add --check"),
        ("--checkpoint saved", "add --check"),
        ("--check --part 0/2", "as in 3/64"),
        ("--check --part 3/2", "as in 3/64"),
        ("--check --part 3", "as in 3/64"),
        (f"--check --checkpoint {__file__}", "is not a folder"),
    ],
)
def test_what_the_command_refuses(flags, cause, run):
    result = run(f"table verify wong-3x3.npz {flags}")
    assert (result.status, cause in result.err) == (2, True)


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_no_worker_or_checker_outlives_the_command(number, status, tmp_path):
    arguments = "table verify ganymede-6x6-if-able-start.npz --check --threads 2 --memory 64M"
    script = tmp_path / "script.py"
    script.write_text(
        "from smallboard.building.verifying import verify\n"
        "from smallboard.cli import main\n"
        "verify._executor = lambda table, *_: verify.local_executor(\n"
        "    verify.Kit(table, False), 2, 2, 1 << 26\n"
        ")\n"
        "if __name__ == '__main__':\n"
        "    raise SystemExit(main())\n"
    )
    with psutil.Popen(
        [sys.executable, script, *arguments.split()],
        stderr=subprocess.PIPE,
        start_new_session=True,
        env=os.environ | {"XDG_STATE_HOME": str(tmp_path)},
    ) as process:
        wait_until(lambda: len(process.children(recursive=True)) > len(process.children()))
        (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
        complaint = process.stderr.read()  # it ends only when the last worker has
    assert process.returncode == status
    assert b"Traceback" not in complaint
