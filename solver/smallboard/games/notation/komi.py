"""A komi as text."""

import re

from smallboard.errors import OptionError, quoted
from smallboard.games.notation.marks import tidied

# Before three digits, a comma might divide thousands.
_DECIMAL_COMMA = re.compile(r",(?=[0-9]{1,2}$)")


def read_komi(text: str) -> float:
    """The number, with a decimal point or comma. Its range is not checked here."""
    try:
        return float(_DECIMAL_COMMA.sub(".", tidied(text)).replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        raise OptionError(f"cannot read the komi {quoted(text)}: write it like 0.5") from None
