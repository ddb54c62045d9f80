"""How fast compiled programs run beside their peers, and how long compiling takes."""

import csv
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from a8kit import Atari
from dicegames.listings import listing
from lab.bench.figures import A8KIT, Figure, empty_python, side_by_side, timed_command
from lab.bench.samples import live_listing

_PROGRAMS = Path(__file__).with_name("speed")
_SET_SIZE, _RESULT, _MOST_FRAMES = 6, 1536, 50_000
_PEERS = ("turbo_compiler", "fastbasic")
_TIMED = "1 POKE 19,0:POKE 20,0\n{}\n9000 A=PEEK(20):B=PEEK(19):POKE 1536,A:POKE 1537,B\n"


def _frames(row: dict[str, str], **options: Any) -> int:
    program = Path("timed.lst")
    program.write_text(_TIMED.format((_PROGRAMS / f"{row['program']}.lst").read_text()))
    with Atari() as atari:
        atari.run(program, target="native", **options)
        atari.wait_for_prompt(timeout=_MOST_FRAMES)
        assert set(row["prints"].split()) <= set(atari.screen.text.split()), atari.screen
        return int.from_bytes(atari.read(_RESULT, 2), "little")


def compiled_programs() -> Iterator[Figure]:
    with (_PROGRAMS / "frames.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for number, name in enumerate(("first six", "second six", "third six")):
        some = rows[number * _SET_SIZE :][:_SET_SIZE]
        ours = [_frames(it) for it in some]
        peers = [min(int(it[peer]) for peer in _PEERS if it[peer]) for it in some]
        for row, frames, peer in zip(some, ours, peers, strict=True):
            label = f"{row['program']} (rev. C {int(row['rev_c']):,}, Turbo {int(row['turbo']):,})"
            yield Figure(label, frames, peer, "f", at_most=1)
        means = geometric_mean(ours), geometric_mean(peers)
        yield Figure(f"the {name}, against the best peer", *means, "f", at_most=0.5)
    for dialect, column, name in ("turbo", "turbo", "Turbo"), ("atari", "rev_c", "rev. C"):
        pairs = [(_frames(it, pace="original", dialect=dialect), int(it[column])) for it in rows]
        pairs.sort(key=lambda pair: pair[0] / pair[1])
        yield Figure(f"at {name}'s pace, the quickest of them", *pairs[0], "f", at_least=0.7)
        yield Figure(f"at {name}'s pace, the slowest of them", *pairs[-1], "f", at_most=1.3)


def compiling() -> Iterator[Figure]:
    Path("5k.lst").write_text(live_listing(5_000), encoding="utf-8")
    Path("15k.lst").write_text(live_listing(15_000), encoding="utf-8")
    builds = [
        timed_command(A8KIT, "build", str(it), "--target", "native", "-o", "out.xex")
        for it in (listing("sicbo"), "5k.lst", "15k.lst")
    ]
    baseline, game, small, large = side_by_side([empty_python(), *builds], 5)
    yield Figure("compiling SICBO.BAS to machine code", game, baseline, "ms", at_most=150)
    yield Figure("compiling 15 KB, against 5", large, small, "ms", at_most=3.6)
