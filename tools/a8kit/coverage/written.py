"""Maps the counts of compiled and minified programs back to the files that their authors wrote."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from a8kit.basic import Program
from a8kit.coverage.counts import CountedStatement, CoveredFile, ListedLine, ProgramCoverage
from a8kit.diagnostics import Span

_LINE_NUMBER = re.compile(r"\s*([0-9]+) *")
_OPPOSITE = {"true": "false", "false": "true"}

_Written = dict[tuple[int, int], CountedStatement]
"""A file's statements, by row and column."""


class WrittenCoverage(ProgramCoverage):
    """A snapshot of the counts for one file that a program was compiled or minified from.

    A line is known by its row in the file, or by its own number if all the code has numbers.
    """

    def __init__(
        self,
        name: str,
        source: CoveredFile,
        rows: Sequence[str],
        written: _Written,
        seconds: Mapping[int, float],
    ) -> None:
        super().__init__(name, source._replace(program=Program((), ())), flush=lambda: None)
        by_row = {
            row: {column: written[row, column] for _row, column in places}
            for row, places in groupby(sorted(written), key=lambda place: place[0])
        }
        prefixes = {row: _LINE_NUMBER.match(text) for row, text in enumerate(rows, 1)}
        is_numbered = all(prefixes[row] for row in by_row)
        self._pieces: dict[int, list[CountedStatement]] = {}
        for row, text in enumerate(rows, 1):
            prefix = prefixes[row] if is_numbered else None
            if is_numbered and not prefix:
                continue
            number, start = (int(prefix[1]), prefix.end()) if prefix else (row, 0)
            self._pieces[number] = pieces = list(_pieces(text, start, by_row.get(row, {})))
            first = next((it for it in pieces if it.executable), None)
            self.lines[number] = ListedLine(number, row, text, first is not None)
            self._hits[number] = first.hits if first else 0
            self._seconds[number, 0] = seconds.get(row, 0.0)
        self.source = self.source._replace(
            rows={number: line.row for number, line in self.lines.items()},
            places={},
            texts={name: list(rows)},
        )

    def statements(self) -> dict[int, list[CountedStatement]]:
        return self._pieces


def _pieces(
    text: str, start: int, statements: Mapping[int, CountedStatement]
) -> Iterator[CountedStatement]:
    """The row from `start` on, cut where each statement begins and where the last one ends."""
    columns = sorted(statements)
    cuts = [column - 1 for column in columns]
    cuts.append(cuts[-1] + len(statements[columns[-1]].text) if cuts else len(text))
    if lead := text[start : cuts[0]]:
        yield CountedStatement("", lead, False, 0, {})
    for column, begin, end in zip(columns, cuts, cuts[1:], strict=False):
        yield statements[column]._replace(text=text[begin:end])
    if rest := text[cuts[-1] :]:
        yield CountedStatement("", rest, False, 0, {})


def as_written(programs: Iterable[ProgramCoverage]) -> dict[str, ProgramCoverage]:
    """Return the counts by name, with compiled and minified programs mapped to their source files.

    A file that several programs include has the counts of them all.
    """
    found: dict[str, ProgramCoverage] = {}
    files: dict[tuple[str, tuple[str, ...]], tuple[CoveredFile, _Written, dict[int, float]]] = {}
    for program in programs:
        source = program.source
        if not source.texts:
            found[program.name] = program
            continue
        keys = {file: (file_name(source, file), tuple(rows)) for file, rows in source.texts.items()}
        for file, key in keys.items():
            own = source if file == _main(source) else source._replace(path=key[0], member="")
            files.setdefault(key, (own, {}, defaultdict(float)))
        for span, statement in _written_statements(program).items():
            written = files[keys[span.file]][1]
            place = span.line, span.column
            written[place] = _sum(written[place], statement) if place in written else statement
        for statement_id, time in program.statement_seconds.items():
            if authors := source.places.get(statement_id):
                files[keys[authors.file]][2][authors.row] += time
    for (first_name, rows), (source, written, seconds) in files.items():
        name, version = first_name, 1
        while name in found:
            name = f"{first_name} (version {(version := version + 1)})"
        if written:
            found[name] = WrittenCoverage(name, source, rows, written, seconds)
    return found


def file_name(source: CoveredFile, file: str) -> str:
    """The key in `Coverage.programs` of one of the files that a program was compiled from."""
    if file == _main(source):
        return f"{source.path}:{source.member}" if source.member else source.path
    return source.included[file]


def _main(source: CoveredFile) -> str:
    return next(iter(source.texts))


def _written_statements(program: ProgramCoverage) -> dict[Span, CountedStatement]:
    """The counts of each statement that the author wrote, by its span.

    A statement that was compiled into several has the count of the first, and the branches of
    whichever has any.
    """
    found: dict[Span, CountedStatement] = {}
    for number, statements in program.statements().items():
        for offset, statement in zip(program.offsets(number), statements, strict=True):
            if not (place := program.source.places.get((number, offset))):
                continue
            keyword, branches = statement.keyword, statement.branches
            if keyword == "ON" and not place.text.upper().startswith("ON"):
                # The minifier writes IF C THEN 10 as ON C GOTO 10, which needn't end its line.
                keyword, branches = "IF", {"true": branches["1"], "false": branches["none"]}
            if place.is_negated:
                branches = {name: branches[_OPPOSITE[name]] for name in branches}
            first = found.setdefault(place.span, statement._replace(text=place.text))
            if branches:
                found[place.span] = first._replace(keyword=keyword, branches=branches)
    return found


def _sum(first: CountedStatement, second: CountedStatement) -> CountedStatement:
    names = first.branches | second.branches
    branches = {name: first.branches.get(name, 0) + second.branches.get(name, 0) for name in names}
    return first._replace(hits=first.hits + second.hits, branches=branches)
