"""`--atari-debug`: the debugger's prompt where a test has failed."""

from contextlib import ExitStack, suppress

import pytest

from a8kit import A8Error, Atari, BasicError
from a8kit.debugger.prompt import interact
from a8kit.emulator.stepping.conditions import Stop


def debug_failure(config: pytest.Config, atari: Atari, failure: BaseException) -> None:
    debugger = atari.debug()
    with ExitStack() as restore:
        if capture := config.pluginmanager.get_plugin("capturemanager"):
            capture.suspend_global_capture(in_=True)
            restore.callback(capture.resume_global_capture)
        first_line = str(failure).partition("\n")[0]
        print(f"\n{type(failure).__name__}: {first_line}")
        stop = Stop("paused", debugger.place, "the test failed here")
        if isinstance(failure, BasicError):
            # The machine has run on to BASIC's prompt since.
            with suppress(A8Error):
                stop = debugger.back_to_error()
        interact(atari, stop)
