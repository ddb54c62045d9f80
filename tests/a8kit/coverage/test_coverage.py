"""Exact line counts, the profile, and LCOV."""

import pytest

from a8kit import Atari, Coverage, build_disk
from support.roms import roms_of


@pytest.fixture
def coverage():
    return Coverage()


@pytest.fixture
def traced(coverage, pytestconfig):
    with Atari(coverage=coverage, **roms_of(pytestconfig)) as atari:
        yield atari


def hits(coverage):
    return {name.rpartition("/")[2]: dict(it.hits) for name, it in coverage.programs.items()}


def test_counts_are_exact(traced, coverage, listing):
    traced.run(
        listing(
            "10 FOR I=1 TO 5000",
            "20 IF I/1000=INT(I/1000) THEN GOSUB 50:N=N+1",
            "30 NEXT I:END",
            '40 PRINT "NEVER"',
            "50 RETURN",
        )
    )
    traced.wait_for_prompt()
    assert hits(coverage) == {"test.lst": {10: 1, 20: 5000, 30: 5000, 50: 5}}


def test_a_line_that_loops_to_itself_and_one_that_loops_within(traced, coverage, listing):
    traced.run(listing("10 N=N+1:IF N<300 THEN 10", "20 FOR I=1 TO 300:NEXT I"))
    traced.wait_for_prompt()
    assert hits(coverage) == {"test.lst": {10: 300, 20: 1}}


def test_the_program_is_not_changed_and_neither_is_its_result(traced, listing, pytestconfig):
    program = listing("10 FOR I=1 TO 400:S=S+RND(0):NEXT I:PRINT S,FRE(0):LIST")
    with Atari(**roms_of(pytestconfig)) as plain:
        for atari in (plain, traced):
            atari.run(program)
            atari.wait_for_prompt()
        assert traced.screen == plain.screen


def test_lcov_gives_lines_of_the_source_file(traced, coverage, listing):
    program = listing("30 END", "", "10 REM TITLE", "20 GOTO 30", "25 STOP", "40 DATA 1")
    for _ in range(2):
        traced.run(program)
        traced.wait_for_prompt()
    expected = [f"SF:{program.resolve()}", "DA:1,2", "DA:4,2", "DA:5,0", "LF:3", "LH:2"]
    assert coverage.lcov().splitlines() == [*expected, "end_of_record"]


def test_a_chained_program_is_counted_in_its_own_file(traced, coverage, listing):
    second = listing("10 A=1", "30 A=2", name="second.lst")
    traced.run(listing('10 RUN "D:NEXT.BAS"', "30 END"), files=[f"NEXT.BAS={second}"])
    traced.wait_for_prompt()
    assert hits(coverage) == {"test.lst": {10: 1}, "second.lst": {10: 1, 30: 1}}


def test_a_program_that_boots_from_an_image(traced, coverage, listing, tmp_path):
    (tmp_path / "game.atr").write_bytes(build_disk(listing("10 GOTO 30", "20 STOP", "30 END")))
    traced.run(tmp_path / "game.atr")
    traced.wait_for_prompt()
    assert hits(coverage) == {"game.atr:TEST.BAS": {10: 1, 30: 1}}


def test_another_program_typed_in_is_not_credited(traced, coverage, listing):
    traced.run(listing("10 END", "20 STOP"))
    traced.enter("10 REM")
    traced.enter("RUN")
    traced.wait_for_prompt()
    assert hits(coverage) == {"test.lst": {10: 1}}


def test_counting_goes_on_after_a_snapshot_is_restored(traced, coverage, listing):
    traced.run(listing("10 INPUT A:ON A GOTO 20,30", "20 END", "30 END"))
    snapshot = traced.snapshot()
    for answer in "122":
        traced.restore(snapshot)
        traced.enter(answer)
        traced.wait_for_prompt()
    assert hits(coverage) == {"test.lst": {10: 1, 20: 1, 30: 2}}


@pytest.mark.parametrize(("video", "frame_rate"), [("ntsc", 59.92), ("pal", 49.86)])
def test_the_profile_agrees_with_the_machines_clock(traced, coverage, listing, video, frame_rate):
    pause = "POKE 20,0:FOR I=1 TO 1:I=PEEK(20)>={}:NEXT I"
    traced.run(
        listing(f"10 GOSUB 30:{pause.format(200)}", "20 END", f"30 {pause.format(50)}:RETURN"),
        video=video,
    )
    traced.wait_for_prompt()
    traced.wait(300)
    frames = [(line.number, line.seconds * frame_rate) for line in coverage.profile()]
    assert frames[:2] == [(10, pytest.approx(200, abs=2)), (30, pytest.approx(50, abs=2))]
    assert frames[2][1] < 10


@pytest.mark.parametrize("timed", [True, False])
def test_statements_and_outcomes_are_counted_exactly(listing, pytestconfig, timed):
    coverage = Coverage(timed=timed)
    # Sixty lines in a loop overflow the probe's table at every turn.
    filler = [f"{number} X=1" for number in range(100, 160)]
    with Atari(coverage=coverage, **roms_of(pytestconfig)) as atari:
        atari.run(
            listing(
                "10 FOR I=0 TO 99:IF I>89 THEN A=1:IF I=99 THEN B=1",
                "20 ON I GOSUB 200,200:C=1:TRAP 30:IF 1/(I-7) THEN 30",
                "30 REM",
                *filler,
                "170 NEXT I:END",
                "200 RETURN",
            )
        )
        atari.wait(1)
        for _ in range(300):
            atari.wait(1)
            assert coverage.programs, "looking at every frame must not change the counts"
        atari.wait_for_prompt()
    (program,) = coverage.programs.values()

    def in_order(counts, line):
        return [counts[key] for key in sorted(counts) if key[0] == line]

    assert in_order(program.statement_hits, 10) == [1, 100, 10, 10, 1]
    assert in_order(program.statement_hits, 20) == [100] * 4
    assert {program.hits[number] for number in range(100, 160)} == {100}
    assert in_order(program.outcome_hits, 10) == [90, 10, 9, 1]
    # ON chooses no target 98 times. The IF has no outcome when its condition is an error.
    assert in_order(program.outcome_hits, 20) == [98, 1, 1, 99]


def test_a_count_does_not_overflow(listing, pytestconfig):
    coverage = Coverage(timed=False)
    with Atari(coverage=coverage, collisions=False, **roms_of(pytestconfig)) as atari:
        atari.run(listing("10 FOR I=1 TO 70000", "20 NEXT I"))
        atari.wait_for_prompt()
    assert hits(coverage) == {"test.lst": {10: 1, 20: 70000}}


def test_a_line_that_enter_has_replaced_does_not_count(traced, coverage, listing):
    patch = listing("30 A=2", "GOTO 20", name="patch.txt")
    patch.write_bytes(patch.read_bytes().replace(b"\n", b"\x9b"))
    traced.run(listing('10 ENTER "D:P"', "20 B=1", "30 A=1"), files=[f"P={patch}"])
    traced.wait_for_prompt()
    assert (traced.vars["A"], hits(coverage)["test.lst"]) == (2, {10: 1})


def test_reset_does_not_erase_the_counts(traced, coverage, listing):
    traced.run(listing("10 A=1", "20 INPUT B"))
    for runs in (1, 2):
        traced.wait_for_input()
        traced.press("RESET")
        traced.wait_for_prompt()
        assert hits(coverage) == {"test.lst": {10: runs, 20: runs}}
        traced.enter("RUN")
