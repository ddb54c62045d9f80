"""Both ways to the emulator's pixels, and the palette that gives them their colours."""

import os
import shlex
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

from a8kit.diagnostics import A8Error
from a8kit.emulator.atari800.configure import SETTING, find_emulator
from a8kit.emulator.errors import EmulatorError
from a8kit.emulator.picture import renderer
from a8kit.emulator.picture.camera import take_picture
from a8kit.files.settings import Settings
from a8kit.palette import palette
from support.frame_log import machine_of

SHADES = """\
10 GRAPHICS 9:SETCOLOR 4,12,0:FOR I=0 TO 15:COLOR I:PLOT I,0:DRAWTO I,9:NEXT I
20 IF PEEK(764)=255 THEN 20
"""


@pytest.mark.parametrize("video", ["ntsc", "pal"])
def test_sdl_gives_the_same_colours(atari, run, monkeypatch, video):
    album = run(SHADES, video=video)
    atari.wait_for_input()
    expected = album.take().convert("RGB")
    monkeypatch.setattr(renderer, "VIEWERS", (renderer.SdlViewer,))
    # Debian 12's own SDL 1.2 can't save its window, and it keeps the newer one apart.
    for folder in Path("/usr/lib").glob("*/sdl12-compat"):
        monkeypatch.setenv("LD_LIBRARY_PATH", str(folder))
    assert take_picture(machine_of(atari)).convert("RGB").tobytes() == expected.tobytes()


def test_with_no_way_to_the_pixels_the_error_says_what_is_needed(atari, monkeypatch):
    atari.boot()
    monkeypatch.setattr(renderer, "VIEWERS", ())
    with pytest.raises(EmulatorError, match="needs an atari800 built with SDL 2"):
        take_picture(machine_of(atari))


@pytest.mark.parametrize("video", ["ntsc", "pal"])
def test_the_palette_is_the_one_in_the_emulator(video):
    table = Image.frombytes("RGB", (256, 1), palette(video)).tobytes("raw", "BGRX")
    with closing(renderer.MemoryViewer(Settings(video=video))) as viewer:
        process = viewer._own_process()
        with open(process / "mem", "rb", buffering=0) as memory:
            assert any(
                table in os.pread(memory.fileno(), end - start, start)
                for start, end in renderer._allocations(process)
            )


def test_an_emulator_behind_a_wrapper_script(atari, run, tmp_path, monkeypatch):
    emulator = find_emulator()
    wrapper = tmp_path / "wrapper"
    # From 7.0 the free OS is copied out of the file that is named, so that goes along.
    script = f'#!/bin/sh\n{shlex.quote(emulator.path)} "$@"\nexit\n'
    wrapper.write_bytes(script.encode() + Path(emulator.path).read_bytes())
    wrapper.chmod(0o755)
    monkeypatch.setenv(SETTING, str(wrapper))
    monkeypatch.setattr(renderer, "VIEWERS", renderer.VIEWERS[:1])
    album = run(SHADES)
    atari.wait_for_input()
    album.take()
    assert album.wrong_frames() == []


def test_a_png_holds_the_picture_and_its_colours(atari, run, tmp_path):
    album = run('10 ? "HELLO"')
    atari.wait_for_prompt()
    atari.screenshot(tmp_path / "shot.png")
    with Image.open(tmp_path / "shot.png", formats=["PNG"]) as file:
        assert file.tobytes() == album.take().tobytes()
        assert bytes(file.convert("RGB").getpixel((168, 200))) == palette("ntsc")[0x94 * 3 :][:3]


def test_a_png_that_cannot_be_written(atari, tmp_path):
    atari.boot()
    with pytest.raises(A8Error, match=r"shot\.png: cannot write it"):
        atari.screenshot(tmp_path / "missing" / "shot.png")
