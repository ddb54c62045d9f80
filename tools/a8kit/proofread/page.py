"""Finds the listings on a page: the row that starts each line, and the rows below that."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from statistics import mode

from a8kit.basic.dialects import all_dialects
from a8kit.proofread.markup import FENCE, Row, as_code

# A line's code and number may have slips too. The number may even have no digit left, as in lO.
_DIGITS = str.maketrans("OoDQIl|!Ss$BZG", "00001111555826")
_DIGIT = "[0-9OoDQIl|!Ss$BZG]"
_ALL_LETTERS = "(?:(?<=[A-Z]{2} )|^)[Il|SBZG][OoD]{0,2}(?= [A-Z?])"
_NUMBER = rf"(?:(?=\S*[0-9]){_DIGIT}{{1,5}}(?=\s)|[0-9]{{1,5}}+|{_ALL_LETTERS})"
_CODE = rf"[A-Za-z]{{2}}|[A-Za-z0-9]{{2}}(?=\s++{_DIGIT}++\s)"
# These would be the middle of a wrapped statement, as in 100 THEN or 10,20.
_STATEMENT = r"(?!(?:THEN|TO|STEP|AND|OR)\b|[0-9]++(?:[^\w=($]|$))[\w?#$|.-].*"
_START = re.compile(
    rf"\s*+(?:(?P<code>{_CODE})\s++)?(?P<number>{_NUMBER})\s*+(?P<rest>{_STATEMENT}|)"
)
_LETTERS = str.maketrans("01l|5$8263", "OIIISSBZGB")
_ASSIGNMENT = r"[A-Z][A-Z0-9_]*+(?:\$?\(|\$? *=)|[A-Z]{0,5}\.|\?"
_PROSE = re.compile(r'[^"=:]*?\b[a-z]{2,}+,? [a-z]++,? [a-z]{2,}')
_FURNITURE = re.compile(
    r"(?i)\W*+(?:\d++\W*+$|page \d|continued|(?:listing|program) \d)|#++ [a-z]"
    r"|.*(?:\bANTIC\b|COMPUTE!|\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\w*+,? 19\d\d)"
)
_NEW_LISTING = re.compile(r"(?i)\W*+(?:listing|program) \d++(?!.*cont)")
_USUAL_WIDTHS = (32, 38, 40, 41, 43, 64, 80)
_MOST_ROWS = 10
"""How many rows below a line's first may be part of it. No line takes more, with a page's foot."""
_MANY_WRAPS = 15
"""Among so many wrapped rows, one would start with a blank unless the page had lost them."""


@dataclass
class PrintedLine:
    """A numbered line's first row, and the rows between that and the next line's."""

    row: Row
    code: str
    number: int
    text: str
    """The first row from the line's number on."""
    looks_like_basic: bool
    below: list[Row] = field(default_factory=list)


@dataclass(frozen=True)
class Column:
    """How a listing's long lines were wrapped."""

    first_width: int | None
    """The length of a full first row, or None if lines were broken between words."""
    later_width: int | None
    widest: int
    indent: int
    """How far a wrapped row is set in."""
    loses_blanks: bool
    """Whether the layout can't tell how many blanks there were at a wrap."""


def is_furniture(text: str) -> bool:
    """Whether a row looks like a page number, a heading or prose."""
    return bool(_FURNITURE.match(text) or _PROSE.match(text))


def may_be_basic(text: str) -> bool:
    """Whether a row has a number and then a statement, whatever stands before them."""
    return bool(re.search(r'[0-9] +(?:[A-Z]{2,}|\?).*[=:;,("0-9]', text)) and not is_furniture(text)


def find_listings(rows: list[Row]) -> list[list[PrintedLine]]:
    """Sort the rows of a page into listings. A listing ends where the numbers start again."""
    lines = _lines(rows)
    listings: list[list[PrintedLine]] = []
    for index, line in enumerate(lines):
        if not listings or _starts_listing(lines[index : index + 2], listings[-1]):
            listings.append([])
        listings[-1].append(line)
    for listing in listings:
        _close_up(listing)
    for line in lines:
        end = next((at for at, it in enumerate(line.below) if FENCE.match(it.text)), _MOST_ROWS)
        del line.below[min(end, _MOST_ROWS) :]
    return listings


def column_of(lines: list[PrintedLine]) -> Column:
    """Measure the column, from the rows that another follows at once."""
    runs = [[line.row.text, *_run_below(line)] for line in lines]
    first = _full_width([len(run[0]) for run in runs if len(run) > 1])
    later = _full_width([len(text) for run in runs for text in run[1:-1]])
    indents = [len(text) - len(text.lstrip()) for run in runs for text in run[1:]]
    margin = mode(len(line.row.text) - len(line.row.text.lstrip()) for line in lines)
    text_start = mode(len(line.row.text) - len(line.text) for line in lines)
    indent = mode(sorted(indents) or [margin])
    # In a short listing, the only wrapped rows may each start with a blank of their own.
    if first and indents.count(indent) < (_MANY_WRAPS if indent == text_start + 1 else 3):
        indent = text_start if indent >= text_start else min(indent, margin)
    keeps_blanks = len(indents) < _MANY_WRAPS or max(indents) > indent
    # A column is 40 wide at most, so a wider first row has its code in the margin.
    later = first and (later or first - (text_start - indent if first > 40 else 0))
    widest = max(len(run[0]) for run in runs)
    return Column(first, later, widest, indent, not (first and keeps_blanks))


def _close_up(listing: list[PrintedLine]) -> None:
    """Take the empty rows out of a listing that has one after each row."""
    if all(line.below and not line.below[0].text for line in listing[:-1]):
        for line in listing:
            pairs = pairwise([line.row, *line.below])
            line.below = [row for above, row in pairs if row.text or not above.text]


def _run_below(line: PrintedLine) -> list[str]:
    texts = (row.text for row in line.below)
    return list(takewhile(lambda it: it and (not is_furniture(it) or it[-1].isdigit()), texts))


def _full_width(lengths: list[int]) -> int | None:
    """The width at which rows were cut, if most of them have the same."""
    counts = Counter(lengths)
    width = max(counts, key=lambda length: (counts[length], length), default=0)
    is_common = 2 * counts[width] >= len(lengths) and counts[width] >= counts[width + 1]
    return width if is_common and (counts[width] > 2 or width in _USUAL_WIDTHS) else None


def _lines(rows: list[Row]) -> list[PrintedLine]:
    """Decide which rows start lines. The rest of a wrapped line may begin with a number too."""
    starts, has_codes = _possible_starts(rows)
    likely = [it for it in starts if it and it.looks_like_basic and (it.code or not has_codes)]
    lengths = sorted((len(it.row.text) for it in likely if len(it.row.text) > 30), reverse=True)
    width = mode(lengths or [0])
    lines: list[PrintedLine] = []
    above = ""
    upcoming = likely[::-1]
    for row, start in zip(rows, starts, strict=True):
        if upcoming and start is upcoming[-1]:
            upcoming.pop()
        following = upcoming[-1].number if upcoming else 0
        may_be_rest = bool(lines) and abs(len(above) - width) <= 3
        if start and _is_start(start, lines, following, may_be_rest, has_codes):
            lines.append(start)
        elif lines:
            lines[-1].below.append(row)
        above = row.text
    return lines


def _is_start(
    start: PrintedLine, lines: list[PrintedLine], following: int, may_be_rest: bool, has_codes: bool
) -> bool:
    """`following` is the number of the next likely line. `may_be_rest` is after a full row."""
    last = lines[-1].number if lines else -1
    is_in_order = last < start.number and not last < following <= start.number
    if start.looks_like_basic:
        return bool(start.code) or not may_be_rest or (is_in_order and not has_codes)
    if not is_in_order or _PROSE.match(start.row.text):
        return False
    if start.text.isdigit():
        return has_codes and not may_be_rest
    is_inside = bool(lines) and last < following and len(lines[-1].below) < _MOST_ROWS
    return bool(start.code) or (is_inside and not may_be_rest and not is_furniture(start.row.text))


def _possible_starts(rows: list[Row]) -> tuple[list[PrintedLine | None], bool]:
    """Read each row as the start of a line, if it can be, and tell whether most have codes."""
    words = {row.name for it in all_dialects() for row in it.statements.values() if row.name}
    statement = re.compile("|".join([*map(re.escape, sorted(words)), _ASSIGNMENT]))
    starts = [_as_start(row, statement) for row in rows]
    coded = [bool(it.code) for it in starts if it and it.looks_like_basic]
    if 2 * sum(coded) > len(coded):
        return starts, True
    # Here, what looks like a misread code is more likely a word or a number.
    kept = [it if it and it.code in ("", it.row.text.split()[0]) else None for it in starts]
    return kept, False


def _as_start(row: Row, statement: re.Pattern[str]) -> PrintedLine | None:
    found = _START.fullmatch(row.text)
    if not found:
        return None
    number, rest = found["number"], found["rest"]
    # Where lines are broken between words, a long one may start on the row below its number.
    if not (rest or (found["code"] or "").isupper()):
        return None
    if not (re.search("[0-9]", number) or found["code"] or rest.startswith("REM")):
        return None
    is_basic = any(statement.match(it.upper()) for it in (rest, rest.translate(_LETTERS)))
    is_prose = _PROSE.match(rest) and not re.match(r"(?i)(?:REM|DATA)\b", rest)
    text = row.text[found.start("number") :]
    code = as_code(found["code"] or "")
    return PrintedLine(row, code, int(number.translate(_DIGITS)), text, is_basic and not is_prose)


def _starts_listing(lines: list[PrintedLine], listing: list[PrintedLine]) -> bool:
    """Whether a line, given with the next, starts another listing. One slipped number doesn't."""
    between = listing[-1].below
    if any(_NEW_LISTING.match(row.text) for row in between):
        return True
    goes_back = max(line.number for line in lines) <= listing[-1].number
    goes_back = goes_back or lines[0].number <= listing[0].number < listing[-1].number
    is_apart = any(
        not row.text or FENCE.match(row.text) or is_furniture(row.text) for row in between
    )
    is_below_all = all(lines[0].number <= line.number for line in listing[-2:])
    return goes_back and is_below_all and (is_apart or lines[0].number == listing[0].number)
