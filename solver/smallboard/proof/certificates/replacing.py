"""Whether a new certificate is weaker than the one whose name it would take."""

import logging

from smallboard.proof.certificates.encoding import Claim, last_claim
from smallboard.saving.outputs import OutputFile

_log = logging.getLogger(__name__)


def keeps_earlier_proof(output: OutputFile, new: Claim, is_cut_short: bool) -> bool:
    """It says so, if it does. To keep the proof of another position is an error."""
    if not output.may_lose_work or (old := last_claim(output.path)) is None:
        return False
    if old.subject != new.subject:
        if is_cut_short and new.lower < new.upper and old.lower == old.upper:
            raise output.refusal(
                "proves the score of another position, and this search was cut short at "
                f"{new.lower:+} to {new.upper:+}"
            )
        return False
    if _implies(new, old) or not (is_cut_short or _implies(old, new)):
        return False
    _log.warning(
        "Warning: %s keeps its earlier proof, of %+d to %+d, as this one does not show as much. "
        "--force would replace it.",
        output.path, old.lower, old.upper,
    )  # fmt: skip
    return True


def _implies(one: Claim, other: Claim) -> bool:
    return other.lower <= one.lower and one.upper <= other.upper
