"""Names what a file is, when it can't be tokenized."""

import re
from collections import Counter

from a8kit.basic.dialects import all_dialects
from a8kit.basic.syntax.parsing.other_basics import STATEMENTS
from a8kit.diagnostics import Diagnostic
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
_NUMBERED = re.compile(r"\W?\s*+([A-Z]{2} )?\d++\s*+[A-Za-z?.*#%-]")
_ASSEMBLY = re.compile(
    r"(?i)(?<!\S)(?:LD[AXY]?|ST[AXY]|JSR|JMP|RTS|BNE|BEQ|EQU|ORG|DB|\.BYTE|\*=\S*)(?!\S)"
)


def dialect_verdict(name: str, votes: Counter[str]) -> Diagnostic:
    """`votes` counts, for each other BASIC, the errors that one of its words explains."""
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
    if rules["unnumbered"] + rules["too-large"] <= 2 * sum(map(bool, map(_NUMBERED.match, rows))):
        return None
    text = document.text

    if re.search("[\0-\x08]", text):
        for signature, kind in _SIGNATURES:
            if re.match(f"(?s){signature}", text):
                return f"it looks like {kind}"
    if 4 * len(re.sub("[ -~\t\r\n\x9b\u0100-\uffff]+", "", text)) > len(text):
        return "it looks like some other kind of data"
    if rules["unnumbered"] > 3:
        return "its lines have no numbers, as in FastBasic or QBasic"
    return None
