"""Other ways to write a size, a position or a move give the same result, or a clear refusal."""
# ruff: noqa: RUF001

import pytest

from smallboard import Ganymede, MoveError, OptionError, PositionError, Wong
from smallboard.games.notation import LONGEST_POSITION, read_komi, read_move, read_moves
from smallboard.games.record import after_moves, replay

CLEAN = "..oo/..../.x../x... x"
DRAWN = "  4  . . o o\n  3  . . . .\n  2  . x . .\n  1  x . . .\n     a b c d\n"
BARRED = "4 | . . o o |\n3 | . . . . |\n2 | . x . . |\n1 | x . . . |\n"
GRID = "|   |   | o | o |\n|   |   |   |   |\n|   | x |   |   |\n| x |   |   |   |\n"


@pytest.mark.parametrize(
    "text",
    [
        "..OO/..../.X../X... X",
        "..WW/..../.B../B... b",
        "..○○/..../.●../●... ●",
        "--oo/----/-x--/x--- x",
        "__oo/____/_x__/x___ Black",
        "2oo/4/1x2/x3 x",
        "2 o o / 4 / 1 x 2 / x 3 x",
        "..oo/…./.x../x… black",
        ". . o o/. . . ./. x . ./x . . . x",
        ". . o o / . . . . / . x . . / x . . . black to move",
        "..oo\n....\n.x..\nx... x",
        "..oo\r\n....\r\n.x..\r\nx...\r\nblack\r\n",
        "Black to play:\n\n. . o o\n. . . .\n. x . .\nx . . .",
        "Black to move\n" + CLEAN,
        "..oo/\n..../\n.x../\nx...\nx",
        "2oo\n4\n1x2\nx3\n\nx",
        "\ufeff “..oo/..../.x../x...\xa0x” ",
        "..oo.....x..x... x",
        "--OO-----X--X--- X;",
        "--OO-----*--*--- *",
        "..oo.....x..x...\nBlack to move",
        "..OO/..../.*../*... *",
        "> ..oo\n> ....\n> .x..\n> x...\n>\n> x",
        ">> " + CLEAN,
        "> " + (DRAWN + "x").replace("\n", "\r\n> "),
        f"`{CLEAN}`",
        f"```{CLEAN}```",
        f"```text\n{DRAWN}x\n```\n",
        f"~~~\r\n{CLEAN}\r\n~~~",
        f"> ```\n> {CLEAN}\n> ```",
        f"[code]{DRAWN}x[/code]",
        f"[CODE=text]{DRAWN}[/CODE]\nBlack to move",
        f'[quote="Ann"]Black to move: [code]\n{DRAWN}[/code][/quote]',
        f"[code]{DRAWN}x",
        f"```\n{DRAWN}```\nBlack to move",
        BARRED + "x",
        f"[code]\n  +---------+\n{BARRED}  +---------+\n    a b c d\n[/code]\nx",
        f"  -----------\n{BARRED.replace('.', '-')}  |---------|\nx",
        f"┌────┐\n{BARRED.replace('|', '│')}└────┘\nx",
        "4|..oo|4\n3|....|3\n2|.x..|2\n1|x...|1\nx",
        "4 | . . o o\n3 | . . . .\n2 | . x . .\n1 | x . . .\n--+--------\n  | a b c d\nx",
        "|----|\n|..oo|\n|....|\n|.x..|\n|x...|\n|----|\nx",
        "|--oo|\n|----|\n|-x--|\n|x---|\nx",
        GRID.replace("\n", "\n+---+---+---+---+\n") + "x",
        GRID.replace("\n", "\n|---|---|---|---|\n") + "x",
        "||a|b|c|d|\n|-|-|-|-|-|\n|4|.|.|o|o|\n|3|||||\n|2||x|||\n|1|x||||\nx",
        "A B C D\n4 . . O O 4\n3 . . . . 3\n2 . X . . 2\n1 X . . . 1\nA B C D\nx",
        f"// from the club\n{CLEAN}",
        DRAWN + "x",
        "Black (x) to move.\n" + DRAWN,
        "A B C D\n4 ..oo\n3 ....\n2 .x..\n1 x...\nblack",
        "4 . . o o\n3 . . . .\n2 . x . .\n1 x . . .\nx",
    ],
)
@pytest.mark.parametrize("game", [Wong(), Wong(drops=2), Ganymede()], ids=repr)
def test_a_position_however_it_is_written(game, text):
    assert game.position(text) == game.position(CLEAN)


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        *((size, "5x5") for size in ("5", "5X5", "5×5", " 5 x 5 ", "5/5/5/5/5")),
        ("2x2", "../.. x"),
        ("2x2/5 o", "..x../..... o"),
        ("2x2\n5\no", "..x../..... o"),
        ("5/5 x", "5x2"),
        ("2/2", "2x2"),
        ("x... o", "x./.. o"),
        ("x........ o pass", "x../.../... o pass"),
        ("```xx\n..\no```", "xx/.. o"),
        ("2x.\n1o2\nx", "..x./.o.. x"),
        ("w w 1\n2 b\n1 w 1\nb 1 b b", "oo./..x/.o./x.x x"),
        ("2 x\n1 x x\nx x x\no", "..x/.xx/xxx o"),
        ("2 x\n1 x 1\no", "..x/.x. o"),
        (". . ./. . x o", ".../..x o"),
        (".x/.. W PASS", ".x/.. o pass"),
        (". x\n. .\no pass pass", ".x/.. o pass pass"),
    ],
)
def test_what_looks_like_something_else(text, clean):
    assert Ganymede().position(text) == Ganymede().position(clean)


@pytest.mark.parametrize(
    ("game", "text", "side"),
    [
        (Wong(), "x../.../...", "white"),
        (Wong(), "x . ./. o ./. . x", "white"),
        (Wong(), "x../.o./...", "black"),
        (Wong(), DRAWN, "black"),
        (Wong(), "xx/oo", "black"),
        (Ganymede(), ".../...", "black"),
    ],
)
def test_the_side_may_be_left_out_where_the_position_settles_it(game, text, side):
    assert game.position(text).to_move == side


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("..oo/..../.x../x...", "side to move is missing"),
        (DRAWN, "side to move is missing"),
        ("5/5", "may be a size or two empty rows: write 5x5 or 5x2"),
        ("5x5 o", "cannot read the position"),
        ("4x4 o", "cannot read the position"),
        ("x...o..... x", "first run has 10 cells"),
        ("x... o... x", "put / between the rows"),
        ("x...o....x", "first run has 10 cells"),
        ("> x../.o./...\n.../.../... x", "give one position"),
        ("a b c d e f g h j\n2 .........\n1 .........", "uses i for the ninth column"),
        ("55", "55x55 board is not supported"),
        ("120/000/000 x", "cannot read '120' in a row"),
        ("x0./.../... o", "cannot read '0' in a row"),
        ("1 2/3/3 x", "cannot read '1 2' in a row"),
        ("3/3/2003", "cannot read '2003' in a row"),
        ("x–/.../... o", "long dash"),
        ("x../.o./.. x", "row 3 has 2"),
        ("3/3/2 x", "row 3 has 2"),
        ("x . ./. o ./.. x", "row 3 has 2"),
        ("x . ./. o ./. . . q", "unknown side to move 'q'"),
        ("x../.o./...x", "row 3 has 4"),
        ("x../.o./...\n.../.../...", "give one position"),
        ("x..\n...\n\n...\n...", "a blank line"),
        ("White to move\nx../.o./... x", "both Black and White"),
        ("2 x\n1 x x\no", "if the numbers are runs of empty cells, put /"),
        ("o o x/. o o/x . . o\no", "given twice, or the last row has a cell too many"),
        ("White to move\no o x\n. o o\nx . . o", "a cell too many"),
        ("[code]x..\n...[/code]\n[code]...\n..o[/code] x", "a blank line"),
        ("1 | x . |\n2 | . o |\nx", "count down to 1"),
        (BARRED, "side to move is missing"),
        (BARRED.replace("o o", "o 0") + "    a   b   c   d\nx", "unknown mark '0'"),
        (DRAWN + DRAWN, "more than one board"),
        (DRAWN.replace("  3  . . . .\n", "") + "x", "count down to 1"),
        (DRAWN.replace(" d", "") + "x", "4 cells, and 3 have letters"),
        (DRAWN.replace("o o", "o 0") + "x", "unknown mark '0'"),
        (DRAWN + "then c3", "cannot read 'then c3' beside the board"),
        ("The game is over.\n" + DRAWN, "said to be over"),
        ("Wong's Game 4x4, drops 3. Black (x) to move.\n" + DRAWN, "drops 3.*in force.*drops 2"),
        ("5" + " " * LONGEST_POSITION, "at most 4096 characters"),
    ],
    ids=lambda text: text[:24],
)
def test_nothing_is_guessed(text, cause):
    with pytest.raises(PositionError, match=cause):
        Wong(drops=2).position(text)


@pytest.mark.parametrize("text", ["C3,A1-A4", "c3 a1-a4", "c3, a1 - a4", "c3 a1–a4"])
def test_a_move_however_it_is_written(text):
    assert str(read_move(text)) == "c3,a1-a4"


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("C3, B2,d2;PASS,", "c3 b2 d2 pass"),
        ("1. c3 b2 2. d2 b4 3.a1", "c3 b2 d2 b4 a1"),
        ("1) c3\n2) b2\n3) d2", "c3 b2 d2"),
        ("1 c3 b2\n2 d2", "c3 b2 d2"),
        ("4... b2 5. d2 5… b4", "b2 d2 b4"),
        ("1. b2 d4 2. c3 b2-a1, pass", "b2 d4 c3,b2-a1 pass"),
        ("b2c3A1", "b2 c3 a1"),
        ("b2c3passa1 d4", "b2 c3 pass a1 d4"),
        ("Moves: b2 d4 c3,b2-a1", "b2 d4 c3,b2-a1"),
        ("Moves:", ""),
        ("Line: b2 d4\n      c3", "b2 d4 c3"),
        ("> ```\n> b2 d4\n> ```", "b2 d4"),
        ("[code=text]\n1. b2 d4\n[/code]\n1-0", "b2 d4"),
        ("// a short game\nb2 d4", "b2 d4"),
        ("c3,a1-a4,d2,d4-d3", "c3,a1-a4 d2,d4-d3"),
    ],
)
def test_a_list_of_moves_however_it_is_written(text, clean):
    assert " ".join(map(str, read_moves(text))) == clean


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a1,c3", "may be two moves or a broken slide"),
        ("1. a1 d4 3. pass 7. pass", "numbers 3 and 7 do not fit"),
        ("a1,,d4", "cannot read the move ',d4'"),
        ("a1d4", "cannot read the move 'a1d4'"),
        ("pass a1-a2", "cannot read the move 'a1-a2'"),
        ("a1 2.", "cannot read the move '2.'"),
        ("pass " * 4000, "at most 16384 characters"),
    ],
    ids=lambda text: text[:24],
)
def test_a_doubtful_list_is_refused(text, cause):
    with pytest.raises(MoveError, match=cause):
        after_moves(Ganymede().position("4x4"), text, "the list")


def test_commas_divide_the_moves_of_a_game_without_slides():
    assert str(after_moves(Wong().position("3"), "a1,c3", "the list")) == "..o/.../x.. x"


@pytest.mark.parametrize(
    ("game", "moves"), [(Wong(), "a1 b2"), (Ganymede(), "a1 b2 pass pass")], ids=repr
)
@pytest.mark.parametrize("passes", [" pass", " pass pass"])
def test_a_needless_closing_pass_is_left_out(game, moves, passes):
    start = game.position("2x2")
    assert replay(start, moves + passes) == replay(start, moves)
    with pytest.raises(MoveError, match=f"move {len((moves + passes).split()) + 1}: .* is over"):
        replay(start, moves + passes + " a2")


def test_column_j_is_explained_where_go_players_would_write_it():
    with pytest.raises(MoveError, match="j5 is off the 9x9 board, and this notation uses i"):
        Wong().position("9x9").play("J5")
    with pytest.raises(MoveError, match=r"j5 is off the 8x8 board$"):
        Wong().position("8x8").play("J5")


def test_a_komi_however_it_is_written():
    assert [read_komi(text) for text in ("0,5", "−1,50", "+2", " .5")] == [0.5, -1.5, 2, 0.5]
    for text in ("1,000", "0,5,5", "half"):
        with pytest.raises(OptionError, match="cannot read the komi"):
            read_komi(text)
