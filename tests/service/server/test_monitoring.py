"""The metrics and the log say what calls were made, and what they cost."""

import re
from pathlib import Path

from smallboard_service.v1 import solver_pb2 as pb
from support.servers import scrape

PAGE = (Path(__file__).parents[3] / "docs/reference/server.md").read_text("utf-8")


def test_every_answer_is_counted_once_with_its_cost(start_server):
    def evaluate(text, **options):
        request = pb.EvaluateRequest(position={"game": "GAME_WONG", "text": text}, options=options)
        return server.stub.Evaluate(request).evaluation

    with start_server("--threads", 1, "--metrics-port", 0) as server:
        answers = [
            evaluate("4x4"),
            evaluate(".x..../....../....../...... o"),
            evaluate(".x..../....../....../...... o"),
            evaluate("9x9", time_limit={}),
            evaluate("9x9", time_limit={"nanos": 50_000_000}),
        ]
        server.channel.unary_unary("/a/invented").future(b"").code()
        server.await_log("\n", 6)
        metrics, log = scrape(server.announced("metrics")), server.log().splitlines()

    assert metrics["smallboard_calls_total", "Evaluate", "OK"] == 5
    assert metrics["smallboard_calls_total", "other", "UNIMPLEMENTED"] == 1
    assert metrics["smallboard_call_seconds_count", "Evaluate"] == 5
    sources = [metrics["smallboard_answers_total", each] for each in ("table", "recent", "search")]
    assert sources == [1, 1, 3]
    assert metrics["smallboard_nodes_total"] == sum(answer.nodes for answer in answers)
    assert metrics["smallboard_timeouts_total"] == 1
    assert metrics["smallboard_searches_running"] == metrics["smallboard_searches_waiting"] == 0
    assert log[1].endswith(f"ms nodes={answers[1].nodes}")
    assert log[4].endswith(f"ms nodes={answers[4].nodes} timed_out=1")

    names = {key if isinstance(key, str) else key[0] for key in metrics}
    ours = {re.sub("_(bucket|count|sum)$", "", name) for name in names if "smallboard" in name}
    assert ours == set(re.findall(r"^\| `(smallboard_\w+)`", PAGE, re.MULTILINE))
