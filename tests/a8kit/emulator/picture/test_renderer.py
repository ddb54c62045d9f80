"""A picture is the frame that the machine goes on to draw, wherever it was stopped."""

import zlib
from contextlib import closing

import pytest

from a8kit.emulator.picture.camera import take_picture
from a8kit.emulator.picture.renderer import Renderer
from support.frame_log import frame_that_comes_next, machine_of, read_log

# Each text row interrupts, and takes the next colour. Nothing ever resets the count.
COUNTED_INTERRUPTS = """\
10 FOR I=1536 TO 1550:READ B:POKE I,B:NEXT I
20 DATA 72,230,203,230,203,165,203,141,10,212,141,24,208,104,64
30 DL=PEEK(560)+256*PEEK(561):FOR I=6 TO 28:POKE DL+I,130:NEXT I
40 POKE 512,0:POKE 513,6:POKE 54286,192
50 IF PEEK(764)=255 THEN 50
"""


def test_interrupts_are_neither_lost_nor_repeated(atari, run):
    run(COUNTED_INTERRUPTS)
    atari.wait_for_input()
    machine = machine_of(atari)
    # The borders, both ends of the picture, a row's interrupt, and after the display list's end.
    lines = [0, 7, 8, 40, 46, 47, 48, 223, 224, 230, 247, 248, 249, 261]
    seen, cycles = {}, set()
    with closing(Renderer(machine)) as renderer:
        for line in lines:
            for instructions in (1, 2, 4):
                atari.wait(2)
                machine.monitor.break_at_scanline(line)
                for _ in range(instructions):
                    machine._resume(False)
                machine.monitor.break_at_scanline(None)
                cycles.add(machine.monitor.beam().cycle)
                seen[frame_that_comes_next(machine)] = zlib.adler32(renderer.next_frame())
    log = read_log(machine)
    assert min(cycles) < 6 < 12 < max(cycles)
    assert len(set(seen.values())) > len(lines)
    assert seen == {frame: log[frame] for frame in seen}


def test_a_character_that_the_beam_has_not_drawn_yet_is_shown(atari, run):
    album = run("10 INPUT A")
    atari.wait_for_input()
    before = album.take()
    atari.write(atari.peek(88) + 256 * atari.peek(89), b"\x21")
    assert album.take().tobytes() != before.tobytes()


def test_a_moving_picture(atari, run):
    album = run('10 ? "GO"\n20 I=I+1:? I;:POKE 53274,I-256*INT(I/256):GOTO 20')
    atari.expect("GO")
    pictures = set()
    for _ in range(4):
        atari.wait(7)
        pictures.add(album.take().tobytes())
    assert len(pictures) == 4
    assert album.wrong_frames() == []


def test_dictated_numbers_reach_the_picture_and_still_the_machine(atari, run):
    album = run('10 ? "GO"\n20 POKE 53274,RND(0)*200:GOTO 20')
    atari.expect("GO")
    atari.wait(1)
    atari.dictate_rnd(*[0.35] * 50)
    assert 70 in {index for _, index in album.take().getcolors()}
    assert album.wrong_frames() == []


def test_a_held_stick_reaches_the_picture(atari, run):
    album = run("10 POKE 53274,PEEK(54016):GOTO 10")
    atari.wait_for_input()
    with atari.hold(stick="right"):
        assert 0xF6 in {index for _, index in album.take().getcolors()}
        atari.wait(3)
    assert album.wrong_frames() == []


def test_a_program_that_reads_its_disk(atari, run):
    album = run('10 ? "GO"\n20 OPEN #1,6,0,"D:*.*":GET #1,A:CLOSE #1:? A;:GOTO 20')
    atari.expect("GO")
    for _ in range(4):
        atari.wait(1)
        album.take()
    assert album.wrong_frames() == []


def test_machine_code_with_the_interrupts_off(atari, run):
    album = run(
        "10 FOR I=1536 TO 1553:READ B:POKE I,B:NEXT I:X=USR(1536)\n"
        "20 DATA 120,169,0,141,14,212,173,11,212,141,10,212,141,26,208,76,6,6"
    )
    atari.wait(200)
    assert not machine_of(atari).has_os
    assert len(album.take().getcolors()) > 50
    assert album.wrong_frames() == []


def test_noise_from_the_random_register_follows_the_seed_and_not_the_clock(atari, run):
    run(
        "10 FOR I=1536 TO 1547:READ B:POKE I,B:NEXT I:X=USR(1536)\n"
        "20 DATA 173,10,210,141,10,212,141,26,208,76,0,6"
    )
    atari.wait(60)
    machine = machine_of(atari)
    first, again = take_picture(machine), take_picture(machine)
    machine.settings = machine.settings._replace(seed=machine.settings.seed + 1)
    assert first.tobytes() == again.tobytes() != take_picture(machine).tobytes()


@pytest.mark.parametrize("wait", ["within a frame", "between frames"])
def test_taking_a_picture_leaves_the_machine_as_it_was(atari, run, wait):
    run(COUNTED_INTERRUPTS)
    atari.wait_for_input()
    if wait == "between frames":
        atari.wait(1)
    machine = machine_of(atari)
    before = machine.frame, machine.loop, machine.monitor.save_state()
    take_picture(machine)
    assert (machine.frame, machine.loop, machine.monitor.save_state()) == before
