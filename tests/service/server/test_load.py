"""Time limits, the queue, cancelling and shutting down."""

import asyncio
import queue
import signal
import threading
from contextlib import suppress

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse

from smallboard import Solver
from smallboard_service.server.answering import Answerer
from smallboard_service.server.limits import Limits
from smallboard_service.server.questions import BestMoveQuestion, EvaluateQuestion
from smallboard_service.v1 import solver_pb2 as pb
from support.servers import PATIENCE, get, scrape

ENDLESS = {"game": "GAME_WONG", "text": "9x9"}
# Soon solved, but not without a search slot.
SMALL = {"game": "GAME_WONG", "text": "6x4"}
ONE_SLOT = ("--max-searches", 1, "--threads", 1, "--default-time", 60)


def evaluate(position, milliseconds=None, **options):
    request = pb.EvaluateRequest(position=position, options=options)
    if milliseconds is not None:
        request.options.time_limit.FromMilliseconds(milliseconds)
    return request


def occupy_slot(server, seconds=60):
    """A call whose search is running."""
    options = {"time_limit": {"seconds": seconds}}
    call = server.stub.Analyze(pb.AnalyzeRequest(position=ENDLESS, options=options))
    next(call)
    return call


def take_last_place(start_call, is_stream=False):
    """A call that the server is known to have admitted, as its rival ended for lack of room."""
    rivals, ended = [start_call(), start_call()], queue.Queue()

    def await_end(call):
        with suppress(grpc.RpcError):
            if is_stream:
                list(call)
        call.code()
        ended.put(call)

    for rival in rivals:
        threading.Thread(target=await_end, args=[rival], daemon=True).start()
    rivals.remove(ended.get(timeout=PATIENCE))
    assert not rivals[0].done()
    return rivals[0]


def assert_cut_short(evaluation):
    value = evaluation.value
    assert evaluation.timed_out
    assert evaluation.HasField("best_move")
    assert not value.HasField("score")
    assert value.lower <= value.estimate <= value.upper


@pytest.mark.parametrize(
    ("asked", "timeout", "allowed"),
    [
        (None, None, 10),
        (0, None, 0),
        (2000, None, 2),
        (100_000, None, 60),
        (None, 5, 4.75),
        (None, 0.5, 0.3),
        (None, 0, 0),
        (2000, 5, 2),
    ],
)
def test_the_earliest_limit_applies(asked, timeout, allowed):
    limits = Limits(default_time=10, max_time=60, max_searches=1, max_waiting=0)
    assert limits.seconds_for(evaluate(SMALL, asked).options, timeout).most == allowed


@pytest.mark.parametrize(
    ("flags", "asked"), [("--default-time 0.05", None), ("--max-time 0.05", 60_000)]
)
def test_the_default_and_the_maximum_end_a_search(start_server, flags, asked):
    with start_server(*flags.split()) as server:
        call = server.stub.Evaluate.future(evaluate(ENDLESS, asked))
        assert_cut_short(call.result(PATIENCE).evaluation)


def test_a_review_shares_the_maximum_among_its_positions(start_server):
    game = ENDLESS | {"moves": ["a1", "b2", "c3"]}
    request = pb.ReviewRequest(position=game, options={"time_limit": {"seconds": 1000}})
    with start_server("--max-time", 0.2) as server:
        *_, final = server.stub.Review(request)
    assert [move.move for move in final.moves] == game["moves"]
    assert final.end.timed_out


def test_a_search_answers_ahead_of_the_deadline(server):
    # A stalled machine can miss any one deadline; a server that ignored them would miss them all.
    calls = (server.stub.Evaluate.future(evaluate(ENDLESS, 60_000), t) for t in (0.5, 1, 2, 4, 8))
    answered = next(call for call in calls if call.code() is grpc.StatusCode.OK)
    assert_cut_short(answered.result().evaluation)


def test_a_full_server_refuses_searches_and_answers_the_rest(start_server):
    with start_server(*ONE_SLOT, "--max-waiting", 1, "--metrics-port", 0) as server:
        stub = server.stub
        stub.Evaluate(evaluate(SMALL))
        running = occupy_slot(server)

        # Waiting counts against the limit.
        assert_cut_short(stub.Evaluate(evaluate(ENDLESS, 100), PATIENCE).evaluation)
        waiting = take_last_place(lambda: stub.Evaluate.future(evaluate(ENDLESS)))

        assert server.health.Check(HealthCheckRequest()).status == HealthCheckResponse.SERVING
        assert len(stub.ListMoves(pb.ListMovesRequest(position=ENDLESS)).moves) == 81
        assert not stub.Evaluate(evaluate(SMALL)).evaluation.timed_out
        # Never asked before, but it needs hardly any search.
        last_moves = SMALL | {"text": "xxxxx/xxxx./ooooo/ooo.. o"}
        assert stub.BestMove(pb.BestMoveRequest(position=last_moves)).proven
        assert stub.BestMove(pb.BestMoveRequest(position=ENDLESS, strength=4)).move
        assert_cut_short(stub.Evaluate(evaluate(ENDLESS, 0)).evaluation)
        in_table = {"game": "GAME_WONG", "text": "4x4", "moves": ["a1", "b2"]}
        *_, review = stub.Review(pb.ReviewRequest(position=in_table))
        assert [move.HasField("cost") for move in review.moves] == [True, True]
        requests = [pb.EvaluateManyRequest(position=each) for each in (ENDLESS, SMALL)]
        refused, known = stub.EvaluateMany(iter(requests))
        assert (refused.error.code, known.WhichOneof("result")) == (8, "evaluation")

        metrics = scrape(server.announced("metrics"))
        assert metrics["smallboard_searches_running"] == metrics["smallboard_searches_waiting"] == 1
        assert metrics["smallboard_refusals_total"] == 2
        assert (running.done(), waiting.done()) == (False, False)


def test_a_known_score_does_not_queue_for_its_line():
    solver = Solver(threads=1, memory="64M", tables=[])
    asked = SMALL | {"text": "6x5"}

    async def ask_while_the_slot_is_held():
        answerer = Answerer(Limits(default_time=60, max_time=60, max_searches=1, max_waiting=0))
        await answerer.reply(BestMoveQuestion(solver, pb.BestMoveRequest(position=asked)), None)
        assert (await answerer.reply(EvaluateQuestion(solver, evaluate(asked, 0)), None)).timed_out
        # Tasks start in order, so this one has the slot before the next asks.
        holding = asyncio.create_task(answerer.slots.run(lambda stop: stop.wait(), 0))
        reply = answerer.reply(EvaluateQuestion(solver, evaluate(asked)), None)
        evaluation = await asyncio.create_task(reply)
        assert not holding.done()
        return evaluation

    assert asyncio.run(ask_while_the_slot_is_held()).value.score == 0


def test_a_cancelled_call_frees_its_slot(start_server):
    with start_server(*ONE_SLOT, "--max-waiting", 0) as server:
        stub, asked = server.stub, {"position": ENDLESS, "options": {"time_limit": {"seconds": 60}}}
        calls = {
            "Evaluate": lambda: stub.Evaluate.future(pb.EvaluateRequest(**asked)),
            "Analyze": lambda: stub.Analyze(pb.AnalyzeRequest(**asked)),
            "EvaluateMany": lambda: stub.EvaluateMany(iter([pb.EvaluateManyRequest(**asked)])),
            "AnalyzeMany": lambda: stub.AnalyzeMany(iter([pb.AnalyzeManyRequest(**asked)])),
            "Review": lambda: stub.Review(pb.ReviewRequest(**asked)),
        }
        # Each can be admitted only if the one before has left.
        for method, start_call in calls.items():
            take_last_place(start_call, is_stream=method != "Evaluate").cancel()
            server.await_log(f"/{method}' CANCELLED")
        assert not stub.Evaluate.future(evaluate(SMALL)).result(PATIENCE).evaluation.timed_out


def test_idle_and_unread_streams_starve_no_one(start_server):
    silence = queue.Queue()
    with start_server(*ONE_SLOT) as server:
        idle = [server.stub.EvaluateMany(iter(silence.get, None)) for _ in range(100)]
        unread = occupy_slot(server, seconds=1)
        assert not server.stub.Evaluate(evaluate(SMALL), PATIENCE).evaluation.timed_out
        for _ in idle:
            silence.put(None)
        assert [list(call) for call in idle] == [[]] * 100
        assert_cut_short(list(unread)[-1].evaluation)


def test_a_game_gets_cheaper_as_searches_share_their_table(start_server):
    with start_server("--threads", 1, "--no-tables") as server:
        first = server.stub.Evaluate(evaluate(SMALL)).evaluation
        later = server.stub.Evaluate(evaluate(SMALL | {"moves": first.line[:1]})).evaluation
    assert later.value.score == first.value.score
    assert later.nodes < first.nodes / 10


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_new_calls_and_lets_those_in_flight_go_on(start_server, number):
    request, requests = pb.EvaluateManyRequest(position=SMALL), queue.Queue()
    with start_server(*ONE_SLOT, "--metrics-port", 0) as server:
        probe = server.announced("metrics")
        watch = server.health.Watch(HealthCheckRequest())
        assert next(watch).status == HealthCheckResponse.SERVING
        assert get(probe, "/healthz") == (200, "ok\n")
        call = server.stub.EvaluateMany(iter(requests.get, None))
        requests.put(request)
        score = next(call).evaluation.value.score

        server.process.send_signal(number)
        assert next(watch).status == HealthCheckResponse.NOT_SERVING
        watch.cancel()
        assert server.health.Check(HealthCheckRequest()).status == HealthCheckResponse.NOT_SERVING
        assert get(probe, "/healthz")[0] == 503
        assert server.stub.Evaluate.future(evaluate(SMALL)).code() is grpc.StatusCode.UNAVAILABLE
        requests.put(request)
        requests.put(None)
        assert [reply.evaluation.value.score for reply in call] == [score]
        assert server.process.wait(PATIENCE) == 0
        assert f"stopping on {number.name}" in server.log()


def test_ctrl_c_has_calls_answer_at_once_and_nohup_is_heeded(start_server):
    previous = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        server = start_server(*ONE_SLOT, "--max-waiting", 1)
    finally:
        signal.signal(signal.SIGHUP, previous)
    with server:
        server.process.send_signal(signal.SIGHUP)
        running = occupy_slot(server)
        waiting = take_last_place(lambda: server.stub.Evaluate.future(evaluate(ENDLESS)))
        server.process.send_signal(signal.SIGINT)
        assert_cut_short(list(running)[-1].evaluation)
        assert_cut_short(waiting.result().evaluation)
        assert server.process.wait(PATIENCE) == 130
        assert "SIGHUP" not in server.log()
