"""The client stands in for a Solver."""

import pickle
import socket
import threading
from dataclasses import replace

import grpc
import pytest

from smallboard import Analysis, Ganymede, OptionError, Outcome, PositionError, Solver, Wong
from smallboard_service import Client, ServiceError
from support import play_out

ENDLESS = Wong().position("9x9")


@pytest.fixture
def client(server):
    with Client(server.address) as client:
        yield client


@pytest.mark.parametrize(
    "position",
    [
        Wong(drops=1).position("4x3"),
        Ganymede(slide="if-able").position("3x3").play("pass"),
        Ganymede().position("x../.../..o x pass pass"),
    ],
    ids=str,
)
def test_answers_equal_the_solvers(client, position):
    for method in ("solve", "analyze"):
        solvers = (Solver(tables=[]), client)
        here, there = (getattr(each, method)(position, komi=0.5) for each in solvers)
        assert play_out(position, there.line).final_score == here.score
        # Equally good moves may differ, as may the cost.
        free = {name: getattr(here, name) for name in ("best_move", "line", "nodes", "seconds")}
        assert replace(there, **free) == here


def test_options_reach_the_server(client):
    position = Wong().position("3x3")
    assert client.solve(position, komi=3.5, outcome_only=True).outcome is Outcome.WHITE
    assert client.solve(position, line=False).line == []
    assert client.solve(position, time_limit=1e300).score == 3
    answer = client.solve(ENDLESS, time_limit=0.05)
    assert (answer.timed_out, answer.score) == (True, None)
    assert answer.lower <= answer.estimate <= answer.upper


@pytest.mark.parametrize("method", ["solve", "analyze"])
def test_progress_is_reported_and_stop_cancels_the_call(start_server, method):
    stop, reports = threading.Event(), []

    def on_progress(progress):
        reports.append((threading.current_thread(), progress.answer.position))
        stop.set()

    with start_server() as server, Client(server.address) as client:
        answer = getattr(client, method)(ENDLESS, stop=stop, on_progress=on_progress)
        server.await_log("CANCELLED")
    assert reports == [(threading.current_thread(), ENDLESS)]
    assert answer.timed_out
    assert answer.best_move in ENDLESS.moves()
    assert isinstance(answer, Analysis) == (method == "analyze")


@pytest.mark.parametrize("options", [{"komi": 0.3}, {"time_limit": -1}])
def test_bad_options_raise_what_the_solver_raises(client, options):
    with pytest.raises(OptionError):
        client.solve(ENDLESS, **options)


@pytest.mark.parametrize("method", ["solve", "analyze"])
def test_text_in_place_of_a_position_raises_what_the_solver_raises(client, method):
    with pytest.raises(PositionError, match="expected a position"):
        getattr(client, method)("5x5")


@pytest.mark.parametrize("address", ["", "127.0.0.1", "127.0.0.1:99999", "http://127.0.0.1:1"])
def test_a_bad_address_is_refused(address):
    with pytest.raises(OptionError, match="cannot read the address"):
        Client(address)


def test_a_bad_authority_file_is_refused(server, tmp_path):
    (tmp_path / "ca").write_text("not a certificate")
    with pytest.raises(OptionError, match="PEM"):
        Client(server.address, tls_ca=tmp_path / "ca")


@pytest.mark.parametrize("method", ["solve", "analyze"])
def test_no_server_is_a_one_line_error(method):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unanswered.getsockname()[1]}"
        with Client(address) as client, pytest.raises(ServiceError, match=address) as caught:
            getattr(client, method)(ENDLESS)
    assert "\n" not in str(caught.value)
    assert pickle.loads(pickle.dumps(caught.value)).code is grpc.StatusCode.UNAVAILABLE
