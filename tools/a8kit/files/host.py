"""Reads and writes host files: reads of limited size, locks, and atomic replacement."""

import errno
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from a8kit.diagnostics import A8Error, StrPath

try:
    import fcntl
except ImportError:
    fcntl = None  # type: ignore[assignment]

_LOCK_SECONDS = 600


def require_emulator_host() -> None:
    """Refuse to go on under Windows, which lacks the process groups that hold the emulator."""
    if not hasattr(os, "killpg"):
        raise A8Error("this needs the emulator, and so on Windows it needs WSL: run a8kit there")


def path_list(paths: StrPath | Iterable[StrPath]) -> list[StrPath]:
    """Make a list of one path or many. A lone string is one path, not a sequence of letters."""
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


@contextmanager
def reading(path: StrPath) -> Iterator[BinaryIO]:
    """Open a file to read it. A failure is an `A8Error` that names the file."""
    try:
        with open(path, "rb") as stream:
            yield stream
    except OSError as error:
        raise A8Error(f"cannot read it: {_cause(error, path)}", path) from error


def _cause(error: OSError, path: StrPath) -> str | None:
    # Windows would say that permission is denied.
    return os.strerror(errno.EISDIR) if os.path.isdir(path) else error.strerror


def read_start(path: StrPath, size: int) -> bytes:
    """The first `size` bytes, or all of a shorter file."""
    with reading(path) as stream:
        return stream.read(size)


def make_folder(folder: StrPath) -> None:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise A8Error(f"cannot make the folder: {error.strerror}", folder) from error


@contextmanager
def locked(path: StrPath) -> Iterator[None]:
    """Hold an exclusive advisory lock on a file, so that a8kit's other writers wait.

    A path that is not yet a file is not locked.
    """
    if fcntl is None and os.path.isfile(path):
        with _locked_by_name(path):
            yield
        return
    while os.path.isfile(path):
        try:
            file = open(path, "rb")  # noqa: SIM115
        except OSError as error:
            raise A8Error(f"cannot read it: {_cause(error, path)}", path) from error
        with file:
            # Not every network file system has locks, and a lone writer is safe without one.
            with suppress(OSError):
                fcntl.flock(file, fcntl.LOCK_EX)
            # The writer that we waited for may have put a new file in this one's place.
            if os.path.exists(path) and os.path.samestat(os.fstat(file.fileno()), os.stat(path)):
                yield
                return
    yield


@contextmanager
def _locked_by_name(path: StrPath) -> Iterator[None]:
    """Lock an empty stand-in for a file, since Windows can't replace a file that is held open.

    SQLite's is the standard library's one lock that waits, and that ends with its process.
    """
    import hashlib
    import sqlite3
    import tempfile

    name = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(path)))).hexdigest()
    folder = Path(tempfile.gettempdir(), "a8kit-locks")
    make_folder(folder)
    with ExitStack() as held:
        try:
            lock = held.enter_context(
                closing(sqlite3.connect(folder / name, timeout=_LOCK_SECONDS))
            )
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            raise A8Error(f"cannot lock it by way of {folder}: {error}", path) from error
        yield


def write_file(path: StrPath, data: bytes | Iterable[bytes]) -> None:
    """Replace the file in one step, so that a failure leaves the old one whole.

    The data may come in pieces, if there is too much to hold.
    A file that the user has named goes through `Output`, which guards it and then calls this.
    """
    pieces = [data] if isinstance(data, bytes | bytearray) else data
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A device or a pipe can't be replaced, only written to.
            with open(path, "wb") as device:
                device.writelines(pieces)
        else:
            _replace(os.path.realpath(path), pieces)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise A8Error(f"cannot write it: {_cause(error, path)}", path) from error


def write_to_descriptor(descriptor: int, name: str, data: bytes | Iterable[bytes]) -> None:
    """Add to a stream that is open already, and leave it open."""
    try:
        with open(descriptor, "wb", closefd=False) as stream:
            stream.writelines([data] if isinstance(data, bytes | bytearray) else data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise A8Error(f"cannot write it: {error.strerror}", name) from error


def _replace(target: str, pieces: Iterable[bytes]) -> None:
    replacing = os.path.exists(target)
    if replacing:
        # A rename would ignore the old file's write protection.
        os.close(os.open(target, os.O_WRONLY))
    draft = os.path.join(os.path.dirname(target), f".a8kit-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if replacing:
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise
