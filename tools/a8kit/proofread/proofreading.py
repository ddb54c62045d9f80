"""Proofreads a page: decides what each line of its listing is, and how sure that is."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from a8kit.basic.analysis.symbols import Symbols
from a8kit.basic.dialects import DEFAULT, Dialect, all_dialects, dialect_named
from a8kit.basic.listing.checksums import TYPO_II, Checksum, likeliest_checksum
from a8kit.basic.listing.lister import EDITOR_LINE_LENGTH
from a8kit.basic.listing.reader import read_listing
from a8kit.basic.listing.rows import Rows, decode_listing
from a8kit.basic.reading import NOTE_PREFIX
from a8kit.basic.source_map import syntax_tree
from a8kit.diagnostics import Diagnostic, ProgramError, counted, file_warning, refusal, warning
from a8kit.proofread.joining import (
    ROW_LEFT_OUT,
    Candidate,
    candidates,
    text_places,
    with_other_blanks,
)
from a8kit.proofread.markup import FENCE, Row, visible_rows
from a8kit.proofread.mending import Found, Mender, Parsed, Refused, parse
from a8kit.proofread.page import PrintedLine, column_of, find_listings, is_furniture, may_be_basic
from a8kit.proofread.run_ons import parted
from a8kit.proofread.slips import (
    GARBLED,
    WORD,
    is_doubtful,
    look_alikes,
    may_be_slip,
    oddity_of_word,
    with_data_as_numbers,
)
from a8kit.text import Document

Status = Literal["verified", "repaired", "unverified"]
CodeTable = Mapping[int, Collection[str]]

_MOST_SUGGESTIONS = 3
_ITEMS_SHOWN = 10
_SAMPLE = 50
_PAGE_NUMBER = re.compile(r" *[1-9]\d{1,2}")
_NO_LISTING = "there is no listing in it: no row is a numbered line of BASIC"
_STRAY = "this row was dropped, but looks like BASIC: mend its code and number, or delete it"


@dataclass(frozen=True)
class ProofreadLine:
    """One line of the listing, and how far it can be trusted."""

    number: int
    text: str
    """The line as `list` spells it, or as it was printed if BASIC refuses it."""
    status: Status
    printed: str
    code: str
    """The code that stands in front of it on the page, if any."""
    rows: tuple[int, ...]
    """The lines of the file that it was printed on."""
    mends: tuple[str, ...] = ()
    doubt: str = ""
    """Why it should be looked at. Having no code is not reason enough."""
    suggestions: tuple[str, ...] = ()
    """What else it may have been."""


@dataclass(frozen=True)
class Proofreading:
    """A page's listing, and what was left out of it."""

    lines: list[ProofreadLine]
    is_proved: bool
    """Whether every line fits its code, and nothing that looks like BASIC was dropped."""
    checksum: Checksum | None
    dialect: Dialect
    dropped: list[Row]
    warnings: list[Diagnostic]

    @property
    def listing(self) -> str:
        rows = [line.text for line in sorted(self.lines, key=lambda line: line.number)]
        rows += [] if self.dialect is DEFAULT else [f"{NOTE_PREFIX}dialect: {self.dialect.name}"]
        return "".join(row + "\n" for row in rows)


def proofread(
    document: Document,
    name: str,
    table: CodeTable | None = None,
    which: int | None = None,
    dialect: str | None = None,
) -> Proofreading:
    """Proofread one listing of a page: the longest, or number `which`, counting from 1."""
    rows = [part for row in visible_rows(document) for part in parted(row)]
    found = find_listings(rows)
    # A very short listing may have a slip in every line.
    listings = [it for it in found if _is_basic(it)] or [it for it in found if len(it) <= 3]
    if not listings:
        raise refusal(name, _NO_LISTING, "no-listing")
    if which and which > len(listings):
        raise refusal(name, f"it has only {counted(len(listings), 'listing')}", "no-listing")
    printed = listings[which - 1] if which else max(listings, key=len)
    reader = _Proofreader(printed, table or {}, dialect)
    lines = reader.lines()
    if all(isinstance(parse(line.text, reader.dialect), Refused) for line in lines):
        raise refusal(name, _NO_LISTING, "no-listing")
    messages = reader.warnings
    if len(listings) > 1 and not which:
        messages.append(_choice_among(listings, printed))
    if missing := sorted(set(table or ()) - {line.number for line in lines}):
        numbers = _first_few(list(map(str, missing)))
        messages.append(f"the table has {counted(len(missing), 'line')} that it lacks: {numbers}")
    dropped = [it for it in rows if it.text and it not in reader.used and not FENCE.match(it.text)]
    inside = range(lines[0].rows[0] - 1, lines[-1].rows[-1] + 2)
    strays = [it for it in dropped if it.line in inside and may_be_basic(it.text)]
    warnings = [
        *document.warnings,
        *(file_warning(name, message, "proofread") for message in messages),
        *(warning(name, row.line, 0, _STRAY, "stray-row") for row in strays),
    ]
    is_proved = not strays and all(line.status != "unverified" for line in lines)
    return Proofreading(lines, is_proved, reader.checksum, reader.dialect, dropped, warnings)


def _choice_among(listings: list[list[PrintedLine]], chosen: list[PrintedLine]) -> str:
    places = [
        f"{number} at line {listing[0].row.line} ({counted(len(listing), 'line')})"
        for number, listing in enumerate(listings, 1)
    ]
    return (
        f"it has {len(listings)} listings: {_first_few(places)}. "
        f"This is {listings.index(chosen) + 1}, the longest; --listing N takes another"
    )


def _first_few(items: list[str]) -> str:
    return ", ".join(items[:_ITEMS_SHOWN]) + ("..." if len(items) > _ITEMS_SHOWN else "")


class _Proofreader:
    """Judges the lines of one listing."""

    def __init__(self, printed: list[PrintedLine], table: CodeTable, dialect: str | None) -> None:
        self.printed = printed
        self.column = column_of(printed)
        self.plain = [next(candidates(line, self.column)) for line in printed]
        self.dialect = dialect_named(dialect) if dialect else _dialect_of(self.plain)
        self.codes = [[it.code] if it.code else table.get(it.number, ()) for it in printed]
        self.parsed = [parse(it.text, self.dialect) for it in self.plain]
        self.used: set[Row] = set()
        self.warnings: list[str] = []
        self.checksum = self._checksum()
        self.mender = Mender(self.dialect, self._known_words())

    def lines(self) -> list[ProofreadLine]:
        lines = list(map(self._judge, range(len(self.printed))))
        counts = Counter(line.number for line in lines)
        for index, line in enumerate(lines):
            around = [it.number for it in lines[max(index - 1, 0) : index + 2]]
            if counts[line.number] > 1:
                lines[index] = _doubted(line, "the page has two lines with this number")
            elif line.status == "unverified" and around != sorted(around) and not line.doubt:
                lines[index] = _doubted(line, "the numbers are out of order here")
        return lines

    def _checksum(self) -> Checksum | None:
        pairs = zip(self.parsed, self.codes, strict=True)
        coded = [(it.listed, codes) for it, codes in pairs if codes and isinstance(it, Parsed)]
        if not any(self.codes):
            self.warnings.append(
                "it has no codes, so only the grammar could be checked: "
                "if they are in a table apart, name it with --codes"
            )
            return None
        checksum = likeliest_checksum(coded)
        fitting = sum(checksum.code(it) in codes for it, codes in coded)
        if len(coded) >= 10 and fitting < len(coded) / 10:
            self.warnings.append(
                "its codes are neither TYPO II's nor the Proofreader's, "
                "so only the grammar could be checked"
            )
            return None
        return checksum

    def _fits(self, index: int, candidate: Candidate) -> bool:
        parsed = parse(candidate.text, self.dialect)
        if not self.checksum or isinstance(parsed, Refused):
            return False
        return self.checksum.code(parsed.listed) in self.codes[index]

    def _known_words(self) -> set[str]:
        """The keywords, the words of verified lines, and those that several other lines share."""
        known = {row.name for row in self.dialect.statements.values()}
        known.update(*(WORD.findall(row.spelling) for row in self.dialect.operators.values()))
        counts: Counter[str] = Counter()
        assigned: set[str] = set()
        for index, (plain, parsed) in enumerate(zip(self.plain, self.parsed, strict=True)):
            words = set(WORD.findall(plain.text))
            if self._fits(index, plain):
                known |= words
            elif isinstance(parsed, Parsed):
                counts.update(words)
                assigned.update(Symbols(syntax_tree(parsed.program)).writers)
            else:
                counts.update(it for it in words if oddity_of_word(it) < GARBLED)

        def is_sound(word: str) -> bool:
            """The same slip may be made twice, so a word that may be one must be a variable too."""
            rivals = look_alikes(word)
            is_rarer = any(counts[it] > counts[word] for it in rivals)
            is_set = word.upper() in assigned or (
                oddity_of_word(word) < GARBLED and bool(rivals & assigned)
            )
            return (is_set or not may_be_slip(word)) and not is_rarer

        shared = (it for it, count in counts.items() if count > 1 or it in assigned)
        return known | {
            it for it in shared if is_sound(it) and (counts[it] > 1 or oddity_of_word(it) < GARBLED)
        }

    def _judge(self, index: int) -> ProofreadLine:
        plain, parsed, codes = self.plain[index], self.parsed[index], self.codes[index]
        if self._fits(index, plain):
            return self._proved(index, plain)
        starts = list(candidates(self.printed[index], self.column))
        for spelling in starts:
            if spelling.rows == plain.rows and not spelling.changes and self._fits(index, spelling):
                return self._proved(index, spelling)
        doubt = ""
        suggested: list[Candidate] = []
        if self.checksum and codes:
            suggested, is_sure = self.mender.by_code(starts, self.checksum, codes)
            if is_sure:
                return self._proved(index, suggested[0])
            doubt = f"it doesn't fit its code, {' or '.join(sorted(codes))}"
        elif self.checksum:
            doubt = "it has no code"
        found = self._by_grammar(starts, parsed)
        doubt = doubt or self._doubt_of_rows(index, starts)
        if found.is_sure and not suggested:
            return self._line(index, with_data_as_numbers(found.candidates[0]), "unverified", doubt)
        if isinstance(parsed, Refused):
            doubt = parsed.reason
        elif found.candidates and not doubt:
            doubt = f"{' or '.join(self._doubtful_words(plain))} may be a slip"
        line = self._line(index, plain, "unverified", doubt)
        others = (parse(it.text, self.dialect) for it in suggested or found.candidates)
        texts = tuple(it.text for it in others if isinstance(it, Parsed))
        return replace(line, suggestions=texts[:_MOST_SUGGESTIONS])

    def _by_grammar(self, starts: list[Candidate], parsed: Parsed | Refused) -> Found:
        """Mend a line that BASIC refuses, or that has a garbled name. Other oddities are doubts."""
        if isinstance(parsed, Refused):
            # Dropping a row mends nearly any line, and only a code can show that it is right.
            whole = [it for it in starts if it.cost <= 1 and ROW_LEFT_OUT not in it.changes]
            return self.mender.by_grammar(whole)
        plain = starts[0]
        if with_data_as_numbers(plain).changes:
            return Found([plain], True)
        if not (odd := self._doubtful_words(plain)):
            return Found([], False)
        likeliest, is_sure = self.mender.by_grammar([plain])
        mended = [it for it in likeliest if it.changes]
        return Found(mended, is_sure and bool(mended) and GARBLED in map(oddity_of_word, odd))

    def _doubtful_words(self, line: Candidate) -> list[str]:
        text = text_places(line.text)
        words = (it[0] for it in WORD.finditer(line.text) if it.start() not in text)
        return [it for it in dict.fromkeys(words) if is_doubtful(it, self.mender.known)]

    def _doubt_of_rows(self, index: int, starts: list[Candidate]) -> str:
        """Name a row that BASIC would take the line both with and without."""
        plain = self.plain[index]
        for other in starts:
            taken = [it for it in plain.rows if it not in other.rows]
            added = [it for it in other.rows if it not in plain.rows]
            if not (taken or added) or isinstance(parse(other.text, self.dialect), Refused):
                continue
            if taken and _PAGE_NUMBER.fullmatch(taken[0].text):
                return f"the row {taken[0].text.strip()!r} may be a page number"
            if not taken and not is_furniture(added[0].text) and "," in added[0].text:
                return f"the row {added[0].text.strip()!r} was dropped, but may be part of it"
        return ""

    def _proved(self, index: int, candidate: Candidate) -> ProofreadLine:
        """A line that fits its code, which proves all of it but for what that code can't see."""
        parsed = parse(candidate.text, self.dialect)
        assert self.checksum
        assert isinstance(parsed, Parsed)
        line = self._line(index, candidate, "repaired" if candidate.changes else "verified")
        if self.checksum is TYPO_II and len(parsed.listed.rstrip(b" ")) > EDITOR_LINE_LENGTH:
            return _doubted(line, f"TYPO II covers only its first {EDITOR_LINE_LENGTH} characters")
        if not self.checksum.counts_blanks and self._may_lack_blanks(index, candidate, parsed):
            return _doubted(line, "blanks may be lost at its wrap, and its code doesn't count them")
        return line

    def _may_lack_blanks(self, index: int, candidate: Candidate, parsed: Parsed) -> bool:
        if not self.column.loses_blanks or b"DATA" in parsed.listed:
            return False
        texts = with_other_blanks(self.printed[index], candidate.rows, self.column)
        others = (parse(text, self.dialect) for text, _ in texts)
        return any(isinstance(it, Parsed) and len(it.listed) > len(parsed.listed) for it in others)

    def _line(self, index: int, found: Candidate, status: Status, doubt: str = "") -> ProofreadLine:
        self.used.update(found.rows)
        parsed, printed = parse(found.text, self.dialect), self.printed[index]
        return ProofreadLine(
            number=parsed.program.lines[0].number if isinstance(parsed, Parsed) else printed.number,
            text=parsed.text if isinstance(parsed, Parsed) else found.text,
            status=status,
            printed=self.plain[index].text,
            code=printed.code,
            rows=tuple(row.line for row in found.rows),
            mends=found.changes,
            doubt=doubt,
        )


def _is_basic(listing: list[PrintedLine]) -> bool:
    """Whether numbered rows are BASIC, and not assembly language or the steps of an article."""
    column = column_of(listing)
    texts = [next(candidates(line, column)).text for line in listing[:_SAMPLE]]
    # A statement that starts with a dot is a remark to BASIC, and more often a directive.
    texts = [text for text in texts if not re.match(r"\d+ *\.", text)]
    dialects = (it for it in all_dialects() if not it.is_list_only)
    counts = (sum(isinstance(parse(text, it), Parsed) for text in texts) for it in dialects)
    return all(line.code for line in listing) or any(3 * count > len(texts) for count in counts)


def _doubted(line: ProofreadLine, doubt: str) -> ProofreadLine:
    return replace(line, status="unverified", doubt=doubt)


def _dialect_of(lines: list[Candidate]) -> Dialect:
    with suppress(ProgramError):
        document = decode_listing("\n".join(line.text for line in lines), "")
        return read_listing(Rows(document, "", "braces")).dialect
    return DEFAULT
