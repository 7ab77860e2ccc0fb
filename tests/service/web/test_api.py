"""The methods over HTTP: their answers, their refusals, and the end of their searches."""

import asyncio
import json
import signal
from contextlib import closing
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
from google.protobuf import json_format

from smallboard import Ganymede, Wong
from smallboard_service.server.limits import MAX_REQUEST_BYTES
from smallboard_service.v1 import solver_pb2 as pb
from smallboard_service.web import api
from support import minimax

SMALL = {"position": {"game": "GAME_WONG", "text": "3x3", "moves": ["a1", "b2"]}}
SMALL_POSITION = Wong().position("3x3").play("a1").play("b2")
ENDLESS = {"position": {"game": "GAME_WONG", "text": "9x9"}, "options": {"timeLimit": "60s"}}


def test_evaluate_replies_with_the_message_of_the_contract(web):
    status, reply = web.call("Evaluate", SMALL)
    evaluation = json_format.ParseDict(reply, pb.EvaluateResponse()).evaluation
    assert (status, evaluation.position.text) == (200, str(SMALL_POSITION))
    assert evaluation.value.score == minimax(SMALL_POSITION)
    assert reply["evaluation"]["timedOut"] is False


def test_a_position_and_its_moves_may_be_written_in_other_ways(web):
    asked = {"game": "GAME_WONG", "text": "\N{HORIZONTAL ELLIPSIS}\n- - -\nB2", "moves": ["B2"]}
    _, reply = web.call("ListMoves", json.dumps({"position": asked}, ensure_ascii=False).encode())
    assert reply["position"]["text"] == str(SMALL_POSITION)


def test_best_move_keeps_the_score(web):
    _, reply = web.call("BestMove", SMALL)
    assert reply["proven"]
    assert minimax(SMALL_POSITION.play(reply["move"])) == minimax(SMALL_POSITION)


def test_analyze_scores_every_move(web):
    _, reply = web.call("Analyze", SMALL)
    assert {each["move"]: each["value"]["score"] for each in reply["moves"]} == {
        str(move): minimax(SMALL_POSITION.play(move)) for move in SMALL_POSITION.moves()
    }


def test_list_moves_takes_the_rule_options(web):
    text = "..o/.../x.. x"
    position = {"game": "GAME_GANYMEDE", "text": text, "slide": "SLIDE_OPTIONAL"}
    _, reply = web.call("ListMoves", {"position": position})
    assert reply["moves"] == list(map(str, Ganymede("optional").position(text).moves()))


def test_list_tables_needs_no_body(web):
    _, reply = web.call("ListTables", b"")
    assert "wong-4x4.npz" in [table["name"] for table in reply["tables"]]


@pytest.mark.parametrize("method", ["Evaluate", "Analyze"])
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "position.game: not set"),
        ({"position": SMALL["position"] | {"moves": ["a1", "a1"]}}, "position.moves[1]: a1 is"),
        ({"position": SMALL["position"] | {"text": "x" * 4097}}, "at most 4096 characters"),
        ({"position": SMALL["position"] | {"drops": -1}}, "drops"),
        ({"position": SMALL["position"] | {"text": "\ud800"}}, "cannot read the request"),
        ({"position": {"game": "chess"}}, "chess"),
        ({"position": 5}, "cannot read the request"),
        ({"posn": {}}, "posn"),
        (SMALL | {"options": {"timeLimit": "-1s"}}, "options.time_limit"),
        (SMALL | {"options": {"komi": "NaN"}}, "options.komi"),
        (b"[]", "JSON object"),
        (b"{", "cannot read the request"),
        (b"{\xff}", "cannot read the request"),
        pytest.param(b'{"position":' * 5000, "cannot read the request", id="deep"),
    ],
)
def test_a_bad_request_is_told_why(web, method, body, cause):
    status, reply = web.call(method, body)
    assert (status, reply["error"]["code"]) == (400, 3)
    assert cause in reply["error"]["message"]


def test_an_oversized_request_is_refused(web):
    assert web.call("ListTables", b" " * MAX_REQUEST_BYTES)[0] == 200
    status, reply = web.call("ListTables", b" " * (MAX_REQUEST_BYTES + 1))
    assert (status, reply["error"]["code"]) == (429, 8)


@pytest.mark.parametrize(("path", "body"), [("/v1/Solve", {}), ("/v1/Evaluate", None)])
def test_an_unknown_method_lists_the_known(web, path, body):
    response = web.fetch(path, body)
    assert response.status == 404
    assert "POST to one of Evaluate, " in json.loads(response.text)["error"]["message"]


def test_the_maximum_time_holds(start_web):
    _, reply = start_web("--max-time", 0.05).call("Evaluate", ENDLESS)
    assert reply["evaluation"]["timedOut"]
    assert "score" not in reply["evaluation"]["value"]


def test_a_caller_who_leaves_frees_the_only_slot(start_web):
    server = start_web("--max-searches", 1, "--max-waiting", 0)
    brief = ENDLESS | {"options": {"timeLimit": "0.3s"}}
    with closing(server.send("/v1/Analyze", ENDLESS)) as connection:
        with connection.getresponse() as response:
            assert len(json.loads(response.readline())["moves"]) == 81
            status, reply = server.call("Evaluate", brief)
        assert (status, reply["error"]["code"]) == (429, 8)
    server.await_log("'/v1/Analyze' CANCELLED")
    assert int(server.call("Evaluate", brief)[1]["evaluation"]["nodes"]) > 0

    server.send("/v1/BestMove", ENDLESS).close()
    server.await_log("'/v1/BestMove' CANCELLED")


@pytest.mark.parametrize(("number", "exit_status"), [(signal.SIGTERM, 0), (signal.SIGINT, 130)])
def test_a_signal_lets_a_search_answer(start_web, number, exit_status):
    server = start_web()
    with closing(server.send("/v1/Analyze", ENDLESS)) as connection:
        response = connection.getresponse()
        response.readline()
        server.process.send_signal(number)
        assert json.loads(response.read().splitlines()[-1])["evaluation"]["timedOut"]
    assert server.process.wait(5) == exit_status


def test_a_fault_in_mid_stream_is_the_last_line_and_keeps_its_cause_private():
    async def analyze(_request):
        yield pb.AnalyzeResponse()
        raise RuntimeError("private")

    async def call():
        incoming, sent = asyncio.Queue(), asyncio.Queue()
        incoming.put_nowait({"type": "http.request"})
        routes = {route.path: route for route in api.routes(MagicMock(analyze=analyze))}
        scope = {"type": "http", "path": "/v1/Analyze"}
        await routes[scope["path"]].app(scope, incoming.get, sent.put)
        return [SimpleNamespace(**sent.get_nowait()) for _ in range(sent.qsize())]

    start, report, last = asyncio.run(call())
    assert (start.status, json.loads(report.body)) == (200, {"moves": []})
    assert json.loads(last.body)["error"]["code"] == 13
    assert b"private" not in last.body
