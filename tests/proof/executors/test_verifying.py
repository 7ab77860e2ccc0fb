"""`table verify` on a cluster."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from smallboard import TableError, Wong
from smallboard.building.verifying.dispatch import Dispatcher
from smallboard.building.verifying.stages import Proofs
from smallboard.building.verifying.verify import verify
from smallboard.proof.certificates.checker import checker_source
from support import searching_solver
from support.cluster import wait_until
from support.tables import claims_of, with_wrong_entry


@pytest.fixture
def book(built):
    return built(Wong(), "4x3", 2)


def test_workers_that_cannot_see_the_file_certify_it(cluster, book, run, tmp_path, monkeypatch):
    path = shutil.copy(book.path, tmp_path / "book.npz")

    def unlinking(*arguments, begin=Dispatcher.begin):
        path.unlink(missing_ok=True)
        begin(*arguments)

    monkeypatch.setattr(Dispatcher, "begin", unlinking)
    monkeypatch.setattr(Proofs, "_share", lambda self, *_: len(self.span) // 4)
    record = run(f"table verify {path} --check --cluster {cluster.address} --json").record
    assert (record["certified"], record["checked"]["entries"]) == (True, book.info.positions)
    assert record["checker_runs"] > 2
    assert record["claim"].items() <= json.loads(record["checker"]["said"]).items()


def test_the_command_says_once_that_it_resumes(cluster, book, run, tmp_path):
    """In a process of its own, as pytest has its own handlers for the log."""
    words = f"table verify {book.path} --check --checkpoint {tmp_path / 'progress'}"
    assert run(words).status == 0
    command = [sys.executable, "-m", "smallboard", *words.split(), "--cluster", cluster.address]
    again = subprocess.run(command, capture_output=True, text=True, check=True)
    assert again.stderr == f"Resuming from {tmp_path / 'progress'}.\n"


def test_a_worker_names_a_wrong_entry(cluster, book, tmp_path):
    wrong = with_wrong_entry(book, claims_of(book)[-1].key, tmp_path)
    with pytest.raises(TableError, match=f"{wrong.path} is wrong at"):
        verify(wrong, searching_solver(cluster=cluster.client), sample=None, check=True)


def test_a_worker_with_another_checker_is_refused_and_its_tasks_go_to_others(
    cluster, book, tmp_path, caplog
):
    foreign = tmp_path / "smallboard_check"
    foreign.mkdir()
    (foreign / "__init__.py").write_text(f"PROGRAM = {str(foreign / 'checker')!r}")
    (foreign / "checker").write_text("#!/bin/sh\necho unknown\n")
    (foreign / "checker").chmod(0o755)
    paths = [str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])]
    (stranger,) = cluster.add_workers(PYTHONPATH=os.pathsep.join(paths))
    try:
        report = verify(book, searching_solver(cluster=cluster.client), sample=None, check=True)
    finally:
        cluster.workers.pop(stranger).terminate()
        wait_until(lambda: stranger not in cluster.client.nthreads())
    assert f"refused the worker {stranger}: its verifier and checker are" in caplog.text
    assert report.checker
    assert set(report.checkers) == {checker_source()}
