"""The syntax tree: its places, and the way back to tokens."""

import pytest

from a8kit.basic import Line, Program, ProgramError, Statement, list_line, read_program, tokenize
from a8kit.basic.analysis.constants import estimate, evaluate
from a8kit.basic.dialects import dialect_named
from a8kit.basic.reading import Reading
from a8kit.basic.source_map import line_tree, syntax_tree
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.emitter import emit
from support.basic_programs import listed, random_listing


def first_expression(text, dialect):
    [line] = syntax_tree(tokenize(f"10 ? {text}", dialect=dialect)).lines
    return line.statements[0].parts[0]


def text_at(row: str, node) -> str:
    return row[node.span.column - 1 : node.span.end_column - 1]


def test_a_tokenized_line_gives_each_statements_offset_text_and_kind():
    program = tokenize('10 ?"⟦A⟧{$22}";A$(I):ON I GOTO 1,B(1,2):IF A THEN IF I THEN 10:REM ⟦X⟧')
    [line] = program.lines
    row, stored = list_line(program, line), line.to_bytes()
    statements = line_tree(program, line).statements
    assert [(text_at(row, it), it.action, it.variables, len(it.targets)) for it in statements] == [
        ('? "⟦A⟧{$22}";A$(I)', "", ("A$", "I"), 0),
        ("ON I GOTO 1,B(1,2)", "on", ("I", "B("), 2),
        ("IF A THEN", "if", ("A",), 0),
        ("IF I THEN 10", "if", ("I",), 1),
        ("REM ⟦X⟧", "remark", (), 0),
    ]
    assert [stored[it.offset + 1] for it in statements] == [it.code for it in line.statements]


def test_a_listings_nodes_are_placed_in_its_file():
    row = '  20 pl.  $ff , -(x+1)*len( "a""⟦b⟧" ):cls'
    [line] = read_program(f"; top\n{row}", "game.lst").tree.lines
    assert line.span == ("game.lst", 2, 3, 5)
    nodes = [node for part in line.statements[0].parts for node in tree.walk(part)]
    assert [text_at(row, node) for node in nodes] == [
        *("$ff", ",", '-(x+1)*len( "a""⟦b⟧" )', "-(x+1)", "(x+1)", "x+1", "x", "1"),
        *('len( "a""⟦b⟧" )', '"a""⟦b⟧"'),
    ]


@pytest.mark.parametrize("name", ["atari", "turbo", "altirra"])
def test_an_unchanged_tree_gives_the_same_program(name):
    source = random_listing(0, 300, dialect_named(name))
    reading = read_program(source, dialect=name, keep_errors=True)
    for each in (reading, reading.program):
        whole = each.tree if isinstance(each, Reading) else syntax_tree(each)
        assert emit(whole) == reading.program
        broken = [it for line in whole.lines for it in line.statements if it.is_broken]
        assert {it.keyword for it in broken} <= {"ERROR"}


def test_tokens_in_an_impossible_order_are_kept():
    program = Program((Line(10, (Statement(0x20, bytes.fromhex("2c802416"), "PRINT"),)),), ("A",))
    whole = syntax_tree(program)
    assert whole.lines[0].statements[0].is_broken
    assert emit(whole) == program


def test_a_mistyped_statement_is_one_node_among_sound_ones():
    row = '10 A=1:B=(2+":":C=3'
    whole = read_program(row, tolerant=True).tree
    assert [(text_at(row, it), it.is_broken) for it in whole.lines[0].statements] == [
        ("A=1", False),
        ('B=(2+":"', True),
        ("C=3", False),
    ]
    with pytest.raises(ProgramError, match=":1:8: this statement has a syntax error"):
        emit(whole)


def changed(source: str, change) -> tree.Tree:
    whole = read_program(source, "in").tree
    lines = (
        line._replace(statements=tuple(tree.rewrite(each, change) for each in line.statements))
        for line in whole.lines
    )
    return whole._replace(lines=tuple(lines))


def test_a_transformed_tree_gets_just_the_brackets_that_it_needs():
    whole = changed("10 ? (A+B)*C;A-(B-C);(A*B)+C;NOT (A+B);-(A^B);(-A)^(B)", tree.ungrouped)
    assert listed(emit(whole)) == ["10 ? (A+B)*C;A-(B-C);A*B+C; NOT (A+B);-(A^B);-A^B"]


@pytest.mark.parametrize(
    ("dialect", "last"), [("atari", "="), ("turbo", "NOT"), ("altirra", "NOT")]
)
def test_not_reaches_as_far_as_it_does_on_each_interpreter(dialect, last):
    """With B=2, rev. C prints 0 for this, and the other two print 1."""
    assert first_expression("NOT B=1", dialect).operator == last


def test_the_source_map_follows_statements_to_their_new_lines():
    def rename(node):
        return node._replace(name="N" + node.name) if isinstance(node, tree.Variable) else node

    whole = changed("; top\n10 A=1\n20   IF A THEN B=2", rename)
    first, second = whole.lines
    joined = first._replace(number=0, statements=first.statements + second.statements)
    result = read_program("", "in").transformed(tree.Tree(whole.dialect, (joined,)))
    assert result.program == tokenize("0 NA=1:IF NA THEN NB=2")
    assert {at: place.span for at, place in result.source_map.places.items()} == {
        (0, 3): ("in", 2, 4, 7),
        (0, 15): ("in", 3, 6, 15),
        (0, 19): ("in", 3, 16, 19),
    }


def test_what_another_dialect_lacks_is_refused_at_its_place():
    whole = read_program("10 DO :A=B MOD $10\n20 EXEC A", "in").tree
    with pytest.raises(ProgramError) as caught:
        emit(whole._replace(dialect=dialect_named("atari"), lines=whole.lines[:1]))
    assert str(caught.value).splitlines() == [
        "in:1:4: Atari BASIC has no DO",
        "in:1:10: Atari BASIC has no MOD",
        "in:1:16: Atari BASIC has no hexadecimal numbers",
    ]


@pytest.mark.parametrize(
    "expression",
    [
        "2+3*4",
        "8/4/2",
        "NOT 2=1",
        "SQR(289)",
        "0.5 AND 0",
        "NOT (1=2)",
        "1 OR 0 AND 0",
        "3>2>1",
        "INT(-1.5)",
        "2*7&5",
        "6%3!8",
    ],
)
def test_a_constant_has_the_value_that_the_emulator_gives_it(atari, expression):
    atari.boot(dialect="altirra")
    atari.enter(f"A={expression}")
    atari.wait_for_prompt()
    assert evaluate(first_expression(expression, "altirra"), {}) == atari.vars["A"]


@pytest.mark.parametrize(
    "expression",
    [
        *("1/3*3", "1/0", "2^.5", "INT(2^2)", "RND(0)", "A+1", "9E97*10", "0^0", "SQR(2)"),
        # Rev. C gives 0, 2 and 3 for these, and Altirra BASIC 1, 0 and 0.
        *("0.5 AND 2", "NOT 0+1", "2*NOT 0+1"),
    ],
)
def test_what_is_not_certain_has_no_value(expression):
    node = first_expression(expression, "atari")
    assert (evaluate(node, {}), estimate(node, {})) == (None, None)


@pytest.mark.parametrize(("expression", "value"), [("2^3", 8), ("-2^2", 4), ("1+2^3^2", 65)])
def test_a_power_is_known_only_roughly(expression, value):
    """Altirra BASIC gives 7.99999999 for 2^3."""
    node = first_expression(expression, "atari")
    assert (evaluate(node, {}), estimate(node, {})) == (None, value)
