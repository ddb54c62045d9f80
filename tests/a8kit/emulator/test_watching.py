"""`watch` and `expect_output`."""

import re

import pytest

from a8kit import A8Error, RunError
from a8kit.emulator.atari import driver_of
from a8kit.emulator.devices.sampling import describe


def checksums(atari, **arguments):
    """The checksums that a failed check offers."""
    with pytest.raises(RunError, match="the output is not as expected") as failure:
        atari.expect_output(**arguments)
    return dict(re.findall(r'(\w+)="(\w{8})"', failure.value.reason))


def test_each_check_covers_the_output_since_the_last(atari, start):
    start("10 INPUT N:SOUND 0,N,10,8:SOUND 0,0,0,0:GOTO 10")
    atari.watch()
    atari.wait_for_input()
    atari.expect_output(**checksums(atari))
    atari.expect_output()
    atari.enter("9")
    atari.wait_for_input()
    assert list(checksums(atari)) == ["text", "sound"]
    atari.expect_output(ignore=["text", "voice 0"])


def test_the_first_check_covers_what_was_there_before_the_watch(atari, start):
    found = []
    for number in 1, 2:
        start(f"10 GR.7:COLOR 1:PLOT {number},0:LPRINT {number}:INPUT N")
        atari.wait_for_input()
        atari.watch()
        found.append(checksums(atari))
    assert [it for it in found[0] if found[0][it] != found[1][it]] == ["graphics", "printer"]


def test_within_waits_for_the_output(atari, start):
    lines = "10 GR.23:FOR I=1 TO 900:NEXT I:COLOR 1:PLOT 5,5", "20 GOTO 20"
    start(*lines)
    atari.watch()
    atari.wait(600)
    finished = checksums(atari)
    start(*lines)
    atari.watch()
    assert checksums(atari, within=20, **finished) != finished
    atari.expect_output(within=600, **finished)
    assert atari.frame < 600


def test_the_debugger_hides_no_output(atari, start):
    found = []
    for calls in [atari.watch], [atari.debug, atari.watch], [atari.watch, atari.debug]:
        start("10 SOUND 0,9,10,8:SOUND 0,0,0,0:INPUT N")
        for call in calls:
            call()
        atari.wait_for_input()
        found.append(checksums(atari)["sound"])
    assert found == found[:1] * 3


@pytest.mark.parametrize("mode", [0, 7])
def test_the_cursor_is_no_part_of_a_row(atari, start, mode):
    start(f'10 GR.{mode}:? "A";:SOUND 0,0,0,0:? "B";:INPUT N')
    watcher = driver_of(atari).watch()
    atari.wait_for_input()
    assert [describe("row 0", it) for it in watcher.tracks["row 0"].values] == ['"  AB?"']


def test_a_check_that_could_see_nothing_is_refused(atari, start):
    start("10 END")
    with pytest.raises(A8Error, match=r"call watch\(\) before"):
        atari.expect_output()
    atari.watch()
    with pytest.raises(A8Error, match="no part 'smell'"):
        atari.expect_output(smell="00000000")
