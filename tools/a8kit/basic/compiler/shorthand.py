"""Spells out a source's ELIF, its bare NEXT, and its += and the like, in Turbo-BASIC XL."""

from collections.abc import Iterator
from dataclasses import dataclass

from a8kit.basic.compiler import items
from a8kit.basic.compiler.items import GENERATED
from a8kit.basic.dialects import Dialect
from a8kit.basic.source.statements import COMPOUND_SIGNS, ELIF
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression, StatementNode, Variable, is_string
from a8kit.diagnostics import Diagnostic, ProgramError, Span, diagnostic

# A subscript with no other calls than these has the same value both times that it is worked out.
_STEADY = ("ABS", "ASC", "INT", "LEN", "SGN", "TRUNC", "%0", "%1", "%2", "%3")


def spelt_out(lines: list[tree.LineNode], dialect: Dialect) -> list[tree.LineNode]:
    speller = _Speller(dialect)
    result = [line._replace(statements=tuple(speller.line(line))) for line in lines]
    if speller.errors:
        raise ProgramError(speller.errors)
    return result


@dataclass
class _OpenBlock:
    elifs: int = 0
    has_else: bool = False


class _Speller:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.errors: list[Diagnostic] = []
        self.blocks: list[_OpenBlock] = []
        self.thens = 0
        """How many THENs come before this statement in its row."""
        self.loops: list[tuple[Variable, int]] = []
        """The counter of each open FOR, and the `depth` at which it was opened."""

    @property
    def depth(self) -> int:
        """How many conditions govern this statement."""
        return len(self.blocks) + self.thens

    def refuse(self, span: Span, message: str) -> None:
        self.errors.append(diagnostic(span, message, "syntax"))

    def made(self, keyword: str, span: Span, *parts: tree.Part) -> StatementNode:
        code = self.dialect.statement_codes[keyword]
        return StatementNode(span, code, self.dialect.statements[code], parts)

    def line(self, line: tree.LineNode) -> Iterator[StatementNode]:
        self.thens = 0
        for statement in line.statements:
            if statement.action in ("if", "else", "endif"):
                yield from self.condition(statement)
            elif statement.action == "next":
                yield self.loop_end(statement)
            elif statement.has(*COMPOUND_SIGNS):
                yield from self.assignment(statement)
            else:
                if statement.action == "for" and isinstance(statement.parts[0], Variable):
                    self.loops.append((statement.parts[0], self.depth))
                yield statement

    def condition(self, statement: StatementNode) -> Iterator[StatementNode]:
        # Coverage counts the author's own statements, and not those of line 0.
        span, added = statement.span, statement.span._replace(line=0)
        if statement.row is ELIF:
            if not self.blocks or self.thens:
                self.refuse(span, "ELIF belongs to a block IF, which has no THEN")
            elif self.blocks[-1].has_else:
                self.refuse(span, "this ELIF comes after the ELSE")
            else:
                self.blocks[-1].elifs += 1
            yield from (self.made("ELSE", added), self.made("IF", span, *statement.parts))
            return
        yield statement
        if statement.has("THEN"):
            self.thens += 1
        elif statement.action == "if":
            self.blocks.append(_OpenBlock())
        elif self.blocks and statement.action == "else":
            self.blocks[-1].has_else = True
        elif self.blocks:
            yield from [self.made("ENDIF", added)] * self.blocks.pop().elifs

    def loop_end(self, statement: StatementNode) -> StatementNode:
        if not statement.parts:
            if not self.loops:
                self.refuse(statement.span, "this NEXT has no FOR before it: name its variable")
                return statement
            counter = self.loops[-1][0]._replace(span=statement.span)
            statement = statement._replace(parts=(counter,))
        for index, (counter, depth) in reversed(list(enumerate(self.loops))):
            if counter.name in statement.variables:
                # IF A THEN NEXT is an early way round its loop, whose end is still to come.
                del self.loops[index + (self.depth > depth) :]
                break
        return statement

    def assignment(self, statement: StatementNode) -> Iterator[StatementNode]:
        variable, sign = statement.parts[:2]
        assert isinstance(variable, Variable)
        assert isinstance(sign, tree.Punctuation)
        value, span = statement.arguments[1].value, statement.span
        if is_string(variable):
            if variable.subscripts:
                self.refuse(variable.span, "+= adds to a whole string, and not to a part of one")
            yield from items.statements("A$(LEN(A$)+1)=B$", span, A=variable, B=value)
            return
        subscripts: list[Expression] = []
        for number, subscript in enumerate(variable.subscripts, 1):
            calls = (it.function for it in tree.walk(subscript) if isinstance(it, tree.Call))
            if all(it in _STEADY for it in calls):
                subscripts.append(subscript)
            else:
                subscripts.append(kept := Variable(subscript.span, f"{GENERATED}INDEX{number}"))
                yield from items.statements("A=B", span._replace(line=0), A=kept, B=subscript)
        variable = variable._replace(subscripts=tuple(subscripts))
        if isinstance(value, tree.Binary | tree.Prefix):
            value = tree.Group(value.span, value)
        result = tree.Binary(span, sign.name[0], variable, value)
        yield statement._replace(parts=(variable, sign._replace(name="=@number"), result))
