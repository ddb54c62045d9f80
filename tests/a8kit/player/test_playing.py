"""`a8kit play`: in a pseudo-terminal, and in a window that SDL keeps to itself."""

import os
import pty
import re
import select
import signal
import subprocess
import sys
import termios
from contextlib import closing, contextmanager

import pytest

from a8kit import A8Error, open_image, play
from a8kit.emulator.atari import driver_of
from a8kit.emulator.live.window import key_configuration
from a8kit.player.painter import Cell, Painter, read_cells
from a8kit.player.tty import key_names
from support.processes import any_alive, children_of, eventually

PLAY = [sys.executable, "-c", "from a8kit.cli import main; main()", "play"]
NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "SDL_VIDEODRIVER": "", "SSH_CONNECTION": "1"}
SAVE_DICE = '10 OPEN #1,8,0,"D:DICE":PRINT #1;RND(0):CLOSE #1:PRINT "SAVED"'
# The loop takes 65 frames on Atari's ROMs. Unmended, the free ones would give 7, 1 and 0.
SHOW_MENDS = (
    '10 DIM F$(20):POKE 20,0:FOR I=1 TO 500:NEXT I:T=PEEK(20):F$="D:R"',
    "20 F$(4)=STR$(INT(2^3)*100+(0.5 AND 2)*10+(T>55 AND T<75))",
    "30 OPEN #1,8,0,F$:CLOSE #1:PRINT F$",
)


class Session:
    """A player at a terminal."""

    def __init__(self, *arguments):
        self._keys, self.line = pty.openpty()
        self.modes = termios.tcgetattr(self.line)
        self.shown = b""
        self.process = subprocess.Popen(
            [*PLAY, *arguments],
            stdin=self.line,
            stdout=self.line,
            stderr=self.line,
            env={**os.environ, **NO_DISPLAY, "NO_COLOR": "1"},
        )

    def type(self, text):
        os.write(self._keys, text.encode())

    def see(self, text):
        eventually(lambda: text.encode() in self._read())

    def end(self):
        eventually(lambda: self._read() and self.process.poll() is not None)
        self._read()
        return self.process.returncode

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._keys)
        os.close(self.line)

    def _read(self):
        while select.select([self._keys], [], [], 0)[0]:
            self.shown += os.read(self._keys, 1 << 16)
        return self.shown


def test_in_a_terminal_each_key_acts_once_and_letters_type(listing):
    program = listing(
        '10 DIM A$(20):OPEN #1,4,0,"K:":PRINT "⟦SET⟧"',
        '20 IF STICK(0)=14 THEN A$(LEN(A$)+1)="^"',
        '30 IF STICK(0)=11 THEN A$(LEN(A$)+1)="<"',
        '40 IF STRIG(0)=0 THEN A$(LEN(A$)+1)="*"',
        "50 IF PEEK(764)<>255 THEN GET #1,K:A$(LEN(A$)+1)=CHR$(K)",
        "60 IF PEEK(53279)<>6 THEN 20",
        '70 PRINT "(";A$;")"',
        "80 GOTO 80",
    )
    with closing(Session(program)) as session:
        session.see("\x1b[7mSET")
        session.type("\x1b[A\x1b[A\x1b[D\t\taa B\x1bOS")
        session.see(")")
        assert re.search(rb"\([^(]*\)", session.shown)[0] == b"(^^<**AA B)"
        session.type("\x1b[18~")
        session.see("Stopped at line 80")
        session.type("\x1b[20~")
        assert session.end() == 0


@pytest.mark.parametrize("ending", ["\x03", signal.SIGTERM, signal.SIGHUP, "crash"])
def test_the_terminal_is_restored_however_the_game_ends(listing, tmp_path, ending):
    with closing(Session(listing(SAVE_DICE), "--save-disk", tmp_path / "kept.atr")) as session:
        session.see("SAVED")
        assert termios.tcgetattr(session.line) != session.modes
        if ending == "crash":
            os.kill(*children_of(session.process.pid, "atari800"), signal.SIGKILL)
        elif isinstance(ending, str):
            session.type(ending)
        else:
            session.process.send_signal(ending)
        assert session.end() == (ending == "crash")
        assert termios.tcgetattr(session.line) == session.modes
        after = session.shown.partition(b"\x1b[?25h\x1b[?1049l")
    assert after[1]
    if ending == "crash":
        assert after[2].startswith(b"the emulator was killed")
    else:
        assert (after[2], bool(open_image(tmp_path / "kept.atr").read("DICE"))) == (b"", True)


@pytest.mark.parametrize("name", ["test_game.py", "game.txt"])
def test_a_game_in_the_terminal_is_recorded_and_passes(listing, pytester, name):
    program = listing(
        '10 DIM A$(9):PRINT "NAME";:INPUT A$:PRINT "HELLO ";A$',
        "20 IF STICK(0)=15 THEN 20",
        '30 PRINT "ROLLED ";INT(RND(0)*1000000);"!"',
    )
    with closing(Session(program, "--record", pytester.path / name)) as session:
        for seen, typed in ("NAME?", "ann\r"), ("HELLO", "\x1b[A"), ("!", "\x03"):
            session.see(seen)
            session.type(typed)
        assert session.end() == 0
    steps = re.findall(r'(?m)(enter|expect)[ (]"(.*)"', (pytester.path / name).read_text())
    assert steps[:3] == [("expect", "NAME?"), ("enter", "ANN"), ("expect", "HELLO ANN")]
    assert steps[3][1].split()[1].rstrip("!").encode() in re.sub(
        rb"\x1b\[[0-9;]*.", b"", session.shown
    )
    if name.endswith(".py"):
        pytester.runpytest_inprocess().assert_outcomes(passed=1)
    else:
        subprocess.run([*PLAY[:-1], "run", program, "--script", name], check=True)


def test_each_game_has_other_dice_and_a_copy_of_its_changed_disk_is_kept(
    listing, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    dice = set()
    for _ in range(2):
        with closing(Session(listing(SAVE_DICE, '20 PRINT "<";RND(0);">"'))) as session:
            session.see(">")
            session.type("\x03")
            session.end()
            dice.add(re.search(rb"<[^<]*>", session.shown)[0])
            assert open_image(re.search(r"copy is in (\S+)", session.shown.decode())[1]).read(
                "DICE"
            )
    assert len(dice) == len(list(tmp_path.glob("a8kit/disks/test-*.atr"))) == 2


def test_a_font_of_the_programs_own_counts_as_graphics(atari, start):
    start("10 POKE 756,128:INPUT A")
    atari.wait_for_input()
    assert read_cells(driver_of(atari).machine)[1]


@contextmanager
def window(tmp_path, *arguments):
    (temporary := tmp_path / "tmp").mkdir()
    unseen = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "TMPDIR": str(temporary)}
    with subprocess.Popen(
        [*PLAY, *arguments],
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env={**os.environ, **unseen, "HOME": str(temporary)},
    ) as process:
        try:
            assert b"arrow keys" in process.stderr.readline()
            yield process, lambda: next(temporary.glob("*/d1.atr"))
        finally:
            process.kill()
    eventually(lambda: not list(temporary.iterdir()))


def test_the_window_plays_a_seed_comes_back_from_the_monitor_and_keeps_the_disk(
    atari, listing, tmp_path
):
    program = listing(SAVE_DICE, '20 FOR I=1 TO 600:NEXT I:OPEN #1,8,0,"D:LATER":CLOSE #1')
    atari.run(program, seed=9)
    atari.wait_for_prompt()
    (tmp_path / "expected.atr").write_bytes(atari.disk_image())
    arguments = (program, "--seed", "9", "--save-disk", tmp_path / "kept.atr")
    with window(tmp_path, *arguments) as (process, disk):
        (emulator,) = children_of(process.pid, "atari800")
        eventually(lambda: b"DICE" in disk().read_bytes()[0xB400:0xB500])
        # This is what F8 does, and with no input the monitor would spin for ever.
        os.kill(emulator, signal.SIGINT)
        eventually(lambda: b"LATER" in disk().read_bytes()[0xB400:0xB500])
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), any_alive([emulator])) == (0, False)
    kept, expected = (open_image(tmp_path / name) for name in ("kept.atr", "expected.atr"))
    assert kept.read("DICE") == expected.read("DICE")


def test_the_window_has_ataris_results_and_pace_with_no_options(listing, tmp_path):
    with window(tmp_path, listing(*SHOW_MENDS)) as (_, disk):
        eventually(lambda: b"R801" in disk().read_bytes()[0xB400:0xB500])


@pytest.mark.parametrize(("options", "shown"), [((), "D:R801"), (("--pace", "fast"), "D:R800")])
def test_the_terminal_has_ataris_results_and_pace(listing, options, shown):
    with closing(Session(listing(*SHOW_MENDS), *options)) as session:
        session.see(shown)


def test_the_window_does_not_outlive_a_killed_parent(listing, tmp_path):
    with window(tmp_path, listing("10 GOTO 10")) as (process, _):
        (emulator,) = children_of(process.pid, "atari800")
    eventually(lambda: not any_alive([emulator]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "needs a display or a terminal"),
        ({"terminal": False}, "no display for a window"),
        ({"cursor_keys": True}, "in the terminal, use Shift"),
        ({"save_disk": "/no/such/folder/x.atr"}, "no such folder"),
        ({"save_disk": __file__}, "exists and is not a disk image"),
    ],
)
def test_what_cannot_be_played_is_refused_at_the_start(listing, monkeypatch, options, message):
    for name, value in NO_DISPLAY.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(A8Error, match=message):
        play(listing("10 END"), **options)


def test_tab_is_given_as_a_scancode_only_to_the_versions_that_take_it_so():
    versions = [(5, 2, 0), (6, 0, 0), (7, 1, 0), (7, 1, 1)]
    given = ["SDL2_JOY_0_TRIGGER=1073741867" in key_configuration(it) for it in versions]
    assert given == [False, True, True, False]


def test_keys_of_the_common_terminals():
    typed = "a Z\r\x7f\x1b[B\x1bOC\x1b[1;2D\x1b[12~\x1b[[C\x1b[99~é{\x14\x1b"
    assert key_names(typed) == [
        *("a", " ", "SHIFT+Z", "RETURN", "BACKSPACE", "stick down", "stick right", "LEFT"),
        *("OPTION", "SELECT", "CTRL+T", "ESC"),
    ]


@pytest.mark.parametrize(("priority", "paper"), [(1, 0x34), (4, 0x94)])
def test_a_player_colours_the_cells_that_it_covers(atari, start, priority, paper):
    start(
        "10 POKE 54279,128:FOR I=0 TO 3:POKE 32768+512+16+4+I,192:NEXT I",
        f"20 POKE 559,46:POKE 53277,3:POKE 53248,56:POKE 53256,3:POKE 704,52:POKE 623,{priority}",
        '30 PRINT:PRINT "A⟦B⟧C":INPUT A',
    )
    atari.wait_for_input()
    atari.wait(1)
    rows, has_graphics = read_cells(driver_of(atari).machine)
    ink = paper & 0xF0 | 0x0A
    assert rows[1][2:5] == [
        Cell("A", ink, paper),
        Cell("B", ink, paper, True),
        Cell("C", 0x9A, 0x94),
    ]
    assert {cell.paper for cell in rows[0] + rows[2]} == {0x94}
    assert not has_graphics


def test_wide_text_has_its_colours(atari, start):
    start('10 GRAPHICS 2:PRINT #6;"Aa":INPUT A')
    atari.wait_for_input()
    row = read_cells(driver_of(atari).machine)[0][0]
    assert [cell[:2] for cell in row[:4]] == [("A", 0x28), (" ", 0x28), ("A", 0xCA), (" ", 0xCA)]


def test_the_painter_sends_only_what_has_changed_and_what_fits():
    painter, size = Painter({"COLORTERM": "truecolor"}, "ntsc"), os.terminal_size((3, 2))
    rows = [[Cell(char, 0x0E, 0) for char in text] for text in ("ABCD", "EFGH", "IJKL")]
    first = painter.paint(rows, ["legend"], size)
    assert re.sub(r"\x1b\[.*?[A-Za-z]", "", first) == "ABCEFG"
    assert "\x1b[38;2;" in first
    assert painter.paint(rows, ["legend"], size) == ""
    assert painter.paint(rows[:1], ["legend"], size) == "\x1b[2;1H\x1b[K"


def test_a_short_terminal_loses_blank_rows_and_not_the_last_one():
    rows = [[Cell(char, 14, 0, False)] for char in "A B C"]
    painted = Painter({"NO_COLOR": "1"}, "ntsc").paint(rows, [], os.terminal_size((1, 4)))
    assert re.sub(r"\x1b\[[\d;]*\w", "", painted) == "AB C"


def test_a_jam_in_the_terminal_keeps_the_disk(listing, tmp_path):
    program = listing(SAVE_DICE, "20 POKE 1536,2:X=USR(1536)")
    with closing(Session(program, "--save-disk", tmp_path / "kept.atr")) as session:
        session.see("jammed")
        assert session.end() == 1
    assert open_image(tmp_path / "kept.atr").read("DICE")


def test_the_printer_in_the_terminal(listing, tmp_path):
    program = listing('10 LPRINT "ON PAPER":PRINT "SENT"')
    with closing(Session(program, "--printer", tmp_path / "paper.txt")) as session:
        session.see("SENT")
        session.type("\x03")
        assert session.end() == 0
    assert (tmp_path / "paper.txt").read_text() == "ON PAPER\n"


def source(folder, text):
    (folder / "game.txt").write_text(f"$options target=atari\n{text}")
    return folder / "game.txt"


def test_an_error_in_the_terminal_is_explained_by_the_authors_row(tmp_path):
    with closing(Session(source(tmp_path, "lives = 0\n\nx = 1 / lives\n"))) as session:
        session.see("Error 11 at game.txt:4")
        session.type("\x03")
        session.end()
    assert b"game.txt:4: x = 1 / lives" in session.shown
    assert b"where X=0, LIVES=0" in session.shown


def test_a_jam_in_the_terminal_is_placed_by_the_authors_row(tmp_path):
    with closing(Session(source(tmp_path, "poke 1536, 2\nx = usr(1536)\n"))) as session:
        session.see("game.txt:3")
        assert session.end() == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lives = 0\n\nx = 1 / lives\n", rb"(?s)error 11 at \S*game.txt:4: overflow.*LIVES=0"),
        ("poke 1536, 2\nx = usr(1536)\n", rb"jammed .* at \$0600, in \S*game.txt:3"),
    ],
)
def test_a_fault_in_the_window_is_explained_by_the_authors_row(tmp_path, text, message):
    with window(tmp_path, source(tmp_path, text)) as (process, _):
        os.set_blocking(process.stderr.fileno(), False)
        said = bytearray()
        eventually(lambda: said.extend(process.stderr.read() or b"") or re.search(message, said))
        assert process.poll() is None
