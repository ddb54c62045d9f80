"""Runs each Atari BASIC program in some folders on Atari's ROMs, and on the free ones at each pace.

It lists those whose screens differ at one of their first three waits, and those whose main loop
is off Atari's pace. A program "depends on time" if it also differs between NTSC and PAL on Atari's.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median

import click

from a8kit import A8Error
from a8kit.basic.dialects import DEFAULT, Dialect, dialect_named
from a8kit.files.settings import Options
from a8kit.survey.catalog import Item
from a8kit.survey.collection import surveyed
from a8kit.survey.examine import open_named
from a8kit.survey.trial import launch_program
from lab.differences.following import RUNS_ON, Stop, Visit, follow

_TOLERANCE = 0.15
_SHORTEST_TIMED = 120


def programs_in(paths: Sequence[str], dialect: Dialect = DEFAULT) -> list[Item]:
    """The distinct, undamaged programs in one dialect."""
    with surveyed(paths, None, 1, lambda *_: None, lambda _: None) as catalog:
        return [
            item
            for item in catalog
            if item.type == "program" and not (item.damage or item.duplicate_of)
            if dialect_named(item.format) is dialect
        ]


def visit(item: Item, options: Options, model: Visit | None = None) -> Visit:
    return follow(launch_program(open_named(item.name), item, options), model)


def difference(ours: Visit, theirs: Visit) -> str | None:
    """Describe the first stop at which two visits differ."""
    for number, (free, ataris) in enumerate(zip(ours.stops, theirs.stops, strict=False), 1):
        if not free.matches(ataris):
            parts = [it for it in Stop._fields[:-1] if getattr(free, it) != getattr(ataris, it)]
            return f"stop {number} differs in {', '.join(parts)}: {free[:3]}, Atari's {ataris[:3]}"
    return None


def paces(ours: Visit, theirs: Visit) -> Iterator[tuple[str, float]]:
    """Our time over Atari's, for the main loop and for the way to the first stop."""
    free, ataris = ours.stops[0], theirs.stops[0]
    if free[:3] == ataris[:3] and ataris.frames >= _SHORTEST_TIMED:
        yield "start", free.frames / ataris.frames
    if ours.main_loop and theirs.main_loop and theirs.main_loop.state == RUNS_ON:
        yield "main loop", _frames_a_statement(ours) / _frames_a_statement(theirs)


def _frames_a_statement(visit: Visit) -> float:
    assert visit.main_loop
    return visit.main_loop.frames / (visit.main_loop.statements - visit.stops[-1].statements)


@click.command(help=__doc__)
@click.argument("os_rom")
@click.argument("basic_rom")
@click.argument("paths", nargs=-1, required=True)
def main(os_rom: str, basic_rom: str, paths: Sequence[str]) -> None:
    counts: Counter[str] = Counter()
    ratios: dict[str, list[float]] = {}
    ataris = Options(os_rom=os_rom, basic_rom=basic_rom)
    for item in programs_in(paths):
        try:
            theirs = visit(item, ataris)
        except A8Error as error:
            print(f"{item.name}: not started: {error.reason}", flush=True)
            counts["not started"] += 1
            continue
        fast, ours = (visit(item, Options(pace=it), theirs) for it in ("fast", "original"))
        verdict = "the same"
        if found := difference(ours, theirs) or difference(fast, theirs):
            is_timed = difference(visit(item, ataris | {"video": "pal"}, theirs), theirs)
            verdict = "depends on time" if is_timed else "different"
            print(f"{item.name}: {verdict}: {found}", flush=True)
        counts[f"{theirs.stops[-1].state.rstrip('0123456789 ')}: {verdict}"] += 1
        for kind, ratio in paces(ours, theirs):
            ratios.setdefault(kind, []).append(ratio)
            if abs(ratio - 1) > _TOLERANCE:
                print(f"{item.name}: its {kind} takes {ratio:.2f} of Atari's time", flush=True)
    for what, count in sorted(counts.items()):
        print(f"{what}: {count}")
    for kind, found_ratios in ratios.items():
        near = sum(abs(it - 1) <= _TOLERANCE for it in found_ratios)
        print(
            f"{kind}: {near} of {len(found_ratios)} within {_TOLERANCE:.0%}; from "
            f"{min(found_ratios):.2f} to {max(found_ratios):.2f}, median {median(found_ratios):.2f}"
        )


if __name__ == "__main__":
    main()
