"""Lets a run or a game end tidily when the process is told to end."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

# Windows has only two of them.
_ENDING_SIGNALS = [
    it for it in signal.Signals if it.name in ("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM")
]


@contextmanager
def on_termination_signal(
    action: Callable[[], None], *, unless_ignored: bool = False
) -> Iterator[None]:
    """Call `action` on SIGINT, SIGTERM, SIGHUP or SIGQUIT, during a `with` block.

    With `unless_ignored`, a signal that is already ignored, as under nohup, stays ignored. Outside
    the main thread, no handler is installed.
    """
    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in _ENDING_SIGNALS:
                if not (unless_ignored and signal.getsignal(number) is signal.SIG_IGN):
                    earlier = signal.signal(number, lambda *_: action())
                    restore.callback(signal.signal, number, earlier)
        yield
