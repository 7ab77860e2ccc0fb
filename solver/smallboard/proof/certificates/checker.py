"""Runs `smallboard-check` beside a solve, and reads its verdict."""

import os
import selectors
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from smallboard.errors import CertificateError
from smallboard.games.position import Position
from smallboard.proof.certificates import pipes
from smallboard.proof.certificates.verdict import Verdict
from smallboard_check import PROGRAM

_BYTES_READ_AT_ONCE = 1 << 16


def checker_source() -> str:
    """The SHA-256 of the source that the installed checker was built from."""
    return subprocess.check_output([PROGRAM, "--source"], text=True).strip()


class Checker:
    """A checker that is reading a certificate from the descriptor `input`, which never blocks."""

    def __init__(self, memory: int, record: Path | None, patience: pipes.Patience) -> None:
        # The limit of work is for a stranger's proof. Ours has cost the solver more already.
        options = ["--json", "--memory", str(memory), "--work", "inf"]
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
        os.set_blocking(self.input, False)
        self._patience = patience

    def verdict(self, start: Position) -> Verdict:
        """End the input, and return what it proved. Raises CertificateError if it was refused."""
        lines = self._lines()
        first = list(islice(lines, 1))  # so a second checker is started only if this one works
        return Verdict(start, chain(first, lines), checker_source())

    def close(self) -> None:
        """It ends with its input, once it has recorded what it was sent, or else is killed."""
        with self._process as process:
            try:
                assert process.stdin
                process.stdin.close()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0 if self._patience.is_spent else pipes.SECONDS_OF_GRACE)
            finally:
                process.kill()

    def _lines(self) -> Iterator[str]:
        """One at a time, as a large table makes millions of claims."""
        process, rest = self._process, b""
        assert process.stdin
        assert process.stdout
        assert process.stderr
        process.stdin.close()
        for data in self._chunks(process.stdout.fileno()):
            *lines, rest = (rest + data).split(b"\n")
            yield from map(bytes.decode, lines)
        complaint = b"".join(self._chunks(process.stderr.fileno())).decode(errors="replace").strip()
        if status := process.wait():
            cause = complaint or f"it ended with status {status}"
            raise CertificateError(f"the checker did not accept the proof: {cause}")

    def _chunks(self, pipe: int) -> Iterator[bytes]:
        with selectors.PollSelector() as selector:
            selector.register(pipe, selectors.EVENT_READ)
            while True:
                if not selector.select(pipes.SECONDS_BETWEEN_LOOKS):
                    self._patience.check("the checker")
                elif data := os.read(pipe, _BYTES_READ_AT_ONCE):
                    yield data
                else:
                    return
