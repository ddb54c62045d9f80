import os
import pty
import select
import subprocess
import sys
import time
from pathlib import Path

import pytest

from a8kit import Atari
from dicegames.listings import listing
from dicegames.sicbo.plain_text import as_plain_text, for_a_terminal
from dicegames.sicbo.table import Table


def after_a_roll(atari, program, pay_table):
    atari.run(program)
    table = Table(atari)
    table.pass_title()
    table.choose_pays(pay_table)
    table.load_dice((6, 6, 6))
    for key in ("B", "UP", "C", "B", "LEFT", "B", "UP", "LEFT", "C", "B", "R"):
        table.press(key)
    return atari.screen


@pytest.mark.parametrize("pay_table", ["standard", "macau"])
def test_the_terminals_table_is_the_same_game_in_standard_characters(tmp_path, pay_table):
    plain = tmp_path / "PLAIN.BAS"
    plain.write_text(for_a_terminal(listing("sicbo").read_text("utf-8")), "utf-8")
    with Atari() as atari:
        drawn = after_a_roll(atari, listing("sicbo"), pay_table)
        screen = after_a_roll(atari, plain, pay_table)
        assert atari.peek(756) == 224
    assert list(screen.rows) == [as_plain_text(row) for row in drawn.rows]
    assert screen.rows[2] == "|111 |222 |333 | TRIPLE  |444 |555 |666 "
    assert screen.rows[5].startswith(" $ 5 |")
    assert not set(screen.text) & set("abcdefl")


def test_with_no_display_play_shows_that_table_with_its_cursor_in_reverse_video():
    keys, line = pty.openpty()
    command = [Path(sys.executable).with_name("dicegames"), "play", "sicbo"]
    remote = {"PATH": os.environ["PATH"], "SSH_CONNECTION": "yes", "NO_COLOR": "1"}
    remote |= {name: value for name, value in os.environ.items() if name.startswith("A8KIT")}

    def see(text):
        seen, deadline = b"", time.monotonic() + 60
        while text not in seen:
            assert time.monotonic() < deadline, seen
            if select.select([keys], [], [], 1)[0]:
                seen += os.read(keys, 65536)

    with subprocess.Popen(command, stdin=line, stdout=line, env=remote) as game:
        try:
            for text, key in ((b"ANY KEY", b"x"), (b"(Y/N)", b"n"), (b"(S/M)", b"s")):
                see(text)
                os.write(keys, key)
            see(b"\x1b[7mSMALL")
        finally:
            game.terminate()
    os.close(keys)
    os.close(line)
