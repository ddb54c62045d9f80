"""Reads ATASCII however it was spelt: our text form, other tools' escapes, a web page's quotes."""

# ruff: noqa: SIM905 (tables of words read best as text)

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from a8kit import atascii
from a8kit.basic.listing.notation import BRACES, named_codes
from a8kit.basic.syntax.lexer import QUOTED, LineError
from a8kit.basic.syntax.source import LineText

Escapes = Literal["none", "braces", "backslash", "backtick"]
"""How a listing spells special characters. All but "none" read the magazines' braces too."""

MAX_LINE_LENGTH = 4096

_PRIVATE_USE = range(0xE000, 0xE100)
BLANKS = atascii.LOOK_ALIKES[ord(" ")]
_INVISIBLE = "\xad\u200b\u200e\u200f\u2060\ufe0e\ufe0f\ufeff"
_CODES = (
    {chr(code): code for code in range(0x80)}
    | {glyph: code for code, glyphs in atascii.LOOK_ALIKES.items() for glyph in glyphs}
    | atascii.CODES
    | {atascii.VISIBLE_BLANK: QUOTED + ord(" ")}
)
_NORMAL_VIDEO = {
    ord(char): code for char, code in _CODES.items() if char not in "\t\\`" and code < QUOTED
}
_INVERSE_VIDEO = {char: code | atascii.INVERSE for char, code in _NORMAL_VIDEO.items()}
_ONE_CODE_EACH = {*map(chr, _NORMAL_VIDEO), atascii.INVERSE_ON, atascii.INVERSE_OFF}
_QUOTE, _TAB, _BLANK = ord('"'), ord("\t"), ord(" ")
_KEPT_QUOTED = {code: QUOTED + code for code in (_QUOTE, _BLANK)}
"""The characters that keep the mark `QUOTED`: a quote and a blank, which could be misread."""
_NOT_PLAIN = re.compile(r"[^ -\[\]-_a-z]")
_BACKSLASH_ESCAPE = r"\\([0-9A-F]{2})|\\\\"
_BRACKETED = r'(?s)\["(.*?)"\]'
_REMARK = r"(?i:(?::|THEN) *+(?:REM|DATA|(?:RE?|DA?T?)?\.).*)"
_UNKNOWN_NAME = (
    "names no character of the Atari's: write the one that is meant, or use --escapes none if "
    "this is plain text"
)

# The names in basicParser's ["..."] strings.
CHARACTER_NAMES = {
    name: code
    for code, name in enumerate(
        """heart rbranch rline tlcorner lbranch blcorner udiag ddiag rtriangle brblock ltriangle
        trblock tlblock tline bline blblock clubs brcorner hline cross ball bbar lline bbranch
        tbranch lbar trcorner esc up down left right""".split()
    )
} | {
    "diamond": 0x60, "spade": 0x7B, "vline": 0x7C, "clr": 0x7D, "del": 0x7E, "ins": 0x7F,
    "tbar": 0x95, "rbar": 0x99, "eol": 0x9B, "bell": 0xFD,
}  # fmt: skip


class Doubt(NamedTuple):
    """A warning that the meaning of some text was guessed, with its row and offset."""

    row: int
    offset: int
    message: str


def to_codes(written: str, escapes: Escapes = "none") -> LineText:
    """Convert one line of Unicode text to ATASCII codes."""
    if not _NOT_PLAIN.search(written):
        return LineText(written, range(len(written) + 1))
    # basicParser's bracketed strings have names of their own.
    if escapes != "none" and re.search(BRACES, written) and '["' not in written:
        return _unit_by_unit(written, escapes, reads_braces=True)
    return _quickly(written) or _unit_by_unit(written, escapes)


def _quickly(written: str) -> LineText | None:
    """Convert a simple line in one pass, or give None if it needs `_unit_by_unit`.

    A simple line has plain characters, and either escapes such as {$9B} or paired marks of inverse
    video.
    """
    if not _ONE_CODE_EACH.issuperset(written):
        return None
    if atascii.INVERSE_ON not in written and atascii.INVERSE_OFF not in written:
        return _with_byte_escapes(written)
    if "{$" in written:
        return None
    text = ""
    offsets: list[int] = []
    position = 0
    for index, part in enumerate(written.split(atascii.INVERSE_ON)):
        runs = part.split(atascii.INVERSE_OFF)
        if len(runs) != (2 if index else 1):
            return None
        for run, table in zip(runs, (_INVERSE_VIDEO, _NORMAL_VIDEO)[-len(runs) :], strict=True):
            text += run.translate(table)
            offsets += range(position, position + len(run))
            position += len(run) + 1
    return LineText(text, [*offsets, len(written)])


def _with_byte_escapes(written: str) -> LineText:
    if "{$" not in written:
        return LineText(written.translate(_NORMAL_VIDEO), range(len(written) + 1))
    text, position = "", 0
    offsets: list[int] = []
    # Machine code in a string is a long run of these, so each run is decoded in one go.
    for run in re.finditer(f"(?:{atascii.BYTE_ESCAPE})+", written):
        text += written[position : run.start()].translate(_NORMAL_VIDEO)
        codes = bytes.fromhex(run[0].replace("{$", "").replace("}", ""))
        text += codes.decode("latin-1").translate(_KEPT_QUOTED)
        offsets += (*range(position, run.start()), *range(*run.span(), len("{$00}")))
        position = run.end()
    text += written[position:].translate(_NORMAL_VIDEO)
    return LineText(text, [*offsets, *range(position, len(written) + 1)])


def _unit_by_unit(written: str, escapes: Escapes, reads_braces: bool = False) -> LineText:
    codes: list[int] = []
    offsets = []
    video = 0
    in_string = False
    units = re.compile(f"(?s){atascii.BYTE_ESCAPE}|{'`?.' if escapes == 'backtick' else '.'}")
    position = 0
    while match := units.match(written, position):
        start, position = match.span()
        unit = match[0]
        if unit in _INVISIBLE:
            continue
        if unit == (atascii.INVERSE_OFF if video else atascii.INVERSE_ON):
            video ^= atascii.INVERSE
            continue
        if reads_braces and unit == "{" and (braces := re.compile(BRACES).match(written, start)):
            if named := named_codes(braces):
                codes += (QUOTED + code | video for code in named)
                offsets += [start] * len(named)
                position = braces.end()
                continue
            if in_string and braces[2].isupper():
                raise LineError(start, f"{braces[0]} {_UNKNOWN_NAME}")
        if match[1]:
            code = QUOTED + int(match[1], 16)
        elif unit == "\\" and in_string and escapes == "backslash":
            code, position = _backslash(written, start)
        else:
            code = _code(unit[-1], start) ^ (atascii.INVERSE if len(unit) == 2 else 0)
        code = _BLANK if code == _TAB and unit == "\t" and not in_string else code | video
        in_string ^= code == _QUOTE
        codes.append(code)
        offsets.append(start)
    if video:
        opened = written.rindex(atascii.INVERSE_ON)
        raise LineError(opened, f"{atascii.INVERSE_ON} has no {atascii.INVERSE_OFF} on this line")
    return LineText("".join(map(_character, codes)), [*offsets, len(written)])


def raw_to_codes(written: str) -> LineText:
    """Read a line of eight-bit text from the host, where code 9 may be a tab or a graphic."""
    if "\t" in written and written.replace("\t", "").isprintable() and written.isascii():
        runs = written.split('"')
        runs[::2] = (run.replace("\t", " ") for run in runs[::2])
        written = '"'.join(runs)
    return LineText(written, range(len(written) + 1))


def _character(code: int) -> str:
    return chr(code if code - QUOTED in _KEPT_QUOTED else code % QUOTED)


def _code(char: str, offset: int) -> int:
    if char in _CODES:
        return _CODES[char]
    if ord(char) in _PRIVATE_USE:
        return ord(char) - _PRIVATE_USE.start
    if char in (atascii.INVERSE_ON, atascii.INVERSE_OFF):
        raise LineError(offset, f"{char} is out of place: write inverse video as ⟦TEXT⟧")
    raise LineError(
        offset,
        f"the Atari has no character {char!r} (U+{ord(char):04X}): replace it, "
        "or use --encoding if the file is not Unicode text",
    )


def _backslash(written: str, start: int) -> tuple[int, int]:
    match = re.compile(_BACKSLASH_ESCAPE).match(written, start)
    if not match:
        return ord("\\"), start + 1
    return QUOTED + int(match[1] or "5C", 16), match.end()


def expand_bracketed_strings(line: LineText, start: int) -> LineText | None:
    """Replace basicParser's `["~inverse~{name}{3*name}"]`, if there is one at `start`.

    Those after it are replaced too, up to any REM or DATA.
    """
    if not re.compile(_BRACKETED).match(line.text, start):
        return None
    text, offsets = [line.text[:start]], list(line.offsets[:start])
    for piece in re.compile(f'{_BRACKETED}|"[^"]*"?|{_REMARK}|.').finditer(line.text, start):
        if piece[1] is None:
            text.append(piece[0])
            offsets += line.offsets[piece.start() : piece.end()]
        else:
            text.append(_bracketed_string(piece[1], piece.start(1)))
            offsets += [line.offsets[piece.start()]] * len(text[-1])
        if len(offsets) > MAX_LINE_LENGTH:
            raise LineError(start, "these strings are too long for one line (error 14)")
    return LineText("".join(text), [*offsets, line.offsets[-1]])


def _bracketed_string(written: str, start: int) -> str:
    content = ""
    video = 0
    for match in re.finditer(r"(?s)\{(?:([0-9]{1,3})\*)?([^{}]*)\}|.", written):
        if match[0] == "~":
            video ^= atascii.INVERSE
        elif match[2] is None:
            content += chr(ord(match[0]) % QUOTED ^ video)
        elif match[2] in CHARACTER_NAMES:
            content += chr(CHARACTER_NAMES[match[2]] ^ video) * int(match[1] or 1)
        else:
            raise LineError(start + match.start(), "basicParser has no character of this name")
    return '"' + content.replace('"', chr(QUOTED + _QUOTE)) + '"'


def guess_escapes(rows: dict[int, str]) -> tuple[Escapes, list[Doubt]]:
    """Decide what backslashes and backticks mean in these program lines, and say what is unsure."""
    rows = {row: text for row, text in rows.items() if _NOT_PLAIN.search(text)}
    if not any(mark in text for text in rows.values() for mark in "\\`\t{"):
        return "braces", []
    escapes: Escapes = "braces"
    doubts = []
    if found := list(_in_strings(rows, _BACKSLASH_ESCAPE)):
        # Nobody escapes a character that can be typed as it is.
        needed = [(row, match) for row, match in found if match[1] and _needs_escape(match[1])]
        escapes = "backslash" if needed else "braces"
        row, match = (needed or found)[0]
        reading = "basicParser's escape" if needed else "plain text"
        message = f"{match[0]} is read as {reading}: settle it with --escapes backslash or none"
        doubts.append(Doubt(row, match.start(), message))
    everything = "\n".join(rows.values())
    if "`" in everything and not re.search("[\ue000-\ue0ff]", everything):
        marks_inverse = escapes == "braces" and _backticks_mark_inverse(everything)
        escapes = "backtick" if marks_inverse else escapes
        row = next(row for row, text in rows.items() if "`" in text)
        reading = "the mark of an inverse character" if marks_inverse else "♦ (code 96)"
        message = f"` is read as {reading}: settle it with --escapes backtick or none"
        doubts.append(Doubt(row, rows[row].index("`"), message))
    for pattern, message in (
        ("\t", "a tab in a string is read as ▗ (code 9): write that, or ▶ for the Atari's TAB"),
        (r"\{[\d *]*+[A-Za-z][A-Za-z -]++\}", "this is read as plain text, between ♠ and ↰"),
    ):
        for row, match in _in_strings(rows, pattern):
            braces = re.fullmatch(BRACES, match[0])
            if not (braces and named_codes(braces)) or '["' in rows[row]:
                advice = "--escapes none says it is meant"
                doubts.append(Doubt(row, match.start(), f"{message}; {advice}"))
                break
    return escapes, doubts


def _needs_escape(digits: str) -> bool:
    return chr(int(digits, 16)) in '"`' or not "20" <= digits <= "7A"


def _backticks_mark_inverse(text: str) -> bool:
    """Whether a backtick marks inverse video, and is not code 96 (♦).

    Marks come before each of several letters in a row. And a file that has graphics characters
    would have ♦ itself where code 96 was meant.
    """
    if atascii.INVERSE_ON in text:
        return False
    has_graphics = any(char in atascii.CODES for char in set(text) if not char.isascii())
    return has_graphics or bool(re.search("`[A-Za-z0-9]`[A-Za-z0-9]", text))


def _in_strings(rows: dict[int, str], pattern: str) -> Iterator[tuple[int, re.Match[str]]]:
    wanted = re.compile(pattern)
    for row, text in rows.items():
        if wanted.search(text):
            for string in re.finditer(f'{_BRACKETED}|["“”][^"“”]*["“”]?', text):
                if string[1] is None:
                    yield from ((row, match) for match in wanted.finditer(text, *string.span()))
