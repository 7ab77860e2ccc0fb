"""One cluster's whole life, over TLS: workers that are refused, join and leave; then its end."""

import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dask
import pytest
import trustme

import smallboard
from smallboard import ClusterError, Wong
from smallboard.proof.executors.dask import link
from support import searching_solver
from support.cluster import Cluster, wait_until

START = Wong().position("5x5")


def credentials(folder):
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    files = [str(folder / name) for name in ("ca.pem", "cert.pem", "key.pem")]
    pems = (authority.cert_pem, certificate.cert_chain_pems[0], certificate.private_key_pem)
    for pem, file in zip(pems, files, strict=True):
        pem.write_to_path(file)
    return files


def settings(authority, certificate, key):
    """As docs/guide/clusters.md gives them."""
    return {
        "DASK_DISTRIBUTED__COMM__TLS__CA_FILE": authority,
        "DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT": certificate,
        "DASK_DISTRIBUTED__COMM__TLS__CLIENT__KEY": key,
    }


def command(cluster, files):
    arguments = f"solve wong 5x5 --no-tables --cluster {cluster.address}"
    return subprocess.Popen(
        [sys.executable, "-m", "smallboard", *arguments.split()],
        env=os.environ | settings(*files),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return credentials(tmp_path_factory.mktemp("tls"))


@pytest.fixture(scope="module")
def secure(files):
    with Cluster(memory="1GiB", tls=files) as cluster:
        yield cluster


def test_a_certificate_from_another_authority_is_refused(secure, files, tmp_path, monkeypatch):
    monkeypatch.setattr(link, "_SECONDS_TO_CONNECT", 0.5)
    _, certificate, key = credentials(tmp_path)
    tls = {"ca-file": files[0], "client.cert": certificate, "client.key": key}
    with (
        dask.config.set({f"distributed.comm.tls.{name}": file for name, file in tls.items()}),
        pytest.raises(ClusterError, match="TLS settings") as refusal,
    ):
        searching_solver(cluster=secure.address)
    assert "is not set" not in str(refusal.value)


def test_missing_tls_settings_are_named(secure):
    with pytest.raises(ClusterError, match="CA_FILE"):
        searching_solver(cluster=secure.address)


def test_foreign_workers_are_refused_and_others_come_and_go(secure, tmp_path, small_jobs, caplog):
    # An engine that calls every test a success.
    foreign = shutil.copytree(Path(smallboard.__file__).parent, tmp_path / "smallboard")
    source = foreign / "proof/job.py"
    source.write_text(source.read_text().replace("Result(bound,", "Result(job.target,"))
    (stranger,) = secure.add_workers(PYTHONPATH=str(tmp_path))
    with pytest.raises(ClusterError, match=r"every worker .* was refused"):
        searching_solver(cluster=secure.client).solve(START)
    assert f"refused the worker {stranger}: its engine is" in caplog.text

    (first,) = secure.add_workers()
    solver, stop = searching_solver(cluster=secure.client), threading.Event()

    def tasks_done():
        return secure.client.run(lambda dask_worker: dask_worker.state.executed_count)[first]

    with ThreadPoolExecutor(1) as caller:
        try:
            solving = caller.submit(solver.solve, Wong().position("6x5"), line=False, stop=stop)
            wait_until(lambda: tasks_done() > 3)
            secure.workers.pop(first).terminate()
            wait_until(lambda: "waiting for a worker" in caplog.text)
            secure.add_workers(threads=2)
            assert solving.result(60).score == 0
        finally:
            stop.set()


def test_the_command_warns_and_then_reports_a_lost_scheduler(secure, files):
    for worker in secure.workers.values():
        worker.kill()
    wait_until(lambda: not secure.client.nthreads())
    with command(secure, files) as process:
        try:
            warning = process.stderr.readline()
            assert warning == f"Warning: waiting for a worker to join {secure.address}.\n"
            secure.scheduler.kill()
            out, err = process.communicate(timeout=20)
        finally:
            process.kill()
    assert (process.returncode, out, err.splitlines()[1:]) == (1, "", [])
    assert err.startswith(f"Error: lost the Dask scheduler at {secure.address}")
