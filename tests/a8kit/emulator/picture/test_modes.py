"""A test screen for each mode and feature, held against the emulator's own checksum."""

import random
import zlib
from contextlib import closing

import pytest

from a8kit.emulator.picture.renderer import Renderer
from support.frame_log import machine_of, read_log

VDSLST, SDMCTL, SDLSTL, GPRIOR, PCOLR0, CHACT, CHBAS = 512, 559, 560, 623, 704, 755, 756
HPOSP0, SIZEP0, COLPF2, COLBK, VDELAY, GRACTL = 0xD000, 0xD008, 0xD018, 0xD01A, 0xD01C, 0xD01D
HSCROL, VSCROL, PMBASE, NMIEN = 0xD404, 0xD405, 0xD407, 0xD40E
CODE, DISPLAY_LIST, PLAYERS, FONT, SCREEN = 0x600, 0x5000, 0x5800, 0x6000, 0x7000
COLOURS = bytes([0x36, 0x58, 0x7A, 0xBC, 0x24, 0xCA, 0x84, 0x4E, 0x02])

DRAW_IN_MODE = """\
10 GRAPHICS {}
20 FOR I=1 TO 15:COLOR I+{}:PLOT I,0:DRAWTO 19-I,9:NEXT I
30 IF PEEK(764)=255 THEN 30
"""


@pytest.mark.parametrize("mode", [*range(16), 17, 23, 24])
def test_each_graphics_mode(atari, run, mode):
    album = run(DRAW_IN_MODE.format(mode, 64 if mode % 16 in (0, 1, 2, 12, 13) else 0))
    atari.wait_for_input()
    picture = album.take()
    assert (picture.mode, picture.size) == ("P", (336, 240))
    assert len(picture.crop((8, 24, 328, 100)).getcolors()) > 1
    assert album.wrong_frames() == []


@pytest.mark.parametrize("machine", ["xl", "800"])
@pytest.mark.parametrize("video", ["ntsc", "pal"])
def test_each_machine(atari, run, machine, video):
    album = run(DRAW_IN_MODE.format(11, 0), machine=machine, video=video)
    atari.wait_for_input()
    assert len(album.take().getcolors()) == 16
    assert album.wrong_frames() == []


def display_list(mode, flags=0):
    lines = [0x70, 0x70, 0x40 | flags | mode, *SCREEN.to_bytes(2, "little"), *[flags | mode] * 10]
    return {DISPLAY_LIST: [*lines, mode, 0x41, *DISPLAY_LIST.to_bytes(2, "little")]}


def on_interrupt(*code):
    """PHA, the code, PLA, RTI, on each line of a text screen."""
    handler = {CODE: [0x48, *code, 0x68, 0x40], VDSLST: CODE.to_bytes(2, "little")}
    return display_list(2, 0x80) | handler | {NMIEN: [0xC0]}


def sta(address):
    return 0x8D, *address.to_bytes(2, "little")


LDA_VCOUNT, STA_WSYNC = (0xAD, 0x0B, 0xD4), sta(0xD40A)
SPRITES = display_list(4) | {
    PMBASE: [PLAYERS >> 8],
    SDMCTL: [0x3E],
    GRACTL: [3],
    HPOSP0: [80, 84, 120, 124, 60, 83, 150, 153],
    GPRIOR: [1],
}
DOUBLE_LINE_SPRITES = SPRITES | {SDMCTL: [0x2E]}

# Each is a series of screens, of which no two may look alike.
FEATURES = {
    "ANTIC modes": [display_list(mode) for mode in range(2, 16)],
    "GTIA modes": [display_list(m) | {GPRIOR: [p]} for m in (2, 15) for p in (0x40, 0x80, 0xC0)],
    "widths": [display_list(m) | {SDMCTL: [w]} for m in (2, 7, 13) for w in (0x21, 0x22, 0x23)],
    "sideways scrolling": [display_list(4, 0x10) | {HSCROL: [by]} for by in (0, 1, 6, 15)],
    "upward scrolling": [display_list(2, 0x20) | {VSCROL: [by]} for by in (0, 3, 7)],
    "character control": [display_list(2) | {CHACT: [bits]} for bits in (0, 1, 2, 3, 6)],
    "fonts": [display_list(6) | {CHBAS: [page]} for page in (0x60, 0x62, 0xE0, 0xE2)],
    "sprite sizes": [SPRITES | {SIZEP0: [size] * 4 + [size * 0x55]} for size in (0, 1, 3)],
    "sprite delay": [DOUBLE_LINE_SPRITES | {VDELAY: [bits]} for bits in (0, 0x0F, 0xF0)],
    "priorities": [SPRITES | {GPRIOR: [bits]} for bits in (0, 1, 2, 4, 8, 0x0F)],
    "fifth player and multicolour": [SPRITES | {GPRIOR: [bits]} for bits in (1, 0x11, 0x21, 0x34)],
    "sprites on text": [SPRITES | display_list(2) | {GPRIOR: [bits]} for bits in (0, 1, 4, 0x14)],
    "sprites on GTIA modes": [
        SPRITES | display_list(15) | {GPRIOR: [bits]} for bits in (0x41, 0x51, 0x81, 0x84, 0xC1)
    ],
    "interrupts": [
        on_interrupt(),
        on_interrupt(*LDA_VCOUNT, *STA_WSYNC, *sta(COLPF2)),
        on_interrupt(0xA9, 0xE0, *STA_WSYNC, *sta(0xD409)),
        SPRITES | on_interrupt(),
        SPRITES | on_interrupt(*LDA_VCOUNT, 0x0A, *STA_WSYNC, *sta(HPOSP0)),
    ],
    "changes within a scanline": [
        on_interrupt(*STA_WSYNC, *[0xEA] * delay, *LDA_VCOUNT, *sta(COLPF2)) for delay in (28, 32)
    ],
}


def fill_screen(atari):
    atari.wait_for_input()
    atari.wait(1)
    atari.write(PLAYERS, random.Random(0).randbytes(0x8000 - PLAYERS))
    atari.write(PCOLR0, COLOURS)
    atari.write(SDLSTL, DISPLAY_LIST.to_bytes(2, "little"))
    atari.poke(CHBAS, FONT >> 8)


def write_all(atari, screen):
    for address, values in screen.items():
        atari.write(address, bytes(values))


@pytest.mark.parametrize("feature", FEATURES)
def test_each_feature(atari, run, feature):
    album = run("10 IF PEEK(764)=255 THEN 10")
    fill_screen(atari)
    pictures = set()
    for screen in FEATURES[feature]:
        write_all(atari, screen)
        # Once the values are in the chips, it is the saved state that must carry them.
        atari.wait(1)
        pictures.add(album.take().tobytes())
        atari.wait(1)
    assert len(pictures) == len(FEATURES[feature])
    assert album.wrong_frames() == []


def test_random_settings_of_the_chips_with_one_renderer(atari, run):
    """Nothing may be left over from the state before, as it could be in a recording."""
    run("10 IF PEEK(764)=255 THEN 10")
    fill_screen(atari)
    chance, machine, seen = random.Random(1), machine_of(atari), {}
    with closing(Renderer(machine)) as renderer:
        for _ in range(60):
            mode, scrolling = chance.randrange(2, 16), chance.randrange(4) << 4
            write_all(atari, SPRITES | display_list(mode, scrolling))
            for address, count in ((HPOSP0, 18), (VDELAY, 1), (PCOLR0, 9), (GPRIOR, 1), (CHACT, 1)):
                atari.write(address, chance.randbytes(count))
            atari.write(HSCROL, chance.randbytes(2))
            atari.poke(SDMCTL, 0x2C | chance.randrange(0x20))
            atari.wait(1)
            seen[atari.frame + 1] = zlib.adler32(renderer.next_frame())
            atari.wait(1)
    log = read_log(machine)
    assert seen == {frame: log[frame] for frame in seen}
