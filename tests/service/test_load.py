"""Time limits, the queue, cancelling and shutting down."""

import queue
import signal

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse

from smallboard_service.limits import Limits
from smallboard_service.recent import RecentReplies
from smallboard_service.v1 import solver_pb2 as pb

ENDLESS = {"game": "GAME_WONG", "text": "9x9"}
SMALL = {"game": "GAME_WONG", "text": "4x3"}
ONE_SLOT = ("--max-searches", 1, "--threads", 1, "--default-time", 60)
# Far more than any step needs, and less than a search that was left running would take.
PATIENCE = 20


def evaluate(position, milliseconds=None, **options):
    request = pb.EvaluateRequest(position=position, options=options)
    if milliseconds is not None:
        request.options.time_limit.FromMilliseconds(milliseconds)
    return request


def occupy_slot(server, seconds=60, position=ENDLESS):
    """A call whose search is running."""
    options = {"time_limit": {"seconds": seconds}}
    call = server.stub.Analyze(pb.AnalyzeRequest(position=position, options=options))
    next(call)
    return call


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
    assert limits.seconds_for(evaluate(SMALL, asked).options, timeout) == allowed


def test_the_default_and_the_maximum_end_a_search(start_server):
    with start_server("--default-time", 0.05, "--max-time", 0.6) as server:
        default, longest = (
            server.stub.Evaluate(evaluate(ENDLESS, limit), PATIENCE).evaluation
            for limit in (None, 60_000)
        )
    assert_cut_short(default)
    assert_cut_short(longest)
    assert default.seconds < longest.seconds < PATIENCE / 2


def test_a_search_answers_ahead_of_the_deadline(server):
    assert_cut_short(server.stub.Evaluate(evaluate(ENDLESS), timeout=1).evaluation)


def test_a_full_server_refuses_searches_and_answers_the_rest(start_server):
    with start_server(*ONE_SLOT, "--max-waiting", 1) as server:
        stub = server.stub
        stub.Evaluate(evaluate(SMALL))
        running = occupy_slot(server)

        # Waiting counts against the limit.
        assert_cut_short(stub.Evaluate(evaluate(ENDLESS, 100), PATIENCE).evaluation)

        ended = queue.Queue()
        rivals = [stub.Evaluate.future(evaluate(ENDLESS)) for _ in range(2)]
        for rival in rivals:
            rival.add_done_callback(ended.put)
        assert ended.get(timeout=PATIENCE).code() is grpc.StatusCode.RESOURCE_EXHAUSTED

        assert server.health.Check(HealthCheckRequest()).status == HealthCheckResponse.SERVING
        assert len(stub.ListMoves(pb.ListMovesRequest(position=ENDLESS)).moves) == 81
        assert not stub.Evaluate(evaluate(SMALL)).evaluation.timed_out
        # Never asked before, but the solver needs no search for it.
        last_move = SMALL | {"text": "xxxx/oooo/ooo. o"}
        assert stub.BestMove(pb.BestMoveRequest(position=last_move)).proven
        assert_cut_short(stub.Evaluate(evaluate(ENDLESS, 0)).evaluation)
        requests = [pb.EvaluateManyRequest(position=each) for each in (ENDLESS, SMALL)]
        refused, known = stub.EvaluateMany(iter(requests))
        assert (refused.error.code, known.WhichOneof("result")) == (8, "evaluation")
        assert (running.done(), ended.empty()) == (False, True)


def test_a_known_score_does_not_queue_for_its_line(start_server):
    asked = {"game": "GAME_WONG", "text": "5x4"}
    with start_server(*ONE_SLOT, "--max-waiting", 0) as server:
        server.stub.BestMove(pb.BestMoveRequest(position=asked))
        assert server.stub.Evaluate(evaluate(asked, 0)).evaluation.timed_out
        # A board of like size, whose search leaves that score in the transposition table.
        running = occupy_slot(server, position={"game": "GAME_GANYMEDE", "text": "7x5"})
        assert server.stub.Evaluate(evaluate(asked)).evaluation.value.HasField("score")
        assert not running.done()


@pytest.mark.parametrize("method", ["Evaluate", "Analyze", "EvaluateMany"])
def test_a_cancelled_call_frees_its_slot(start_server, method):
    with start_server(*ONE_SLOT, "--max-waiting", 1) as server:
        stub = server.stub
        call = {
            "Evaluate": lambda: stub.Evaluate.future(evaluate(ENDLESS)),
            "Analyze": lambda: stub.Analyze(pb.AnalyzeRequest(position=ENDLESS)),
            "EvaluateMany": lambda: stub.EvaluateMany(
                iter([pb.EvaluateManyRequest(position=ENDLESS)])
            ),
        }[method]()
        while stub.Evaluate(evaluate(ENDLESS, 100)).evaluation.nodes:
            pass  # until the call has the slot
        call.cancel()
        assert not stub.Evaluate(evaluate(SMALL), PATIENCE).evaluation.timed_out
        server.await_log(f"/{method}' CANCELLED")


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
    start = {"game": "GAME_WONG", "text": "5x4"}
    with start_server("--threads", 1) as server:
        first = server.stub.Evaluate(evaluate(start)).evaluation
        later = server.stub.Evaluate(evaluate(start | {"moves": first.line[:1]})).evaluation
    assert later.value.score == first.value.score
    assert later.nodes < first.nodes / 10


def test_sigterm_stops_new_calls_and_lets_those_in_flight_finish(start_server):
    with start_server(*ONE_SLOT) as server:
        watch = server.health.Watch(HealthCheckRequest())
        assert next(watch).status == HealthCheckResponse.SERVING
        call = occupy_slot(server, seconds=2)
        server.process.terminate()
        assert next(watch).status == HealthCheckResponse.NOT_SERVING
        watch.cancel()
        assert server.health.Check(HealthCheckRequest()).status == HealthCheckResponse.NOT_SERVING
        assert server.stub.Evaluate.future(evaluate(SMALL)).code() is grpc.StatusCode.UNAVAILABLE
        final = list(call)[-1].evaluation
        assert_cut_short(final)
        assert final.seconds > 1.5
        assert server.process.wait(PATIENCE) == 0


def test_ctrl_c_has_calls_answer_at_once(start_server):
    with start_server(*ONE_SLOT) as server:
        running = occupy_slot(server)
        waiting = server.stub.Evaluate.future(evaluate(ENDLESS))
        next(running)
        server.process.send_signal(signal.SIGINT)
        assert_cut_short(list(running)[-1].evaluation)
        assert_cut_short(waiting.result().evaluation)
        assert server.process.wait(PATIENCE) == 130


def test_the_least_recently_used_reply_makes_room():
    recent = RecentReplies(capacity_bytes=25_000)
    reply = bytes(10_000)
    for request in (b"a", b"b", b"b"):
        recent.add(request, reply)
    recent.get(b"a")
    recent.add(b"c", reply)
    assert [recent.get(request) for request in (b"a", b"b", b"c")] == [reply, None, reply]
