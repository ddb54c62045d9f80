"""How a listing's dialect is told, and that the parser's shortcut changes nothing in any."""

import sys
from random import Random

import pytest

from a8kit.basic import check, dialects, read_program, tokenize
from a8kit.basic.dialects import all_dialects, dialect_named
from a8kit.basic.syntax import parser
from a8kit.basic.syntax.lexer import LineError
from a8kit.basic.syntax.parser import LineSyntaxError
from support.basic_programs import errors_of, listed, random_listing

ATARI, TURBO, ALTIRRA = "Atari BASIC", "Turbo-BASIC XL", "Altirra BASIC"


@pytest.mark.parametrize(
    ("source", "dialect", "rules"),
    [
        ("10 TIME=1:DOWN=TIME:ERR=1:MOVES=ERR", ATARI, []),
        ("10 MOVES=ERR", ATARI, ["dialect"]),
        ("10 DIM RAND(1):A=RAND(1)", ATARI, []),
        ("10 A=RAND(6)", ATARI, ["dialect"]),
        ("10 REPEAT\n20 UNTIL RAND(6)", TURBO, []),
        ("10 MY_NAME=1", TURBO, []),
        ('10 INPUT "A";A:A=DPEEK(A)', TURBO, []),
        ("10 PMGRAPHICS 1:A=$FF", ALTIRRA, []),
        ("10 A=B%C", ALTIRRA, []),
        ("10 IF A:DPOKE 1,2:ENDIF", TURBO, ["ambiguous"]),
        ("10 A=$FF", TURBO, []),
        ("10 A=TIME\n; a8kit dialect: turbo", TURBO, []),
    ],
)
def test_the_dialect_is_told_from_the_content(source, dialect, rules):
    reading = read_program(source)
    assert (reading.program.dialect, [each.rule for each in reading.warnings]) == (dialect, rules)


def test_a_named_dialect_wins():
    assert tokenize("10 A=-1\n; a8kit dialect: turbo", dialect="altirra").dialect == ALTIRRA
    assert "--dialect turbo" in errors_of("10 REPEAT", dialect="atari")[-1].message
    assert "can't be tokenized" in errors_of("10 END", dialect="xl")[0].message
    assert errors_of("10 END\n; a8kit dialect: klingon")[0].rule == "note"


@pytest.mark.parametrize("line", ["IF A:B=1", 'INPUT "A";A', "CLOSE", '? "A""B"', "A=--1:B=--A"])
def test_a_mistake_that_turbo_forgives_is_still_a_mistake(line):
    [error] = errors_of(f"10 {line}")
    assert error.message.endswith("(Turbo-BASIC XL would take it, with --dialect turbo)")


def test_a_turbo_listing_with_a_mistake_gets_only_that_error():
    mistake, verdict = errors_of("10 REPEAT\n20 A=(\n30 UNTIL A")
    assert (mistake.line, verdict.line) == (2, 0)
    assert "read as Turbo-BASIC XL" in verdict.message


def test_keep_errors_stays_with_atari_basic():
    assert listed(tokenize("10 REPEAT", keep_errors=True))[0].startswith("10 ERROR-")


def test_microsoft_basic_is_named_even_if_atari_basic_accepts_it():
    [warning] = read_program('10 PRINT TAB(5);"HI"').warnings
    assert "this looks like Microsoft BASIC" in warning.message


def test_one_new_file_is_a_new_dialect(tmp_path, monkeypatch):
    (tmp_path / "toy.py").write_text(
        "from a8kit.basic.dialects import atari, model\n"
        "JUMP = {0x70: model.Keyword('JUMP', 'expression end', 'line', 'goto')}\n"
        "DIALECT = model.Dialect('toy', 'Toy BASIC', statements=atari.STATEMENTS | JUMP, rank=9,\n"
        "    operators=atari.OPERATORS, rules=atari.RULES, typing=model.Typing(), limits={})\n"
    )
    monkeypatch.setattr(dialects, "__path__", [*dialects.__path__, str(tmp_path)])
    errors_of("10 A=")  # The tables of other BASICs' words are made once, and must not have it.
    all_dialects.cache_clear()
    try:
        reading = read_program(tokenize("10 JUMP 20").to_bytes())
        assert (reading.program.dialect, listed(reading.program)) == ("Toy BASIC", ["10 JUMP 20"])
        assert [finding.rule for finding in check(reading)] == ["missing-line"]
    finally:
        all_dialects.cache_clear()
        del sys.modules["a8kit.basic.dialects.toy"]


def parse_exactly(text, start, variables, dialect):
    return parser._Parser(text, variables, dialect, looks_ahead=False).statements(start)


def parse_looking_ahead(text, start, variables, dialect):
    return parser._Parser(text, variables, dialect, looks_ahead=True).statements(start)


def outcome(parse, text, dialect):
    variables = {}
    try:
        return parse(text, 0, variables, dialect), list(variables)
    except (LineError, LineSyntaxError) as error:
        return type(error)


SLIPS = [*' "(),:;#$%.-+=<1Ae_\xa0\xc1\x1b', "", "", "NOT", "TO", "THEN", "RND", "LEN", "GO", "E1"]


@pytest.mark.parametrize("name", ["atari", "turbo", "altirra"])
def test_looking_ahead_changes_no_result(name):
    dialect, random = dialect_named(name), Random(1)
    for row in random_listing(1, 250, dialect).decode("latin-1").split("\x9b")[:-1]:
        text = row.partition(" ")[2]
        at = random.randrange(len(text))
        slipped = text[:at] + random.choice(SLIPS) + text[at + random.randrange(2) :]
        for each in (
            text,
            slipped,
            text.replace(" ", ""),
            text.lower().encode("ascii", "ignore").decode(),
        ):
            assert outcome(parse_looking_ahead, each, dialect) == outcome(
                parse_exactly, each, dialect
            ), each


@pytest.mark.parametrize("name", ["atari", "turbo"])
@pytest.mark.parametrize("start", ["A=", "? ,", "? #", "LIST ", "ON A GOTO ", "STATUS #"])
def test_looking_ahead_never_passes_a_line_that_fills_the_syntax_stack(name, start):
    dialect = dialect_named(name)
    for opening in ("(", "B(1,", "B+", "B;", "USR(1,", "LEN(B$(", "B$=B$(", "STR$(", "NOT B+"):
        for count in range(4, 24, 3):
            closing = ")" * opening.count("(") * count
            text = f"{start}{opening * count}B$=B${closing}"
            assert outcome(parse_looking_ahead, text, dialect) == outcome(
                parse_exactly, text, dialect
            ), text
