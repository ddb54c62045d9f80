"""`a8kit proofread`."""

import sys
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from itertools import groupby

import click

from a8kit.basic.listing.rows import decode_listing
from a8kit.cli.shared.options import dialect_option, encoding_option, json_option
from a8kit.cli.shared.output import refuse_misleading_name, write_result
from a8kit.cli.shared.reports import echo_json, warn
from a8kit.diagnostics import counted, printable, refusal
from a8kit.files.file import open_file
from a8kit.formats import TEXTS, Format
from a8kit.proofread.markup import code_table, visible_rows
from a8kit.proofread.proofreading import Proofreading, ProofreadLine
from a8kit.proofread.proofreading import proofread as proofread_page
from a8kit.text import Document

_ROWS_SHOWN, _WIDTH_SHOWN = 3, 60


@click.command()
@click.argument("page")
@click.option("-o", "--output", metavar="OUT.LST", help="The listing to write.  [default: none]")
@click.option("--codes", metavar="FILE", help="A table of the lines' codes, if it is apart.")
@click.option(
    "--listing",
    type=click.IntRange(1),
    metavar="N",
    help="Which of the page's listings to take.  [default: the longest]",
)
@dialect_option
@encoding_option
@json_option
def proofread(
    page: str,
    output: str | None,
    codes: str | None,
    listing: int | None,
    dialect: str | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Take a listing out of a magazine's page, and prove it against the printed codes.

    PAGE is plain text, Markdown or HTML. Wrapped lines are joined, and look-alike characters are
    mended. The listing is written even if some lines are unverified, but the status is then 1.
    """
    if as_json and output == "-":
        raise click.UsageError("--json takes standard output, so -o must name a file")
    table = code_table(visible_rows(_text_of(codes, encoding))) if codes else None
    if codes and not table:
        raise refusal(codes, "there is no table in it: no row has a code and a number", "no-codes")
    result = proofread_page(_text_of(page, encoding), page, table, listing, dialect)
    if output:
        refuse_misleading_name(output)
        write_result(output, result.listing.encode(), filter(None, [page, codes]), is_text=True)
    warn(*result.warnings)
    if as_json:
        echo_json(_as_json(result))
    else:
        click.echo(printable("\n".join(_report(result, page))), err=output == "-")
    sys.exit(0 if result.is_proved else 1)


def _text_of(name: str, encoding: str | None) -> Document:
    file = open_file(name)
    if file.format not in (*TEXTS, Format.EMPTY, Format.DATA):
        message = f"there is no listing to proofread in it: it is not text ({file.format.value})"
        raise refusal(name, message, "no-listing")
    return decode_listing(file.data, name, encoding)


def _as_json(result: Proofreading) -> dict[str, object]:
    return {
        "codes": result.checksum and result.checksum.name,
        "dialect": result.dialect.title,
        "lines": [asdict(line) for line in result.lines],
        "dropped": [{"row": row.line, "text": row.text} for row in result.dropped],
        "warnings": [asdict(warning) for warning in result.warnings],
    }


def _report(result: Proofreading, page: str) -> Iterator[str]:
    notes = [(it.rows[0], _note(it)) for it in result.lines if it.mends or it.doubt]
    for row, note in sorted([*notes, *_dropped(result)]):
        yield f"{page}:{row}: {note}"
    counts = Counter(line.status for line in result.lines)
    totals = ", ".join(f"{counts[it]:,} {it}" for it in ("verified", "repaired", "unverified"))
    if not result.checksum:
        mended = sum(bool(line.mends) for line in result.lines)
        doubted = sum(bool(line.doubt) for line in result.lines)
        totals = f"all unverified, {mended:,} mended, {doubted:,} to look at"
    codes = f"{result.checksum.name} codes" if result.checksum else "no codes"
    yield f"{counted(len(result.lines), 'line')} with {codes}: {totals}"


def _note(line: ProofreadLine) -> str:
    mends = f"mended {', '.join(line.mends)}" if line.mends else ""
    rows = [f"line {line.number} is {line.status}: {'; '.join(filter(None, [mends, line.doubt]))}"]
    rows.append(f"  printed  {line.printed}")
    rows += [f"  written  {line.text}"] if line.mends else []
    return "\n".join(rows + [f"  perhaps  {text}" for text in line.suggestions])


def _dropped(result: Proofreading) -> Iterator[tuple[int, str]]:
    """Quote each row that was dropped, but sum up a long run of them, such as the article."""
    starts = [line.rows[0] for line in result.lines]
    for _, group in groupby(result.dropped, lambda row: bisect(starts, row.line)):
        rows = list(group)
        for row in rows if len(rows) <= _ROWS_SHOWN else rows[:1]:
            text = row.text.strip()
            text = text[:_WIDTH_SHOWN] + ("..." if len(text) > _WIDTH_SHOWN else "")
            more = f", and {len(rows) - 1:,} more rows, to line {rows[-1].line}"
            yield row.line, f"dropped {text!r}" + (more if len(rows) > _ROWS_SHOWN else "")
