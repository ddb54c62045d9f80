"""The choice of video output for a headless emulator on sdl2-compat.

CI has no such build, so a script gives the answers that one gives. No program is run on it.
"""

import pytest

from a8kit.emulator.atari800 import video
from a8kit.emulator.atari800.configure import Emulator

COMPAT = "sdl2-compat 2.32.56, talking to SDL3 3.4.18"
OPENGL = "OpenGL initialized successfully. 0 0 A=00 PC=EEBF"


@pytest.fixture
def choice(tmp_path, monkeypatch):
    monkeypatch.setattr(video, "prepare", lambda _, emulator, *rest: [emulator.path])

    def choose(libraries, start):
        script = tmp_path / "atari800"
        script.write_text(f'#!/bin/sh\n[ "$1" = -version ] && echo {libraries} || echo {start}\n')
        script.chmod(0o755)
        return video.unseen_video(Emulator(str(script), (7, 1, 2)))

    return choose


def test_opengl_is_used_where_the_software_output_would_wait(choice):
    assert choice(COMPAT, OPENGL).arguments == ["-video-accel"]


@pytest.mark.parametrize("libraries", ["none", f"{COMPAT} sdl12-compat 1.2.60"])
def test_other_builds_are_left_alone(choice, libraries):
    assert choice(libraries, OPENGL) == video.UnseenVideo()


def test_without_opengl_the_run_says_why_it_is_slow(choice):
    with pytest.warns(RuntimeWarning, match="sdl2-compat"):
        assert choice(COMPAT, "Creating an OpenGL window failed").is_slow
