"""What a statement costs, and what a line has room for: in a tokenized file, or in a listing."""

from collections.abc import Iterable

from a8kit.basic import numbers, program, tokens
from a8kit.basic.dialects import Dialect
from a8kit.basic.listing.abbreviating import Abbreviator
from a8kit.basic.minifier import nodes
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.emitter import emit
from a8kit.basic.syntax.tree import Expression, LineNode, Part, StatementNode
from a8kit.diagnostics import ProgramError, diagnostic

NUMBER_SIZE = 1 + numbers.SIZE
LINE_HEADER = 3
_EMPTY_FILE = len(program.Program((), ()).to_bytes())


class Measure:
    """Counts the bytes of a tokenized file."""

    is_text = False

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.two_byte_names: set[str] = set()
        """The variables after the 128th, once their order is settled."""

    def expression(self, node: Expression) -> int:
        return self._bytes(node)

    def bytes_of(self, statement: StatementNode) -> int:
        """A statement's size as tokens, with its offset, its token, and the colon or line end after
        it.
        """
        parts = statement.parts
        if statement.row.holds_text:
            return 2 + self._bytes(parts[0])
        ends_in_then = bool(parts) and nodes.is_mark(parts[-1], "THEN")
        return 3 - ends_in_then + sum(map(self._bytes, parts))

    def characters(self, statement: StatementNode) -> int:
        """A statement's length in a listing, with the colon after it. It is 0 for a
        tokenized file.
        """
        return 0

    def fits(
        self, number: int, size: int, characters: int, last: StatementNode, is_alone: bool = False
    ) -> bool:
        """Whether a line has room for statements of this total size, which end with `last`."""
        # At the end of a full line, Turbo's IF counts past 255 to 0 and then jumps to line 0.
        # Other statements count in the same way, so a line is filled only by what can't be split.
        may_fill = is_alone and last.row.action != "if"
        return LINE_HEADER + size <= tokens.MAX_LINE_BYTES - (not may_fill)

    def total(self, lines: Iterable[LineNode], names: Iterable[str]) -> int:
        """The size of the whole file."""
        code = (sum(map(self.bytes_of, line.statements)) for line in lines if line.statements)
        table = (len(name.removeprefix(tokens.LABEL_MARK)) + program.VALUE_SIZE for name in names)
        return _EMPTY_FILE + sum(table) + sum(LINE_HEADER + size for size in code)

    def _bytes(self, node: Part) -> int:
        if type(node) is tree.Punctuation:
            return 1
        if type(node) is tree.Variable:
            size = 1 + (node.name in self.two_byte_names)
            return size + self._list(node.subscripts) if node.subscripts else size
        if type(node) is tree.Number:
            return NUMBER_SIZE
        if type(node) is tree.Binary:
            return 1 + self._bytes(node.left) + self._bytes(node.right)
        if type(node) is tree.Call:
            size = 1 - node.function.endswith("(")
            return size + self._list(node.arguments) if node.arguments else 1
        if type(node) is tree.String:
            return 2 + len(node.value)
        if type(node) is tree.Group:
            return 2 + self._bytes(node.inner)
        if type(node) is tree.Prefix:
            return 1 + self._bytes(node.operand)
        if type(node) is tree.Label:
            is_wide = tokens.LABEL_MARK + node.name in self.two_byte_names
            return NUMBER_SIZE if node.name.isdigit() else 1 + is_wide
        if type(node) is tree.Text:
            return len(node.value)
        assert isinstance(node, tree.Unparsed)
        return sum(len(each) if isinstance(each, bytes) else 1 for each in node.tokens or ())

    def _list(self, arguments: tuple[Expression, ...]) -> int:
        return 1 + len(arguments) + sum(map(self._bytes, arguments))


class ListingMeasure(Measure):
    """Counts the characters of an abbreviated listing. Its lines must fit as tokens too."""

    is_text = True

    def __init__(self, dialect: Dialect, line_length: int) -> None:

        super().__init__(dialect)
        self.line_length = min(line_length, tokens.MAX_LINE_BYTES - 1)
        self._abbreviator = Abbreviator(dialect)
        self._texts: dict[tuple[int, tuple[Part, ...]], str] = {}

    def expression(self, node: Expression) -> int:
        return len(self.text(nodes.make(self.dialect, "?", node, span=node.span)))

    def text(self, statement: StatementNode) -> str:
        """A statement's shortest text, with the colon after it unless it ends in THEN."""
        key = statement.code, statement.parts
        if key not in self._texts:
            line = LineNode(statement.span, 0, (statement,))
            stored = emit(tree.Tree(self.dialect, (line,)))
            text = self._abbreviator.statement(stored.lines[0].statements[0], stored.marked_names)
            if text is None:
                message = "this can't be typed as it is stored, so no listing can hold it"
                raise ProgramError([diagnostic(statement.span, message, "text")])
            self._texts[key] = text
        return self._texts[key]

    def line_text(self, line: LineNode) -> str:
        return self._abbreviator.line(line.number, list(map(self.text, line.statements)))

    def characters(self, statement: StatementNode) -> int:
        return len(self.text(statement))

    def fits(
        self, number: int, size: int, characters: int, last: StatementNode, is_alone: bool = False
    ) -> bool:
        text = self.text(last)
        length = characters - len(text) + len(self._abbreviator.line(number, [text]))
        return length <= self.line_length and super().fits(number, size, characters, last, is_alone)
