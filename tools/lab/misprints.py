"""Prints the programs in some folders as magazine pages with slips, and proofreads them.

It counts the lines that come back exactly, the slips that are mended, and the lines that are wrong
without being marked as unverified.
"""

import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import click

from a8kit import load_program
from a8kit.basic import list_line
from a8kit.basic.listing.checksums import PROOFREADER, TYPO_II, Checksum, listed_bytes
from a8kit.basic.program import Program
from a8kit.proofread.proofreading import proofread
from a8kit.survey.examine import open_named
from a8kit.text import decode
from lab.differences.real import programs_in

_COLUMN, _ROWS_A_PAGE, _SLIP_RATE = 38, 60, 1 / 7
_PAIRS = ("0O", "1l", "1I", "5S", "8B", "2Z", ":;", ",.")
_MOST_LINES = 100
"""How much of one program is taken, so that no author counts for too much."""


class Page(NamedTuple):
    text: str
    lines: dict[int, str]
    """The lines as they should come back."""
    slipped: set[int]


def printed_page(
    program: Program, seed: int, checksum: Checksum | None = TYPO_II, trims: bool = False
) -> Page:
    """Print a program at 38 columns, with page numbers, and with a slip in one line of seven.

    Every row loses its trailing blanks. With `trims`, it loses its leading blanks too.
    """
    chance = random.Random(seed)
    lines = {line.number: list_line(program, line) for line in program.lines}
    rows, slipped = ["LISTING 1", ""], set()
    for line in program.lines:
        text = lines[line.number]
        slips = [
            text[:place] + pair.replace(char, "") + text[place + 1 :]
            for place, char in enumerate(text)
            for pair in _PAIRS
            if char in pair
        ]
        if chance.random() < _SLIP_RATE and slips:
            text = chance.choice(slips)
            slipped.add(line.number)
        margin = f"{checksum.code(listed_bytes(program, line))} " if checksum else ""
        for start in range(0, len(text), _COLUMN):
            row = (margin + text[start : start + _COLUMN]).rstrip()
            rows.append(row.lstrip() if trims else row)
            margin = " " * len(margin)
            if len(rows) % _ROWS_A_PAGE == 0:
                rows += ["", str(40 + len(rows) // _ROWS_A_PAGE), "continued on next page", ""]
    return Page("\n".join(rows) + "\n", lines, slipped)


def score(page: Page) -> Counter[str]:
    """Proofread a page, and count what came of its lines."""
    found = {it.number: it for it in proofread(decode(page.text, "page"), "page").lines}
    exact = {it.number for it in found.values() if page.lines.get(it.number) == it.text}
    unmarked = {it.number for it in found.values() if it.status != "unverified"}
    return Counter(
        lines=len(page.lines),
        slips=len(page.slipped),
        exact=len(exact),
        mended=len(exact & page.slipped),
        unverified=len(found) - len(unmarked),
        wrong=len(unmarked - exact),
    )


@click.command(help=__doc__)
@click.argument("paths", nargs=-1, required=True)
def main(paths: Sequence[str]) -> None:
    whole = (load_program(open_named(item.name)).program for item in programs_in(paths))
    programs = [it._replace(lines=it.lines[:_MOST_LINES]) for it in whole if len(it.lines) >= 10]
    click.echo(f"{len(programs)} programs")
    for checksum, trims in ((TYPO_II, False), (TYPO_II, True), (PROOFREADER, False), (None, False)):
        pages = (printed_page(it, seed, checksum, trims) for seed, it in enumerate(programs))
        total = sum(map(score, pages), Counter())
        click.echo(
            f"{checksum.name if checksum else 'no codes'}{', trimmed' if trims else ''}: "
            f"{total['lines']:,} lines, {total['exact'] / total['lines']:.1%} exact; "
            f"{total['slips']:,} slips, {total['mended'] / total['slips']:.1%} mended; "
            f"{total['unverified'] / total['lines']:.1%} unverified; "
            f"{total['wrong'] / total['lines']:.2%} wrong and unmarked"
        )


if __name__ == "__main__":
    main()
