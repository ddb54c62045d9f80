"""Translates Turbo-BASIC XL's functions and operators into Atari BASIC.

Turbo-BASIC XL works out whole powers by multiplying, so they are compiled to multiplications. The
other BASICs always use logarithms: rev. C gives 999999999 for 10^9, and Altirra BASIC gives
7.99999999 for both 2^3 and (-2)^3.

In the templates, A, B and C are the arguments. A name such as BITAND is a variable that holds the
address of a machine-code routine: `setup` sets those that are used.
"""

from functools import reduce

from a8kit.basic.analysis.constants import evaluate, literal
from a8kit.basic.compiler import items
from a8kit.basic.compiler.builder import Builder
from a8kit.basic.compiler.items import GENERATED, Mark, Marks, Unless
from a8kit.basic.dialects import DEFAULT
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression

_WHOLE_POWERS = range(100)

ERROR_LINE_ROUTINE = f"{GENERATED}ERL"

_ORDERED_CALLS = ("USR", "PEEK", "DPEEK", "RND", "RND@bare", "RAND")
# The line that BASIC notes may be one that compiling has added.
_PARTS_OF_ERL: dict[object, str] = {
    ("DPEEK", 186): "A",
    ("PEEK", 186): "(A-256*INT(A/256))",
    ("PEEK", 187): "INT(A/256)",
}
_FUNCTIONS = {
    "&": "USR(BITAND,A,B)",
    "!": "USR(BITOR,A,B)",
    "EXOR": "USR(BITXOR,A,B)",
    "RAND": "INT(RND(0)*A)",
    "RND@bare": "RND(0)",
    "ERR": "PEEK(195)",
    "%0": "0",
    "%1": "1",
    "%2": "2",
    "%3": "3",
}
# These use an argument twice, so it is worked out beforehand.
_REPEATING_FUNCTIONS = {
    "DPEEK": "PEEK(A)+256*PEEK(A+1)",
    "TRUNC": "SGN(A)*INT(ABS(A))",
    "FRAC": "A-SGN(A)*INT(ABS(A))",
    "DEC": "USR(FROMHEX,ADR(A$),LEN(A$))",
    "INSTR": "USR(FINDTEXT,255,ADR(A$),LEN(A$),ADR(B$),LEN(B$),C)",
    "UINSTR": "USR(FINDTEXT,95,ADR(A$),LEN(A$),ADR(B$),LEN(B$),C)",
}


def power(
    base: Expression, exponent: Expression, builder: Builder, marks: Marks
) -> Expression | None:
    """What to put in the place of base^exponent, or None if Turbo would use logarithms too."""
    fixed = evaluate(exponent, {})
    if fixed is None:
        return _by_loop(base, exponent, builder, marks)
    return _written_out(base, int(fixed), builder) if fixed in _WHOLE_POWERS else None


def _written_out(base: Expression, exponent: int, builder: Builder) -> Expression:
    """Write a whole power as multiplications: X^5 becomes X*(T*T), where T is X*X."""
    square = builder.settled(base)
    factors = [square] if exponent & 1 else []
    while exponent := exponent >> 1:
        square = builder.formula("A*A", A=square)
        if exponent > 1:
            square = builder.settled(square)
        if exponent & 1:
            factors.append(square)
    if not factors:
        return items.number(builder.span, 1)
    return reduce(lambda product, factor: builder.formula("A*B", A=product, B=factor), factors)


def _by_loop(base: Expression, exponent: Expression, builder: Builder, marks: Marks) -> Expression:
    # P is the product so far, S the present square, and N what is left of the exponent.
    names = {name: builder.temporary() for name in "PSN"}
    top, is_even, done = (marks.new() for _ in range(3))

    def unless(condition: str, mark: str) -> Unless:
        return Unless(builder.own_span, builder.formula(condition, **names), mark)

    builder.before += [
        *builder.code("S=A:N=B:P=1", A=base, B=exponent, **names),
        unless(f"N<>INT(N) OR N<0 OR N>{_WHOLE_POWERS[-1]}", top),
        *builder.code("P=S^N:N=0", **names),
        Mark(top),
        *builder.code("N=N/2", **names),
        unless("N>INT(N)", is_even),
        *builder.code("P=P*S:N=INT(N)", **names),
        Mark(is_even),
        unless("N", done),
        *builder.code("S=S*S", **names),
        items.goto(builder.own_span, top),
        Mark(done),
    ]
    return names["P"]


class Expressions:
    def __init__(self, builder: Builder, marks: Marks, is_from_turbo: bool) -> None:
        self.builder = builder
        self.marks = marks
        self.is_from_turbo = is_from_turbo
        self.has_authors_lines = False
        """Whether the program knows its lines by the numbers that its author gave them."""
        self.keeps_order = False
        """Whether each call that sees or changes the machine is to be made in its turn, ahead."""

    def lowered(self, node: Expression) -> Expression:
        """Translate one node into Atari BASIC. Its children must have been translated already."""
        plain = self.translated(node)
        is_ordered = isinstance(node, tree.Call) and node.function in _ORDERED_CALLS
        return self.builder.in_variable(plain) if self.keeps_order and is_ordered else plain

    def translated(self, node: Expression) -> Expression:
        builder = self.builder
        if isinstance(node, tree.Number):
            return node._replace(is_hex=False)
        if isinstance(node, tree.Prefix) and isinstance(_first_term(node.operand), tree.Prefix):
            # Atari BASIC takes only one sign or NOT in a row.
            return node._replace(operand=tree.Group(node.span, node.operand))
        if not isinstance(node, tree.Call | tree.Binary):
            return node
        word = node.function if isinstance(node, tree.Call) else node.operator
        arguments = tree.children(node)
        if word == "^" and self.is_from_turbo:
            return power(arguments[0], arguments[1], builder, self.marks) or node
        part = _PARTS_OF_ERL.get((word, literal(arguments[0]))) if arguments else None
        if part and self.has_authors_lines:
            return builder.formula(part, A=self.with_statements(node, "ERL"))
        if word in DEFAULT.operator_codes:
            return node
        if word in _REPEATING_FUNCTIONS:
            values = dict(zip("ABC", map(builder.settled, arguments), strict=False))
            values.setdefault("C", items.number(builder.span, 0))
            return builder.apart(builder.formula(_REPEATING_FUNCTIONS[word], **values))
        if word in _FUNCTIONS:
            values = dict(zip("AB", map(builder.without_usr, arguments), strict=False))
            return builder.apart(builder.formula(_FUNCTIONS[word], **values))
        if word in ("DIV", "MOD"):
            left, right = map(builder.settled, arguments) if word == "MOD" else arguments
            ratio = builder.settled(builder.formula("A/B", A=left, B=right))
            quotient = builder.formula(_REPEATING_FUNCTIONS["TRUNC"], A=ratio)
            return (
                quotient if word == "DIV" else builder.formula("A-B*C", A=left, B=right, C=quotient)
            )
        return self.with_statements(node, word)

    def with_statements(self, node: Expression, word: str) -> Expression:
        """Compile a function that needs statements of its own, and return the expression for its
        value.
        """
        builder, mark = self.builder, self.marks.new()
        if word == "HEX$":
            text, start = builder.temporary("$"), builder.temporary()
            value = builder.without_usr(tree.children(node)[0])
            builder.before += builder.code(
                'A$="0000":B=USR(TOHEX,ADR(A$),C)', A=text, B=start, C=value
            )
            return builder.formula("A$(B)", A=text, B=start)
        if word == "INKEY$":
            key = builder.temporary("$")
            builder.before += builder.code('A$=""', A=key)
            # The PEEK is quicker when no key is down, and shows a test that the program is polling.
            for test in ("PEEK(764)<255", "USR(HASKEY)"):
                builder.before.append(Unless(builder.own_span, builder.formula(test), mark))
            builder.before += [*builder.code("A$=CHR$(USR(READKEY))", A=key), Mark(mark)]
            return key
        if word == "TIME":
            # The clock is read again if its low byte wrapped round meanwhile.
            time = builder.temporary()
            read = builder.code("RESULT=PEEK(20):A=RESULT+256*PEEK(19)+65536*PEEK(18)", A=time)
            builder.before += [Mark(mark), *read]
            builder.before.append(
                Unless(builder.own_span, builder.formula("PEEK(20)>=RESULT"), mark)
            )
            return time
        if word == "ERL":
            builder.before += builder.code(
                "GOSUB L", L=tree.Label(builder.span, ERROR_LINE_ROUTINE)
            )
            return builder.formula("ERRORLINE")
        builder.refuse(node.span, word)
        return node


def _first_term(node: Expression) -> Expression:
    while isinstance(node, tree.Binary):
        node = node.left
    return node
