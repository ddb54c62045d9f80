"""Sic Bo's table in the machine's standard characters, for a terminal, which can show no others."""

import re

from dicegames.sicbo.casino_layout import LABELS

_PLAIN_LABELS = {
    "double": "|{0}-{0} ",
    "triple": "|{0}{0}{0} ",
    "pair": "|{0}&{1} ",
    "single": "| {0}  ",
}
_PLAIN_SIGNS = {
    "()": " $",
    "<>": " $",
    "#@": " $",
    "-*=": " ♦ ",
    "ghijk": "SMALL",
    "l80xz": "|180x",
    "l50xz": "|150x",
    "xz": ":1",
}
_PRINTS_THE_TABLE = re.compile(r'(?:\? #6;|PILE\$=)"[^"]*"')
_DISPLAY_LIST = re.compile(r"(?m)^56[12]0 PM\$.*")
_ANTIC_MODE_4_OR_5 = re.compile(r"(?<=\{\$[04])[45](?=\})")


def _replacements() -> dict[str, str]:
    plain = dict(_PLAIN_SIGNS)
    for label, bet in LABELS.items():
        kind, _, faces = bet.partition(" ")
        if kind in _PLAIN_LABELS:
            plain[label] = _PLAIN_LABELS[kind].format(*faces.split("-"))
    return plain


def as_plain_text(text: str) -> str:
    """A part of the table, just as long, with numbers for its dice and a $ for its chips."""
    for drawn, plain in _replacements().items():
        text = text.replace(drawn, plain)
    return text


def for_a_terminal(listing: str) -> str:
    """SICBO.BAS with its table in plain GRAPHICS 0 text, whose inverse video a terminal shows."""
    listing = _PRINTS_THE_TABLE.sub(lambda found: as_plain_text(found[0]), listing)
    listing = _DISPLAY_LIST.sub(lambda found: _ANTIC_MODE_4_OR_5.sub("2", found[0]), listing)
    return listing.replace("POKE 756,PAGE+4", "POKE 756,224")
