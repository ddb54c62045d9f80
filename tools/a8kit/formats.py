"""Tells what a file is from its content. Nothing else in a8kit guesses at that."""

import re
import zlib
from collections.abc import Callable
from enum import Enum

from a8kit import atascii
from a8kit.text import Document, decode_start


class Format(Enum):
    """What a file can be. Each value is the word that `disk ls` uses."""

    EMPTY = "empty"
    DISK = "disk image"
    """An ATR or an XFD, gzipped or not."""
    READ_ONLY_DISK = "DCM or ATX image"
    ZIP = "ZIP archive"
    TAPE = "tape"
    TOKENIZED = "tokenized BASIC"
    EXECUTABLE = "executable"
    CARTRIDGE = "cartridge"
    SPARTA_EXECUTABLE = "SpartaDOS X executable"
    MAC65 = "MAC/65 source"
    ARC = "ARC archive"
    KOALA = "Koala picture"
    GIF = "GIF picture"
    PNG = "PNG picture"
    SCREEN = "picture"
    FONT = "font"
    WAV = "sound"
    LCOV = "LCOV report"
    REPORT = "a8kit report"
    LISTING = "BASIC listing"
    ASSEMBLY = "assembly listing"
    TEXT = "text"
    DATA = "data"


DISKS = (Format.DISK, Format.READ_ONLY_DISK)
VOLUMES = (*DISKS, Format.ZIP, Format.TAPE)
"""The formats that hold files."""
PROGRAMS = (Format.TOKENIZED, Format.LISTING)
TEXTS = (Format.LISTING, Format.ASSEMBLY, Format.TEXT)

ATR_MAGIC, ATR_HEADER_SIZE = b"\x96\x02", 16
ATR_WRITE_PROTECT = 15
"""The byte of an ATR's header whose lowest bit says that the disk is write-protected."""
STANDARD_DISK_SIZES = {92_160: 128, 133_120: 128, 183_936: 256, 184_320: 256}
"""The sector size of each standard density, by the bytes in all its sectors."""
ATX_MAGIC = b"AT8X"
DCM_TYPES = (0xF9, 0xFA)
"""DiskComm's first byte: an archive in several files, and one in a single file."""
GZIP_MAGIC = b"\x1f\x8b\x08"
GZIP_WINDOW = 31
"""zlib's largest window, 15, and 16 more to ask for gzip's header."""
EXECUTABLE_MAGIC = b"\xff\xff"
CAR_MAGIC = b"CART"
BARE_CARTRIDGE_SIZES = (0x2000, 0x4000)

# The first bytes of each format that has a signature.
_CONTAINER_SIGNATURES = {
    # An ordinary archive, an empty one, and one that PKZIP was ready to spread over several disks.
    Format.ZIP: rb"PK\x03\x04|PK\x05\x06|PK00PK\x03\x04",
    # A tape's first chunk has a length of two bytes, and no text holds a zero.
    Format.TAPE: rb"(?s)FUJI.{0,3}\0",
    Format.CARTRIDGE: CAR_MAGIC + rb"\0\0",
}
_SIGNATURES = {
    Format.SPARTA_EXECUTABLE: rb"[\xfa\xfe]\xff",
    Format.MAC65: rb"\xfe\xfe",
    Format.ARC: rb"\x1a[\x01-\x09][ -~]{1,12}\0",
    Format.KOALA: rb"\xff\x80\xc9\xc7",
    Format.GIF: rb"GIF8",
    Format.PNG: rb"\x89PNG",
    Format.WAV: rb"(?s)RIFF....WAVE",
    Format.LCOV: rb"(TN:.*\n)?SF:",
    Format.REPORT: rb'(?is)<!doctype.{0,400}(<title>a8kit survey<|"generator" content="a8kit")',
}
_TEXT_SAMPLE = 4096
# A magazine's listing may have a checksum of two letters before each number.
_NUMBERED_ROW = re.compile(r"(?:[A-Z]{2} )?(?:[1-9]\d{0,4}|0(?!x)) *(?:[A-Za-z?#]|--)")
_ASSEMBLY_ROW = re.compile(r"\d+ +(;|\*=|(\w+ +)?(LD[AXY]|ST[AXY]|JSR|JMP|RTS|\.[A-Z]{3,})\b)")
_NEVER_IN_TEXT = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_FONT_SIZE = 1024
_SCREEN_SIZES = range(7680, 7690)
"""The sizes of a picture file: a whole high-resolution screen, and perhaps its colours."""


def identify(data: bytes, size: int | None = None) -> Format:
    """The format of a file. `size` is that of the whole file, if `data` is only its start."""
    size = len(data) if size is None else size
    if not data:
        return Format.EMPTY
    return (
        _matching(_CONTAINER_SIGNATURES, data)
        or _disk_format(data, size)
        or _code_format(data, size)
        or _text_format(data, size)
        or _matching(_SIGNATURES, data)
        or _format_by_size(data, size)
    )


def identify_by_start(read_start: Callable[[int], bytes], size: int) -> Format:
    """The format of a file of this size, reading no more of it than that takes."""
    start = read_start(max(BARE_CARTRIDGE_SIZES))
    if start.startswith(GZIP_MAGIC) or _has_disk_size(size):
        start = read_start(2 * max(STANDARD_DISK_SIZES))
    return identify(start, size)


def is_atascii_text(data: bytes) -> bool:
    """Whether the bytes are ATASCII text: not Unicode, and with more EOLs ($9B) than LFs."""
    sample = data[:_TEXT_SAMPLE]
    return sample.count(atascii.EOL) > sample.count(b"\n") and decode_start(sample).is_raw


def is_dcm(data: bytes) -> bool:
    """Whether the bytes start with a valid DCM header.

    The type byte alone is weak evidence, so the first five bytes must make sense together.
    """
    if len(data) < 5:
        return False
    density, pass_number, coding = data[1] >> 5 & 3, data[1] & 0x1F, data[4] & 0x7F
    # A file that doesn't start with pass 1 can only be a later part of an archive.
    is_in_order = pass_number == 1 or (data[0] == DCM_TYPES[0] and pass_number > 1)
    return data[0] in DCM_TYPES and is_in_order and density < 3 and 0x41 <= coding <= 0x47


def word(data: bytes | bytearray, offset: int) -> int:
    """The 16-bit little-endian number at `offset`."""
    return int.from_bytes(data[offset : offset + 2], "little")


def word_bytes(value: int) -> bytes:
    return value.to_bytes(2, "little")


def _matching(signatures: dict[Format, bytes], data: bytes) -> Format | None:
    return next((format for format, it in signatures.items() if re.match(it, data)), None)


def _disk_format(data: bytes, size: int) -> Format | None:
    if data.startswith(GZIP_MAGIC):
        try:
            longest = max(STANDARD_DISK_SIZES) + ATR_HEADER_SIZE + 1
            data = zlib.decompressobj(GZIP_WINDOW).decompress(data, longest)
        except zlib.error:
            return None
        size = len(data)
    if data.startswith(ATX_MAGIC) or is_dcm(data):
        return Format.READ_ONLY_DISK
    # A listing may happen to have a disk's size, but not a disk's runs of zeros.
    is_disk = data.startswith(ATR_MAGIC) or (_has_disk_size(size) and bytes(16) in data)
    return Format.DISK if is_disk else None


def _has_disk_size(size: int) -> bool:
    """Whether `size` is that of a standard XFD or ATR. An ATR's header may be corrupt."""
    return size in STANDARD_DISK_SIZES or size - ATR_HEADER_SIZE in STANDARD_DISK_SIZES


def _code_format(data: bytes, size: int) -> Format | None:
    if _has_save_header(data):
        return Format.TOKENIZED
    if data.startswith(EXECUTABLE_MAGIC):
        return Format.EXECUTABLE
    return Format.CARTRIDGE if size == len(data) and _is_bare_cartridge(data) else None


def _has_save_header(data: bytes) -> bool:
    """Whether the bytes start as a SAVE file does.

    A SAVE file starts with a zero, and then six pointers that rise from 256 or more.

    LOAD ignores two of them, which packers and list protection spoil.
    """
    first, names, names_end, values, code, _current, end = (word(data, 2 * n) for n in range(7))
    has_whole_tables = names <= names_end < values or (code - values) % 8 == 0
    return first == 0 and 0x100 <= names <= values <= code <= end and has_whole_tables


def _is_bare_cartridge(data: bytes) -> bool:
    """Whether the bytes are a cartridge's ROM with no header.

    A ROM is known by its size, and by the six bytes at its end that the OS reads.
    """
    if len(data) not in BARE_CARTRIDGE_SIZES:
        return False
    start_page, absent, flags, _, init_page = data[-5:]
    is_diagnostic = flags & 0x80
    first_page = 0xC0 - (len(data) >> 8)
    return not absent and first_page <= (init_page if is_diagnostic else start_page) < 0xC0


def _text_format(data: bytes, size: int) -> Format | None:
    document = decode_start(data[:_TEXT_SAMPLE])
    rows = (row.strip("\ufeff \t") for row in document.rows)
    code = [row for row in rows if row and not row.startswith((";", "#"))]
    numbered = [row for row in code if _NUMBERED_ROW.match(row)]
    is_plain = _is_plain_text(document)
    if 4 * sum(bool(_ASSEMBLY_ROW.match(row)) for row in code) > len(code):
        return Format.ASSEMBLY
    if 2 * len(numbered) > len(code) and (is_plain or len(document.rows) > 1):
        return Format.LISTING
    if is_plain and _format_by_size(data, size) is not Format.FONT:
        # UTF-16 starts as one of the binary formats does, and our own reports are text too.
        return (_matching(_SIGNATURES, data) if document.codec == "utf-8" else None) or Format.TEXT
    return None


def _is_plain_text(document: Document) -> bool:
    """Whether a document looks like text.

    It must have host line ends and no stray control codes, or be over 90% printable ASCII.
    """
    text = document.text
    has_host_lines = not document.is_raw or ("\n" in text and "\x9b" not in text)
    if text and has_host_lines and not _NEVER_IN_TEXT.search(text):
        return True
    return 10 * len(re.sub("[ -~\t\n\r\x9b]+", "", text)) < len(text)


def _format_by_size(data: bytes, size: int) -> Format:
    if size == _FONT_SIZE and not any(data[:8]) and any(data[8:16]):
        return Format.FONT
    return Format.SCREEN if size in _SCREEN_SIZES else Format.DATA
