import pytest

from a8kit import Atari
from dicegames.last_screen import LastScreen


@pytest.fixture
def screen(tmp_path):
    program = tmp_path / "die.lst"
    program.write_text('10 GRAPHICS 0:? "▐◘█▌ ⟦GO ON⟧ a"', encoding="utf-8")
    with Atari() as atari:
        atari.run(program)
        atari.wait_for_prompt()
        return atari.screen


def first_row(screen, on_terminal):
    return LastScreen(screen, lambda row: row.replace("a", "1")).framed(on_terminal).split("\n")[1]


def test_a_terminal_gets_reverse_video(screen):
    assert first_row(screen, True) == f"│  \x1b[7m▌● \x1b[27m▌ \x1b[7mGO ON\x1b[27m 1{' ' * 26}│"


def test_a_log_gets_block_characters_and_plain_words(screen):
    assert first_row(screen, False) == f"│  ▐◘█▌ GO ON 1{' ' * 26}│"
