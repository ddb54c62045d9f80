"""The screen, memory and variables, and golden files."""

import pytest

from a8kit import A8Error, RunError

VARIABLES = (
    '10 DIM N$(10),A(2),M(1,2):N$="⟦HI⟧ ♥":X=-1.25:A(2)=7:M(0,2)=1E+20:INPUT GO',
    '20 PRINT N$;"/";X;"/";A(0)+A(1)+A(2);"/";M(1,0);M(0,1):DIM LATE$(1)',
)


def test_text_inverse_video_and_graphics_characters(atari, start):
    start('10 POKE 752,1:PRINT CHR$(125);"⟦ON⟧ off ┌♥┐":GOTO 20', "20 GOTO 20")
    screen = atari.screen
    assert (screen.text, screen.marked) == ("  ON off ┌♥┐", "  ⟦ON⟧ off ┌♥┐")
    assert screen.atascii[0][2:5] == b"\xcf\xce "
    assert [len(row) for row in screen.rows] == [40] * 24


@pytest.mark.parametrize(
    ("mode", "widths"),
    [(1, [20] * 20 + [40] * 4), (2, [20] * 10 + [40] * 4), (18, [20] * 12), (12, [40] * 24)],
)
def test_text_modes_and_their_windows(atari, start, mode, widths):
    start(f'10 GRAPHICS {mode}:POSITION 3,1:PRINT #6;"BIG"', "20 GOTO 20")
    atari.expect("BIG")
    assert [len(row) for row in atari.screen.rows] == widths
    assert atari.screen.rows[1].rstrip() == "   BIG"


def test_coloured_letters_read_as_what_they_show(atari, start):
    start('10 GRAPHICS 18:PRINT #6;"Aa⟦Aa⟧"', "20 GOTO 20")
    assert atari.screen.text == "AAAA"
    atari.poke(756, 226)
    assert atari.screen.text.startswith("aaaa♥")


def test_a_bitmap_mode_shows_only_its_text_window(atari, start):
    start('10 GRAPHICS 8:COLOR 1:PLOT 0,0:DRAWTO 319,159:PRINT "WINDOW"', "20 GOTO 20")
    atari.expect("WINDOW")
    assert (len(atari.screen.rows), atari.screen.text) == (4, "  WINDOW")


def test_the_screen_follows_a_display_list_of_the_programs_own(atari, start):
    start("10 GOTO 10")
    atari.write(0x680, bytes([0x34, 0x2F, 0x30]))
    # A wide line from $680, a bitmap line, a jump, and a normal line from $681.
    atari.write(0x600, bytes.fromhex("70 468006 0d 011006"))
    atari.write(0x610, bytes.fromhex("428106 410006"))
    atari.write(560, b"\x00\x06")
    assert [row.rstrip() for row in atari.screen.rows] == ["TOP", "OP"]
    atari.poke(559, 0)
    assert atari.screen.rows == ()


def test_a_display_list_that_loops_for_ever_still_ends(atari, start):
    start("10 GOTO 10")
    atari.write(0x600, bytes.fromhex("010006"))
    atari.write(560, b"\x00\x06")
    assert atari.screen.text == ""


def test_peek_and_poke_reach_the_program_and_the_chips(atari, start):
    start("10 POKE 1536,12:INPUT A:PRINT PEEK(1537)*2", video="pal")
    assert (atari.peek(1536), atari.peek(53268)) == (12, 1)
    atari.poke(1537, 111)
    atari.enter("0")
    atari.expect("222")


def test_a_long_write(atari, start):
    start("10 INPUT A:PRINT PEEK(20000);PEEK(24095)")
    atari.write(20000, data := bytes(range(256)) * 16)
    atari.enter("0")
    atari.expect("0255")
    assert atari.read(20000, len(data)) == data


def test_addresses_and_bytes_out_of_range_are_refused(atari, start):
    start("10 END")
    for act in (lambda: atari.peek(65536), lambda: atari.peek(-1), lambda: atari.poke(0, 256)):
        with pytest.raises(A8Error):
            act()


def test_variables_are_read_by_name(atari, start):
    start(*VARIABLES)
    assert dict(atari.vars) == {
        "N$": "⟦HI⟧ ♥",
        "A(": [0, 0, 7],
        "M(": [[0, 0, 1e20], [0, 0, 0]],
        "X": -1.25,
        "GO": 0,
    }
    assert (atari.vars["a(2)"], atari.vars["M(0, 2)"], atari.vars["A()"][2]) == (7, 1e20, 7)


def test_variables_are_set_by_name(atari, start):
    start(*VARIABLES)
    atari.vars["N$"] = "LONGER ONE"
    atari.vars["X"] = 0.125
    atari.vars["A("] = [1, 20, 300]
    atari.vars["M("] = [[1, 2, 3], [4, 5, 6]]
    atari.vars["M(1,0)"] = -9
    atari.enter("0")
    atari.expect("LONGER ONE/0.125/321/-92")


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("Y", 1, r"no variable Y; it has: N\$ A\( M\( X"),
        ("N$", "ELEVEN LONG", "DIMmed for 10 characters, not 11"),
        ("N$", 1, "takes a string"),
        ("X", "1", "takes a number"),
        ("X", 1e200, ""),
        ("X", float("nan"), ""),
        ("A(3)", 1, r"outside DIM A\(2\)"),
        ("A(", [1], "takes 3 numbers"),
        ("LATE$", "", "not been DIMmed yet"),
    ],
)
def test_what_a_variable_cannot_hold_is_refused(atari, start, name, value, message):
    start(*VARIABLES)
    with pytest.raises(A8Error, match=message or None):
        atari.vars[name] = value


def test_an_element_that_holds_rubbish_reads_as_not_a_number(atari, start):
    start("10 DIM S$(1),A(1):A(1)=5:FOR I=1 TO 6:POKE ADR(S$)+I,255:NEXT I")
    assert str(atari.vars["A("]) == "[nan, 5]"


def test_an_array_that_was_read_is_a_copy_and_says_so(atari, start):
    start(*VARIABLES)
    with pytest.raises(TypeError, match="this is a copy"):
        atari.vars["A("][1] = 5


@pytest.mark.parametrize(
    ("name", "difference"), [("g.txt", r"-  ⟦ONE⟧\n\+  ONE"), ("g.png", "pixels")]
)
def test_golden_files(atari, start, tmp_path, name, difference):
    golden = tmp_path / "golden" / name
    atari.update_golden = False
    start('10 PRINT "⟦ONE⟧"')
    with pytest.raises(RunError, match=r"no golden file .* yet: write it with --atari-update"):
        atari.expect_golden(golden)
    atari.update_golden = True
    atari.expect_golden(golden)
    atari.update_golden = False
    atari.expect_golden(golden)
    start('10 PRINT "ONE"')
    with pytest.raises(RunError, match=difference):
        atari.expect_golden(golden)


def test_a_golden_file_that_an_editor_has_saved_still_matches(atari, start, tmp_path):
    golden = tmp_path / "g.txt"
    golden.write_bytes(saved := "\ufeff  HI  \r\n\r\n  ?⟦ ⟧\r\n\r\n".encode())
    start('10 PRINT "HI":PRINT :INPUT A')
    atari.update_golden = True
    atari.expect_golden(golden)
    assert golden.read_bytes() == saved
