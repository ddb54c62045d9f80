"""Runs generated programs on the free ROMs and on Atari's, and lists those that differ.

With --record, it writes the checksums of Atari's answers, to which the tests hold the free ROMs.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from lab.differences.answers import Answer, answers
from lab.differences.programs import (
    control_code_programs,
    edge_programs,
    random_program,
    recorded_programs,
)

_LONG_NUMBER = re.compile(r"((?:\d+\.\d{7,}|\d[\d.]{8,})(?:E[+-]\d\d)?)")
_SAME, _CLOSE, _DIFFERENT = "the same", "apart only in the last two digits of a number", "different"


def _is_close(ours: str, theirs: str) -> bool:
    try:
        return ours == theirs or math.isclose(float(ours), float(theirs), rel_tol=1e-7)
    except ValueError:
        return False


def _verdict(ours: Answer, theirs: Answer) -> str:
    if ours == theirs:
        return _SAME
    parts = _LONG_NUMBER.split(ours.printed), _LONG_NUMBER.split(theirs.printed)
    if ours.ending != theirs.ending or parts[0] == parts[1] or len(parts[0]) != len(parts[1]):
        return _DIFFERENT
    return _CLOSE if all(map(_is_close, *parts)) else _DIFFERENT


def _on_both(programs: Sequence[str], os_rom: str, basic_rom: str) -> Iterator[tuple[Answer, ...]]:
    theirs = answers(programs, os_rom=os_rom, basic_rom=basic_rom)
    return zip(answers(programs), theirs, strict=True)


@click.command(help=__doc__)
@click.argument("os_rom")
@click.argument("basic_rom")
@click.option("--seeds", nargs=2, default=(0, 5_000), help="The range of the random programs.")
@click.option("--record", metavar="FOLDER", type=Path)
def main(os_rom: str, basic_rom: str, seeds: tuple[int, int], record: Path | None) -> None:
    if record:
        for kind, programs in recorded_programs().items():
            pairs = _on_both(programs, os_rom, basic_rom)
            # The mark says that the free ROMs are known to give another answer.
            rows = [theirs.checksum + ("" if ours == theirs else " !") for ours, theirs in pairs]
            (record / f"{kind}.txt").write_text("\n".join(rows) + "\n")
        return
    kinds = {
        "random": [random_program(seed) for seed in range(*seeds)],
        "edge": edge_programs(),
        "control code": control_code_programs(),
    }
    for kind, programs in kinds.items():
        counts: Counter[str] = Counter()
        for program, pair in zip(programs, _on_both(programs, os_rom, basic_rom), strict=True):
            counts[verdict := _verdict(*pair)] += 1
            if verdict == _DIFFERENT:
                print(program)
                for name, answer in zip(("free", "Atari's"), pair, strict=True):
                    print(f"  {name}: {answer.printed} {answer.ending} ({answer.checksum})")
        print(f"{kind} programs:", ", ".join(f"{n:,} {how}" for how, n in counts.most_common()))


if __name__ == "__main__":
    main()
