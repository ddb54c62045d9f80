import os
from pathlib import Path

import pytest
from hypothesis import settings

# Property tests are seeded, keep no state between runs, and never judge speed.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# No a8kit.toml is in this folder, so the developer's own ROMs and settings reach no test.
os.environ["XDG_CONFIG_HOME"] = str(Path(__file__).with_name("support"))

pytest.register_assert_rewrite("support")
pytest_plugins = ["pytester"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """`make windows` leaves out the tests that are marked posix, as all with an emulator are."""
    for item in items:
        if "atari" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.posix)
