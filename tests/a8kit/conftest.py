import pytest

from support.roms import on_either_machine


@pytest.fixture
def listing(tmp_path):
    """Write lines of BASIC to a file, and give its path."""

    def write(*lines, name="test.lst"):
        path = tmp_path / name
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return path

    return write


@pytest.fixture
def start(atari, listing):
    """Run lines of BASIC on the `atari` fixture."""
    return lambda *lines, **options: atari.run(listing(*lines), **on_either_machine(**options))
