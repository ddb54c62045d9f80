"""The colours that atari800 shows by default."""

from functools import cache
from pathlib import Path


@cache
def palette(video: str) -> bytes:
    """Red, green and blue for each of the 256 colours. The files have a row for each hue."""
    return bytes.fromhex(Path(__file__).with_name(f"{video}.txt").read_text())
