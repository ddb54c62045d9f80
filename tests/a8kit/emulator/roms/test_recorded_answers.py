"""Holds the free ROMs to what Atari's answered for generated programs.

`answers/` has a checksum for each program, of what it printed, how it stopped and its screen.
To renew them, run `python -m lab.differences OS_ROM BASIC_ROM --record FOLDER`.
"""

from pathlib import Path

import pytest

from lab.differences.answers import answers
from lab.differences.programs import recorded_programs

ANSWERS = Path(__file__).with_name("answers")


@pytest.mark.parametrize(
    ("kind", "every", "options"),
    [
        ("random", 1, {}),
        ("random", 9, {"pace": "original"}),
        ("random", 5, {"machine": "800"}),
        ("edge", 1, {}),
        ("control_codes", 1, {}),
    ],
)
def test_the_free_roms_answer_as_ataris_did(kind, every, options):
    rows = (ANSWERS / f"{kind}.txt").read_text().splitlines()
    cases = list(zip(recorded_programs()[kind], rows, strict=True))
    # A row with a mark is of a program that is known to differ, mostly in a last digit.
    programs, checksums = zip(*(case for case in cases[::every] if "!" not in case[1]), strict=True)
    wrong = [
        f"{program}\ngave {answer.printed} {answer.ending}"
        for program, checksum, answer in zip(
            programs, checksums, answers(programs, **options), strict=True
        )
        if answer.checksum != checksum
    ]
    assert not wrong, wrong[0]
    assert len(programs) > 0.95 * len(cases[::every])
