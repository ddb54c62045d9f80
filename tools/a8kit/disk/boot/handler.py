"""Our own boot sectors, the D: handler that they load, and the program that it RUNs."""

from collections.abc import Iterator

from a8kit.atascii import EOL
from a8kit.disk.boot import assembled
from a8kit.disk.errors import DiskError, Finding
from a8kit.disk.filesystems.base import FileSystem
from a8kit.disk.filesystems.dos2.chains import LINK_SIZE
from a8kit.disk.filesystems.dos2.reader import Dos2
from a8kit.disk.filesystems.editor import Editor
from a8kit.disk.image import Image
from a8kit.disk.names import HANDLER_NAME, encode_name
from a8kit.formats import ATR_HEADER_SIZE

# The fields of the boot record. Their offsets must match those in disk/handler/boot.s.
_SIGNATURE = slice(16, 27)
_CAPACITY = 27
_RUN_NAME = 28
_SKIPS_AUTORUN = 41
_SKIP_ALL, _SKIP_ITS_RUN = 1, 2

RUN_NAME_SIZE = 13

MEMORY = range(0x700, 0x1B00)
"""The addresses that the D: handler takes, up to MEMLO."""

FREE_MEMORY = 32_796
"""The most memory that a SAVE file can take beside the handler, with the command that ends it."""

AUTORUN_NAME = "AUTORUN.SYS"
STARTS_BASIC = "it starts BASIC itself"
"""The reason given for an AUTORUN.SYS whose RUN routine starts BASIC.

Such a file is still loaded, and only its RUN routine is skipped.
"""

OWN_EXECUTABLE = "A8KIT.COM"
"""The name of the executable that a disk, if it has one, starts in place of built-in BASIC."""


def install(editor: Editor[FileSystem]) -> None:
    """Make a freshly formatted disk boot. The boot code wants the handler in the first slot."""
    system, image = editor.system, editor.image
    if not isinstance(system, Dos2) or system.is_mydos:
        raise DiskError(f"the D: handler can't read {system.name}; give the disk a DOS with --dos")
    handler = image.write_boot_record(assembled("handler"))
    image.patch(1, _CAPACITY, bytes([image.sector_size - LINK_SIZE]))
    editor.create(None, HANDLER_NAME, handler)
    editor.set_locked(system.entries(None)[0], True)


def is_installed(image: Image) -> bool:
    return image.read_or_zeros(1)[_SIGNATURE] == encode_name(HANDLER_NAME)


def program(image: Image) -> str | None:
    return decode_run_name(image.read(1)[_RUN_NAME:]) if is_installed(image) else None


def set_program(image: Image, name: str) -> None:
    image.patch(1, _RUN_NAME, encode_run_name(name))


def without_autorun(atr: bytes, *, only_its_run: bool) -> bytes:
    """Set the boot record's flag that skips AUTORUN.SYS, or only its RUN routine.

    Returns the changed ATR. The file stays on the disk.
    """
    flag = ATR_HEADER_SIZE + _SKIPS_AUTORUN
    return atr[:flag] + bytes([_SKIP_ITS_RUN if only_its_run else _SKIP_ALL]) + atr[flag + 1 :]


def encode_run_name(name: str) -> bytes:
    return name.encode("ascii").ljust(RUN_NAME_SIZE, bytes([EOL]))


def decode_run_name(field: bytes) -> str | None:
    name = field[:RUN_NAME_SIZE].partition(bytes([EOL]))[0]
    return name.decode("ascii") if name.replace(b".", b"").isalnum() else None


def findings(system: FileSystem) -> Iterator[Finding]:
    if is_installed(system.image):
        handler = system.find(HANDLER_NAME)
        if handler is None or handler.slot != 0:
            message = f"the disk will not boot: its first file must be {HANDLER_NAME}"
            yield Finding(1, message, harmless=True)
