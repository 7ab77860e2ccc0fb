"""A file gives the same positions however it was saved, and an error names its line."""
# ruff: noqa: RUF001

import codecs
import io
import itertools
import tracemalloc

import pytest

from smallboard import Ganymede, InputError, Wong
from smallboard.files.given import Given
from smallboard.files.lines import LONGEST_LINE
from smallboard.files.reading import MOST_TITLE_LINES, read_rows
from support.fuzzing import assert_is_one_short_line, cases, damaged

TABLE = "game,drops,slide,position\nwong,1,,.../.x./... o\nganymede,,if-able,.../.../x.. o pass\n"
POSITIONS = [Wong(1).position(".../.x./... o"), Ganymede("if-able").position(".../.../x.. o pass")]
JSON_LINES = (
    '{"game": "wong", "drops": 1, "slide": null, "position": ".../.x./... o"}\n'
    '{"Position": "3/3/x2 o pass", "game": "Ganymede", "drops": NaN, "slide": "if-able"}\n'
)
SAVED = {
    "clean": TABLE.encode(),
    **{
        encoding: TABLE.replace("\n", "\r\n").encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
    },
    "utf-16-be with a mark": codecs.BOM_UTF16_BE + TABLE.encode("utf-16-be"),
    "windows-1252": TABLE.replace("...", "…").encode("cp1252"),
    "returns": TABLE.replace("\n", "\r").rstrip().encode(),
    "semicolons": ("sep=;\n" + TABLE.replace(",", ";").replace(";1;", ";1,0;")).encode(),
    "tabs": TABLE.replace(",", "\t").encode("utf-16"),
    "quotes": ('"' + TABLE.replace(",", '", "').replace("\n", '"\n"')[:-1]).encode(),
    "title": ("My games, 2024,,\nPosition,,,\n,,,\n" + TABLE).encode(),
    "comments": ("# game, position\n" + TABLE.replace("\n", '\n\n"# a, b",,,\n,,,\n')).encode(),
    "joined": TABLE.replace("\ngany", "\n\ufeffgame,drops,slide,position\ngany").encode(),
    "columns": (
        b'#,Notes, POSITION ,Slide,Game,Drops\n1,position,"---\n-x-\n--- o",NA,Wong\'s Game,1.0,\n'
        b'2,"two\n\n# lines",\'---/---/x-- o pass,If able,GANYMEDE\n'
    ),
    "json": JSON_LINES.encode(),
    "json from a spreadsheet": "".join(
        '"' + line.replace('"', '""') + '"\r\n' for line in JSON_LINES.splitlines()
    ).encode("utf-8-sig"),
}


class Stream(io.RawIOBase):
    """Gives one piece for each read, as a pipe may."""

    def __init__(self, pieces):
        self._pieces = iter(pieces)

    def read(self, _size=-1):
        return next(self._pieces, b"")


def questions(stream, given=None, encoding=None):
    rows = read_rows(io.BytesIO(stream) if isinstance(stream, bytes) else stream, encoding)
    return map((given or Given()).read, rows)


def read(*arguments):
    """For each row, its line, and its position or why it has none."""
    return (row[:2] for row in questions(*arguments))


@pytest.mark.parametrize("name", SAVED)
def test_a_table_however_it_was_saved(name):
    data = SAVED[name]
    rows = list(read(data))
    assert [position for _, position in rows] == POSITIONS
    encoding = name if name in ("windows-1252", "utf-32") else None  # the first bytes cannot tell
    assert list(read(Stream(bytes([byte]) for byte in data), None, encoding)) == rows


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
@pytest.mark.parametrize(
    "text", ["3×3\r\n", "…/.../... x\n", "# coding: cp1252\n3×3", "BM,position\n1,3"]
)
def test_a_short_list_in_any_encoding(text, encoding):
    ((_, position),) = read(text.encode(encoding), Given("wong"))
    assert position == Wong().position("3x3")


@pytest.mark.parametrize("data", [b"3", "3×3".encode(), b"3\xd73", "3".encode("utf-16")])
def test_a_lone_size(data):
    assert list(read(data, Given("wong"))) == [(1, Wong().position("3x3"))]


def test_a_file_that_begins_in_ascii_goes_on_in_utf_8():
    data = (("#" * 999 + "\n") * 300 + "3×3\n\x1a").encode()
    assert list(read(data, Given("wong"))) == [(301, Wong().position("3x3"))]


def test_bytes_that_do_not_fit_the_first_block_spoil_only_a_cell_that_is_read():
    pieces = [b"position,note\n", b"3,caf\xe9\n", b"3\xd73,\n"]
    start = Wong().position("3x3")
    good, (line, cause) = read(Stream(pieces), Given("wong"))
    assert (good, line) == ((2, start), 3)
    assert cause.startswith("cannot read the position")
    assert list(read(Stream(pieces), Given("wong"), "windows-1252")) == [(2, start), (3, start)]


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("klingon", "unknown encoding"), ("hex", "unknown encoding"), ("utf-16", "as utf-16")],
)
def test_an_encoding_that_will_not_do(encoding, cause):
    with pytest.raises(InputError, match=cause):
        next(read(b"3x3\n", Given("wong"), encoding))


def test_a_list_from_a_forum():
    data = b"// position, side\n```text\n> 3x3\n>\n--------- X;\n```\n"
    assert list(read(data, Given("wong"))) == [(line, Wong().position("3x3")) for line in (3, 5)]


def test_two_slashes_start_a_comment_but_not_a_path():
    data = b"source,position\n// old,4x4\n//note\n//host/share,3x3\n"
    assert list(read(data, Given("wong"))) == [(4, Wong().position("3x3"))]


@pytest.mark.parametrize("rule", ["----", "-" * 16, "*" * 25])
def test_a_ruled_title_is_no_board(rule):
    rows = read(f"Games\n{rule}\n{TABLE}".encode())
    assert [position for _, position in rows] == POSITIONS


@pytest.mark.parametrize(
    "data",
    [
        b"position,Moves,komi\n4x4,b2 a4,0.5\n",
        b'komi;position;moves\n0,5;4x4;"1. b2 a4"\n',
        b'{"position": "4x4", "moves": ["b2", "a4"], "komi": 0.5}',
        b"size,moves,komi\n4,b2a4,0.5\n",
        b'{"size": 4, "moves": "b2 a4", "komi": "0.5"}',
        b"| **position** | moves | komi |\n|:---|---:|:-:|\n| `4x4` | b2 a4 | 0.5 |\n",
        b"position,moves\n4x4,#position=4x4&komi=0.5&moves=b2+a4\n",
    ],
)
def test_a_komi_is_applied_and_so_are_moves_on_an_empty_board(data):
    start = Wong().position("4x4")
    (applied,) = questions(data, Given("wong", moves="d1"))
    assert applied[1:4] == (start.play("b2").play("a4").play("d1"), 0.5, [])
    (plain,) = questions(data, Given("wong", columns=[]))
    assert plain[1:4] == (start, None, [])


@pytest.mark.parametrize(
    ("position", "moves"),
    [
        ("o.../..../.x../.... x", "b2 a4"),
        ("o.../..../.x../.... x", "1. B2! a4"),
        ("ooo/oxo/xxx", "b2 a2 a1 c2 b1 b3 c1 a3 c3"),
        ("o.../..../.x../.... x", "2"),
        ("4x4", "16"),
        ("4x4", "none so far"),
    ],
)
def test_moves_that_lead_to_the_position_are_passed_over_as_is_a_cell_without_any(position, moves):
    (row,) = questions(f"position,moves\n{position},{moves}".encode(), Given("wong"))
    assert (row.position, row.warnings) == (Wong().position(position), [])


def test_moves_that_may_be_a_solution_are_played_only_on_request():
    data = b"position,moves,komi\n..oo/..../.x../x... x,b3 c1,2\n"
    start = Wong().position("..oo/..../.x../x... x")
    (refused,) = questions(data, Given("wong"))
    assert "--columns moves,komi plays them, and --columns komi does not" in refused.cause
    (played,) = questions(data, Given("wong", columns=["moves", "komi"]))
    (left,) = questions(data, Given("wong", columns=["komi"]))
    assert (played[1:3], left[1:3]) == ((start.play("b3").play("c1"), 2), (start, 2))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"position,moves\n3,b2 b2", "move 2 of the moves column"),
        (b"position,moves\n3,b2 oops", "cannot read the move 'oops'"),
        (b"position,moves\n3,4 0 8", "cannot read the move"),
        (b"position,moves\n3,(;B[bb])", "SGF"),
        (b"position,moves\n3,1... b2", "a move is missing"),
        (b"position,moves,moves\n3,a1,b2", "two columns are named moves"),
        (b"position,moves\nx../.../... o,a3 a3", "neither lead to the position nor can be played"),
        (b"position,komi\n3,0.3", "komi is 0.3 in this row and 1.5 on the command line"),
        (b"position,komi\n3,half", "cannot read the komi 'half'"),
    ],
)
def test_a_bad_column_spoils_its_row_only_if_it_is_applied(data, cause):
    (plain,) = questions(data, Given("wong", columns=[]))
    assert plain.position.size == (3, 3)
    ((_, error),) = read(data, Given("wong", komi=1.5))
    assert cause in error


def test_a_size_without_moves_is_no_position():
    rows = read(b"size,board\n3,x../.../... o\n", Given("wong"))
    assert ["a column headed 'position'" in cause for _, cause in rows] == [True, True]


def test_a_side_column_says_who_begins_on_an_empty_board_where_the_rules_allow():
    data = b"position,side,moves\n3/3/3,white\n3x3,o\n3x3,white,a1 c3\n3/3/3 x,o\n3x3,white,a1\n"
    *rows, doubtful = questions(data, Given("ganymede"))
    assert [(str(row.position), len(row.warnings)) for row in rows] == [
        (".../.../... o", 0), (".../.../... o", 0), ("..x/.../o.. o", 0), (".../.../... x", 1),
    ]  # fmt: skip
    assert "before these moves or after them" in doubtful.cause
    (wong,) = questions(b"position,side,moves\n3x3,white,a1\n", Given("wong"))
    assert (str(wong.position), wong.warnings) == (".../.../x.. o", [])


def test_only_the_line_under_a_markdown_header_is_a_rule():
    data = b"| position |\n|---------|\n|---------|\n"
    assert list(read(data, Given("wong"))) == [(3, Wong().position("3x3"))]


@pytest.mark.parametrize("column", ["side", "to_move", "To move"])
def test_a_column_supplies_a_side_that_is_missing(column):
    data = f"position,{column}\nx./..,White\nx./..,x\nx./.. o,x\nx./..,NA\nx./..,1\n"
    white, black, settled, missing, number = questions(data.encode(), Given("ganymede"))
    sides = [(row.position.to_move, len(row.warnings)) for row in (white, black, settled)]
    assert sides == [("white", 0), ("black", 0), ("white", 1)]
    assert "side to move is missing" in missing.cause
    assert "unknown side to move '1'" in number.cause


def test_a_row_may_be_made_a_comment():
    data = b"id,position\n# 1,4x4\n#old,4x4\n#2 is next\n2,3x3\n"
    assert list(read(data, Given("wong"))) == [(5, Wong().position("3x3"))]


def test_one_position_a_line():
    data = '# mine\n\n3\n"3X3",,\n3×3  # again\n\'-x-/3/3\n'.encode()
    start = Wong().position("3x3")
    assert list(read(data, Given("wong"))) == [
        *((line, start) for line in (3, 4, 5)),
        (6, start.play("b3")),
    ]


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        ("My games\n3x3", 1, "cannot read the position 'My games'"),
        ("x...\n3x3", 1, "if this is a whole board"),
        ("wong,3x3\n3x3", 1, "a column headed 'position'"),
        ("game,position\nganymede,3x3\nwong,3x3", 2, "'ganymede' in this row and 'wong' on the"),
        ("drops,position\n1,3x3\n2,3x3", 2, "drops is 1 in this row and 2 on the command line"),
        ("drops,position\n2.5,3x3\n,3x3", 2, "drops is '2.5'"),
        ("slide,position\noptional,3x3\n,3x3", 2, "slide is not an option"),
        ("#NAME?\n3x3", 1, "a spreadsheet has put #NAME? in place of the position"),
        ('position,note\n"#VALUE!",a\n3x3,b', 2, "a spreadsheet has put #VALUE!"),
        ("drops,position\n#REF!,3x3\n#N/A,3x3", 2, "drops is '#ref!'"),
        ("id;position\n#1;4x4\n2;3x3", 2, "may be a comment or a row"),
        ("note,position\na,b,3x3\nc,3x3", 2, "3 cells and the header 2"),
        ("note,position\nonly a note\nc,3x3", 2, "no position"),
        ('note,position\n"open,4x4\nc,3x3', 2, "quote is opened and not closed"),
        ('note,position\n"open,4x4\n"c",3x3', 2, "quote is opened and not closed"),
        ('{"position": "4x4"\n{"position": 3}', 1, "cannot read the JSON"),
        ('{"position": "4", "position": "5"}\n3', 1, "two fields are named position"),
        ('{"position": ["4x4"]}\n3', 1, "must be text"),
        # Too deep for some Pythons, and only unfinished for others.
        ('{"a": ' + "[" * 50_000 + "\n3", 1, "cannot read the JSON"),
        ('{"input_line": 7, "error": "x"}\n3', 1, "no position"),
        ("4x4" + " " * LONGEST_LINE + "\n3x3", 1, "longer than 65,536 characters"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_row_is_named_and_the_next_is_read(data, line, cause):
    bad, good = read(data.encode(), Given("wong", {"drops": 2}))
    assert bad[0] == line
    assert cause in bad[1]
    assert good == (line + 1, Wong().position("3x3"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"position,game,Position\n3,wong,4", "line 1: two columns are named position"),
        (b'[\n {"position": "3x3"}\n]', "not JSON Lines"),
        (b"PK\x03\x04\x14\0", "save or export it as CSV"),
        (b"(;GM[1]FF[4]SZ[5]\n;B[cc])", "line 1: this is SGF"),
        (bytes(100), "not text"),
    ],
)
def test_a_file_that_cannot_be_read_at_all(data, cause):
    with pytest.raises(InputError, match=cause):
        next(read(data))


def test_a_line_without_end_is_refused_at_once():
    line, cause = next(read(Stream(itertools.repeat(b"." * 1000))))
    assert (line, cause) == (1, "the line is longer than 65,536 characters")


def test_a_title_is_only_so_long():
    rows = list(read(b"words\n" * (MOST_TITLE_LINES + 1) + TABLE.encode()))
    assert [line for line, _ in rows[:-2]] == list(range(1, MOST_TITLE_LINES + 2))
    assert [position for _, position in rows[-2:]] == POSITIONS


def test_memory_does_not_grow_with_the_file():
    row = b"3x3," + b"n" * 2000 + b"\n"
    pieces = [[b"position,note\n"], itertools.repeat(row, 2000), itertools.repeat(row[:-1], 2000)]
    tracemalloc.start()
    # The encoding is named, as telling it has a fixed cost that is far larger.
    count = sum(1 for _ in read_rows(Stream(itertools.chain(*pieces)), "utf-8"))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (count, peak < 500_000) == (2001, True)


def test_fuzz():
    pieces = [*(bytes([byte]) for byte in b"\0\xff\x85\n\r\t,;|\"'#{}[]\\ 3x/"), b"position"]
    outcomes = set()
    for rng in cases(2500):
        data = damaged(rng.choice(list(SAVED.values())), pieces, rng)
        try:
            rows = list(read(data))
        except InputError as error:
            rows = [(1, str(error))]
        lines = [line for line, _ in rows]
        assert lines == sorted(set(lines)), data
        for _, result in rows:
            outcomes.add(isinstance(result, str))
            assert_is_one_short_line(str(result))
    assert outcomes == {True, False}
