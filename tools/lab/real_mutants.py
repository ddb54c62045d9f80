"""Measures `compare` and the suites of `explore` on mutants of other people's programs.

`choose` decides which mutants change what is shown or heard. It uses none of the code that is
measured: it plays blind, and looks at the pixels that atari800 draws and at POKEY's registers.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from functools import reduce
from itertools import cycle, pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple, TextIO

import click
from PIL import Image, ImageChops

from a8kit import A8Error, Atari, ProgramFile, compare, explore, load_program
from a8kit.basic import Reading, renumber
from a8kit.basic.mutation import mutants
from a8kit.emulator.atari import driver_of
from a8kit.emulator.picture.renderer import HEIGHT, WIDTH, Renderer

FRAMES, FRAMES_APART, FRAMES_PER_INPUT = 900, 5, 100
FEWEST_MUTANTS, MUTANTS_TRIED, MUTANTS_KEPT = 20, 10, 4
ANSWERS = ("1", "Y", "5", "2", "N", "12", "3", "A")
HOLDS = (("START", "right"), ("SPACE", "up"), ("1", "left"), ("RETURN", "down"))


class Performance(NamedTuple):
    pictures: list[bytes]
    notes: list[tuple[int, tuple[int, ...]]]
    """The frame at which each note began, with its voice, pitch, distortion and volume."""
    has_failed: bool


def perform(program: ProgramFile) -> Performance:
    """Play a program with the same inputs at the same frames, whatever it asks for."""
    pictures: list[bytes] = []
    notes: set[tuple[int, tuple[int, ...]]] = set()
    answers, holds, has_failed = cycle(ANSWERS), cycle(HOLDS), False
    with Atari(timeout=FRAMES_PER_INPUT) as atari, ExitStack() as exits:
        atari.run(program)
        atari.listen()
        machine = driver_of(atari).machine
        renderer = exits.enter_context(closing(Renderer(machine)))

        def look(frames: int) -> None:
            end = atari.frame + frames
            while atari.frame < end:
                atari.wait(FRAMES_APART)
                pictures.append(renderer.next_frame())
            notes.update((it.frame, it[:4]) for it in atari.notes if it.frames > 1)

        try:
            while atari.frame < FRAMES:
                look(FRAMES_PER_INPUT)
                driver_of(atari).waits.for_any_input(2)
                if machine.has_ended:
                    break
                if machine.is_blocked:
                    atari.enter(next(answers))
                    continue
                key, direction = next(holds)
                with atari.hold(key, stick=direction, fire=key != "START"):
                    look(20)
        except A8Error:
            has_failed = True
        last = renderer.next_frame()
    count = FRAMES // FRAMES_APART
    return Performance([*pictures, *[last] * count][:count], sorted(notes), has_failed)


def has_more(one: Performance, other: Performance) -> bool:
    """Whether `one` shows a pixel or plays a note that `other` has at no time near to that.

    The pixel must last for two pictures. Near is within ten frames and a tenth of the time so far.
    """
    heard = {note for _, note in other.notes}
    if any(note not in heard for frame, note in one.notes if frame < 0.85 * FRAMES):
        return True
    for index, pair in enumerate(pairwise(one.pictures[: int(0.85 * len(one.pictures))])):
        reach = 2 + index // 10
        near = set(other.pictures[max(index - reach, 0) : index + reach + 2])
        if near.isdisjoint(pair):
            gaps = (ImageChops.difference(_image(a), _image(b)) for a in pair for b in near)
            if reduce(ImageChops.darker, gaps).getbbox():
                return True
    return False


def _image(pixels: bytes) -> Image.Image:
    return Image.frombytes("L", (WIDTH, HEIGHT), pixels)


def changing_mutants(program: ProgramFile) -> list[int]:
    """The indexes of a few mutants, drawn at random, that a person could tell from the program."""
    every = list(mutants(program.reading))
    if len(every) < FEWEST_MUTANTS or (original := perform(program)).has_failed:
        return []
    kept: list[int] = []
    for index in Random(0).sample(range(len(every)), MUTANTS_TRIED):
        changed = perform(program.with_reading(every[index].reading))
        if has_more(original, changed) or has_more(changed, original):
            kept.append(index)
        if len(kept) == MUTANTS_KEPT:
            break
    return kept


def is_graphical(program: ProgramFile) -> bool:
    """Whether it has a PLOT or a DRAWTO."""
    statements = (it for line in program.program.lines for it in line.statements)
    return any(it.keyword in ("PLOT", "DRAWTO") for it in statements)


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("survey", type=click.File())
@click.option("--count", default=30, show_default=True, help="Half of them are graphical.")
@click.option("--after", default="", help="Take only digests after this one.")
def choose(survey: TextIO, count: int, after: str) -> None:
    """List programs and mutants, from the report of `a8kit survey --json`.

    It takes the distinct, undamaged programs in Atari BASIC, in the order of their digests.
    """
    chosen: Counter[bool] = Counter()
    for item in sorted(json.load(survey)["items"], key=lambda it: it["digest"] or ""):
        if item["format"] != "Atari BASIC" or item["damage"] or item["duplicate_of"]:
            continue
        with suppress(A8Error):
            program = load_program(item["name"])
            kind = is_graphical(program)
            is_wanted = item["digest"] > after and chosen[kind] < count // 2
            if is_wanted and (kept := changing_mutants(program)):
                chosen[kind] += 1
                case = {"name": item["name"], "digest": item["digest"], "mutants": kept}
                print(json.dumps(case | {"graphical": kind}), flush=True)


@main.command()
@click.argument("cases", type=click.File())
@click.option("--frames", default=10_000, show_default=True, help="The budget of each search.")
@click.option("--only", type=click.Choice(["compare", "explore"]))
def measure(cases: TextIO, frames: int, only: str | None) -> None:
    """Try `compare` and `explore` on what `choose` has listed."""
    trials = {"compare": _try_compare, "explore": _try_explore}
    right: Counter[str] = Counter()
    tried: Counter[str] = Counter()
    for case in map(json.loads, cases):
        program = load_program(case["name"])
        every = list(mutants(program.reading))
        changed = {str(every[n]): program.with_reading(every[n].reading) for n in case["mutants"]}
        print(case["name"], flush=True)
        for trial in [trials[only]] if only else trials.values():
            for test, is_right, what in trial(program, changed, frames):
                right[test] += is_right
                tried[test] += 1
                if not is_right:
                    print(f"  NOT {test}: {what}", flush=True)
    for test, count in tried.items():
        print(f"{test}: {right[test]} of {count}")


def _try_compare(
    program: ProgramFile, changed: dict[str, ProgramFile], frames: int
) -> Iterator[tuple[str, bool, str]]:
    for text, mutant in changed.items():
        result = compare(program, mutant, frames=frames)
        yield "told by compare", result.difference is not None, f"{text} ({result.doubt})"
    try:
        copy = program.with_reading(Reading("copy", renumber(program.reading, 1003, 7).program))
    except A8Error as error:
        yield "renumbered", False, str(error)
        return
    result = compare(program, copy, frames=frames)
    yield "the same when renumbered", result.difference is None, str(result.difference)
    yield "enough seen when renumbered", result.doubt is None, str(result.doubt)


def _try_explore(
    program: ProgramFile, changed: dict[str, ProgramFile], frames: int
) -> Iterator[tuple[str, bool, str]]:
    """Run the written suite under pytest, with each mutant in the program's place."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.bas")
        path.write_bytes(program.reading.save_file())
        explore(path, folder, frames=frames)
        command = [sys.executable, "-m", "pytest", "-qx", "-p", "no:cacheprovider"]

        def status() -> int:
            return subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode

        has_passed = status() == 0
        yield "a suite that passes", has_passed, ""
        for text, mutant in changed.items():
            path.write_bytes(mutant.reading.save_file())
            yield "caught by the suite", has_passed and status() == 1, text


if __name__ == "__main__":
    main()
