"""How many cases the driver's property tests try: few in CI, and as many as `make soak` asks."""

import os

from hypothesis import Phase, settings


def cases(quick):
    """Each case is small already, and takes an emulator, so a failing one is not shrunk."""
    count = int(os.environ.get("A8KIT_CASES", quick))
    return settings(max_examples=count, phases=[Phase.generate])
