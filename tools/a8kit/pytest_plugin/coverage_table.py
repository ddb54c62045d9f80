"""Coverage as text for the terminal: a table of the programs, and what each still lacks."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, takewhile

from a8kit.coverage.counts import CountedStatement, ProgramCoverage

_LONGEST_QUOTE = 60


def table(programs: Mapping[str, ProgramCoverage], branches: bool) -> Iterator[str]:
    """Yield the lines of the coverage table. `programs` are keyed by the names to show."""
    kinds = ("Lines", "Statements", "Branches") if branches else ("Lines",)
    rows = [["Program", *(it for kind in kinds for it in (kind, "Missed")), "Cover", "Missing"]]
    for name, program in programs.items():
        totals = program.totals()
        counts = [str(count) for tally in totals[: len(kinds)] for count in tally]
        rows.append([name, *counts, f"{int(totals.percent(branches))}%", _missed_lines(program)])
    name_width, *widths, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *figures, missing in rows:
        cells = [name.ljust(name_width), *map(str.rjust, figures, widths), missing]
        yield "  ".join(cells).rstrip()


def _missed_lines(program: ProgramCoverage) -> str:
    """The BASIC line numbers that never ran, with each unbroken run as first-last."""
    runs = groupby(program.executable, key=set(program.missed).__contains__)
    missed = [list(numbers) for is_missed, numbers in runs if is_missed]
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in missed)


def gaps(name: str, program: ProgramCoverage) -> Iterator[str]:
    """Yield a message for each missed statement or branch in the lines that ran.

    The lines that never ran are listed by `table`.
    """
    missed = set(program.missed)
    for number, statements in program.statements().items():
        if number not in missed:
            row = "" if program.source.member else f":{program.lines[number].row}"
            for gap in _gaps_in_line([it for it in statements if it.executable]):
                is_row = program.source.texts and program.lines[number].row == number
                yield f"{name}{row}: {'' if is_row else f'line {number}: '}{gap}"


def _gaps_in_line(statements: Sequence[CountedStatement]) -> Iterator[str]:
    while statements:
        first, *rest = statements
        unrun = list(takewhile(lambda it: not it.hits, rest))
        if not first.hits:
            yield f"{_quote([first, *unrun])} never ran"
        elif first.missed_branches == ["true"] and unrun:
            yield f"{_quote([first])} was never true, so {_quote(unrun)} never ran"
        else:
            unrun = []
            yield from _missed_branches(first)
        statements = rest[len(unrun) :]


def _missed_branches(statement: CountedStatement) -> Iterator[str]:
    missed, quote = statement.missed_branches, _quote([statement])
    if statement.keyword == "IF" and missed:
        yield f"{quote} was never {' or '.join(missed)}"
        return
    if targets := [name for name in missed if name != "none"]:
        yield f"{quote} never took target {', '.join(targets)}"
    if "none" in missed:
        yield f"{quote} was never out of range"


def _quote(statements: Sequence[CountedStatement]) -> str:
    text = "".join(it.text for it in statements).rstrip(": ")
    text = re.sub(r"(?i) THEN$", "", text)
    return f"`{text}`" if len(text) <= _LONGEST_QUOTE else f"`{text[: _LONGEST_QUOTE - 1]}…`"
