"""The record of a game gives that game, or a refusal: never another game."""
# ruff: noqa: RUF001

import random

import pytest

from smallboard import Ganymede, InputError, MoveError, Wong
from smallboard.games.move import PASS
from smallboard.games.record import replay

START = Wong().position("3x3")
GAME = "b2 a2 a1 c2 b1 b3 c1 a3 pass c3"


def played(text, start=START):
    return " ".join(map(str, replay(start, text).moves))


def trial(*moves, game="/lud/board/Wong.lud"):
    lines = [
        f"Move=[Move:mover={mover},actions=[Pass:decision=true,forced=true]]"
        if to is None
        else f"Move=[Move:mover={mover},from={to},to={to},actions=[Add:type=Vertex,to={to}]]"
        for mover, to in moves
    ]
    return "\r\n".join([f"game={game}", "RNG internal state=1,2", *lines, "winner=1"])


def numbered(moves, step, counts_passes):
    """Without its passes."""
    kept = moves if counts_passes else [move for move in moves if move != PASS]
    groups = [kept[at : at + step] for at in range(0, len(kept), step)]
    words = [[str(move) for move in group if move != PASS] for group in groups]
    return " ".join(f"{n}. {' '.join(group)}" for n, group in enumerate(words, start=1) if group)


def random_moves(start, rng):
    position, moves = start, []
    while not position.is_over:
        moves.append(rng.choice(position.moves()))
        position = position.play(moves[-1])
    return moves


@pytest.mark.parametrize(
    "text",
    [
        "b2 a2 a1 c2 b1 b3 c1 a3 c3",
        "1. b2 a2 2. a1 c2 3. b1 b3 4. c1 a3 5... c3 0-1",
        "1. b2 1... a2 2. a1 2. ... c2 3. b1 b3 4. c1 a3 5. pass c3 6. resigns",
        "1. b2 a2 a1 c2 3. b1 b3 c1 a3 5. c3 W+1",
        "1. b2 a2 a1 c2 b1 6. b3 c1 a3 pass c3 ½–½",
        "b2! a2?! a1?? $4 c2 {c3 was\nworse} b1 (3. c1 b1 (3... b3)) b3{ok}c1 a3 c3 4-5",
        f'[Event "The \\"Open\\" {{1]"]\n[Game "3"] [Size "3"]\n[Komi "?"]\n\n{GAME} 1/2-1/2',
        f"With smallboard web running: http://h/#position=3x3&moves={GAME.replace(' ', '+')}&ply=2",
    ],
)
def test_a_game_however_it_is_recorded(text):
    assert played(text) == GAME


def test_a_list_may_leave_out_a_forced_pass_too():
    assert replay(START, GAME.replace("pass", "").split()) == replay(START, GAME)


def test_a_pass_that_was_a_choice_is_not_supplied():
    with pytest.raises(MoveError, match="move 3: "):
        played("a1 d4 c4,d4-d3", Ganymede().position("4x4"))


@pytest.mark.parametrize("step", [1, 2])
@pytest.mark.parametrize("counts_passes", [True, False])
def test_numbers_may_count_the_passes_that_are_left_out_or_not(step, counts_passes):
    start, rng = Wong().position("4x4"), random.Random(1)
    games = [random_moves(start, rng) for _ in range(30)]
    assert sum(PASS in moves for moves in games) > 10
    for moves in games:
        assert replay(start, numbered(moves, step, counts_passes)).moves == moves


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1. c3 b2 2. d2 d4 3. b4 4. a1 e5", "move 3 is short"),
        ("1. c3 b2 2. d2 3. b4 b4", "move 2 is short"),
        ("1. c3 2. d2 d4", "move 1 is short"),
        ("1. c3 2. d2 d4 3. b4 a1", "move 1 is short"),
        ("1. c3 b2 3. d2 d4", "numbers 1 and 3"),
        ("1. c3 b2 a1 2. d2 d4", "numbers 1 and 2"),
        ("1. c3 2. b2 3. d2 5. b4", "numbers 3 and 5"),
        ("1. c3 b2 2... d4", "numbers 1 and 2"),
        ("c3 2. d2 d4", "missing"),
        ("1... b2", "missing at move 1"),
        ("1. … b2 2. d2", "missing at move 1"),
        ("2. b2 3. d2", "move 1 is missing"),
        ("2. d2 d4", "move 1 is missing"),
        ("c3 ? d2", "cannot read the move"),
        ("c3 (pass) d2", "cannot read the move"),
        ("c3 {b2 d2", "not closed"),
        ("{c3,b2}", "only a comment"),
        ("1. c3 b2 1-0 1. d2", "give one game"),
        ('c3 b2\n[Round "2"]\nd2', "give one game"),
        ("x../.o./... x", "this is a board"),
        ("[code]2 | x . |\n1 | . o |[/code]", "this is a board"),
        ("(;FF[4]SZ[5];B[cc])", "SGF"),
        ('[Size "4x4"] c3', "of a 4x4 board"),
        ('[Drops "2"] c3', "drops is 2 in the record"),
        ('[Komi "0.3"] c3', "komi must be"),
        ("#moves=c3", "starts from '6x6'"),
        ("#game=ganymede&position=5x5&moves=c3", "of ganymede"),
        (trial((1, 0)), "starts from '9x9'"),
    ],
    ids=lambda text: text[:24],
)
def test_a_record_that_would_be_another_game_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        played(text, Wong().position("5x5"))


@pytest.mark.parametrize(
    "text", ["1... b2 2. d2", "1. b2 d2", "2. b2 3. d2", "1) b2 2) d2", "7... b2 8. d2", "b2 2. d2"]
)
def test_numbers_from_a_position_begin_afresh_or_go_on(text):
    start = Wong().position("5x5").play("c3")
    assert played(text, start) == "b2 d2"


@pytest.mark.parametrize("text", ["2... d2", "2. d2 3. d4"])
def test_a_first_number_must_fit_the_side_to_move(text):
    with pytest.raises(MoveError, match="move 2"):
        played(text, Wong().position("5x5").play("c3").play("b2"))


def test_a_whole_trial():
    start = Wong().position("9x9")
    moves = random_moves(start, random.Random(2))
    vertices = [move.place and move.place.row * 9 + move.place.column for move in moves]
    text = trial(*((1 + ply % 2, to) for ply, to in enumerate([*vertices, None, None])))
    record = replay(start, text)
    assert PASS in moves
    assert (record.moves, record.komi) == (moves, 0.5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (trial((1, 0), (1, 1)), "move 2: b1 is Black's, but White is to move"),
        (trial((1, 0), (2, 81)), "move 2 of the trial"),
        (trial((1, 0), (2, 100)), "move 2 of the trial"),
        (trial((1, 0), game="Hex.lud"), "'Hex.lud'"),
        (trial((1, 0)) + "\n" + trial((2, 1)), "more than one trial"),
    ],
    ids=range(5),
)
def test_a_faulty_trial(text, cause):
    with pytest.raises(MoveError, match=cause):
        played(text, Wong().position("9x9"))
