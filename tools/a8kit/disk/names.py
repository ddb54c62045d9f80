"""Atari 8.3 file names: checks, wildcards, encoding, and conversion from host names."""

import re
import unicodedata
from fnmatch import fnmatchcase
from functools import lru_cache

from a8kit.disk.errors import DiskError

NAME_RULE = "a name is up to 8 letters or digits, and an extension of up to 3"

HANDLER_NAME = "A8KIT.SYS"

DUPLICATE_MARK = "~"
"""The separator in NAME~2, the name given to a second file that is also called NAME."""

_UNSAFE = b'"%*./:<>?\\|~'
_VALID = re.compile(r"[A-Z0-9]{1,8}(\.[A-Z0-9]{1,3})?")


def is_valid_name(name: str) -> bool:
    """Whether DOS 2.5 can open a file of this name, once it is in capitals."""
    return name.isascii() and bool(_VALID.fullmatch(name.upper()))


def checked_name(name: str) -> str:
    if not is_valid_name(name):
        raise DiskError(f"\"{name}\" can't be a file's name: {NAME_RULE}; try {derive_name(name)}")
    return name.upper()


def checked_path(path: str) -> str:
    """Like `checked_name`, for a name that may have directories in front."""
    return "/".join(map(checked_name, path.split("/")))


def plain_path(name: str) -> str:
    """A name as an Atari user may type it, such as D:SUB>GAME, in the form SUB/GAME."""
    device, colon, rest = name.partition(":")
    if colon and device.upper() in ("D", "D1"):
        name = rest
    for separator in ":>\\":
        name = name.replace(separator, "/")
    return name.strip("/")


def derive_name(host_name: str) -> str:
    """The valid name that is nearest to any host file's name."""
    if not host_name.isascii():
        host_name = unicodedata.normalize("NFKD", host_name)
    stem, dot, extension = host_name.upper().rpartition(".")
    if not dot or not stem:
        stem, extension = extension, ""
    stem, extension = (re.sub("[^A-Z0-9]", "", part) for part in (stem, extension))
    return f"{stem[:8] or 'PROGRAM'}.{extension[:3]}".rstrip(".")


def encode_name(name: str) -> bytes:
    """The eleven bytes that a directory holds for a valid name."""
    stem, _, extension = name.partition(".")
    return f"{stem:8}{extension:3}".encode("ascii")


@lru_cache(maxsize=4096)
def decode_name(field: bytes) -> str:
    """A directory's eleven bytes as a name that is safe to print and to use on any host.

    Whatever is not safe becomes %XX, so different fields keep different names.
    """
    stem, extension = (_escape(part.rstrip(b" \0")) for part in (field[:8], field[8:]))
    return f"{stem or '%20'}.{extension}".rstrip(".")


def matches(pattern: str, path: str) -> bool:
    """Match in either case, with the wildcards * and ?. As in DOS, *.* needs no extension."""

    patterns, names = pattern.upper().replace("[", "[[]").split("/"), path.upper().split("/")
    return len(patterns) == len(names) and all(
        fnmatchcase(name, part) or ("." not in name and fnmatchcase(name + ".", part))
        for part, name in zip(patterns, names, strict=True)
    )


def _escape(part: bytes) -> str:
    return "".join(
        chr(byte) if 0x20 <= byte < 0x7F and byte not in _UNSAFE else f"%{byte:02X}"
        for byte in part
    )
