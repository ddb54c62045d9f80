"""What is kept of a game, so that it can be written as a test."""

from a8kit.files.launch import Launch
from a8kit.runner.play.presses import Press
from a8kit.runner.play.witness import Account


class Log:
    """Filled in as a game ends."""

    def __init__(self) -> None:
        self.launch: Launch | None = None
        self.account: Account | None = None
        """A game in the terminal is watched as it is played. The rest is for the window."""
        self.presses: list[Press] = []
        self.checksums: list[int] = []
        """The Adler-32 of each frame's picture."""
        self.last_frame = 0
