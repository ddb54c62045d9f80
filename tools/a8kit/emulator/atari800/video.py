"""Keeps a headless atari800 from waiting for a display that it doesn't have.

At each stop the emulator sets its video mode again. Built on SDL 2, it asks for vsync as it does
so, and sdl2-compat then sleeps for 1/60 s whatever it is told. The emulator's OpenGL output asks
for no vsync, so there it draws with that, off screen and to no effect.
"""

import subprocess
import warnings
from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import cache
from typing import NamedTuple

from a8kit.emulator.atari800.configure import Emulator, prepare
from a8kit.emulator.atari800.sandbox import Sandbox
from a8kit.files.settings import Settings

_FIRST_ON_SDL_2 = (6, 0)
_NAME_THE_LIBRARIES = {"SDL2COMPAT_DEBUG_LOGGING": "1", "SDL12COMPAT_DEBUG_LOGGING": "1"}
_SECONDS_TO_ANSWER = 20

SLOW = (
    "this atari800 waits 1/60 s at each stop, which makes tests up to 30 times slower. Its SDL 2 "
    "is sdl2-compat, and OpenGL, which would avoid the wait, can't be had off screen. Install "
    "Mesa's EGL, or use an atari800 that is built on SDL 1.2"
)


class UnseenVideo(NamedTuple):
    """What to add to a headless emulator's usual arguments and environment."""

    arguments: Sequence[str] = ()
    environment: Mapping[str, str] = {}
    is_slow: bool = False


_OPENGL = UnseenVideo(
    ["-video-accel"],
    {"SDL_VIDEODRIVER": "offscreen", "LIBGL_ALWAYS_SOFTWARE": "1", "GALLIUM_NOOP": "1"},
)


@cache
def unseen_video(emulator: Emulator) -> UnseenVideo:
    """Choose the quickest video output, and warn once if even that is slow."""
    if emulator.version < _FIRST_ON_SDL_2:
        return UnseenVideo()
    with closing(Sandbox()) as sandbox:
        libraries = _printed(sandbox, [emulator.path, "-version"], _NAME_THE_LIBRARIES)
        if b"sdl2-compat" not in libraries or b"sdl12-compat" in libraries:
            return UnseenVideo()
        command = prepare(sandbox.folder, emulator, Settings(), [])
        command += ["-nosound", "-nojoystick", *_OPENGL.arguments, "-monitor"]
        printed = _printed(sandbox, command, {**_OPENGL.environment, "HOME": str(sandbox.folder)})
    if b"OpenGL initialized successfully" in printed and b" PC=" in printed:
        return _OPENGL
    warnings.warn_explicit(SLOW, RuntimeWarning, emulator.path, 0)
    return UnseenVideo(is_slow=True)


def _printed(sandbox: Sandbox, command: Sequence[str], environment: Mapping[str, str]) -> bytes:
    try:
        return sandbox.start(command, environment).communicate(b"QUIT\n", _SECONDS_TO_ANSWER)[0]
    except subprocess.TimeoutExpired:
        return b""
