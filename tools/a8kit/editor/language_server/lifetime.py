"""Ends the server when its editor ends."""

import os
import threading
import time

_SECONDS_BETWEEN_LOOKS = 0.5


def _exists(process: int) -> bool:
    try:
        os.kill(process, 0)
    except PermissionError:
        return True
    except (OSError, OverflowError):
        return False
    return True


def end_with(editor: int | None) -> None:
    """Start a thread that exits this process when the editor's process ends.

    The editor's death closes our input, which is enough unless another of its children holds the
    pipe too.
    """
    # The number means nothing here if the editor is on another machine, or outside our container.
    # On Windows, the signal that asks whether a process exists would interrupt it.
    if editor is None or editor <= 0 or os.name == "nt" or not _exists(editor):
        return
    is_parent = editor == os.getppid()

    def watch() -> None:
        # A dead parent still exists until it is waited for, but we get a new parent at once.
        while os.getppid() == editor if is_parent else _exists(editor):
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        # The thread that reads the input can't be interrupted, and there is nothing to save.
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
