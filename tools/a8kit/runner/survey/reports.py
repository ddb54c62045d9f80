"""A catalog as a table or as JSON. Both come a line at a time, however long the catalog is."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import get_args

from a8kit.diagnostics import counted, printable
from a8kit.runner.survey.catalog import Catalog
from a8kit.runner.survey.items import Item, ItemType, Result

_FORMAT_WIDTH, _RESULT_WIDTH = 18, 13

Totals = dict[str, Counter[str]]


def totals(catalog: Catalog) -> Totals:
    """For each format, its counts by heading. All but the first leave the duplicates out."""
    counts: dict[tuple[int, str], Counter[str]] = {}
    has_runs = False
    for item in catalog:
        row = counts.setdefault((get_args(ItemType).index(item.type), item.format), Counter())
        row["found"] += 1
        if not item.duplicate_of:
            row.update(
                distinct=1, damaged=int(bool(item.damage)), findings=int(bool(item.findings))
            )
            row.update([item.run.result] if item.run else [])
        has_runs = has_runs or bool(item.run)
    headings = ["found", "distinct", "damaged", "findings", *get_args(Result) * has_runs]
    return {
        format: Counter({heading: row[heading] for heading in headings})
        for (_, format), row in sorted(counts.items())
    }


def table_lines(catalog: Catalog) -> Iterator[str]:
    by_format = totals(catalog)
    headings = list(next(iter(by_format.values()), ()))
    result_width = _RESULT_WIDTH if "ended" in headings else 0
    for item in catalog:
        result = item.run.result if item.run else ""
        notes = "; ".join(notes_on(item))
        line = f"{item.format:{_FORMAT_WIDTH}}{result:<{result_width}}{item.name}"
        yield one_line(f"{line}  ({notes})" if notes else line)
    if by_format:
        yield ""
        yield " " * _FORMAT_WIDTH + "  ".join(headings)
    for format, row in by_format.items():
        yield f"{format:{_FORMAT_WIDTH}}" + "  ".join(f"{row[it]:{len(it)},}" for it in headings)
    yield counted(catalog.other_files, "other file")
    if any(row["findings"] for row in by_format.values()):
        yield "To see the findings: a8kit check PROGRAM, or a8kit disk check IMAGE"


def json_lines(catalog: Catalog) -> Iterator[str]:
    yield '{"items": ['
    previous = None
    for item in catalog:
        if previous:
            yield f"  {previous},"
        run = item.run and {key: it for key, it in item.run._asdict().items() if key != "picture"}
        previous = json.dumps(item._asdict() | {"run": run})
    if previous:
        yield f"  {previous}"
    yield f'], "totals": {json.dumps(totals(catalog))}, "other_files": {catalog.other_files}}}'


def notes_on(item: Item) -> Iterator[str]:
    if item.duplicate_of:
        yield f"same as {item.duplicate_of}"
    if item.damage:
        more = f", and {len(item.damage) - 1} more" if item.damage[1:] else ""
        yield f"damage: {item.damage[0]}{more}"
    if item.findings:
        yield counted(len(item.findings), "finding")
    if item.run and item.run.reason:
        yield item.run.reason


def one_line(text: str) -> str:
    """A file's name may hold a line end, or a sequence that steers a terminal."""
    return printable(text).replace("\n", "\\n")
