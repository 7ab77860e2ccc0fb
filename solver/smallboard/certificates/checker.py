"""Runs `smallboard-check` beside a solve, and reads its verdict."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

from smallboard.certificates.verdict import Verdict
from smallboard.errors import CertificateError
from smallboard.games.position import Position
from smallboard_check import PROGRAM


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

    def verdict(self, start: Position) -> Verdict:
        """End the input, and return what it proved. Raises CertificateError if it was refused."""
        source = subprocess.check_output([PROGRAM, "--source"], text=True).strip()
        return Verdict(start, self._lines(), source)

    def close(self) -> None:
        """It ends with its input, once it has recorded what it was sent."""
        if self._process.stdin and not self._process.stdin.closed:
            self._process.communicate()

    def _lines(self) -> Iterator[str]:
        """One at a time, as a large table makes millions of claims."""
        with self._process as process:
            assert process.stdin
            assert process.stdout
            assert process.stderr
            process.stdin.close()
            yield from map(bytes.decode, process.stdout)
            complaint = process.stderr.read().decode(errors="replace").strip()
        if status := process.returncode:
            cause = complaint or f"it ended with status {status}"
            raise CertificateError(f"the checker did not accept the proof: {cause}")
