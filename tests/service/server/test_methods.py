"""Each method gives the right answer, through the generated stub."""

import grpc
import pytest
from grpc_health.v1 import health_pb2
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from smallboard import Ganymede, Wong
from smallboard_service.v1 import solver_pb2 as pb
from smallboard_service.wire.messages import position_message
from support import minimax, play_out, vector_rows

ENDLESS = {"game": "GAME_WONG", "text": "9x9"}


def test_every_vector_is_right_in_a_stream_and_alone(server):
    rows = vector_rows("positions")
    requests = [
        pb.EvaluateManyRequest(id=str(number), position=position_message(position))
        for number, (position, _) in enumerate(rows)
    ]
    replies = server.stub.EvaluateMany(iter(requests))
    for request, reply, (position, row) in zip(requests, replies, rows, strict=True):
        alone = server.stub.Evaluate(pb.EvaluateRequest(position=request.position))
        assert reply.id == request.id
        for evaluation in (reply.evaluation, alone.evaluation):
            value = evaluation.value
            assert value.lower == value.upper == value.score == int(row["score"])
            assert evaluation.best_move in row["best_moves"].split()
            assert play_out(position, evaluation.line).final_score == value.score


def test_an_evaluation_describes_the_position_after_the_moves(server):
    asked = {"game": "GAME_WONG", "text": "3x3", "moves": ["b2"]}
    evaluation = server.stub.Evaluate(pb.EvaluateRequest(position=asked)).evaluation
    assert evaluation.position == pb.Position(game="GAME_WONG", text=".../.x./... o", drops=2)
    assert evaluation.to_move == pb.SIDE_WHITE
    assert evaluation.value == pb.Value(lower=3, upper=3, score=3, outcome="OUTCOME_BLACK")
    assert not evaluation.is_over
    assert not evaluation.timed_out


@pytest.mark.parametrize("text", ["\N{BLACK CIRCLE}--/3/2W Black", "3 x . .\n2 . . .\n1 . . o\nx"])
def test_a_position_and_its_moves_may_be_written_in_other_ways(server, text):
    asked = {"game": "GAME_GANYMEDE", "text": text, "moves": ["A2 a3-b3", "PASS"]}
    reply = server.stub.ListMoves(pb.ListMovesRequest(position=asked))
    assert reply.position.text == ".x./x../..o x pass"


def test_a_finished_game_has_a_score_and_no_move(server):
    position = {"game": "GAME_GANYMEDE", "text": "xx./.../..o x pass pass"}
    evaluation = server.stub.Evaluate(pb.EvaluateRequest(position=position)).evaluation
    assert (evaluation.is_over, evaluation.value.score) == (True, 1)
    assert not evaluation.HasField("best_move")
    best = server.stub.BestMove(pb.BestMoveRequest(position=position))
    assert not best.HasField("move")
    assert (best.is_over, best.next_position) == (True, evaluation.position)
    listed = server.stub.ListMoves(pb.ListMovesRequest(position=position))
    assert (listed.is_over, listed.moves) == (True, [])
    [analysis] = server.stub.Analyze(pb.AnalyzeRequest(position=position))
    assert (analysis.evaluation.value.score, analysis.moves) == (1, [])


def test_a_remembered_reply_is_for_the_same_question_only(server):
    def value(slide, **options):
        position = {"game": "GAME_GANYMEDE", "text": "4x3", "slide": slide}
        request = pb.EvaluateRequest(position=position, options=options)
        return server.stub.Evaluate(request).evaluation.value

    for _ in range(2):
        assert value("SLIDE_REQUIRED", outcome_only=True).outcome == pb.OUTCOME_BLACK
        assert value("SLIDE_REQUIRED").score == 2
        assert value("SLIDE_IF_ABLE").score == 3
        assert value("SLIDE_REQUIRED", komi=2).outcome == pb.OUTCOME_DRAW
        assert value("SLIDE_REQUIRED", komi=2.5).outcome == pb.OUTCOME_WHITE


def test_the_line_is_skipped_only_for_those_who_ask(server):
    for size in ("2x2", "6x4"):  # the first is answered without a search slot
        for skip_line in (True, False, True):
            position, options = {"game": "GAME_WONG", "text": size}, {"skip_line": skip_line}
            reply = server.stub.Evaluate(pb.EvaluateRequest(position=position, options=options))
            assert reply.evaluation.best_move
            assert (not reply.evaluation.line, reply.evaluation.timed_out) == (skip_line, False)


def test_a_repeated_question_costs_nothing(server):
    request = pb.EvaluateRequest(position={"game": "GAME_WONG", "text": "4x6", "drops": 2})
    first, second = (server.stub.Evaluate(request).evaluation for _ in range(2))
    assert (first.nodes > 0, second.nodes) == (True, 0)
    assert (first.value, first.line) == (second.value, second.line)


@pytest.mark.parametrize(("game", "score"), [(Wong(), 0), (Ganymede(slide="optional"), 2)])
def test_best_move_plays_a_perfect_game(server, game, score):
    position = game.position("4x4")
    asked = position_message(position)
    while not position.is_over:
        reply = server.stub.BestMove(pb.BestMoveRequest(position=asked))
        position, asked = position.play(reply.move), reply.next_position
        assert (reply.proven, reply.value.score) == (True, score)
        assert (asked.text, reply.is_over) == (str(position), position.is_over)
    assert position.final_score == score


def test_a_move_is_proven_only_if_solved_or_forced(server):
    def best(position):
        options = {"time_limit": {"nanos": 50_000_000}}
        return server.stub.BestMove(pb.BestMoveRequest(position=position, options=options))

    guess = best(ENDLESS)
    assert (guess.HasField("move"), guess.proven) == (True, False)
    rows = ["x.......x", *["........."] * 3, "...oo....", *["........."] * 4]
    forced = best({"game": "GAME_WONG", "text": "/".join(rows) + " x", "drops": 2})
    assert (forced.move, forced.proven) == ("pass", True)


def test_a_chosen_move_is_proven_only_if_none_is_better(server):
    position = Wong().position("3x3")
    asked = {"position": position_message(position), "slack": 9}
    replies = [server.stub.BestMove(pb.BestMoveRequest(**asked, seed=seed)) for seed in range(30)]
    assert {reply.proven for reply in replies} == {True, False}
    for reply in replies:
        after = position.play(reply.move)
        assert (reply.value.score, reply.next_position.text) == (3, str(after))
        assert reply.proven == (minimax(after) == 3)


def test_without_a_seed_the_choice_is_not_remembered(server):
    request = pb.BestMoveRequest(position={"game": "GAME_WONG", "text": "4x3"}, slack=99)
    assert len({server.stub.BestMove(request).move for _ in range(20)}) > 1


def test_a_review_begins_with_every_move_and_ends_with_every_cost(server):
    game = {"game": "GAME_WONG", "text": "3x3", "moves": ["a1", "b2"]}
    options = {"time_limit": {"seconds": 60}}
    first, *_, final = server.stub.Review(pb.ReviewRequest(position=game, options=options))
    assert (len(first.moves), first.positions_left, final.positions_left) == (2, 3, 0)
    start = Wong().position("3x3")
    cost = minimax(start) - minimax(start.play("a1"))
    assert [(each.side, each.cost) for each in final.moves] == [
        (pb.SIDE_BLACK, cost),
        (pb.SIDE_WHITE, 0),
    ]
    assert final.biggest_mistake == 1


def test_list_moves_reads_a_record_and_counts_the_points(server):
    start = {"game": "GAME_GANYMEDE", "text": "xx.x/..../..../...o o", "slide": "SLIDE_OPTIONAL"}
    reply = server.stub.ListMoves(pb.ListMovesRequest(position=start, record="1. C1 pass"))
    assert (reply.recorded, reply.black_points) == (["c1", "pass"], [])
    reply = server.stub.ListMoves(pb.ListMovesRequest(position=start, record="c1; pass; pass"))
    assert (reply.black_points, reply.white_points) == (["a4", "b4"], ["c1", "d1"])


def test_analyze_scores_every_move_best_first(server):
    position = Wong().position("3x3").play("a1")
    *_, final = server.stub.Analyze(pb.AnalyzeRequest(position=position_message(position)))
    scores = {each.move: each.value.score for each in final.moves}
    assert scores == {str(move): minimax(position.play(move)) for move in position.moves()}
    assert list(scores.values()) == sorted(scores.values())


def test_analyze_reports_while_it_searches(server):
    call = server.stub.Analyze(pb.AnalyzeRequest(position=ENDLESS))
    assert [len(next(call).moves) for _ in range(2)] == [81, 81]
    assert call.cancel()


def test_list_moves_follows_the_rules(server):
    position = play_out(Ganymede(slide="if-able").position("8x8"), ["c3", "f6"])
    reply = server.stub.ListMoves(pb.ListMovesRequest(position=position_message(position)))
    assert reply.moves == [str(move) for move in position.moves()]
    assert (reply.to_move, reply.position.slide) == (pb.SIDE_BLACK, pb.SLIDE_IF_ABLE)


def test_health_knows_the_server_and_the_service(server):
    for name in ("", "smallboard.v1.SolverService"):
        reply = server.health.Check(health_pb2.HealthCheckRequest(service=name))
        assert reply.status == reply.SERVING
    with pytest.raises(grpc.RpcError) as caught:
        server.health.Check(health_pb2.HealthCheckRequest(service="other"))
    assert caught.value.code() is grpc.StatusCode.NOT_FOUND
    server.await_log("Check' NOT_FOUND")


def test_reflection_describes_the_service(server):
    database = ProtoReflectionDescriptorDatabase(server.channel)
    assert "smallboard.v1.SolverService" in database.get_services()
    [service] = database.FindFileContainingSymbol("smallboard.v1.SolverService").service
    assert {"Evaluate", "Analyze"} < {method.name for method in service.method}
