"""The errors that name the position at which a table is wrong."""

from smallboard.errors import InputError, TableError
from smallboard.games.move import Move
from smallboard.games.position import Position
from smallboard.tables.entry import Bounds, intersection
from smallboard.tables.formats.archive import Archive


def fault(archive: Archive, position: Position, cause: str) -> TableError:
    return archive.refusal(f"is wrong at '{position}': {cause}")


def check_agrees(
    archive: Archive, position: Position, claim: Bounds, found: Bounds, source: str
) -> Bounds:
    """What both say together. It refuses only bounds that cannot both hold, and proves neither."""
    if (joint := intersection([claim, found])) is None:
        known = f"at most {found.upper}" if claim.lower > found.upper else f"at least {found.lower}"
        if found.score is not None:
            known = str(found.score)
        said = "{} to {}".format(*claim) if claim.score is None else claim.score
        raise fault(archive, position, f"it says {said}, but {source} {known}")
    return joint


def played(archive: Archive, position: Position, move: Move) -> Position:
    """By the plain rules."""
    try:
        return position.play(move)
    except InputError as error:
        raise fault(archive, position, f"in a line, {error}") from None
