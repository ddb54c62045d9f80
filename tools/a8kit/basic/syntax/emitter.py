"""Turns a tree, however it was transformed, into a program."""

from a8kit.basic import program, tokens
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.operands import variable_token
from a8kit.basic.syntax.tree import Expression
from a8kit.diagnostics import Diagnostic, ProgramError, Span, diagnostic

_TIGHTEST = 100


def emit(whole: tree.Tree) -> program.Program:
    """Tokenize a tree. A tree that was not changed gives the program that it came from.

    A `ProgramError` tells of each line that the dialect could not hold.
    """
    emitter = _Emitter(whole)
    lines = [emitter.line(line) for line in whole.lines]
    if emitter.errors:
        raise ProgramError(emitter.errors)
    return program.Program.of(lines, emitter.names, whole.dialect)


def with_brackets(whole: tree.Tree) -> tree.Tree:
    """The tree with the brackets that `emit` would add, for a later pass that counts its bytes."""
    emitter = _Emitter(whole)

    def bracketed(node: Expression) -> Expression:
        return emitter.bracketed(node) if isinstance(node, tree.Prefix | tree.Binary) else node

    lines = (
        line._replace(statements=tuple(tree.rewrite(each, bracketed) for each in line.statements))
        for line in whole.lines
    )
    return whole._replace(lines=tuple(lines))


class _Emitter:
    def __init__(self, whole: tree.Tree) -> None:
        self.dialect = whole.dialect
        self.names = {name: index for index, name in enumerate(whole.names)}
        self.errors: list[Diagnostic] = []
        self.output = bytearray()

    def refuse(self, span: Span, message: str, rule: str = "limit") -> None:
        self.errors.append(diagnostic(span, message, rule))

    def line(self, line: tree.LineNode) -> program.Line:
        last = len(line.statements) - 1
        statements = (self.statement(each, n == last) for n, each in enumerate(line.statements))
        result = program.Line(line.number, tuple(statements))
        if not 0 <= line.number <= tokens.MAX_LINE_NUMBER:
            self.refuse(line.span, f"line numbers go from 0 to {tokens.MAX_LINE_NUMBER}")
        if result.size > tokens.MAX_LINE_BYTES:
            size = f"this line would take {result.size} bytes when tokenized"
            self.refuse(line.span, f"{size}, and the limit is {tokens.MAX_LINE_BYTES}: split it")
        return result

    def statement(self, statement: tree.StatementNode, is_last: bool) -> program.Statement:
        if self.dialect.statements.get(statement.code, statement.row._replace(name="")).name != (
            statement.keyword
        ):
            message = f"{self.dialect.title} has no {statement.keyword}"
            self.refuse(statement.span, message, "dialect")
        self.output = bytearray()
        for part in statement.parts:
            self.part(part, is_declared=statement.action == "dim")
        if not statement.row.holds_text and (is_last or not _ends_in_then(statement)):
            self.output.append(tokens.END_OF_LINE if is_last else tokens.COLON)
        return program.Statement(statement.code, bytes(self.output), statement.keyword)

    def part(self, part: tree.Part, is_declared: bool) -> None:
        if isinstance(part, tree.Punctuation):
            self.operator(part.name, part.span)
        elif isinstance(part, tree.Text):
            self.output += part.value
        elif isinstance(part, tree.Unparsed):
            if part.tokens is None:
                self.refuse(part.span, "this statement has a syntax error", "syntax")
            for token in part.tokens or ():
                if isinstance(token, bytes):
                    self.output += token
                else:
                    self.expression(token)
        elif isinstance(part, tree.Variable):
            self.variable(part, is_declared)
        else:
            self.expression(part)

    def operator(self, name: str, span: Span) -> None:
        if name in self.dialect.operator_codes:
            self.output.append(self.dialect.operator_codes[name])
        else:
            self.refuse(span, f"{self.dialect.title} has no {name.partition('@')[0]}", "dialect")

    def name(self, name: str, span: Span) -> None:
        index = self.names.setdefault(name, len(self.names))
        if index < self.dialect.max_variables:
            self.output += variable_token(index)
        else:
            self.refuse(span, f"more than {self.dialect.max_variables} variables (error 4)")

    def variable(self, node: tree.Variable, is_declared: bool = False) -> None:
        self.name(node.name, node.span)
        if node.subscripts:
            if node.name.endswith("$"):
                self.operator("(@dim-string" if is_declared else "(@substring", node.span)
            else:
                self.operator("(@dim-array" if is_declared else "(@array", node.span)
            self.arguments(node.subscripts, node.span)

    def arguments(self, arguments: tuple[Expression, ...], span: Span) -> None:
        for index, argument in enumerate(arguments, 1):
            self.expression(argument)
            self.operator(")" if index == len(arguments) else ",@subscript", span)

    def expression(self, node: Expression) -> None:
        if isinstance(node, tree.Variable):
            self.variable(node)
        elif isinstance(node, tree.Label):
            if not self.dialect.has_labels:
                self.refuse(node.span, f"{self.dialect.title} has no labels", "dialect")
            self.name(tokens.LABEL_MARK + node.name, node.span)
        elif isinstance(node, tree.Number):
            if node.is_hex and not self.dialect.typing.hexadecimal:
                self.refuse(
                    node.span, f"{self.dialect.title} has no hexadecimal numbers", "dialect"
                )
            self.output += bytes([tokens.HEX_NUMBER if node.is_hex else tokens.NUMBER]) + node.bcd
        elif isinstance(node, tree.String):
            # A string that is too long makes its line too long, which is reported.
            self.output += bytes([tokens.STRING, len(node.value) & 0xFF]) + node.value
        elif isinstance(node, tree.Call):
            self.operator(node.function, node.span)
            if node.arguments and not node.function.endswith("("):
                self.operator("(@function", node.span)
            self.arguments(node.arguments, node.span)
        elif isinstance(node, tree.Group):
            self.operator("(", node.span)
            self.arguments((node.inner,), node.span)
        else:
            self.operation(node)

    def operation(self, node: tree.Prefix | tree.Binary) -> None:
        node = self.bracketed(node)
        if isinstance(node, tree.Binary):
            self.expression(node.left)
        self.operator(node.operator, node.span)
        self.expression(node.right if isinstance(node, tree.Binary) else node.operand)

    def bracketed(self, node: tree.Prefix | tree.Binary) -> tree.Prefix | tree.Binary:
        precedence = self.precedence(node)
        if isinstance(node, tree.Binary) and self.loosest_at_end(node.left) < precedence:
            node = node._replace(left=tree.Group(node.left.span, node.left))
        right = node.right if isinstance(node, tree.Binary) else node.operand
        if not isinstance(right, tree.Binary) or self.precedence(right) > precedence:
            return node
        group = tree.Group(right.span, right)
        if isinstance(node, tree.Binary):
            return node._replace(right=group)
        return node._replace(operand=group)

    def precedence(self, node: tree.Prefix | tree.Binary) -> int:
        code = self.dialect.operator_codes.get(node.operator)
        return _TIGHTEST if code is None else self.dialect.operators[code].precedence

    def loosest_at_end(self, node: Expression) -> int:
        """The lowest precedence of the unbracketed operators on the node's right-hand edge."""
        lowest = _TIGHTEST
        while isinstance(node, tree.Prefix | tree.Binary):
            lowest = min(lowest, self.precedence(node))
            node = node.right if isinstance(node, tree.Binary) else node.operand
        return lowest


def _ends_in_then(statement: tree.StatementNode) -> bool:
    last = statement.parts[-1] if statement.parts else None
    if isinstance(last, tree.Unparsed):
        return last.tokens is not None and last.tokens[-1] == bytes([tokens.THEN])
    return isinstance(last, tree.Punctuation) and last.name == "THEN"
