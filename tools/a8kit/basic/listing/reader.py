"""Turns a listing into a program, or else says what kind of file it is."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from math import inf

from a8kit.basic import tokens
from a8kit.basic.dialects import DEFAULT, Dialect, all_dialects
from a8kit.basic.listing import spellings
from a8kit.basic.listing.checksums import Checksum, likeliest_checksum, listed_bytes
from a8kit.basic.listing.rows import MARGIN, Rows
from a8kit.basic.listing.text_form import RoundTripNotes, noted_dialect
from a8kit.basic.program import Line, Program
from a8kit.basic.reading import Listing, Reading
from a8kit.basic.syntax.explain import explain_syntax_error
from a8kit.basic.syntax.lexer import LineError
from a8kit.basic.syntax.operands import operands, stored_text
from a8kit.basic.syntax.other_basics import STATEMENTS
from a8kit.basic.syntax.parser import LineSyntaxError, enter_line, store_error
from a8kit.basic.syntax.recognizer import has_only_tokens_of
from a8kit.diagnostics import Diagnostic, ProgramError, refusal, warning
from a8kit.text import Document

_SIGNATURES = (
    ("\xff\xff", "an Atari machine-code file"),
    ("\xfe\xfe", "a tokenized MAC/65 source"),
    ("\xdd\0", "an EXTENDed BASIC XE program"),
    ("\0[^\0]", "a boot disk or a tokenized Atari Microsoft BASIC program"),
    ("\x01[\x04\x08\x10\x1c]", "a tokenized Commodore BASIC program"),
    ("\xff.[\x01-\x7f]", "a tokenized GW-BASIC or MSX BASIC program"),
    ("\r[\0-\x03]", "a tokenized BBC BASIC program"),
    ("FUJI", "a cassette image"),
    ("PK\x03\x04|\x1f\x8b", "a compressed archive: unpack it first"),
)
_COLUMN_WIDTHS, _MANY_WRAPS = range(32, 44), 10
_CODED_OR_NUMBERED = re.compile(r"(?:[A-Z]{2} )?\d+ ")
_NUMBERED = re.compile(r"\W?\s*+([A-Z]{2} )?\d++\s*+[A-Za-z?.*#%-]")
_STATEMENT = re.compile(r"\W*+([A-Z]{2} )?\d++ ++(?:[A-Z]{2}|[A-Z]\W|\?)")
_ASSEMBLY = re.compile(
    r"(?i)(?<!\S)(?:LD[AXY]?|ST[AXY]|JSR|JMP|RTS|BNE|BEQ|EQU|ORG|DB|\.BYTE|\*=\S*)(?!\S)"
)


def dialect_verdict(name: str, votes: Counter[str]) -> Diagnostic:
    """Say which other BASIC a listing seems to be in.

    `votes` counts, for each other BASIC, the errors that one of its words explains.
    """
    likeliest = [title for title in STATEMENTS if votes[title] == max(votes.values())]
    usable = [
        each.name for each in all_dialects() if each.title in likeliest and not each.is_list_only
    ]
    advice = f"--dialect {usable[0]} reads it so" if usable else "that can't be tokenized"
    return Diagnostic(name, 0, 0, f"this looks like {' or '.join(likeliest)}; {advice}", "dialect")


def other_kind_of_file(document: Document, errors: list[Diagnostic]) -> str | None:
    """What the file is, if its errors show that it is no numbered BASIC at all."""
    if re.match("\0?(?:[\t\n\r -~]\0){4}", document.text):
        return "it looks like UTF-16 with no byte-order mark: name it, as in --encoding utf-16-le"
    rows = [row for row in document.rows if row.strip()]
    refused = {error.line for error in errors}
    instructions = sum(bool(_ASSEMBLY.search(document.rows[row - 1])) for row in refused)
    if 5 * instructions > len(rows):
        return "it looks like assembly language"
    rules = Counter(error.rule for error in errors)
    above = (document.rows[it.line - 2] for it in errors if it.rule == "unnumbered" and it.line > 1)
    widths = Counter(len(row) for row in above if len(row) in _COLUMN_WIDTHS)
    if max(widths.values(), default=0) > _MANY_WRAPS and any(map(_CODED_OR_NUMBERED.match, rows)):
        return "it looks like a printed page, whose wrapped lines a8kit proofread joins"
    if rules["unnumbered"] + rules["too-large"] <= 2 * sum(map(bool, map(_NUMBERED.match, rows))):
        return None
    text = document.text

    if re.search("[\0-\x08]", text):
        for signature, kind in _SIGNATURES:
            if re.match(f"(?s){signature}", text):
                return f"it looks like {kind}"
    if 4 * len(re.sub("[ -~\t\r\n\x9b\u0100-\uffff]+", "", text)) > len(text):
        return "it looks like some other kind of data"
    if sum(map(bool, map(_STATEMENT.match, rows))) > 2:
        return "it looks like an article or a printed page, whose listing a8kit proofread takes out"
    if rules["unnumbered"] > 3:
        return "its lines have no numbers, as in FastBasic or QBasic"
    return None


def read_listing(rows: Rows, dialect: Dialect | None = None, keep_errors: bool = False) -> Reading:
    """Tokenize a listing, collecting its mistakes in `Reading.errors`.

    A `ProgramError` is raised if the text is not BASIC at all, or its dialect is unknown or can
    only be listed.
    """
    dialect = dialect or _noted_dialect(rows)
    if dialect and dialect.is_list_only:
        message = f"{dialect.title} can't be tokenized; only its tokenized files can be listed"
        raise refusal(rows.name, message, "dialect")
    attempt = _Attempt(rows, dialect or DEFAULT, keep_errors)
    if attempt.refused and not dialect and not keep_errors:
        attempt = _in_likeliest_dialect(attempt)
    errors = sorted(rows.errors + attempt.errors)
    if errors:
        if kind := other_kind_of_file(rows.document, errors):
            raise refusal(rows.name, f"not an Atari BASIC program: {kind}", "dialect")
        errors += [dialect_verdict(rows.name, attempt.votes)] if attempt.votes else attempt.verdict
        # A wrong encoding shows as syntax errors, so the doubt about it is told with them.
        errors += (replace(doubt, severity="error") for doubt in rows.document.warnings)
    line_notes = attempt.notes.line_rows if attempt.notes else {}
    listing = Listing(
        rows.document,
        rows.unreadable | attempt.sources,
        rows.obsolete,
        line_notes,
        rows.cache,
        rows.commands,
        attempt.checksum,
    )
    warnings = tuple(
        sorted(rows.warnings + attempt.warnings + ([] if errors else [*rows.document.warnings]))
    )
    return Reading(rows.name, attempt.program, warnings, listing, tuple(errors))


def _noted_dialect(rows: Rows) -> Dialect | None:
    for row, comment in rows.notes.items():
        try:
            if dialect := noted_dialect(comment):
                return dialect
        except LineError as error:
            raise ProgramError(
                [Diagnostic(rows.name, row, 1, str(error), "note", "error", 2)]
            ) from error
    return None


def _in_likeliest_dialect(default: "_Attempt") -> "_Attempt":
    """Try the other dialects on a listing that Atari BASIC refuses, and return the best attempt.

    They all accept things that are mistakes in Atari BASIC, such as IF without THEN. So that such a
    mistake is never passed over, a dialect is chosen only if the listing uses a keyword, a constant
    or a name that Atari BASIC can't have.
    """
    others = [each for each in all_dialects() if each is not DEFAULT and not each.is_list_only]
    # A listing in Microsoft BASIC, say, shares a few words with these dialects. So a dialect counts
    # only if it halves the errors, and no other BASIC's words explain more of them than its own do.
    most_errors = len(default.errors) // 2
    attempts = (_Attempt(default.rows, dialect, False, most_errors) for dialect in others)
    most_votes = max(default.votes.values(), default=0)
    better = [
        attempt
        for attempt in attempts
        if len(attempt.errors) <= most_errors
        and (not attempt.errors or default.votes[attempt.dialect.title] == most_votes)
    ]
    with_own_words = [
        attempt
        for attempt in better
        if any(
            attempt.has_own_word(line)
            for line in attempt.program.lines
            if line.number in default.refused or not attempt.errors
        )
    ]
    if not with_own_words:
        for attempt in [attempt for attempt in better if not attempt.errors][:1]:
            last = default.errors.pop()
            hint = f"{attempt.dialect.title} would take it, with --dialect {attempt.dialect.name}"
            default.errors.append(replace(last, message=f"{last.message} ({hint})"))
            default.votes.clear()
        return default
    best, *rest = sorted(with_own_words, key=lambda attempt: len(attempt.errors))
    name, title = default.rows.name, best.dialect.title
    if best.errors:
        message = f"this is read as {title}; --dialect names another BASIC"
        best.verdict.append(Diagnostic(name, 0, 0, message, "dialect"))
    elif rest and not rest[0].errors and rest[0].program.lines != best.program.lines:
        message = f"this is read as {title}, but is {rest[0].dialect.title} too"
        best.warnings.append(
            warning(name, 0, 0, f"{message}: settle it with --dialect", "ambiguous")
        )
    return best


class _Attempt:
    """An attempt to tokenize a listing's lines in one dialect, and what came of it."""

    def __init__(
        self,
        rows: Rows,
        dialect: Dialect,
        keep_errors: bool,
        most_errors: float = inf,
    ) -> None:
        """Tokenize the rows, and give up once there are more errors than `most_errors`."""
        self.rows = rows
        self.dialect = dialect
        self.keep_errors = keep_errors
        self.enter_line = rows.cache.enter_line if rows.cache else enter_line
        self.sources = dict(rows.lines)
        self.variables: dict[str, int] = {}
        self.notes: RoundTripNotes | None = None
        self.refused: set[int] = set()
        self.votes: Counter[str] = Counter()
        """For each other BASIC, how many errors one of its words explains."""
        self.verdict: list[Diagnostic] = []
        """What to say after the errors, if no other BASIC explains them."""
        self.errors: list[Diagnostic] = []
        self.warnings: list[Diagnostic] = []

        for row, comment in rows.notes.items():
            self.read_note(row, comment)
        # Entering the lines in order gives the same variable tokens however the file is arranged.
        lines = [
            line
            for number in sorted(self.sources)
            if len(self.errors) <= most_errors and (line := self.enter(number))
        ]
        self.program = Program.of(lines, self.variables, dialect)
        for line in lines if rows.possible_halves else ():
            self.refuse_wrapped_half(line)
        has_codes = any(source.code for source in self.sources.values())
        self.checksum = self.check_codes() if has_codes else None

    def refuse(self, row: int, column: int, message: str, rule: str, end: int = 0) -> None:
        end = max(end, column + 1)
        self.errors.append(Diagnostic(self.rows.name, row, column, message, rule, "error", end))

    def warn(self, row: int, column: int, message: str, rule: str) -> None:
        self.warnings.append(warning(self.rows.name, row, column, message, rule))

    def read_note(self, row: int, comment: str) -> None:
        self.notes = self.notes or RoundTripNotes(self.variables, self.dialect)
        try:
            self.notes.read(row, comment)
        except LineError as error:
            column = len(self.rows.document.rows[row - 1]) - len(comment) + 1
            self.refuse(row, column, str(error), "note", column + len(comment))

    def enter(self, number: int) -> Line | None:
        source = self.sources[number]
        try:
            line = self.parse(number)
        except LineError as error:
            column = self.sources[number].column(error.position)
            end = source.column(len(source.content.text))
            self.refuse(source.row, column, str(error), "limit", end)
            line = None
        if not line:
            self.refused.add(number)
        elif line.statements[0].code == tokens.SYNTAX_ERROR:
            message = f"line {number} is stored as a syntax error, and stops the program if run"
            self.warn(source.row, source.column(source.number_start), message, "error-line")
        elif not self.rows.document.is_atascii and self.ends_in_data_blank(
            line, source.content.text
        ):
            message = "the blanks that end this line are kept as data: delete them, or write ␣"
            self.warn(source.row, source.column(len(source.content.text) - 1), message, "ambiguous")
        return line

    def parse(self, number: int, may_expand: bool = True) -> Line | None:
        source = self.sources[number]
        text, start = source.content.text, source.number_end
        try:
            noted = self.notes.stored_line(number, text[start:]) if self.notes else None
            return noted or self.enter_line(number, text, start, self.variables, self.dialect)
        except LineSyntaxError as error:
            # Only the parser knows that the first bracket is in neither a string nor a remark.
            expanded = spellings.expand_bracketed_strings(source.content, error.position)
            if expanded and may_expand:
                self.sources[number] = source._replace(content=expanded)
                return self.parse(number, may_expand=False)
            if self.keep_errors:
                return store_error(number, error)

            message, dialects, end = explain_syntax_error(text, error, self.dialect)
            self.votes.update(dialects)
            self.refuse(
                source.row, source.column(error.position), message, "syntax", source.column(end)
            )
            return None

    def refuse_wrapped_half(self, line: Line) -> None:
        """Refuse a row that would be skipped, if it also reads as the rest of the line above."""
        source = self.sources[line.number]
        row = self.rows.possible_halves.get(source.row)
        if row is None or self.dialect.statements[line.statements[-1].code].action == "remark":
            return
        written = self.rows.document.rows[row - 1]
        with suppress(LineError, LineSyntaxError):
            whole = source.content.text + self.rows.spell(written.lstrip(MARGIN)).text
            enter_line(line.number, whole, source.number_end, dict(self.variables), self.dialect)
            message = (
                f"this may be the rest of line {line.number}: join the two, or make it a comment "
                'by starting it with ";; "'
            )
            self.refuse(
                row, len(written) - len(written.lstrip(MARGIN)) + 1, message, "wrapped-line"
            )

    def check_codes(self) -> Checksum:
        """Refuse each line that its printed code doesn't fit, and return the kind of code."""
        listed = {line.number: listed_bytes(self.program, line) for line in self.program.lines}
        checksum = likeliest_checksum((it, [self.sources[n].code]) for n, it in listed.items())
        for number, text in listed.items():
            source = self.sources[number]
            if source.code and source.code != (code := checksum.code(text)):
                message = (
                    f"line {number} has {checksum.name} code {code}, not {source.code}: "
                    "check your typing, or remove the code if you meant to change the line"
                )
                self.refuse(source.row, 1, message, "typo2", source.column(source.number_start))
        return checksum

    def ends_in_data_blank(self, line: Line, text: str) -> bool:
        """Whether a blank that can't be seen in an editor changes what the program does."""
        last = line.statements[-1]
        if not text.endswith(" ") or self.dialect.statements[last.code].action == "remark":
            return False
        if last.code == tokens.DATA:
            return stored_text(last).endswith(b" ")
        return text.count('"') % 2 == 1

    def has_own_word(self, line: Line) -> bool:
        """Whether the line has a keyword, a constant or a name that Atari BASIC can't have."""

        table = list(self.variables)
        names = (
            table[token.variable]
            for statement in line.statements
            for token in operands(statement, self.dialect)
            if token.variable is not None
        )
        return any(not re.fullmatch(f"{DEFAULT.name_pattern}[$(]?", name) for name in names) or any(
            not has_only_tokens_of(DEFAULT, statement, any_variables=True)
            for statement in line.statements
        )
