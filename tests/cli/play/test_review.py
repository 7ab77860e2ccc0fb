import io
import json

import pytest

from smallboard import Wong, review_game

SIDES = (["Black"], ["White"])


def test_the_json(run):
    status, out, _ = run("review wong 3x3 --moves 'a1 b2' --json")
    record = json.loads(out)
    assert (status, record["position"], record["drops"]) == (0, ".../.../... x", 2)
    assert (record["losing_move"], record["losing_move_proven"]) == (1, True)
    assert record["biggest_mistake"] == 1
    assert (record["end"]["score"], record["end"]["is_over"]) == (-5, False)
    assert record["moves"][0] == {
        "number": 1,
        "side": "black",
        "position": ".../.../... x",
        "move": "a1",
        "before": {"lower": 3, "upper": 3, "score": 3, "outcome": "black", "estimate": None},
        "after": {"lower": -5, "upper": -5, "score": -5, "outcome": "white", "estimate": None},
        "cost": 8,
        "cost_lower": 8,
        "cost_upper": 8,
        "cost_estimate": None,
        "better_move": "b2",
    }


TRIAL = "game=Wong.lud\n" + "".join(
    f"Move=[Move:mover={side},from={to},to={to},actions=[Add:type=Vertex,to={to},what={side}]]\n"
    for side, to in ((1, 0), (2, 17))
)


@pytest.mark.parametrize(
    ("position", "text", "moves", "komi"),
    [
        ("3x3", '# club\n[Round "1"]\n\n1. b2! a2 {slow}\r\n2. a1 *\n', "b2 a2 a1", None),
        ("", '[Size "3x3"]\n[Komi "1.5"]\nb2 a2', "b2 a2", 1.5),
        ("", "http://127.0.0.1:8000/#position=3x3&komi=-1&moves=b2+a2\n", "b2 a2", -1),
        ("", TRIAL, "a1 i2", 0.5),
        ("9x9 --komi 2", TRIAL, "a1 i2", 2),
    ],
    ids=["list", "tags", "link", "trial", "another komi"],
)
def test_the_game_may_be_in_a_file(run, tmp_path, position, text, moves, komi):
    (file := tmp_path / "game").write_text(text, "utf-16")
    piped = io.TextIOWrapper(io.BytesIO(text.encode()))
    for name in (file, "-"):
        record = json.loads(run(f"review wong {position} --file {name} --nodes 1 --json", piped)[1])
        assert [each["move"] for each in record["moves"]] == moves.split()
        assert record.get("komi") == komi


def test_the_link_that_is_printed_gives_the_same_review(run):
    _, out, _ = run("review wong 3x3 --drops 1 --moves 'b2 a1' --komi 0.5")
    link = out.split()[-1]
    assert "White wins by 0.5" in out
    assert run(f"review wong '{link}'")[1] == run(f"review wong --moves '{link}'")[1] == out
    assert review_game(Wong(1).position("3x3"), link).end.outcome == "white"


@pytest.mark.parametrize(
    ("flags", "text", "cause"),
    [
        ("wong", "b2 a2", "Missing argument 'POSITION'"),
        ("wong 3x3 --moves b2", "b2 a2", "contradict each other"),
        ("wong 3x3", "", "no game to review"),
        ("wong 3x3", "b2 b2", "move 2 of the file"),
        ("wong 3x3", "(;GM[1]SZ[3];B[bb])", "SGF"),
        ("wong 3x3", "pass\n" * 60_000, "too long"),
        ("ganymede", TRIAL, "the record is of wong"),
    ],
    ids=lambda text: text[:16],
)
def test_a_file_that_holds_no_such_game(run, tmp_path, flags, text, cause):
    (file := tmp_path / "game").write_text(text, "utf-8")
    status, out, err = run(f"review {flags} --file {file}")
    assert (status, out) == (2, "")
    assert cause in err


def test_the_text_marks_every_estimate(run):
    _, out, _ = run("review wong 9x9 --moves 'a1 e5 i9 d4 a9 f6' --time 0")
    rows = [line.split()[3:] for line in out.splitlines() if line.split()[1:2] in SIDES]
    assert len(rows) == 6
    assert all(text.startswith("~") for row in rows for text in row)
    assert "(proven)" not in out


def test_a_game_lost_from_the_start_blames_no_move(run):
    _, out, _ = run("review wong 3x3 --moves 'b2 a1' --komi -0.5")
    assert "No move lost the game: Black had a proven win throughout." in out


@pytest.mark.parametrize(
    ("flags", "cause"),
    [("", "--moves"), ("--moves 'b2 b2'", "move 2"), ("--moves b2 --time -1", "time limit")],
)
def test_the_command_refuses_bad_input(run, flags, cause):
    status, out, err = run(f"review wong 3x3 {flags}")
    assert (status, out) == (2, "")
    assert cause in err
