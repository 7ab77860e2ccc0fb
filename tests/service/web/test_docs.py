"""The examples of the HTTP interface, and the link of docs/guide/board.md."""

import json
import re
from pathlib import Path
from urllib.parse import parse_qsl

DOCS = Path(__file__).parents[3] / "docs"
PAGE = "".join(
    (DOCS / page).read_text("utf-8")
    for page in ("reference/http.md", "guide/query.md", "guide/board.md")
)
REQUESTS = {
    method: body for body, method in re.findall(r"curl .*-d '(.+)' \\\n +\S+/v1/(\w+)", PAGE)
}


def test_the_reply_that_is_shown(web):
    assert set(REQUESTS) == {"Evaluate", "BestMove", "Analyze"}
    shown = json.loads(re.search(r'(?m)^\{"move".*', PAGE)[0].replace(", ...", ""))
    status, reply = web.call("BestMove", REQUESTS["BestMove"])
    assert (status, reply["proven"]) == (200, shown["proven"])
    assert shown["value"].items() <= reply["value"].items()


def test_the_request_of_the_guide(web):
    status, reply = web.call("Evaluate", REQUESTS["Evaluate"])
    assert (status, reply["evaluation"]["value"]["score"]) == (200, 1)


def test_the_stream(web):
    response = web.fetch("/v1/Analyze", REQUESTS["Analyze"])
    replies = [json.loads(line) for line in response.text.splitlines()]
    assert len(replies) > 1
    assert len(replies[-1]["moves"]) == 81


def test_the_error_that_is_shown(web):
    shown = json.loads(re.search(r"An error is `(.+?)`", PAGE)[1])
    position = {"game": "GAME_WONG", "text": "3x3", "moves": ["a1", "a1"]}
    assert web.call("Evaluate", {"position": position}) == (400, shown)


def test_the_game_in_the_link_is_legal(web):
    link = dict(parse_qsl(re.search(r":8000/#(\S+)", PAGE)[1]))
    position = {
        "game": f"GAME_{link['game'].upper()}",
        "slide": f"SLIDE_{link['slide'].upper()}",
        "text": link["position"],
        "moves": link["moves"].split(),
    }
    status, reply = web.call("ListMoves", {"position": position})
    assert (status, reply["toMove"]) == (200, "SIDE_WHITE")
