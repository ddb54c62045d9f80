"""Reads one program as `a8kit check` does, from the editor's text in place of the files."""

from functools import cached_property

from a8kit.basic.analysis import Analysis
from a8kit.basic.checks import check_subject
from a8kit.basic.checks.checked_program import CheckedProgram
from a8kit.basic.dialects import DEFAULT, dialect_named
from a8kit.basic.listing.line_cache import LineCache
from a8kit.basic.listing.rows import decode_listing
from a8kit.basic.read import ReadOptions, read_any
from a8kit.basic.reading import ReadFile, Reading
from a8kit.basic.source.constants import Constants
from a8kit.basic.source.detection import may_be_source
from a8kit.basic.source.directives import SOURCE_DIALECT
from a8kit.basic.source.reader import Source, read_source
from a8kit.basic.syntax.tree import Tree
from a8kit.diagnostics import A8Error, Diagnostic, ProgramError, Span
from a8kit.editor.language_server.text import EditorText, decoded

_NOT_TEXT = (
    "this file is tokenized or in ATASCII, and saving it from here would damage it: "
    "make text of it with `a8kit list`, and edit that"
)


class DocumentAnalysis:
    """One version of a program: its main file, and any files that a source includes.

    `cache` may come from the version before, so that unchanged lines are not read again.
    `target` is the project's. It changes the findings, and nothing else.
    """

    def __init__(
        self,
        name: str,
        text: EditorText,
        read_file: ReadFile,
        dialect: str | None = None,
        cache: LineCache | None = None,
        target: str | None = None,
    ) -> None:
        self.name = name
        self.texts = {name: text}
        self.named_dialect = dialect
        self.target = target
        self.cache = cache or LineCache()
        self._read_file = read_file
        self.included: dict[str, bytes] = {}
        self.reading: Reading | None = None
        """The program, or None if none could be made of the text."""
        self.findings: list[Diagnostic] = []
        self._listing_symbols: Analysis | None = None
        try:
            self._check()
        except A8Error as error:
            self.findings = list(error.diagnostics)

    def _include(self, path: str) -> bytes:
        if path not in self.included:
            self.included[path] = self._read_file(path)
        return self.included[path]

    def _check(self) -> None:
        content = self.texts[self.name].content
        # An editor shows the byte that ends each ATASCII line as the replacement character.
        if content.startswith("\0\0") or ("\ufffd" in content and "\n" not in content.strip()):
            raise A8Error(_NOT_TEXT, self.name)
        options = ReadOptions(dialect=self.named_dialect)
        self.reading = reading = read_any(content, self.name, options, self._include, self.cache)
        subject = CheckedProgram(reading)
        self._listing_symbols = subject if reading.listing else None
        if self.target and not reading.errors:
            options = options._replace(target=self.target)
            reading = read_any(content, self.name, options, self._include)
            subject = CheckedProgram(reading)
        self.findings = check_subject(subject, warnings=True)
        if not reading.errors and any(each.rule == "too-large" for each in self.findings):
            # It may be too large even to save, which is then all that `check` reports.
            reading.save_file()

    def text(self, file: str) -> EditorText:
        """The text of the main file, or of one that it includes."""
        if file not in self.texts:
            content = decoded(self.included.get(file, b""), file)
            self.texts[file] = EditorText(content, self.texts[self.name].encoding)
        return self.texts[file]

    def with_texts(self, texts: dict[str, EditorText]) -> "DocumentAnalysis":
        """The program as it would be with other text in some of its files."""

        def read_file(path: str) -> bytes:
            if path in texts:
                return texts[path].content.encode(errors="replace")
            return self._include(path)

        main = texts.get(self.name, self.texts[self.name])
        return DocumentAnalysis(self.name, main, read_file, self.named_dialect, target=self.target)

    @cached_property
    def is_source(self) -> bool:
        """Whether the main file is in the source form rather than a listing.

        A half-typed file may count as a source here even though it doesn't for `check`.
        """
        if self.reading and not self.reading.errors:
            return self.reading.listing is None
        try:
            return may_be_source(decode_listing(self.texts[self.name].content, self.name))
        except ProgramError:
            return False

    @cached_property
    def source(self) -> Source:
        """The source as it was written, or an empty one for a listing.

        The compiled program has other names and statements, and none is made after a mistake.
        """
        if not self.is_source:
            return Source([], {}, None, [], [], Constants(), [])
        document = decode_listing(self.texts[self.name].content, self.name)
        return read_source(document, self.name, dialect_named(SOURCE_DIALECT), self._include)

    @cached_property
    def symbols(self) -> Analysis:
        """The `Analysis` of the program as written, not as compiled, less any unreadable rows."""
        if not self.is_source:
            return self._listing_symbols or Analysis(Tree(DEFAULT, ()))
        return Analysis(Tree(dialect_named(SOURCE_DIALECT), tuple(self.source.lines)))

    @property
    def unread_rows(self) -> list[Span]:
        """The rows of a source that are not in `symbols`, since they have mistakes."""
        texts = self.source.texts
        return [
            Span(error.file, error.line, 1, len(texts[error.file][error.line - 1]) + 1)
            for error in self.source.errors
            if error.line and error.file in texts and error.rule != "directive"
        ]
