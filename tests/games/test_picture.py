"""A picture says what is proven, and nothing else looks proven."""

from xml.etree import ElementTree

from smallboard import Ganymede, MoveValue, Outcome, Solver, Value, Wong
from smallboard.games.picture import picture
from smallboard.games.position import diagram_of


def drawn(position, *arguments):
    return ElementTree.fromstring(picture(diagram_of(position), *arguments))


def texts(svg, **style):
    wanted = {name.replace("_", "-"): value for name, value in style.items()}.items()
    return [each.text for each in svg.iterfind(".//{*}text") if wanted <= each.attrib.items()]


def rows(svg, elements, x="x", y="y"):
    """The (column, row from the top) of each element."""
    return [(int(each.get(x)) // 46, int(each.get(y)) // 46) for each in svg.iterfind(elements)]


def value(lower, upper, estimate=None, move=None):
    fields = {"lower": lower, "upper": upper, "estimate": estimate, "outcome": Outcome.UNKNOWN}
    return Value(**fields) if move is None else MoveValue(**fields, move=move)


def test_stones_stand_as_in_the_notation():
    svg = drawn(Ganymede().position("x.../..../...o o pass"))
    assert rows(svg, ".//{*}circle[@fill='#1c1c1c']", "cx", "cy") == [(0, 0)]
    assert rows(svg, ".//{*}circle[@fill='#fff']", "cx", "cy") == [(3, 2)]
    assert "White to move, after a pass" in texts(svg)


def test_each_cell_has_its_score_and_the_best_are_outlined():
    analysis = Solver(memory="1M").analyze(Wong().position("3x3").play("a1"))
    svg = drawn(analysis.position, analysis, analysis.best_move, analysis.moves)
    scores = {(each.move.place[0], 2 - each.move.place[1]): each.score for each in analysis.moves}
    shown = map(int, texts(svg, font_weight="bold"))
    assert dict(zip(rows(svg, ".//{*}text[@font-weight]"), shown, strict=True)) == scores
    best = {cell for cell, score in scores.items() if score == analysis.score}
    assert set(rows(svg, ".//{*}rect[@stroke-width]")) == best != set(scores)


def test_a_cell_is_proven_only_if_no_slide_from_there_could_do_better():
    position = Ganymede().position(".../.../o.. o")
    first, second = (move for move in position.moves() if str(move).startswith("b1,a1-a"))

    def cell(lower):
        moves = [value(1, 1, move=first), value(lower, 3, 2.0, move=second)]
        return drawn(position, value(min(lower, 1), 1), first, moves)

    assert texts(cell(1), font_weight="bold") == ["+1"]
    assert texts(cell(-2), font_weight="bold") == []
    assert cell(-2).find(".//{*}rect[@stroke-width]") is None
    assert texts(cell(-2), font_style="italic") == ["~+1.0"]
    assert "-2..+1" in texts(cell(-2))


def test_bounds_are_never_called_a_score():
    position = Ganymede().position(".../.../o.. o")
    svg = drawn(position, value(-2, 3, 1.0), move := position.moves()[0])
    said = {"Proven bounds: -2 to +3", "Estimate: ~+1.0 (not proven)", f"Best move so far: {move}"}
    assert said <= set(texts(svg))
    assert not any(text.startswith("Score:") for text in texts(svg))
    assert svg.find(".//{*}path") is not None
