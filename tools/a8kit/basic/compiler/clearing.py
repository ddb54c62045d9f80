"""Generates code that zeroes arrays and strings after their DIM.

Turbo-BASIC XL's DIM clears them, but Atari BASIC's leaves whatever was in memory.
"""

from collections.abc import Iterator, Sequence
from math import prod

from a8kit.basic.analysis.constants import evaluate, literal
from a8kit.basic.analysis.symbols import plain_name
from a8kit.basic.compiler import items
from a8kit.basic.compiler.builder import Builder
from a8kit.basic.compiler.items import Item
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression, StatementNode, is_string
from a8kit.diagnostics import Span

# A BASIC loop takes most of a second to clear this many. Machine code is almost instant.
_MOST_ELEMENTS_FOR_A_LOOP = 100
# With VVTP and STARP, a program can find its strings' memory without ADR.
_TABLE_POINTERS = (134, 140)


class Clearing:
    def __init__(
        self, program: Sequence[Item], builder: Builder, avoids_machine_code: bool
    ) -> None:
        self.builder = builder
        self.avoids_machine_code = avoids_machine_code
        self.shows_all_strings = any(map(_reaches_strings_memory, items.nodes(program)))
        self.strings_with_gaps = {
            value.name
            for item in program
            if isinstance(item, StatementNode)
            for role, value in item.arguments
            if role == "write" and isinstance(value, tree.Variable) and _may_leave_gap(value)
        }
        self.filled_at_once = set(_filled_at_once(program))

    def cleared(self, dim: StatementNode) -> Iterator[Item]:
        """Yield a DIM, with code to clear each variable whose initial contents might be read."""
        declared = [value for _role, value in dim.arguments if isinstance(value, tree.Variable)]
        wanted = [each for each in declared if self.needs_clearing(each)]
        if not (self.avoids_machine_code or _is_quick(wanted)):
            yield from (*self.builder.code("RESULT=PEEK(142)+256*PEEK(143)"), dim)
            yield from self.builder.code("RESULT=USR(ZEROFROM,RESULT)")
        elif all(_fixed_sizes(each) for each in wanted):
            yield dim
            for variable in wanted:
                yield from self.in_basic(variable)
        else:
            # A size may depend on what was declared before it, as FRE does.
            for variable in declared:
                once = variable._replace(subscripts=tuple(map(self.whole, variable.subscripts)))
                yield from self.builder.take_before()
                yield dim._replace(parts=(once,))
                yield from self.in_basic(once) if variable in wanted else ()

    def needs_clearing(self, variable: tree.Variable) -> bool:
        if is_string(variable):
            return self.shows_all_strings or variable.name in self.strings_with_gaps
        return (variable.span, variable.name) not in self.filled_at_once

    def whole(self, size: Expression) -> Expression:
        """Round a size as DIM does, into a temporary unless it is already a whole constant."""
        if _fixed_size(size) is not None:
            return size
        return self.builder.in_variable(self.builder.formula("INT(A+0.5)", A=size))

    def in_basic(self, variable: tree.Variable) -> list[StatementNode]:
        values = dict(zip("BC", variable.subscripts, strict=False))
        if is_string(variable) and (_fixed_size(values["B"]) or 0) > 1:
            # A copy of a string onto its own second character repeats the first all through it.
            text = 'A$=CHR$(0):A$(B)=A$:A$(2)=A$:A$=""'
        elif is_string(variable):
            text = 'FOR RESULT=1 TO B:A$(RESULT)=CHR$(0):NEXT RESULT:A$=""'
        elif len(values) == 1:
            text = "FOR RESULT=0 TO B:A(RESULT)=0:NEXT RESULT"
        else:
            text = "FOR RESULT=0 TO B:FOR COLUMN=0 TO C:A(RESULT,COLUMN)=0:NEXT COLUMN:NEXT RESULT"
        name = variable._replace(subscripts=())
        return items.statements(text, self.builder.own_span, A=name, **values)


def _fixed_size(size: Expression) -> int | None:
    value = evaluate(size, {})
    return int(value) if value is not None and value == int(value) else None


def _fixed_sizes(variable: tree.Variable) -> list[int]:
    """The sizes in a variable's DIM, or an empty list unless all of them are whole constants."""
    sizes = [size for each in variable.subscripts if (size := _fixed_size(each)) is not None]
    return sizes if len(sizes) == len(variable.subscripts) else []


def _is_quick(variables: list[tree.Variable]) -> bool:
    """Whether BASIC can clear these variables with no delay to speak of. One copy clears
    a string.
    """
    arrays = (_fixed_sizes(each) for each in variables if not is_string(each))
    elements = sum(prod(size + 1 for size in sizes) for sizes in arrays)
    return all(map(_fixed_sizes, variables)) and elements <= _MOST_ELEMENTS_FOR_A_LOOP


def _reaches_strings_memory(node: tree.Part) -> bool:
    if not isinstance(node, tree.Call):
        return False
    if node.function == "ADR":
        return not isinstance(node.arguments[0], tree.String)
    return node.function in ("PEEK", "DPEEK") and literal(node.arguments[0]) in _TABLE_POINTERS


def _may_leave_gap(written: tree.Variable) -> bool:
    """Whether an assignment to a part of a string may skip characters that were never set.

    A$(9)="X" makes the eight characters before it part of A$. A$(LEN(A$)+1)="X" is safe.
    """
    if not (is_string(written) and written.subscripts):
        return False
    match written.subscripts:
        case [tree.Binary(_, "+", tree.Call(_, "LEN", [tree.Variable(_, name, [])]), step)]:
            return name != written.name or literal(step) != 1
    return True


def _filled_at_once(program: Sequence[Item]) -> Iterator[tuple[Span, str]]:
    """Yield the span and name of each array that a FOR loop fills straight after its DIM."""
    code = [item for item in program if isinstance(item, StatementNode | items.Unless)]
    for index, dim in enumerate(code):
        if isinstance(dim, StatementNode) and dim.action == "dim":
            while filled := _array_filled_by(code[index + 1 : index + 4]):
                index += 3
                for _role, array in dim.arguments:
                    if isinstance(array, tree.Variable) and filled == (
                        array.name,
                        _fixed_sizes(array),
                    ):
                        yield array.span, array.name


def _array_filled_by(loop: Sequence[Item]) -> tuple[str, list[int]] | None:
    """The name and size of the array that three statements fill, or None if they fill none.

    They must have the form FOR I=0 TO 9:A(I)=...:NEXT I, and read no array.
    """
    statements = [each for each in loop if isinstance(each, StatementNode)]
    if [each.keyword for each in statements] != ["FOR", "LET", "NEXT"] or statements[0].has("STEP"):
        return None
    (counter, first, last), (element, value), (closed,) = (
        [value for _role, value in each.arguments] for each in statements
    )
    if not isinstance(element, tree.Variable) or is_string(element):
        return None
    names = [plain_name(each) for each in (*element.subscripts, closed)]
    reads_array = any(isinstance(it, tree.Variable) and it.subscripts for it in tree.walk(value))
    size = _fixed_size(last)
    if names != [plain_name(counter)] * 2 or reads_array or literal(first) != 0 or size is None:
        return None
    return element.name, [size]
