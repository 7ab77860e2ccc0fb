import io
import shlex

import pytest

from smallboard import Ganymede, Wong
from smallboard.play import adviser
from support import play_out, searching_solver


def moves_printed(out):
    label, *moves = out.splitlines()[-1].split()
    assert label == "Moves:"
    return moves


def every_cell(size, times):
    return "".join(f"{cell}\n" for cell in Wong().position(size).empty_cells()) * times


@pytest.mark.parametrize("colour", ["black", "white"])
@pytest.mark.parametrize("strength", [1, 2, 3, 4, 5])
def test_a_game_is_played_to_its_end(run, colour, strength):
    command = f"play wong 4x4 --colour {colour} --strength {strength} --seed 1 --time inf"
    status, out, err = run(command, every_cell("4x4", 16))
    score = play_out(Wong().position("4x4"), moves_printed(out)).final_score
    margin = score if colour == "black" else -score
    verdict = f"{'win' if margin > 0 else 'lose'} by {abs(margin)}" if margin else "draw"
    assert (status, err) == (0, "")
    assert f"Game over: you {verdict}." in out


def test_following_the_hints_wins_a_won_game(run):
    moves = []
    for _ in range(20):
        command = f"play ganymede 3x3 --strength 5 --time inf --moves '{' '.join(moves)}'"
        _, out, _ = run(command, "hint\n")
        if "Game over" in out:
            break
        assert "the score is +3 (Black minus White), and you win." in out
        moves = [*moves_printed(out), out.split("Hint: ")[1].split()[0]]
    assert "Game over: you win by 3." in out


def test_a_hint_says_when_it_is_a_guess(run):
    _, out, _ = run("play wong 9x9 --time 0", "hint\n")
    assert "estimated" in out
    assert "not proven" in out
    assert "With best play" not in out


@pytest.mark.parametrize(
    ("game", "typed", "reason"),
    [
        ("wong", "b2", "b2 is taken"),
        ("wong", "e5", "off the 4x4 board"),
        ("wong", "pass", "a player who can move must"),
        ("wong", "what now", "cannot read the move"),
        ("wong", "moves everywhere", "cannot read the move"),
        ("wong", "moves b2", "No move places on b2"),
        ("wong", "moves pass", "Legal cells"),
        ("ganymede", "a1", "a slide must follow"),
        ("ganymede", "d3,b2-a2", "next to a white disk"),
    ],
)
def test_a_wrong_move_is_explained_and_play_goes_on(run, game, typed, reason):
    legal = "a1" if game == "wong" else "a1,b2-a2"
    status, out, _ = run(f"play {game} 4x4 --moves 'b2 d4'", f"{typed}\n\n{legal}\n")
    assert status == 0
    assert reason in out
    assert moves_printed(out)[:3] == ["b2", "d4", legal]


def test_bytes_that_are_not_text_are_only_a_wrong_move(run):
    status, out, _ = run("play wong 4x4", io.TextIOWrapper(io.BytesIO(b"\xff\nb2\n"), "utf-8"))
    assert (status, moves_printed(out)[0]) == (0, "b2")


def test_the_board_marks_just_the_legal_cells(run):
    _, out, _ = run("play ganymede 3x3 --colour white --moves b2")
    rows = [line.split()[1:] for line in out.splitlines() if line[:3].strip().isdigit()]
    assert rows == [["+", ".", "+"], [".", "x", "."], ["+", ".", "+"]]


def test_moves_lists_the_slides_after_a_placement(run):
    _, out, _ = run("play ganymede 4x4 --moves 'b2 d4'", "moves a1\n")
    position = play_out(Ganymede().position("4x4"), ["b2", "d4"])
    listed = out.split("Legal moves:")[1].split("Black>")[0].split()
    assert listed == [str(move) for move in position.moves() if str(move).startswith("a1")]


def test_undo_takes_back_the_reply_too(run):
    _, out, _ = run("play wong 5x5 --seed 1", "undo\nc3\nUNDO\na1\n")
    assert "no move to take back" in out
    assert moves_printed(out) == moves_printed(run("play wong 5x5 --seed 1", "a1\n")[1])


def test_a_forced_pass_is_made_for_the_person(run):
    _, out, _ = run("play wong 3x3 --moves 'a1 b2 c3 a2'")
    assert "You have no move, and pass." in out
    assert "Game over: you lose" in out


def test_undo_goes_back_past_a_forced_pass(run):
    position, moves = ".o../x.../..../.x.o x", "a2,b1-a1 c1,d1-d3 pass c3,c1-d2"
    _, out, _ = run(f"play ganymede '{position}' --moves '{moves}'", "undo\n")
    assert f"Took back {moves}." in out
    assert moves_printed(out) == []


@pytest.mark.parametrize("ending", ["resign\na1\n", "quit\na1\n", ""])
def test_each_ending_prints_the_moves(run, ending):
    status, out, _ = run("play wong 5x5", f"c3\n{ending}")
    assert (status, len(moves_printed(out))) == (0, 2)
    assert ("You resign. White wins." in out) == ending.startswith("resign")


def test_ctrl_c_prints_the_moves(run):
    class Interrupted(io.StringIO):
        def readline(self):
            if line := super().readline():
                return line
            raise KeyboardInterrupt

    status, out, _ = run("play wong 5x5", Interrupted("c3\n"))
    assert (status, len(moves_printed(out))) == (130, 2)


def test_the_printed_command_reviews_the_same_game(run):
    _, out, _ = run("play ganymede '.../.x./... o' --slide optional --komi 0.5", "pass\n")
    _, *words = shlex.split(out.split("To review the game: ")[1].splitlines()[0])
    status, review, _ = run(shlex.join(words))
    assert status == 0
    assert "slide optional" in review
    assert "komi of 0.5" in review
    assert "&komi=0.5&" in out
    assert f"1  White  {moves_printed(out)[0]}" in review


def test_play_and_review_print_the_link(run):
    game = "ganymede '.../.x./... o' --slide optional --moves 'a1 c2,b2-b3'"
    link = "8000/#game=ganymede&position=.../.x./...+o&slide=optional&moves=a1+c2,b2-b3"
    assert run(f"play {game} --colour white")[1].splitlines()[-2].endswith(link)
    assert run(f"review {game}")[1].splitlines()[-1].endswith(link)


def test_slack_varies_the_opening_by_the_seed(run):
    def opening(seed):
        _, out, _ = run(f"play wong 3x3 --colour white --slack 4 --seed {seed} --time inf")
        assert "strength 5 of 5, with a slack of 4" in out
        return moves_printed(out)[0]

    openings = list(map(opening, range(6)))
    assert openings == list(map(opening, range(6)))
    assert len(set(openings)) > 1
    assert not {"a1", "a3", "c1", "c3"} & set(openings)


def test_the_komi_decides_the_result(run):
    _, out, _ = run("play ganymede 3x3 --moves 'b2 pass pass' --komi 1.5")
    assert "you lose by 0.5, after a komi of 1.5" in out


@pytest.mark.parametrize(
    "flag",
    [
        "--strength 6",
        "--komi 0.3",
        "--time -1",
        "--colour red",
        "--slack -1",
        "--slack 2 --strength 3",
    ],
)
def test_a_bad_option_is_refused_before_the_game(run, flag):
    status, out, err = run(f"play wong 4x4 {flag}")
    assert (status, out) == (2, "")
    assert flag.split()[0].strip("-") in err


def test_play_goes_past_its_usual_time_for_a_tables_win(run, vouch, monkeypatch):
    monkeypatch.setattr(adviser, "USUAL_SECONDS", 0)
    vouch(Wong().position("5x5"), 1, 25)
    _, out, _ = run("play wong 5x5", "hint\n")
    assert "against strength 5 of 5; --strength 1 to 4 is easier." in out
    assert "With best play you win." in out
    assert (
        searching_solver().solve(Wong().position("5x5").play(out.split("Hint: ")[1][:2])).score == 1
    )
    assert "not yet proven" not in out


def test_a_hint_says_when_its_move_is_not_proven(run, vouch):
    vouch(Wong().position("5x5"), 1, 1)
    _, out, _ = run("play wong 5x5 --nodes 0", "hint\n")
    assert "A table proves +1, but this move is not yet proven to secure it." in out
