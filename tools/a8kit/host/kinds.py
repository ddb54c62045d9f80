"""The broad kinds of host file, told by content, so that an output replaces only its own kind."""

import os
import re
from enum import Enum

from a8kit.atascii import EOL
from a8kit.host.files import StrPath, read_start
from a8kit.host.spec import FileSpec


class Kind(Enum):
    DISK = "a disk image"
    PACKED = "an archive, a tape or a read-only image"
    PICTURE = "a picture"
    SOUND = "a sound"
    TOKENIZED = "a tokenized program"
    EXECUTABLE = "an executable"
    TEXT = "text"
    ATASCII = "ATASCII text"
    DATA = "binary data"
    LCOV = "an LCOV report"
    REPORT = "a web page that a8kit wrote"

    def may_replace(self, old: "Kind") -> bool:
        """ATASCII may hold any byte, so it can't be told for sure from either of its neighbours."""
        return self is old or {self, old} in ({Kind.ATASCII, Kind.TEXT}, {Kind.ATASCII, Kind.DATA})


_SAMPLE_SIZE = 4096
_PICTURE_SIGNATURES = (b"\x89PNG", b"GIF87a", b"GIF89a")
# The first bytes of ATR, gzip, ATX and DCM, and then of ZIP and CAS. They are only a first sieve.
_IMAGE_STARTS = (b"\x96\x02", b"\x1f\x8b", b"AT8X", b"\xf9", b"\xfa")
_BUNDLE_STARTS = (b"PK", b"FUJI")
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_OWN_PAGE = rb'(?is)<!doctype html>.{0,400}(<title>a8kit survey<|"generator" content="a8kit")'
_SMALLEST_XFD = 720 * 128
_NEVER_IN_TEXT = rb"[\x00-\x08\x0e-\x19\x1c-\x1f]"


def kind_of_file(path: StrPath) -> Kind:
    start = read_start(path, _SAMPLE_SIZE)
    if is_bundle_file(path):
        return Kind.PACKED
    if not is_image_file(path):
        return kind_of_data(start)
    from a8kit.disk.containers.opening import is_read_only_image

    return Kind.PACKED if is_read_only_image(start) else Kind.DISK


def kind_of_data(data: bytes) -> Kind:
    """Any kind but a disk: bytes that merely look like one have no right to replace a disk."""
    sample = data[:_SAMPLE_SIZE]
    if sample.startswith(_PICTURE_SIGNATURES):
        return Kind.PICTURE
    if sample.startswith(b"RIFF") and sample[8:].startswith(b"WAVE"):
        return Kind.SOUND
    if re.match(rb"(TN:.*\n)?SF:", sample):
        return Kind.LCOV
    if re.match(_OWN_PAGE, sample):
        return Kind.REPORT
    if _has_save_header(sample):
        return Kind.TOKENIZED
    if sample.startswith(b"\xff\xff"):
        return Kind.EXECUTABLE
    if sample.count(EOL) > sample.count(b"\n") and EOL in _not_utf8(sample):
        return Kind.ATASCII
    if sample.startswith(_UTF16_MARKS) or not re.search(_NEVER_IN_TEXT, sample):
        return Kind.TEXT
    return Kind.DATA


def is_image_file(path: StrPath) -> bool:
    """Tell by content if `path` names a disk: an image, or an archive that holds one.

    ARCHIVE.ZIP:GAME.ATR does, but a file on a disk, IMAGE:NAME, does not.
    """
    spec = FileSpec.parse(path)
    # Reading disks takes time to import, which a plain listing should not pay.
    if is_bundle_file(spec.path):
        from a8kit.host.disk_images import names_a_disk

        return names_a_disk(spec)
    if not os.path.isfile(path):
        return False
    # Only an XFD has no signature, and none is small.
    if not read_start(path, 4).startswith(_IMAGE_STARTS) and os.path.getsize(path) < _SMALLEST_XFD:
        return False
    from a8kit.disk import is_disk_image
    from a8kit.disk.image import IMAGE_LIMIT

    return is_disk_image(read_start(path, IMAGE_LIMIT))


def is_bundle_file(path: StrPath) -> bool:
    """Tell by content if `path` is a ZIP archive or a tape, which hold files but are no disks."""
    if not (os.path.isfile(path) and (start := read_start(path, 8)).startswith(_BUNDLE_STARTS)):
        return False
    from a8kit.disk.containers.signatures import is_archive_or_tape

    return is_archive_or_tape(start)


def _has_save_header(data: bytes) -> bool:
    """A SAVE file starts with a zero, and then six pointers that rise from 256 or more."""
    first, *pointers = (int.from_bytes(data[at : at + 2], "little") for at in range(0, 14, 2))
    return first == 0 and pointers[0] >= 0x100 and pointers == sorted(pointers)


def _not_utf8(data: bytes) -> bytes:
    """The bytes that are no part of a UTF-8 character."""
    escaped = re.findall("[\udc80-\udcff]", data.decode(errors="surrogateescape"))
    return "".join(escaped).encode(errors="surrogateescape")
