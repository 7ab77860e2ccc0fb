"""Runs `smallboard-check` beside a solve, and reads its verdict."""

import json
import subprocess
from pathlib import Path

from smallboard.errors import CertificateError
from smallboard_check import PROGRAM

Claim = tuple[str, int, int]
"""A position in its notation, and bounds on its score."""


class Checker:
    """A checker that is reading a certificate from the descriptor `input`."""

    def __init__(self, memory: int, record: Path | None) -> None:
        options = ["--json", "--memory", str(memory)]
        options += ["--record", str(record)] if record else []
        try:
            # In a session of its own, Ctrl-C reaches only the solver, which then ends the proof.
            self._process = subprocess.Popen(
                [PROGRAM, *options, "-"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        except OSError as error:
            raise CertificateError(f"cannot start the checker: {error}") from error
        assert self._process.stdin
        self.input = self._process.stdin.fileno()

    def accepted(self) -> list[Claim]:
        """End the input, and return what it proved. Raises CertificateError if it was refused."""
        output, complaint = self._process.communicate()
        if status := self._process.returncode:
            cause = complaint.decode(errors="replace").strip() or f"it ended with status {status}"
            raise CertificateError(f"the checker did not accept the proof: {cause}")
        claims = map(json.loads, output.splitlines())
        return [(claim["position"], claim["lower"], claim["upper"]) for claim in claims]

    def close(self) -> None:
        """It ends with its input, once it has recorded what it was sent."""
        if self._process.returncode is None:
            self._process.communicate()
