"""Coverage as an LCOV tracefile, which genhtml, editors and CI services read."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from a8kit.coverage.counts import CountedStatement, CoveredFile, ProgramCoverage, Tally
from a8kit.coverage.report_files import file_stems
from a8kit.diagnostics import A8Error, StrPath
from a8kit.files.host import make_folder, read_start
from a8kit.files.outputs import Output, OutputKind, write_output
from a8kit.files.programs import load_program


def lcov_record(
    program: ProgramCoverage, path: str, rows: Mapping[int, int], branches: bool
) -> str:
    """Write one program's counts as an LCOV record.

    `rows` gives the line of the file `path` for each BASIC line number.
    """
    numbers = sorted(program.executable, key=lambda number: rows[number])
    hits = program.hits
    entries = [f"SF:{path}", *(f"DA:{rows[number]},{hits[number]}" for number in numbers)]
    if branches:
        statements = program.statements()
        found = [(number, *it) for number in numbers for it in _branches(statements[number])]
        entries += [
            f"BRDA:{rows[number]},{block},{branch},{taken if hits[number] or taken else '-'}"
            for number, block, branch, taken in found
        ]
        total, missed = Tally.of(taken for *_, taken in found)
        entries += [f"BRF:{total}", f"BRH:{total - missed}"]
    total, missed = Tally.of(hits[number] for number in numbers)
    entries += [f"LF:{total}", f"LH:{total - missed}", "end_of_record"]
    return "".join(f"{entry}\n" for entry in entries)


def _branches(statements: Sequence[CountedStatement]) -> Iterator[tuple[int, int, int]]:
    """Yield (block, branch, count) for a line's BRDA entries. Each statement is an LCOV block.

    LCOV has no statements, so a plain one is a block with one branch. The first needs none,
    because the line's own count is its count.
    """
    for block, statement in enumerate(statements):
        if statement.branches:
            yield from ((block, *it) for it in enumerate(statement.branches.values()))
        elif block and statement.executable:
            yield block, 0, statement.hits


def write_lcov(path: StrPath, programs: Sequence[ProgramCoverage], branches: bool) -> bool:
    """Write an LCOV file, and tell whether there was anything to write.

    genhtml refuses a file with no counts, and reads each source as text with LF line ends.
    """
    output = Output(path, OutputKind.LCOV, [it.source.path for it in programs])
    programs = [it for it in programs if it.executable]
    if not programs:
        _remove_earlier_lcov(path)
        return False
    folder = Path(f"{os.path.abspath(path)}.listings")
    stems = file_stems(programs)
    records = []
    for program in programs:
        name, rows = program.source.path, program.source.rows
        if not _is_plain_text(program.source):
            # As a .lst or a .bas, the copy would be taken for a source in the next run.
            name = str(folder / f"{stems[program.name]}.txt")
            rows = {number: row for row, number in enumerate(program.lines, 1)}
            make_folder(folder)
            write_output(name, "".join(f"{it.text}\n" for it in program.lines.values()).encode())
        records.append(lcov_record(program, name, rows, branches))
    output.write(os.fsencode("".join(records)))
    return True


def _is_plain_text(source: CoveredFile) -> bool:
    """Whether the file still holds the program, as UTF-8 in which LF ends each line."""
    if source.member or not source.path.isprintable():
        return False
    with suppress(A8Error, OSError, UnicodeError):
        text = Path(source.path).read_bytes().decode()
        if source.texts:
            return [re.split("\r?\n", text)] == list(source.texts.values())
        now = load_program(source.path)
        is_unchanged = (now.program.lines, now.source_lines) == (source.program.lines, source.rows)
        has_rows = text.count("\n") + 1 >= max(source.rows.values())
        return is_unchanged and has_rows and not re.search("\0|\r(?!\n)", text)
    return False


def _remove_earlier_lcov(path: StrPath) -> None:
    """Delete the LCOV file of an earlier run.

    Left in place, an earlier run's figures would pass for this one's.
    """
    with suppress(A8Error, OSError):
        if os.path.isfile(path) and read_start(path, 3) == b"SF:":
            os.unlink(path)
