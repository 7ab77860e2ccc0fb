"""The client stands in for a Solver."""

import pickle
import socket
import threading
import time
from dataclasses import replace
from itertools import islice, repeat

import grpc
import pytest

from smallboard import (
    Analysis,
    Ganymede,
    InputError,
    MoveError,
    Opponent,
    OptionError,
    Outcome,
    PositionError,
    Solver,
    Table,
    Wong,
    review_game,
)
from smallboard_service import Client, ServiceError
from smallboard_service.v1 import solver_pb2 as pb
from smallboard_service.wire.access import is_this_machine
from smallboard_service.wire.messages import position_message
from support import minimax, play_out
from support.servers import PATIENCE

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


def test_lines_are_as_asked_whatever_was_asked_before(client):
    position = Wong().position("4x3").play("b2")
    for line, lines in ((False, False), (True, False), (False, True), (False, False)):
        analysis = client.analyze(position, line=line, lines=lines)
        assert bool(analysis.line) == line
        for value in analysis.moves:
            end = play_out(position.play(value.move), value.line)
            assert end.final_score == (value.score if lines else None)


def test_streams_answer_each_position_in_order(client):
    starts = Wong().position("3x3"), Ganymede().position("3x2")
    positions = [start.play(move) for start in starts for move in start.moves()]
    expected = [(position, minimax(position), []) for position in positions]
    for method in (client.solve_many, client.analyze_many):
        answers = list(method(iter(positions), line=False))
        assert [(each.position, each.score, each.line) for each in answers] == expected
    (analysis,) = client.analyze_many(starts[:1], lines=True)
    for value in analysis.moves:
        assert play_out(starts[0], [value.move, *value.line]).final_score == value.score


def test_a_stream_fails_after_the_answers_that_it_owes(client):
    answers = client.solve_many([Wong().position("3x3"), "3x3"])
    assert next(answers).score == 3
    with pytest.raises(PositionError, match="expected a position"):
        next(answers)


def test_a_stream_may_be_left_early_or_refused(start_server):
    flags = "--max-searches", 1, "--max-waiting", 0, "--default-time", 60
    with start_server(*flags) as server, Client(server.address) as client:
        answers = client.solve_many(repeat(Wong().position("3x3")))
        assert [each.score for each in islice(answers, 3)] == [3, 3, 3]
        answers.close()
        server.await_log("/EvaluateMany' CANCELLED")

        asked = pb.AnalyzeRequest(position=position_message(ENDLESS))
        running = server.stub.Analyze(asked)
        next(running)
        with pytest.raises(ServiceError, match="queue of searches is full") as caught:
            list(client.solve_many([ENDLESS]))
    assert caught.value.code is grpc.StatusCode.RESOURCE_EXHAUSTED


@pytest.mark.parametrize(
    "manner", [*({"strength": each} for each in range(1, 5)), {"slack": 0}, {"slack": 10**10}]
)
def test_best_move_is_the_opponents(client, manner):
    position, solver = Wong().position("4x3").play("b2"), Solver(threads=1, tables=[])
    for seed in range(4):
        opponent = Opponent(**manner, seed=seed, solver=solver, time_limit=None)
        assert client.best_move(position, **manner, seed=seed) == opponent.choose(position)


def test_best_move_raises_what_the_opponent_raises(client):
    with pytest.raises(MoveError, match="the game is over"):
        client.best_move(Ganymede().position("x../.../..o x pass pass"), strength=2)
    for wrong in ({"strength": 6}, {"slack": -1}, {"seed": -1}):
        with pytest.raises(OptionError, match=next(iter(wrong))):
            client.best_move(ENDLESS, **wrong)


def test_a_review_equals_one_made_here(client):
    start, moves = Wong().position("3x3"), "1. a1 b2 2. c3 a2"
    here = review_game(start, moves, time_limit=None, komi=0.5)
    there = client.review(start, moves, time_limit=None, komi=0.5)
    for ours, theirs in zip(here.moves, there.moves, strict=True):
        assert replace(theirs, better_move=ours.better_move) == ours
        best = theirs.position.play(theirs.better_move or theirs.move)
        assert minimax(best) == theirs.before.score
    assert there.biggest_mistake.number == here.biggest_mistake.number
    assert there.losing_move.number == here.losing_move.number
    assert (there.end.score, there.losing_move_proven) == (here.end.score, True)
    with pytest.raises(InputError, match="move 2: a1 is illegal"):
        client.review(start, "a1 a1")


def test_a_review_reports_and_can_be_stopped(client):
    stop, left = threading.Event(), []

    def on_progress(review, positions_left):
        left.append(positions_left)
        stop.set()

    review = client.review(ENDLESS, "a1 b2", time_limit=None, stop=stop, on_progress=on_progress)
    assert len(left) == 1
    assert [(str(each.move), each.cost) for each in review.moves] == [("a1", None), ("b2", None)]


def test_listings_and_a_proxy_that_loopback_does_not_use(start_server, monkeypatch):
    with socket.socket() as proxy, start_server() as server:
        proxy.bind(("127.0.0.1", 0))  # and refuses every connection
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        for name in ("grpc_proxy", "https_proxy", "no_grpc_proxy", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        with Client(server.address) as client:
            assert client.list_tables() == [table.info for table in Table.installed()]
            assert client.list_moves(ENDLESS) == ENDLESS.moves()


def test_other_machines_are_left_to_the_proxy():
    assert all(map(is_this_machine, ["127.0.0.2", "[::1]", "0.0.0.0", "LOCALHOST", "a.localhost."]))
    assert not any(map(is_this_machine, ["192.0.2.1", "[2001:db8::1]", "localhost.example"]))


def test_attempts_to_reconnect_do_not_grow_apart():
    with socket.create_server(("127.0.0.1", 0)) as broken:
        # By gRPC's default the eighth attempt would come some 40 s after the first.
        give_up = time.monotonic() + PATIENCE
        with Client(f"127.0.0.1:{broken.getsockname()[1]}") as client:
            ready = grpc.channel_ready_future(client._channel)
            for _ in range(8):
                broken.settimeout(max(give_up - time.monotonic(), 0))
                broken.accept()[0].close()
            assert ready.cancel()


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
