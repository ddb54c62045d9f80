"""Runs each program in some folders under its real interpreter, and compiled to machine code.

It lists those that are refused, and those whose screens differ at one of their first three waits.
"""

from collections import Counter
from collections.abc import Sequence

import click

from a8kit import A8Error
from a8kit.basic.dialects import DEFAULT, dialect_named
from a8kit.files.settings import Options
from a8kit.survey.catalog import Item
from a8kit.survey.examine import open_named
from a8kit.survey.trial import launch_program
from lab.differences.following import Picture, Stop, follow
from lab.differences.real import programs_in, visit


def _shown(stop: Stop) -> tuple[str, Picture]:
    """An interpreter's prompt is left out, and so is what printing it does to the picture."""
    if stop.state == "ends" or stop.state.startswith("error"):
        text = tuple(it.replace("⟦ ⟧", "").removesuffix("READY").rstrip() for it in stop.picture[0])
        return stop.state, stop.picture._replace(text=tuple(filter(None, text)))
    return stop.state, stop.picture


def _verdict(item: Item, interpreted: Options) -> str:
    options = Options(os_rom=interpreted["os_rom"], target="native")
    try:
        launch = launch_program(open_named(item.name), item, options).traced()
    except A8Error as error:
        return f"refused: {error.reason}"
    try:
        theirs = visit(item, interpreted)
    except A8Error as error:
        return f"not started: {error.reason}"
    pairs = zip(follow(launch, theirs).stops, theirs.stops, strict=False)
    for number, (ours, model) in enumerate(pairs, 1):
        if _shown(ours) != _shown(model):
            return f"different: at stop {number}, {ours[:3]} against {model[:3]}"
    return "the same"


@click.command(help=__doc__)
@click.argument("os_rom")
@click.argument("basic_rom")
@click.argument("turbo")
@click.argument("paths", nargs=-1, required=True)
def main(os_rom: str, basic_rom: str, turbo: str, paths: Sequence[str]) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for dialect, interpreted in (
        (DEFAULT, Options(os_rom=os_rom, basic_rom=basic_rom)),
        (dialect_named("turbo"), Options(os_rom=os_rom, interpreter=turbo)),
    ):
        for item in programs_in(paths, dialect):
            verdict = _verdict(item, interpreted)
            counts[dialect.title, verdict.partition(":")[0]] += 1
            if verdict != "the same":
                print(f"{item.name}: {verdict}", flush=True)
    for (title, verdict), count in sorted(counts.items()):
        print(f"{title}, {verdict}: {count}")


if __name__ == "__main__":
    main()
