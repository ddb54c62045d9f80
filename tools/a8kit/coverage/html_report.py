"""Coverage as web pages: an index, and each listing with what never ran marked."""

import os
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path

from a8kit.coverage.counts import CountedStatement, ProgramCoverage, Tally, Totals
from a8kit.coverage.report_files import file_stems, shown_name
from a8kit.diagnostics import A8Error, StrPath, printable
from a8kit.files.host import make_folder, read_start
from a8kit.files.outputs import write_output

_SIGNATURE = '<!DOCTYPE html>\n<html lang="en">\n<meta name="generator" content="a8kit">\n'
_LEGEND = (
    '<p class="legend"><mark class="missed">never ran</mark> '
    '<mark class="partial">ran, but not every way</mark> '
    '<span class="inert">REM and DATA don\'t count</span></p>'
)


def write_html(folder: StrPath, programs: Sequence[ProgramCoverage]) -> None:
    stems = file_stems(programs)
    pages = {f"{stems[it.name]}.html": it for it in programs}
    texts = {name: _page(_name(it), _listing(it)) for name, it in pages.items()}
    texts["index.html"] = _page("Atari BASIC coverage", _index(pages))
    for name in texts:
        _refuse_foreign_page(Path(folder, name))
    make_folder(Path(folder))
    for name, text in texts.items():
        write_output(Path(folder, name), text.encode())


def _refuse_foreign_page(path: Path) -> None:
    if os.path.isfile(path) and read_start(path, len(_SIGNATURE)) != _SIGNATURE.encode():
        raise A8Error("it is not part of a coverage report; name another folder", path)


def _name(program: ProgramCoverage) -> str:
    return escape(printable(shown_name(program.name, os.getcwd())))


def _page(title: str, body: Iterator[str]) -> str:
    style = (files(__package__) / "report.css").read_text(encoding="utf-8")
    return _SIGNATURE + "\n".join(
        [
            '<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{title}</title>\n<style>\n{style}</style>\n<h1>{title}</h1>",
            *body,
            "</html>\n",
        ]
    )


def _index(pages: dict[str, ProgramCoverage]) -> Iterator[str]:
    if not pages:
        yield "<p>No BASIC program was run from its source.</p>"
        return
    yield '<table class="totals">'
    yield "<tr><th>Program<th>Lines<th>Statements<th>Branches<th>Statements and branches"
    for page, program in pages.items():
        totals = program.totals()
        percent = int(totals.percent(branches=True))
        cells = "".join(f"<td>{_share(tally)}" for tally in totals)
        yield (
            f'<tr><td><a href="{page}">{_name(program)}</a>{cells}'
            f'<td><progress max="100" value="{percent}"></progress> {percent}%'
        )
    yield "</table>"


def _share(tally: Tally) -> str:
    return f"{tally.total - tally.missed:,} of {tally.total:,}"


def _summary(totals: Totals) -> str:
    return (
        f"<b>{int(totals.percent(branches=True))}%</b>: {_share(totals.statements)} statements "
        f"and {_share(totals.branches)} branches, in {_share(totals.lines)} lines"
    )


def _listing(program: ProgramCoverage) -> Iterator[str]:
    yield f'<p>{_summary(program.totals())}. <a href="index.html">All programs</a></p>'
    yield _LEGEND
    yield '<table class="listing">\n<tr><th>Runs<th>Line<th>'
    hits = program.hits
    for number, statements in program.statements().items():
        counted = [it for it in statements if it.executable]
        runs = f"{hits[number]:,}" if counted else ""
        yield (
            f'<tr id="L{number}" class="{_line_state(counted)}"><td>{runs}'
            f'<td><a href="#L{number}">{number}</a><td>{"".join(map(_statement, statements))}'
            "</td></tr>"
        )
    yield "</table>"


def _line_state(statements: Sequence[CountedStatement]) -> str:
    if not statements:
        return "inert"
    if all(it.hits and not it.missed_branches for it in statements):
        return "covered"
    return "partial" if any(it.hits for it in statements) else "missed"


def _statement(statement: CountedStatement) -> str:
    text = escape(statement.text)
    if not statement.executable:
        return f'<span class="inert">{text}</span>'
    if not statement.hits:
        return f'<mark class="missed" title="never ran">{text}</mark>'
    branches = (f"{name}: {hits:,}" for name, hits in statement.branches.items())
    counts = ", ".join([f"runs: {statement.hits:,}", *branches])
    if missed := statement.missed_branches:
        # The note is drawn by the style sheet, so that it isn't copied with the program's text.
        note = f"never {', '.join(missed).replace('none', 'out of range')}"
        return f'<mark class="partial" title="{counts}" data-note="{note}">{text}</mark>'
    return f'<span title="{counts}">{text}</span>'
