"""A catalog as one HTML page, with its pictures inside it and no script."""

from base64 import b64encode
from collections.abc import Iterator
from html import escape
from typing import get_args

from a8kit.diagnostics import counted
from a8kit.runner.survey.catalog import Catalog
from a8kit.runner.survey.items import Item, Result
from a8kit.runner.survey.reports import one_line, totals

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
        checked = " checked" * (name not in ("duplicates", "not started"))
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
    """Whatever comes from a file stays text."""
    return escape(one_line(text))
