"""Every place where a program mentions a variable, a constant, a label or a line."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.source.reader import set_names
from a8kit.basic.syntax import tree
from a8kit.diagnostics import Span
from a8kit.editor.language_server.analysis import DocumentAnalysis
from a8kit.editor.language_server.text import holds, word_span

# Strings, remarks and hexadecimal numbers match only to be passed over. A name is in the groups.
_WORD = re.compile(
    r"""(?i)"[^"]*"?|(?:'|\bREM\b).*|^\s*\$ *\w+|\$[0-9A-F]+|(?<![A-Z_])([A-Z_]\w*\$?)(\(?)"""
)
_BEFORE_CONSTANT = re.compile(r"(?i)(?:@|\$ *(?:define|ifn?def|incbin|font|sprite|picture) +)$")


class Name(NamedTuple):
    kind: Literal["variable", "constant", "label", "line"]
    """What the name stands for. A procedure's name is a label."""
    text: str
    """The name as the tree has it: A, A$ and A( are three variables."""
    procedure: str = ""
    """The procedure that has this variable as a parameter or local, or "" if none does."""


class Mention(NamedTuple):
    span: Span
    name: Name
    role: Literal["read", "write", "define", "unsure"]
    """How the name is used here. It is "unsure" in a statement that can't be parsed."""
    leads_to: Name | None = None
    """The line that a variable stands for, as in GOSUB MENU after MENU=500."""


class Names:
    def __init__(self, program: DocumentAnalysis) -> None:
        symbols = program.symbols
        self._is_source = program.is_source
        self._set_names = set_names(list(symbols.tree.lines))
        self._procedure_at: dict[tuple[str, int], tuple[str, set[str]]] = {}
        """For each (file, row), the enclosing procedure's name, and its parameters and locals."""
        found = [
            Mention(line.span, Name("line", str(line.number)), "define")
            for line in symbols.tree.lines
            if line.number >= 0
        ]
        for instruction, procedure, own in _in_procedures(symbols.instructions):
            self._procedure_at[instruction.statement.span.file_and_line] = procedure, own
            found += self._mentions(program, instruction)
        constants = program.source.constants
        definitions = {value.span for value in constants.defined.values()}
        found += (
            Mention(span, Name("constant", name), "define" if span in definitions else "read")
            for span, name in constants.mentions.items()
        )
        found += self._lookalikes(program, {mention.name for mention in found})
        # A file that is included twice gives each of its mentions twice.
        self.mentions = sorted({mention.span: mention for mention in found}.values())

    def _variable(self, text: str, span: Span) -> Name:
        # A row that couldn't be read belongs to the procedure of the last row that could.
        places = ((span.file, row) for row in range(span.line, 0, -1))
        known = (self._procedure_at[it] for it in places if it in self._procedure_at)
        procedure, own = next(known, ("", set[str]()))
        return Name("variable", text, procedure if text in own else "")

    def _mentions(self, program: DocumentAnalysis, instruction: Instruction) -> Iterator[Mention]:
        statement = instruction.statement
        roles = {id(value): role for role, value in instruction.arguments}
        roles |= {id(tree.ungrouped(value)): "line" for value in statement.targets}
        for node in (node for part in statement.parts for node in tree.walk(part)):
            if not isinstance(node, tree.Label | tree.Variable | tree.Number | tree.Call):
                continue
            role = roles.get(id(node), "read")
            defines = role in ("dim", "label") or statement.action == "proc"
            number = program.symbols.values.line_named(node) if role == "line" else None
            line = None if number is None else Name("line", str(number))
            if isinstance(node, tree.Number | tree.Call):
                yield from [Mention(node.span, line, "read")] if line else []
            elif isinstance(node, tree.Label) or (role == "line" and self._is_label(node)):
                yield Mention(node.span, Name("label", node.name), "define" if defines else "read")
            else:
                yield Mention(
                    word_span(node, program.text(node.span.file)),
                    self._variable(node.name, node.span),
                    "define" if defines else "write" if role == "write" else "read",
                    line,
                )

    def _is_label(self, target: tree.Variable) -> bool:
        """Whether a jump's target names a label.

        In a source, GOTO MENU names a label unless something sets a variable MENU.
        """
        return self._is_source and not target.subscripts and target.name not in self._set_names

    def _lookalikes(self, program: DocumentAnalysis, known: set[Name]) -> Iterator[Mention]:
        """The names in half-typed or left-out rows, so that a rename doesn't leave those behind."""
        broken = [
            instruction.statement.span
            for instruction in program.symbols.instructions
            if instruction.statement.is_broken
        ]
        for span in broken + program.unread_rows + program.source.skipped:
            for word in _WORD.finditer(program.text(span.file).at(span)):
                if not word[1]:
                    continue
                text = (word[1] if word[1].endswith("$") else word[0]).upper()
                start, end = (span.column + offset for offset in word.span(1))
                names = [self._variable(text, span), Name("label", text)]
                if _BEFORE_CONSTANT.search(word.string, 0, word.start()):
                    names = [Name("constant", word[1].upper())]
                for name in names:
                    if name in known:
                        yield Mention(span._replace(column=start, end_column=end), name, "unsure")
                        break

    def at(self, file: str, row: int, column: int) -> Mention | None:
        """The mention under the cursor. Where two touch, it is the one that starts there."""
        touching = [each for each in self.mentions if holds(each.span, file, row, column)]
        return touching[-1] if touching else None

    def of(self, name: Name | None) -> list[Mention]:
        return [mention for mention in self.mentions if name in (mention.name, mention.leads_to)]

    def definition(self, name: Name | None) -> Mention | None:
        """Find where a name is defined.

        A variable that needs no DIM is defined where the text first sets it.
        """
        mentions = [mention for mention in self.mentions if mention.name == name]
        found = (each for role in ("define", "write") for each in mentions if each.role == role)
        return next(found, None)


def _in_procedures(instructions: list[Instruction]) -> Iterator[tuple[Instruction, str, set[str]]]:
    """Yield each statement with its procedure's name, and that procedure's parameters and locals.

    Only a source has parameters and locals.
    """
    procedure, depth = "", 0
    own: set[str] = set()
    is_conditional = False
    for instruction in instructions:
        statement = instruction.statement
        is_conditional = is_conditional and instruction.position > 0
        if statement.action == "proc" and isinstance(statement.parts[0], tree.Label):
            procedure, own, depth = statement.parts[0].name, set(statement.variables), 0
        yield instruction, procedure, own
        is_conditional |= statement.has("THEN")
        depth += statement.action == "if" and not statement.has("THEN")
        depth -= statement.action == "endif"
        if statement.action == "endproc" and not is_conditional and depth <= 0:
            procedure, own = "", set()


_KNOWN: WeakKeyDictionary[DocumentAnalysis, Names] = WeakKeyDictionary()


def names_of(program: DocumentAnalysis) -> Names:
    if program not in _KNOWN:
        _KNOWN[program] = Names(program)
    return _KNOWN[program]
