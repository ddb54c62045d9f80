"""Turns a file's bytes into rows of text, and whole texts between ATASCII and the host's UTF-8.

Bytes are Unicode if they have a byte-order mark or are valid UTF-8. Any others are ATASCII, unless
the user names an encoding.
"""

import codecs
import re
from typing import NamedTuple

from a8kit import atascii
from a8kit.diagnostics import A8Error, Diagnostic, ProgramError, refusal, warning

ATASCII = "atascii"
# UTF-32 comes before UTF-16, since its little-endian mark starts with that one's.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_NEWLINE = "\r{0,2}\n"  # A file converted twice has CR CR LF.
_TEXT_LINE_END = f"(\n\r(?!\n)|{_NEWLINE}|[\r\x85\u2028\u2029])"
# CP/M's end-of-file mark, and what file transfers fill a last block with.
_END_OF_FILE, _PADDING = "\x1a", "\x1a\0"
_EOL = bytes([atascii.EOL])


class Document(NamedTuple):
    """A file as rows of text, with what it takes to write it back as it was."""

    rows: list[str]
    line_ends: list[str]
    codec: str
    is_raw: bool
    """Whether each character is an ATASCII code already, so that nothing in it is an escape."""
    warnings: tuple[Diagnostic, ...] = ()

    @property
    def is_atascii(self) -> bool:
        """Whether the file is ATASCII whose first line ends in EOL ($9B), as on the Atari."""
        return self.is_raw and self.line_ends[0].startswith("\x9b")

    @property
    def text(self) -> str:
        return "".join(map(str.__add__, self.rows, self.line_ends))


def decode(source: str | bytes, name: str, encoding: str | None = None) -> Document:
    """Split a file into rows. `encoding` is "atascii" or a Python codec."""
    if isinstance(source, str):
        return _split_text(source, "utf-8")
    codec = encoding or _codec_of(source)
    if codec.lower() == ATASCII:
        document = _split_raw(source.decode("latin-1"), "latin-1")
        if encoding or document.is_atascii:
            return document
        return document._replace(warnings=_doubt_about_high_bytes(document, name))
    if len(source) % 2:
        # An MS-DOS tool adds one byte of Ctrl-Z, even to UTF-16, whose characters take two.
        source = source.removesuffix(_END_OF_FILE.encode())
    try:
        return _split_text(source.decode(codec), codec)
    except UnicodeDecodeError as error:
        before = _split_text(source[: error.start].decode(codec, "replace") + "?", codec).rows
        message = f"byte {error.start:,} is not {codec} text: name the encoding with --encoding"
        column = len(before[-1])
        place = Diagnostic(name, len(before), column, message, "encoding", end_column=column + 1)
        raise ProgramError([place]) from error
    except (LookupError, ValueError) as error:
        raise refusal(name, f"cannot read it as {codec!r}: {error}", "encoding") from error


def decode_start(start: bytes) -> Document:
    """Split the start of a file into rows. It may end in the middle of a character."""
    codec = _codec_of(start, is_whole=False)
    if codec == ATASCII:
        return _split_raw(start.decode("latin-1"), "latin-1")
    return _split_text(start.decode(codec, "ignore"), codec)


def to_host_text(data: bytes) -> bytes:
    """Convert ATASCII text to UTF-8: each EOL becomes LF, and the rest as in `atascii.to_text`."""
    return "\n".join(map(atascii.to_text, data.split(_EOL))).encode()


def from_host_text(data: bytes, name: str) -> bytes:
    """Unicode text as ATASCII, which is the reverse of `to_host_text`."""
    document = decode(data, name)
    lines = []
    for number, row in enumerate(document.rows, 1):
        if document.is_atascii:
            raise A8Error("this is not UTF-8 text: it may be ATASCII already", f"{name}:{number}")
        if "\0" in row or (document.is_raw and not row.isascii()):
            raise A8Error("this is not UTF-8 text: save it as UTF-8", f"{name}:{number}")
        try:
            lines.append(atascii.from_text(row.lstrip("\ufeff").replace("\t", atascii.TAB_GLYPH)))
        except A8Error as error:
            raise A8Error(error.reason, f"{name}:{number}") from error
    return _EOL.join(lines)


def _codec_of(data: bytes, is_whole: bool = True) -> str:
    for mark, codec in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return codec
    try:
        codecs.utf_8_decode(data, "strict", is_whole)
    except UnicodeDecodeError:
        return ATASCII
    return ATASCII if _is_atascii_despite_utf8(data) else "utf-8"


def _is_atascii_despite_utf8(data: bytes) -> bool:
    """Whether bytes that are valid UTF-8 are ATASCII after all.

    A short ATASCII file whose lines end in inverse video can be valid UTF-8 by chance.
    """
    ends_in_glyph = data[-3:-2] == b"\xe2"  # Such as ␛, which is E2 90 9B.
    is_recoded = data.count(b"\xc2\x9b") > 1  # Some tool took ATASCII for Latin-1.
    return data.endswith(_EOL) and b"\n" not in data and not (ends_in_glyph or is_recoded)


def _split_text(text: str, codec: str) -> Document:
    if "\x9b" in text and max(text) <= "\xff":
        # An ATASCII file that some tool took for Latin-1.
        return _split_raw(text, codec)
    return _split(text, _TEXT_LINE_END, codec, is_raw=False)


def _split_raw(text: str, codec: str) -> Document:
    """Split ATASCII. Codes 0A and 0D are graphics characters, unless they are seen to end lines."""
    eols = len(re.findall("\x9b[\r\n]*(?:[ 0-9]|[A-Z][A-Z] |[\x1a\0]*\\Z)", text))
    if eols and eols >= len(re.findall("(?<![\x9b\r])\r?[\r\n] *+[0-9]++ ?[A-Za-z?]", text)):
        return _split(text, "(\x9b[\r\n]*)", codec, is_raw=True)
    return _split(text, f"({_NEWLINE}|\x9b)" if "\n" in text else "([\r\x9b])", codec, is_raw=True)


def _split(text: str, line_end: str, codec: str, is_raw: bool) -> Document:
    parts = re.split(line_end, text.rstrip(_PADDING))
    return Document(parts[::2], [*parts[1::2], ""], codec, is_raw)


def _doubt_about_high_bytes(document: Document, name: str) -> tuple[Diagnostic, ...]:
    """Warn if the bytes from 128 may not be inverse video.

    Eight-bit text with the host's line ends is most often ATASCII, but nothing proves that.
    """
    message = (
        "bytes from 128 are read as inverse video: settle it with --encoding atascii, "
        "or name the file's own encoding, as in --encoding cp1252"
    )
    for number, row in enumerate(document.rows, 1):
        if found := re.search("[\x80-\xff]", row):
            return (warning(name, number, found.end(), message, "ambiguous"),)
    return ()
