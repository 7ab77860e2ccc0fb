"""No caller can take all of the threads, the slots, the queue or the streams."""

import asyncio
import queue
import threading
from contextlib import ExitStack, suppress
from itertools import repeat
from unittest.mock import Mock

import grpc
import pytest

from smallboard_service.server import gate, slots
from smallboard_service.server.callers import Admission, Caller
from smallboard_service.server.calls import Call
from smallboard_service.server.errors import RefusalError
from smallboard_service.server.fair_queue import FairQueue
from smallboard_service.server.grpc_server import _running_ahead
from smallboard_service.server.limits import Limits
from smallboard_service.server.questions import Question
from smallboard_service.server.service import Service
from smallboard_service.server.slots import SearchSlots
from smallboard_service.v1 import solver_pb2 as pb
from smallboard_service.v1.solver_pb2_grpc import SolverServiceStub
from support import searching_solver
from support.servers import PATIENCE, scrape

ENDLESS = {"game": "GAME_WONG", "text": "9x9"}
SMALL = {"game": "GAME_WONG", "text": "6x4"}  # soon solved, but not without a slot
NEVER = float("inf")


def run(scenario):
    return asyncio.run(asyncio.wait_for(scenario, PATIENCE))


async def call(work, host="10.0.0.1", port="1"):
    """The task of a call from this connection, once it has begun."""

    async def calling():
        Call(Caller.at(host, port), host, "/Test")
        return await work

    task = asyncio.create_task(calling())
    await asyncio.sleep(0)
    return task


@pytest.mark.parametrize(
    ("rivals", "newcomer"),
    [
        ([("10.0.0.1", "1")] * 5, ("10.0.0.1", "2")),
        ([("10.0.0.1", port) for port in "12345"], ("10.0.0.2", "1")),
        ([(f"2001:db8::{number}", "1") for number in range(5)], ("2001:db8:1::1", "1")),
    ],
    ids=["connections", "hosts", "networks"],
)
def test_a_newcomer_passes_the_backlog_of_another_caller(rivals, newcomer):
    async def scenario():
        turns, order, go = FairQueue(1), [], asyncio.Event()

        async def work(name):
            await turns.take(ticket := turns.ticket())
            order.append(name)
            await go.wait()
            turns.release(ticket)

        tasks = [await call(work(number), *each) for number, each in enumerate(rivals)]
        tasks.append(await call(work("new"), *newcomer))
        await asyncio.sleep(0.01)
        go.set()
        await asyncio.gather(*tasks)
        return order

    assert run(scenario()) == [0, "new", 1, 2, 3, 4]


def test_light_users_pass_the_long_work_of_a_heavy_one():
    async def scenario():
        turns = FairQueue(1, has_spares=True)

        async def take():
            return await turns.take(turns.ticket())

        flood = [await call(take()) for _ in range(4)]
        other = await call(take(), port="2")
        return [task.done() for task in (*flood, other)]

    assert run(scenario()) == [True, True, False, False, True]


def test_a_place_that_is_given_to_a_cancelled_call_is_passed_on():
    async def scenario():
        turns = FairQueue(1)
        await turns.take(first := turns.ticket())
        cancelled, last = [await call(turns.take(turns.ticket())) for _ in range(2)]
        turns.release(first)
        cancelled.cancel()
        return await last

    assert run(scenario())


@pytest.mark.parametrize("count", [1, 2])
def test_a_search_gives_way_to_a_caller_with_fewer_slots_and_then_goes_on(count, monkeypatch):
    if count == 1:
        monkeypatch.setattr(slots, "_LEAST_TURN_SECONDS", 0)

    async def scenario():
        searches, starts = SearchSlots(count, 1), threading.Semaphore(0)

        def endless(stop):
            starts.release()
            return stop.wait()

        held = [await call(searches.run(endless, NEVER, bool)) for _ in range(count)]
        assert await (await call(searches.run(lambda _: "done", NEVER), port="2")) == "done"
        for _ in range(count + 1):
            assert await asyncio.to_thread(starts.acquire, timeout=PATIENCE)
        assert not any(task.done() for task in held)
        searches.halt()
        await asyncio.gather(*held)

    run(scenario())


def test_a_full_queue_makes_room_for_another_caller():
    async def scenario():
        searches = SearchSlots(1, 2)
        _, earlier, later = [
            await call(searches.run(Mock(side_effect=threading.Event.wait), NEVER))
            for _ in range(3)
        ]
        with pytest.raises(RefusalError, match="the queue of searches is full"):
            await (await call(searches.run(bool, NEVER)))
        other = await call(searches.run(bool, NEVER), port="2")
        assert await later is None
        assert (earlier.done(), other.done()) == (False, False)

    run(scenario())


def test_an_answer_counts_the_nodes_of_all_its_turns(monkeypatch):
    monkeypatch.setattr(slots, "_LEAST_TURN_SECONDS", 0)
    ask, turns = Question.ask, []

    def asking(question, nodes, **limits):
        if limits["stop"] and not turns:
            limits["stop"].wait()
            turns.append(answer := ask(question, 2000, **limits | {"stop": None}))
        elif limits["stop"]:
            turns.append(answer := ask(question, nodes, **limits))
        else:
            answer = ask(question, nodes, **limits)
        return answer

    monkeypatch.setattr(Question, "ask", asking)

    async def scenario():
        service = Service(
            searching_solver(), Limits(default_time=60, max_time=60, max_searches=1, max_waiting=1)
        )
        request = pb.EvaluateRequest(position=ENDLESS, options={"node_limit": 20_000})
        asked = await call(service.evaluate(request))
        while not service._answerer.slots.all_busy:
            await asyncio.sleep(0.001)
        await (await call(service._answerer.slots.run(bool, NEVER), port="2"))
        return (await asked).evaluation

    nodes = run(scenario()).nodes
    assert len(turns) == 2
    assert 20_000 <= turns[0].nodes <= turns[1].nodes == nodes < 36_000


@pytest.mark.parametrize("moves", [[], ["a1", "b2", "c3", "d4", "e5"]], ids=["light", "long"])
def test_a_full_server_refuses_before_the_costly_look_up(moves, monkeypatch):
    monkeypatch.setattr(Question, "ask", ask := Mock())

    async def scenario():
        service = Service(
            searching_solver(), Limits(default_time=60, max_time=60, max_searches=1, max_waiting=0)
        )
        await call(service._answerer.slots.run(threading.Event.wait, NEVER))
        await service.evaluate(pb.EvaluateRequest(position=ENDLESS | {"moves": moves}))

    with pytest.raises(RefusalError, match="the queue of searches is full"):
        run(scenario())
    ask.assert_not_called()


def test_no_connection_or_host_can_hold_every_place():
    admission = Admission(256, "streams")

    def take_all(host, port):
        taken = 0
        with suppress(RefusalError):
            while True:
                held.enter_context(admission.of(Caller.at(host, str(port))))
                taken += 1
        return taken

    for _ in range(2):  # every place comes back
        with ExitStack() as held:
            taken = [take_all("10.0.0.1", port) for port in range(20)]
            assert (taken[:3], sum(taken)) == ([112, 56, 28], 224)
            assert take_all("10.0.0.2", 1) == 14


@pytest.mark.parametrize(("size", "most"), [(100, 18), (100_000, 1)])
def test_an_unread_stream_holds_one_large_reply_or_a_few_small(size, most):
    made = []

    async def replies():
        for reply in repeat(bytes(size), 100):
            made.append(reply)
            yield reply

    async def scenario():
        stream = _running_ahead(replies())
        await anext(stream)
        for _ in range(200):
            await asyncio.sleep(0)
        assert len(made) == most
        assert len([reply async for reply in stream]) == 99

    run(scenario())


def test_a_resent_timeout_is_not_trusted_to_the_end():
    async def timeout_given(told):
        async def work():
            return gate.timeout_of(context)

        context = Mock(peer=lambda: "ipv6:%5B::1%5D:1", time_remaining=lambda: told)
        return await gate._logged("/Test", work(), context)

    assert 0 < run(timeout_given(20_000)) <= 20_000 * 0.97 * 0.99
    assert run(timeout_given(None)) is None


def test_callers_over_grpc(start_server):
    flags = "--max-searches", 2, "--threads", 1, "--max-streams", 4, "--metrics-port", 0
    options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
    endless = pb.AnalyzeRequest(position=ENDLESS, options={"time_limit": {"seconds": 60}})
    with start_server(*flags) as server, grpc.insecure_channel(server.address, options) as channel:
        other, held = SolverServiceStub(channel), [server.stub.Analyze(endless) for _ in range(2)]
        for each in held:
            next(each)
        assert server.stub.Analyze(endless).code() is grpc.StatusCode.RESOURCE_EXHAUSTED
        server.await_log("too many streams are open")
        assert server.stub.ListMoves(pb.ListMovesRequest(position=SMALL)).moves
        assert scrape(server.announced("metrics"))["smallboard_streams_open"] == 2

        request = pb.AnalyzeManyRequest(position=SMALL, options=endless.options)
        (reply,) = other.AnalyzeMany(iter([request]), PATIENCE)
        assert not reply.analysis.evaluation.timed_out
        assert not any(each.done() for each in held)

        # A call that ends before its request has come is still logged.
        silence = queue.Queue()
        evaluate = channel.stream_unary("/smallboard.v1.SolverService/Evaluate")
        assert evaluate.future(iter([])).code() is grpc.StatusCode.INVALID_ARGUMENT
        evaluate.future(iter(silence.get, None), 0.5).code()
        silence.put(None)
        server.await_log("/Evaluate' DEADLINE_EXCEEDED")
