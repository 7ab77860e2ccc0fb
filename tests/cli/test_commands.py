"""What each command prints."""

from xml.etree import ElementTree

import pytest

from smallboard import Wong
from smallboard.bench import SETS
from smallboard.engine import cpu_path
from support import play_out

VALUE_FIELDS = {"lower", "upper", "score", "outcome", "estimate"}
COST_FIELDS = {"timed_out", "source", "nodes", "seconds"}
ANSWER_FIELDS = {"game", "position", "best_move", "secured", "line"} | VALUE_FIELDS | COST_FIELDS


def test_solve_draws_the_board_and_says_who_wins(run):
    status, out, err = run("solve wong 3x3 --moves 'a3 b2 b3'")
    assert (status, err) == (0, "")
    assert out.startswith(
        "Wong's Game 3x3, drops 2. White (o) to move.\n\n"
        "  3  x x .\n"
        "  2  . o .\n"
        "  1  . . .\n"
        "     a b c\n\n"
        "White wins by 5.\n"
        "Score: -5 (Black minus White)\n"
        "Best move: a2\n"
        "Line: a2 "
    )


def test_solve_as_json(run):
    result = run("solve wong 3x3 --json --no-tables --threads 2 --memory 16M")
    record = result.record
    assert (result.status, result.err) == (0, "")
    assert set(record) == {"drops", *ANSWER_FIELDS}
    assert play_out(Wong().position("3x3"), record["line"]).final_score == 3
    known = {
        **{"game": "wong", "drops": 2, "position": ".../.../... x", "best_move": "b2"},
        **{"lower": 3, "upper": 3, "score": 3, "outcome": "black", "estimate": None},
        **{"timed_out": False, "source": "search"},
    }
    assert {field: record[field] for field in known} == known


@pytest.mark.parametrize(("slide", "score"), [("required", 2), ("if-able", 3), ("optional", 1)])
def test_rule_options_reach_the_search(run, slide, score):
    record = run(f"solve ganymede 4x3 --slide {slide} --json").record
    assert (record["slide"], record["score"]) == (slide, score)


@pytest.mark.parametrize("command", ["solve", "analyze"])
def test_a_finished_game_has_a_score_and_no_move(run, command):
    finished = f"{command} ganymede 3x3 --moves 'b2 pass pass'"
    record = run(f"{finished} --json").record
    assert (record["score"], record["best_move"], record["line"]) == (1, None, [])
    out = run(finished).out
    assert "The game is over." in out
    assert "move" not in out


def test_komi_changes_the_outcome_and_not_the_score(run):
    record = run("solve wong 3x3 --komi 3.5 --json").record
    assert (record["score"], record["outcome"]) == (3, "white")


def test_outcome_only_stops_short_of_the_score(run):
    record = run("solve wong 5x5 --komi -20.5 --outcome-only --no-tables --json").record
    assert (record["outcome"], record["score"], record["timed_out"]) == ("black", None, False)


@pytest.mark.parametrize("command", ["solve", "analyze"])
def test_a_job_too_big_warns_and_gives_bounds_when_its_time_is_up(run, command):
    result = run(f"{command} wong 9x9 --time 0.05 --json")
    record = result.record
    assert result.status == 0
    assert result.err.startswith("Warning: this position is probably too big")
    assert (record["timed_out"], record["score"]) == (True, None)
    assert record["lower"] <= record["estimate"] <= record["upper"]
    assert Wong().position("9x9").play(record["best_move"])


@pytest.mark.parametrize(
    ("command", "warns"),
    [
        ("solve wong 7x7", False),
        ("solve wong 7x7 --no-tables --time 0", True),
        ("solve wong 7x7 --moves a1 --time 0", True),
        ("analyze wong 7x7 --time 0", True),
    ],
)
def test_a_job_is_not_too_big_if_the_tables_answer_it(run, command, warns):
    result = run(f"{command} --json")
    assert ("too big" in result.err, result.record["timed_out"]) == (warns, warns)


def test_analyze_as_json_lists_every_move_best_first(run):
    record = run("analyze ganymede 3x3 --moves 'a1 c3' --json").record
    scores = [move["score"] for move in record["moves"]]
    assert set(record) == {"slide", "moves", *ANSWER_FIELDS}
    assert all(set(move) == {"move", *VALUE_FIELDS} for move in record["moves"])
    assert scores == sorted(scores, reverse=True)
    assert scores[0] == record["score"]
    assert run("perft ganymede 3x3 --moves 'a1 c3' --depth 1").out == f"{len(scores)}\n"


def test_a_long_move_list_is_cut_unless_all_is_asked_for(run):
    command = "analyze ganymede 4x4 --moves 'b2 d4'"
    moves = {value["move"] for value in run(f"{command} --json").record["moves"]}
    cut, whole = (run(command + flag).out.partition("Moves")[2] for flag in ("", " --all"))
    assert moves - set(cut.split())
    assert f"--all shows all {len(moves)} moves" in cut
    assert moves <= set(whole.split())
    assert "--all" not in whole


def test_a_checkpoint_is_resumed_and_one_of_other_rules_refused(run, tmp_path):
    file = tmp_path / "work"
    command = f"solve wong 5x5 --threads 1 --no-tables --outcome-only --json --checkpoint '{file}'"
    first, again = run(command).record, run(command).record
    assert first["outcome"] == again["outcome"] == "black"
    assert again["nodes"] < first["nodes"] / 2
    kept = file.read_bytes()
    refusal = run(f"solve ganymede 4x4 --checkpoint '{file}'")
    assert (refusal.status, refusal.out, file.read_bytes()) == (2, "", kept)


def test_perft_prints_one_number_or_one_object(run):
    assert run("perft ganymede 4x4 --slide optional --depth 3") == (0, "18096\n", "")
    assert run("perft wong 2x2 --depth 2 --json").record == (
        {"game": "wong", "drops": 1, "position": "../.. x", "depth": 2, "count": 12}
    )


def test_the_bench_has_starts_and_middle_games_of_both_games():
    for name, is_started in (("starts", False), ("middle games", True)):
        assert {position.game.name for position in SETS[name]} == {"wong", "ganymede"}
        assert all(bool(position.black) == is_started for position in SETS[name])


def test_bench_adds_up_a_node_count_that_repeats(run, monkeypatch):
    start = Wong().position("5x4")
    monkeypatch.setitem(SETS, "starts", (start, start))
    monkeypatch.setitem(SETS, "middle games", (start.play("c2"),))
    record = run("bench --json").record
    first, second, middle = (solve["nodes"] for solve in record["solves"])
    assert first == second > 0
    assert record["nodes"] == first + second + middle
    *_, total, settings = run("bench").out.splitlines()
    assert total.split()[:2] == ["Total", f"{record['nodes']:,}"]
    assert record["cpu_path"] == cpu_path()
    assert cpu_path() in settings


@pytest.mark.parametrize("command", ["solve", "analyze"])
def test_a_picture_is_written_beside_the_answer(run, tmp_path, command):
    file = tmp_path / "board.svg"
    assert run(f"{command} wong 3x3 --json --svg '{file}'").record["score"] == 3
    words = " ".join(ElementTree.parse(file).getroot().itertext())
    assert ("+3" in words, "\N{MINUS SIGN}5" in words or "-5" in words) == (
        True,
        command == "analyze",
    )
    status, out, err = run(f"{command} wong 9x9 --svg '{file}/nowhere.svg'")
    assert (status, out, "no folder" in err) == (2, "", True)


def test_a_komi_may_have_a_decimal_comma(run):
    assert "White wins by 0.5, after a komi of 3.5" in run("solve wong 3x3 --komi 3,5").out


@pytest.mark.parametrize(
    ("board", "warns"), [("wong 9x5", False), ("wong 9x6", False), ("ganymede 8x6", True)]
)
def test_a_narrow_board_that_can_be_solved_is_not_called_too_big(run, board, warns):
    assert ("too big" in run(f"solve {board} --no-tables --time 0").err) == warns
