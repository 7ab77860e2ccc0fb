"""Fuzzes the readers of positions and moves."""
# ruff: noqa: RUF001

import re

import click

from smallboard import Ganymede, InputError, Wong
from smallboard.cli.text.board import draw_board
from smallboard.games.notation import read_moves
from support import random_game
from support.fuzzing import assert_is_one_short_line, cases, damaged

PIECES = [*"xoXObw●○.-_…–/\n\r\t ,;:)#'\"0123459acİ²٣\0\ud800\u2028", "pass", "black", "a b", "1. "]
LONE_WHITE = re.compile(r"\s*[oOwW○](\s+pass)*\s*")


def some_game(rng):
    game = rng.choice((Wong(), Wong(drops=1), Ganymede("optional")))
    start = game.position(f"{rng.randint(2, 4)}x{rng.randint(2, 4)}")
    return game, random_game(start, rng)


def respelled(position, rng):
    board, side, *passes = str(position).split()
    rows = board.split("/")
    if rng.random() < 0.3:
        rows = [re.sub(r"\.+", lambda run: str(len(run[0])), row) for row in rows]
    marks = str.maketrans("xo.", rng.choice(("xo", "XO", "BW", "bw", "●○")) + rng.choice(".-_"))
    gap = rng.choice(("", " "))
    # On lines of their own, spaced runs that count down to 1 are taken for row numbers.
    counts_down = [row[0] for row in reversed(rows)] == list("1234"[: len(rows)])
    ends = ("/", " / ") if gap and counts_down else ("/", " / ", "\n", "\r\n")
    board = rng.choice(ends).join(gap.join(row) for row in rows)
    board = board.translate(marks).replace("...", rng.choice(("...", "…")))
    turn = " ".join([rng.choice((side.translate(marks), position.to_move.title())), *passes])
    if rng.random() < 0.2:
        return f"{click.unstyle(draw_board(position))}\n{turn}"
    return board + rng.choice(" \n") + turn


def test_positions():
    outcomes = set()
    for rng in cases(250):
        game, positions = some_game(rng)
        for position in positions:
            text = respelled(position, rng)
            assert game.position(text) == position, text
            text = damaged(text, PIECES, rng)
            try:
                read = game.position(text)
            except InputError as error:
                assert_is_one_short_line(str(error))
                outcomes.add("refused")
            else:
                assert game.position(str(read)) == read, text
                # No white mark is lost: each is a stone, or else the side.
                marks = len(re.findall("[oOwW○]", text.replace("White", "")))
                # A mark alone on its line is too short for a row, however often it is repeated.
                alone = sum(bool(LONE_WHITE.fullmatch(line)) for line in text.splitlines())
                sides = max(1, alone) * (read.to_move == "white")
                assert 0 <= marks - len(read.white) <= sides, text
                outcomes.add("read")
    assert outcomes == {"read", "refused"}


def test_moves():
    outcomes = set()
    for rng in cases(300):
        _, positions = some_game(rng)
        moves = [rng.choice(position.moves()) for position in positions[:-1]]
        words = [str(move).replace(",", rng.choice((",", " ", ", "))) for move in moves]
        if step := rng.choice((0, 1, 2)):
            words[::step] = [f"{n}. {word}" for n, word in enumerate(words[::step], start=1)]
        whole = rng.choice((str.upper, str.lower))(rng.choice((" ", ", ", ",", "\n")).join(words))
        assert read_moves(whole) == moves, whole
        for text in [damaged(whole, PIECES, rng) for _ in range(10)]:
            try:
                clean = " ".join(map(str, read_moves(text, slides=rng.random() < 0.5)))
            except InputError as error:
                assert_is_one_short_line(str(error))
                outcomes.add("refused")
            else:
                # Nothing that names a cell or a pass is dropped, added or moved.
                names = r"pass|[a-z][0-9]+"
                said = re.sub(r"(?m)^\s*//\s.*", "", text.lower())
                assert re.findall(names, clean) == re.findall(names, said), text
                outcomes.add("read")
    assert outcomes == {"read", "refused"}
