"""A private folder and process group for one emulator, both removed when their owner ends."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from shutil import rmtree

from a8kit.emulator.errors import EmulatorError

# The guard reads a pipe that only we hold open. However we end, SIGKILL included, the pipe
# closes, and the guard then kills its own process group, which the emulator is in.
_GUARD = 'trap "" INT TERM; read -r _; rm -rf -- "$1"; kill -9 0'
_ADVICE = "Make room there, or set TMPDIR to another folder"


def write_temporary(path: Path, data: bytes) -> None:
    """Write a file in a sandbox's folder. Raise `EmulatorError` on failure, as on a full disk."""
    try:
        path.write_bytes(data)
    except OSError as error:
        raise EmulatorError(
            f"cannot write in the temporary folder {path.parent.parent}: {error.strerror}. "
            + _ADVICE
        ) from error


class Sandbox:
    def __init__(self) -> None:
        try:
            self.folder = Path(tempfile.mkdtemp(prefix="a8kit-"))
        except OSError as error:
            raise EmulatorError(f"cannot make a temporary folder: {error}. {_ADVICE}") from error
        try:
            guard = subprocess.Popen(
                ["/bin/sh", "-c", _GUARD, "a8kit-guard", self.folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                process_group=0,
            )
        except OSError as error:
            rmtree(self.folder, ignore_errors=True)
            raise EmulatorError(f"cannot start a process: {error.strerror}") from error
        self._group = guard.pid
        self._processes = [guard]

    def start(
        self, command: Sequence[str], environment: Mapping[str, str]
    ) -> "subprocess.Popen[bytes]":
        """Start a program in the folder, with pipes for its input and all of its output."""
        try:
            process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                cwd=self.folder,
                env={**os.environ, **environment},
                process_group=self._group,
            )
        except OSError as error:
            raise EmulatorError(f"{command[0]} does not run: {error.strerror}") from error
        self._processes.append(process)
        return process

    def send(self, number: signal.Signals) -> None:
        """Send SIGINT or SIGTERM to the process group, to reach an emulator under a wrapper too."""
        os.killpg(self._group, number)

    def close(self) -> None:
        if self._processes:
            # Once the guard is dead, nothing would remove the folder if we were killed too.
            rmtree(self.folder, ignore_errors=True)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._group, signal.SIGKILL)
        while self._processes:
            with self._processes.pop():
                pass
        rmtree(self.folder, ignore_errors=True)
