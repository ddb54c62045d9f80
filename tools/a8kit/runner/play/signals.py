"""Lets a game end tidily when the process is told to end."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_ENDING_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)


@contextmanager
def instead_of_dying(action: Callable[[], None]) -> Iterator[None]:
    """Meanwhile, answer Ctrl-C and its kin with `action`."""
    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in _ENDING_SIGNALS:
                earlier = signal.signal(number, lambda *_: action())
                restore.callback(signal.signal, number, earlier)
        yield
