"""Takes the markup off a page in HTML or Markdown, and reads a table of codes."""

import html
import re
from collections import defaultdict
from typing import NamedTuple

from a8kit import atascii
from a8kit.basic.listing.spellings import BLANKS
from a8kit.text import Document

FENCE = re.compile(r" *(?:```|~~~)")

# An HTML parser won't do: old pages have IF A<B THEN unescaped, which it would take for a tag.
_ATTRIBUTES = r"""(?:\s++[a-z-]{2,}+(?:=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++))|\s++nowrap)*+\s*+/?>"""
_BLOCKS = "br|p|div|pre|tr|li|ul|ol|h[1-6]|hr|table|blockquote|center|html|head|body|title"
_INLINE = "a|b|i|u|tt|em|strong|code|kbd|samp|span|font|small|big|img|meta|link|base|tbody|thead"
_BREAK = re.compile(f"(?i)</?(?:{_BLOCKS}){_ATTRIBUTES}")
_CELL = re.compile(f"(?i)(?:</?t[dh]{_ATTRIBUTES})++")
_TAG = re.compile(f"(?i)</?(?:{_INLINE}){_ATTRIBUTES}|<!doctype[^<>]*+>")
_HIDDEN = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)")
_QUOTED_LINE = re.compile(r"> +(?:\w\w +)?\d")
_PLAIN_BLANKS = str.maketrans(dict.fromkeys(BLANKS, " ") | dict.fromkeys("\f\ufeff\u200b", ""))
_CODE_LETTERS = str.maketrans("01l2568", "OIIZSGB")


class Row(NamedTuple):
    """A row as a reader of the page sees it, with its line in the file."""

    line: int
    text: str


def visible_rows(document: Document) -> list[Row]:
    """The rows of a page, without their markup and their trailing blanks."""
    texts = [_in_text_form(document, row) for row in document.rows]
    whole = "\n".join(texts)
    is_html = (_BREAK.search(whole) or _CELL.search(whole)) and not any(map(FENCE.match, texts))
    # A BASIC program may print tags too.
    if is_html and re.search("(?m)^ *<|> *$", whole):
        rows = _without_tags(whole)
    else:
        rows = _without_markdown(texts)
    return [Row(line, text.translate(_PLAIN_BLANKS).rstrip()) for line, text in rows]


def without_escapes(text: str) -> str:
    """Undo the escapes that Markdown needs outside a fence, such as \\* and &lt;."""
    return _without_entities(re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", text))


def as_code(letters: str) -> str:
    """Read a code as it was printed. It has only capitals, so a 0 in it is an O."""
    return letters.translate(_CODE_LETTERS).upper()


def code_table(rows: list[Row]) -> dict[int, set[str]]:
    """Read the rows that hold only codes and line numbers, in pairs, in any number of columns.

    A number has several codes if the table covers several programs.
    """
    cells = [re.findall(r"\w+", row.text) for row in rows]
    code, number = r"\w\w", r"[0-9]{1,5}"
    patterns = {0: f"(?:{code} {number} )+", 1: f"(?:{number} {code} )+"}
    found = {
        place: [row for row in cells if re.fullmatch(pattern, " ".join(row) + " ")]
        for place, pattern in patterns.items()
    }
    place = max(found, key=lambda it: sum(row[it].isalpha() for row in found[it]))
    table = defaultdict(set)
    for row in found[place]:
        for letters, digits in zip(row[place::2], row[1 - place :: 2], strict=True):
            table[int(digits)].add(as_code(letters))
    return dict(table)


def _in_text_form(document: Document, row: str) -> str:
    if not document.is_raw:
        return row
    pattern = "(?s).+" if document.is_atascii else "[\x80-\xff]+"
    return re.sub(pattern, lambda run: atascii.to_text(run[0].encode("latin-1")), row)


def _without_tags(page: str) -> list[Row]:
    page = _HIDDEN.sub(lambda hidden: "\n" * hidden[0].count("\n"), page)
    rows = []
    for line, source in enumerate(page.split("\n"), 1):
        parts = [_TAG.sub("", _CELL.sub(" ", part)) for part in _BREAK.split(source)]
        # A break at either end of a line of the file is that line's own end.
        rows += [Row(line, _without_entities(it)) for it in parts if it.strip() or len(parts) == 1]
    return rows


def _without_entities(text: str) -> str:
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)


def _without_markdown(texts: list[str]) -> list[Row]:
    rows = []
    is_quote = False
    for line, text in enumerate(texts, 1):
        is_quote = text.startswith(">") and (is_quote or bool(_QUOTED_LINE.match(text)))
        text = text[2:] if is_quote else text
        rows.append(Row(line, re.sub(r"^`([^`]+)` *$", r"\1", text)))
    return rows
