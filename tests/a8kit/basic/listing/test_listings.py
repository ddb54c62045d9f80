"""Listings as people save them."""

import pytest

from a8kit.basic import list_atascii, read_program, tokenize
from a8kit.diagnostics import ProgramError
from support.basic_programs import errors_of, listed

CLEAN = '10 GRAPHICS 0:PRINT "Hi there"\n20 FOR I=1 TO 9 STEP 2:NEXT I\n30 IF I>N THEN 10\n'
ATASCII = CLEAN.encode().replace(b"\n", b"\x9b")
FIRST, SECOND, THIRD = CLEAN.splitlines(keepends=True)

FORMS = {
    "atascii": ATASCII,
    "atascii with newlines": ATASCII.replace(b"\x9b", b"\x9b\r\n"),
    "atascii taken for latin-1": ATASCII.decode("latin-1").encode(),
    "atascii padded by xmodem": ATASCII + b"\x1a" * 40,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 and ctrl-z": CLEAN.encode("utf-16") + b"\x1a",
    "utf-32-be": ("\ufeff" + CLEAN).encode("utf-32-be"),
    **{
        f"ends {end!r}": CLEAN.replace("\n", end)
        for end in ("\r\n", "\r", "\r\r\n", "\n\r", "\x85")
    },
    "no last line end": CLEAN.rstrip(),
    "ctrl-z": CLEAN + "\x1a",
    "ctrl-z and a line end": CLEAN + "\x1a\r\n",
    "blank lines and margins": "\n  " + CLEAN.replace("\n", " \n\n\t"),
    "abbreviations": '10GR.0:PR."Hi there"\n20F.I=1TO9STEP2:N.I\n30IFI>N THEN10',
    "lower case": CLEAN.lower().replace("hi", "Hi"),
    "tabs": CLEAN.replace(" ", "\t").replace("i\tt", "i t"),
    "web page": CLEAN.replace(" ", "\xa0").replace('"H', "“H").replace('"', "”\u200b"),
    "out of order": THIRD + FIRST + SECOND,
    "comments": f"; a\n# b\n. c\nREM d\n{FIRST}' e\n// f\n{SECOND}{THIRD}",
    "markdown": f"```basic\n{CLEAN}```\n",
    "commands": f'NEW\n{CLEAN}SAVE "D:X":RUN\nLIST 10,20\nGOTO 10\nEND\nrun\nREADY\n',
}


def rules(source, **options) -> list[str]:
    return [warning.rule for warning in read_program(source, **options).warnings]


def string_in(source, **options) -> bytes:
    return list_atascii(tokenize(source, **options)).partition(b'"')[2].rpartition(b'"')[0]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_is_read_as_the_clean_one(form):
    source = FORMS[form]
    reading = read_program(source.encode() if isinstance(source, str) else source)
    assert listed(reading.program) == CLEAN.splitlines()
    assert reading.program.variables == ("I", "N")
    assert reading.warnings == ()


def test_a_retyped_line_replaces_the_first_even_if_that_was_wrong():
    reading = read_program("20 FOR FOR\n" + CLEAN, "in")
    assert reading.program == tokenize(CLEAN)
    assert [str(each) for each in reading.warnings] == [
        "in:3:1: line 20 replaces the one at line 1 of the file"
    ]


@pytest.mark.parametrize(
    ("source", "codes"),
    [
        ('1 ?"}{♦"', b"}{`"),
        ('1 ?"┣┃┛━█"', b"\x01\x02\x03\x12\xa0"),
        ('1 ?"\ue000\ue0c1"', b"\x00\xc1"),
        (b'1 ?"\n\r\t"\x9b2 END\x9b', b"\n\r\t"),
        (b'1 ?"\xc3\xa9":REM \xc1\x9b', b"\xc3\xa9"),
        ('1 ?["~A{heart}~{3*ball}"x"]', b'\xc1\x80\x14\x14\x14"x'),
    ],
)
def test_other_spellings_of_characters(source, codes):
    assert string_in(source) == codes
    assert rules(source) == []


@pytest.mark.parametrize(
    ("source", "codes"),
    [(b'1 ?"\x00\xc1\x9c"\n2 END\n', b"\x00\xc1\x9c"), (b'1\t?"\t"\r2 REM \xc1\r', b"\t")],
)
def test_high_bytes_between_host_line_ends_are_always_in_doubt(source, codes):
    assert (string_in(source), rules(source)) == (codes, ["ambiguous"])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be"])
def test_an_encoding_with_no_mark_is_not_guessed(encoding):
    source = "10 PRINT “HI”\n".encode(encoding)
    with pytest.raises(ProgramError, match="--encoding"):
        tokenize(source)
    assert tokenize(source, encoding=encoding) == tokenize('10 PRINT "HI"')


def test_bracketed_strings_are_left_alone_in_a_remark():
    source = '1 ?["{up}"];"[":?["{down}"]:REM ["{left}"]'
    assert listed(tokenize(source)) == ['1 ? "↑";"[":? "↓":REM ["♠left↰"]']


@pytest.mark.parametrize(
    ("source", "guess", "option", "settled"),
    [
        (r'1 ?"\7D\\"', b"}\\", {"escapes": "none"}, rb"\7D\\"),
        (r'1 ?"\41"', rb"\41", {"escapes": "backslash"}, b"A"),
        ('1 ?"`H`I"', b"\xc8\xc9", {"escapes": "none"}, b"`H`I"),
        ('1 ?"`A"', b"`A", {"escapes": "backtick"}, b"\xc1"),
        ('1 ?"\t"', b"\t", {"escapes": "none"}, b"\t"),
        ('1 ?"{home}"', b"{home}", {"escapes": "none"}, b"{home}"),
        (b'1 ?"caf\xe9"\n', b"caf\xe9", {"encoding": "atascii"}, b"caf\xe9"),
        (b'1 ?"it\x92s"\n', b"it\x92s", {"encoding": "cp1252"}, b"it's"),
    ],
)
def test_a_guess_is_announced_with_the_option_that_settles_it(source, guess, option, settled):
    [warning] = read_program(source).warnings
    assert f"--{next(iter(option))}" in warning.message
    assert string_in(source) == guess
    assert (string_in(source, **option), rules(source, **option)) == (settled, [])


@pytest.mark.parametrize(
    ("source", "rule"),
    [
        ("10E2A=1", "ambiguous"),
        ("10 Error-   A=", "error-line"),
        ("; nothing", "empty"),
        ("", "empty"),
        ("10 DATA A \n20 DATA \n30 REM A \n40 DATA A␣", "ambiguous"),
        ('10 ? "OPEN \n20 ? "SHUT " ', "ambiguous"),
        ("10 X=RAND(5)", "dialect"),
    ],
)
def test_surprises_are_warned_of(source, rule):
    assert rules(source) == [rule]


def test_all_errors_are_reported_where_they_are_in_the_file():
    source = '; head\n30 ? "⟦A⟧{$00}";)\n20 ? "é"\nwrapped text\n40000 END\n10 ? "⟦A"\n5 END\nNEW'
    assert [(each.line, each.column, each.rule) for each in errors_of(source)] == [
        (2, 17, "syntax"),
        (3, 7, "text"),
        (4, 1, "unnumbered"),
        (5, 1, "text"),
        (6, 7, "text"),
        (8, 1, "unnumbered"),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("A=(1", "expected ')' or an operator, found the end of the line"),
        ("POKE 1", "expected ',' or an operator"),
        ("A$=1", "expected a string, found '1'"),
        ("NOTE=1", "NOTE is read as the statement NOTE: rename it, or put LET first"),
        ("A=LEN+1", "expected '('"),
        ("A=1:", "a statement is missing here"),
        ('INPUT "NAME";A$', "INPUT takes no prompt"),
        ("READ A(1)", "READ takes a plain variable"),
        ("DIM Q (3)", "no blank may come between"),
        ("DIM Q(1,2,3)", "one or two dimensions"),
        ('A$=B$+"X"', "+ can't join strings"),
        ("A=99E97", "numbers must be below 1E+98"),
        ("IF A=BTHEN 10", "put a blank before THEN"),
        ("ON AGOTO 10", "put a blank before GOTO"),
        ('? ["{smile}"]', "basicParser has no character of this name"),
    ],
)
def test_a_syntax_error_names_its_cause(line, cause):
    [error] = errors_of(f"10 {line}")
    assert cause in error.message


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("10 WHILE A\n20 ENDWHILE", "looks like BASIC XL/XE;"),
        ("10 DEFINT A\n20 A$=MID$(B$,1,2)", "looks like Microsoft BASIC;"),
        ("10 BORDER 1", "looks like Sinclair BASIC;"),
        ("10 A=PEEK 1", "looks like Sinclair BASIC or BBC BASIC;"),
        (b"do\x9b a=a+1\x9b print a\x9bloop\x9b", "no numbers, as in FastBasic"),
        ("10  *=$1000\n20  LDA #1\n30  RTS", "assembly language"),
        (b"\xff\xff\x00\x06\x02\x06\xa9\x01\x60", "an Atari machine-code file"),
        (b"\x00\x03\x00\x07\xe0\x07\x4c\x14\x07", "a boot disk"),
        (bytes(range(128, 256)), "some other kind of data"),
    ],
)
def test_what_is_not_atari_basic_is_named(source, verdict):
    assert verdict in errors_of(source)[-1].message


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (b"1 END\n2 ?\xff", {"encoding": "utf-8"}, "in:2:4: byte 9 is not utf-8 text"),
        (b"1 END", {"encoding": "klingon"}, "in: cannot read it as 'klingon'"),
        (b"1 END", {"encoding": "hex"}, "in: cannot read it as 'hex'"),
        (b" " * 1_048_577, {}, "in: too large: the limit for a listing is 1,048,576"),
        (b"\n" * 50_001, {}, "in: too large: the limit for a listing is 50,000"),
        (b"1 END" + b" " * 4092, {}, "in:1:1: too long: the limit for a line is 4,096"),
    ],
    ids=["bad byte", "no such codec", "not a text codec", "bytes", "lines", "line"],
)
def test_what_cannot_be_read(source, options, message):
    [error] = errors_of(source, **options)
    assert str(error).startswith(message)


def test_a_listing_at_the_limits_is_read():
    source = "1 END".ljust(4096) + "\n" * 50_000
    assert listed(tokenize(source)) == ["1 END"]


@pytest.mark.parametrize(
    ("source", "rule"),
    [
        ("10 END\n20 END\n20", "lone-number"),
        ("10 END\n47\n20 END", "lone-number"),
        ('10 PRINT\n#6;"HI"\n20 END', "wrapped-line"),
        ('10 PRINT "A"\n;SCORE\n20 END', "wrapped-line"),
        ("10 A=1\n.5\n20 END", "wrapped-line"),
        ('10 PRINT "PLEASE \nREMOVE IT"\n20 END', "wrapped-line"),
    ],
)
def test_a_row_that_may_be_part_of_the_program_is_never_dropped(source, rule):
    assert [error.rule for error in read_program(source, tolerant=True).errors] == [rule]


def test_two_semicolons_settle_that_a_row_is_a_comment():
    assert listed(tokenize('10 PRINT "A"\n;;SCORE\n20 END')) == ['10 PRINT "A"', "20 END"]
