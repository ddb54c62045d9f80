"""A catalog as a table, as JSON or as one HTML page. Each comes a line at a time."""

import json
import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from html import escape
from typing import get_args

from a8kit.diagnostics import counted, printable
from a8kit.survey.catalog import Catalog, Item, ItemType, Result

_FORMAT_WIDTH, _RESULT_WIDTH = 18, 13

_FOREIGN = re.compile(r"looks like ([\w /-]+)")
_PLACE = re.compile(r" (?:at|in) (?:line \d+|\$[0-9A-F]+|\S+:\d+)")

Totals = dict[str, Counter[str]]

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>a8kit survey</title>
<style>
:root { color-scheme: light dark; font: 14px/1.4 system-ui, sans-serif }
body { margin: 1.5rem }
table { border-collapse: collapse; margin-bottom: 1rem; font-variant-numeric: tabular-nums }
th, td { padding: .15rem .7rem; text-align: right; border-bottom: 1px solid #8884 }
th:first-child { text-align: left }
label { margin-right: 1rem; white-space: nowrap }
main { display: grid; grid-template-columns: repeat(auto-fill, 338px); gap: 1rem;
  align-items: start; margin-top: 1rem }
article { border: 1px solid #8886; border-radius: 4px; overflow: hidden; overflow-wrap: anywhere }
article img { display: block; width: 100%; image-rendering: pixelated; background: #000 }
article :is(h2, p, details) { margin: .35rem .6rem; unicode-bidi: isolate }
article h2 { font-size: 1rem }
article ul { margin: .2rem 0; padding-left: 1.2rem }
.place { opacity: .7; font-size: .85rem }
b { padding: 0 .4rem; border-radius: 3px; color: #fff; background: #26753a; white-space: nowrap }
:is(.error, .crashed) b { background: #b3261e }
.not-started b { background: #666 }
"""


def totals(catalog: Catalog) -> Totals:
    """The table of totals: for each format, a count for each column.

    Every column but "found" leaves out the duplicates.
    """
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
    headings = ["found", "distinct", "damaged", "findings", *(get_args(Result) if has_runs else ())]
    return {
        format: Counter({heading: row[heading] for heading in headings})
        for (_, format), row in sorted(counts.items())
    }


def causes(catalog: Catalog) -> dict[str, int]:
    """How many distinct items failed for each cause, the commonest first."""
    found = Counter(cause for item in catalog if not item.duplicate_of and (cause := _cause(item)))
    return dict(found.most_common())


def _cause(item: Item) -> str:
    """Why an item can't be read or didn't run, without the places that would make each unique."""
    if item.type != "disk" and item.damage:
        if foreign := _FOREIGN.search("\n".join(item.damage)):
            return f"it looks like {foreign[1]}"
        rule = re.search(r"\[([\w-]+)\]$", item.damage[0])
        return f"it can't be read [{rule[1]}]" if rule else "it is damaged"
    has_failed = item.run and item.run.result not in ("ended", "waiting", "running")
    return _PLACE.sub("", item.run.reason or "") if item.run and has_failed else ""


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
    if by_cause := causes(catalog):
        yield "Failures by cause:"
        yield from (one_line(f"{count:7,}  {cause}") for cause, count in by_cause.items())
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
    summary = {
        "totals": totals(catalog),
        "causes": causes(catalog),
        "other_files": catalog.other_files,
    }
    yield f"], {json.dumps(summary).removeprefix('{')}"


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
    """Escape line ends and terminal control codes, so that text prints safely on one line."""
    return printable(text).replace("\n", "\\n")


def page(catalog: Catalog) -> Iterator[str]:
    by_format = totals(catalog)
    headings = list(next(iter(by_format.values()), ()))
    filters = [it for it in get_args(Result) if it in headings] + ["duplicates"]
    yield _HEAD
    for name in map(_class_name, filters):
        yield f"body:has(#{name}:not(:checked)) .{name} {{ display: none }}\n"
    yield "</style>\n<h1>a8kit survey</h1>\n<table>\n<tr><th></th>"
    yield "".join(f"<th>{heading}</th>" for heading in headings) + "</tr>\n"
    for format, row in by_format.items():
        cells = "".join(f"<td>{row[heading]:,}</td>" for heading in headings)
        yield f"<tr><th>{_text(format)}</th>{cells}</tr>\n"
    yield f"</table>\n<p>{counted(catalog.other_files, 'other file')}</p>\n"
    for name in filters:
        checked = " checked" if name not in ("duplicates", "not started") else ""
        yield f'<label><input type="checkbox" id="{_class_name(name)}"{checked}> {name}</label>\n'
    yield "<main>\n"
    for item in catalog:
        yield "".join(_card(item))
    yield "</main>\n</html>\n"


def _card(item: Item) -> Iterator[str]:
    run = item.run
    classes = [_class_name(run.result) if run else "", "duplicates" if item.duplicate_of else ""]
    yield f'<article class="{" ".join(classes).strip()}">'
    if run and run.picture:
        source = f"data:image/png;base64,{b64encode(run.picture).decode()}"
        yield f'<img src="{source}" alt="Its screen" loading="lazy">'
    split = max(item.name.rfind("/"), item.name.rfind(":")) + 1
    yield f'<h2>{_text(item.name[split:])}</h2><p class="place">{_text(item.name[:split])}</p>'
    what = _text(", ".join(filter(None, [item.format, item.form])))
    yield f"<p><b>{run.result}</b> {what}</p>" if run else f"<p>{what}</p>"
    if run and run.reason:
        yield f"<p>{_text(run.reason)}</p>"
    if item.duplicate_of:
        yield f"<p>Same as {_text(item.duplicate_of)}</p>"
    for title, messages in (("Damage", item.damage), ("Findings", item.findings)):
        if messages:
            points = "".join(f"<li>{_text(message)}</li>" for message in messages)
            yield f"<details><summary>{title}: {len(messages)}</summary><ul>{points}</ul></details>"
    yield "</article>\n"


def _class_name(words: str) -> str:
    return words.replace(" ", "-")


def _text(text: str) -> str:
    """Escape text for HTML, so that whatever comes from a file stays text."""
    return escape(one_line(text))
