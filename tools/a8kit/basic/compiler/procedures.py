"""Turns a source's parameters and locals into global variables, and lets procedures recurse.

Around a call that can come back into its caller, the caller's variables are kept on BASIC's own
stack, each as the STEP of a FOR loop. After the call, NEXT adds that to 0 and ends the loop. So the
depth is limited only by memory. The characters of strings go into one long string.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import count
from typing import NamedTuple

from a8kit.basic import tokens
from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.flow import is_call, opens_block
from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.compiler import items
from a8kit.basic.compiler.items import GENERATED
from a8kit.basic.dialects import Dialect
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import UNNUMBERED, Expression, StatementNode, Variable, is_string
from a8kit.diagnostics import Diagnostic, ProgramError, Span, diagnostic

STRING_STACK_SIZE = 2048
_PUSH_NUMBER = "FOR S=(A<0)-1 TO (A<0)-1 STEP A"
_POP_NUMBER = "S=0:NEXT S:A=S"
# Adding the point is an error if the characters didn't all fit. And no piece is then empty.
_PUSH_STRING = (
    'FOR S=-1 TO -1 STEP LEN(K$)+1:K$(LEN(K$)+1)=A$:K$(LEN(K$)+1)=".":FOR E=-1 TO -1 STEP LEN(K$)'
)
_POP_STRING = 'E=0:NEXT E:S=0:NEXT S:C$=K$(S,E):C$(LEN(C$))="":A$=C$:K$(S)=""'


class _Procedure(NamedTuple):
    heading: Instruction
    parameters: list[Variable]
    own: dict[str, Variable]
    """The global variable for each parameter and local. A string has its size as a subscript."""


def expand_procedures(lines: list[tree.LineNode], dialect: Dialect) -> list[tree.LineNode]:
    """Return the lines with PROC and EXEC as Turbo-BASIC XL has them."""
    return _Expander(Analysis(tree.Tree(dialect, tuple(lines)))).expanded()


class _Expander:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.errors: list[Diagnostic] = []
        self.declarations: list[StatementNode] = []
        self.taken = set(analysis.uses)
        self.added: dict[str, Variable] = {}
        """The strings that recursion needs, by the names that were wanted for them."""
        self.procedures = {_label(it.statement): self.declare(it) for it in analysis.doing("proc")}
        self.owners = {
            order: procedure
            for procedure in self.procedures.values()
            for order in self.extent(procedure)
        }

    def refuse(self, span: Span, message: str) -> None:
        self.errors.append(diagnostic(span, message, "procedure", "error"))

    def add(self, name: str, span: Span, *size: Expression) -> Variable:
        """Add a variable of about this name, which is DIMmed at the start if it has a size."""
        while name in self.taken:
            name = f"_{name}"
        self.taken.add(name)
        if size:
            [dim] = items.statements("DIM A$(1)", span)
            self.declarations.append(dim._replace(parts=(Variable(span, name, size),)))
        return Variable(span, name)

    def added_once(self, name: str, span: Span, size: Expression) -> Variable:
        if name not in self.added:
            self.added[name] = self.add(name, span, size)
        return self.added[name]

    def declare(self, heading: Instruction) -> _Procedure:
        name, procedure = _label(heading.statement), _Procedure(heading, [], {})
        is_local = False
        for part in heading.statement.parts:
            is_local |= isinstance(part, tree.Punctuation) and part.name == ";"
            if not isinstance(part, Variable):
                continue
            if part.name in procedure.own:
                self.refuse(part.span, f"{name} already has a variable {part.name}")
            own = self.add(f"{name}_{part.name}", part.span, *part.subscripts)
            procedure.own[part.name] = own._replace(subscripts=part.subscripts)
            procedure.parameters.extend([] if is_local else [part])
        return procedure

    def extent(self, procedure: _Procedure) -> range:
        """A procedure reaches to its last ENDPROC, so a handler may follow an earlier one."""
        start = procedure.heading.order
        ends, depth, is_conditional = [], 0, False
        stop = len(self.analysis.instructions)
        for order, _line, position, statement, _ in self.analysis.instructions[start + 1 :]:
            if statement.action == "proc":
                stop = order
                break
            is_conditional = statement.has("THEN") or (is_conditional and position > 0)
            depth += opens_block(self.analysis.instructions[order]) - (statement.action == "endif")
            if statement.action == "endproc" and not is_conditional and depth <= 0:
                ends.append(order + 1)
        whole = range(start, ends[-1] if ends else stop)
        if len(ends) > 1:
            self.refuse_shared_code(procedure, whole, range(ends[0], ends[-1]))
        return whole

    def refuse_shared_code(self, procedure: _Procedure, whole: range, tail: range) -> None:
        """Refuse a name whose meaning after an early ENDPROC would depend on the way there."""
        flow = self.analysis.flow
        outside = (it for it in range(flow.end) if it not in whole)
        entries = {it for order in outside for it in flow.successors(order) if it in tail}
        for order in sorted(
            flow.reached_from(entries, lambda it: [n for n in flow.successors(it) if n in tail])
        ):
            for node in self.analysis.instructions[order].statement.nodes:
                if isinstance(node, Variable) and node.name in procedure.own:
                    name = _label(procedure.heading.statement)
                    message = f"{node.name} here may be {name}'s or the program's: rename one"
                    self.refuse(node.span, message)

    def expanded(self) -> list[tree.LineNode]:
        instructions = iter(self.analysis.instructions)
        lines = [
            line._replace(
                statements=tuple(
                    it for _ in line.statements for it in self.expand(next(instructions))
                )
            )
            for line in self.analysis.tree.lines
        ]
        if self.errors:
            raise ProgramError(sorted(self.errors))
        if not (declarations := tuple(self.declarations)):
            return lines
        first = tree.LineNode(declarations[0].span, UNNUMBERED, declarations)
        if lines[0].number == 0:
            return [first._replace(number=0), lines[0]._replace(number=UNNUMBERED), *lines[1:]]
        return [first, *lines]

    def expand(self, instruction: Instruction) -> list[StatementNode]:
        statement, owner = instruction.statement, self.owners.get(instruction.order)
        if statement.action == "proc":
            return [statement._replace(parts=statement.parts[:1])]
        own = owner.own if owner else {}

        def renamed(node: Expression) -> Expression:
            if isinstance(node, Variable) and node.name in own:
                return node._replace(name=own[node.name].name)
            return node

        statement = tree.rewrite(statement, renamed) if own else statement
        code = list(self.call(statement)) if statement.action == "exec" else [statement]
        for label in statement.targets if statement.action == "on" else ():
            callee = self.procedures.get(label.name) if isinstance(label, tree.Label) else None
            if callee and callee.parameters:
                name = _label(callee.heading.statement)
                self.refuse(label.span, f"ON can't give {name} its parameters: use EXEC")
        if owner and own and is_call(instruction) and self.can_reenter(instruction, owner):
            return self.with_variables_kept(code, owner, statement.span._replace(line=0))
        return code

    def call(self, statement: StatementNode) -> Iterator[StatementNode]:
        name, span = _label(statement), statement.span
        values = [value for _role, value in statement.arguments[1:]]
        if name not in self.procedures:
            self.refuse(statement.parts[0].span, f"there is no procedure {name}")
            return
        _heading, parameters, own = self.procedures[name]
        if list(map(is_string, values)) != list(map(is_string, parameters)):
            wanted = ", ".join(each.name for each in parameters) or "no parameters"
            self.refuse(span, f"{name} takes {wanted}")
            return
        late = []
        for number, (parameter, value) in enumerate(zip(parameters, values, strict=True), 1):
            variable = own[parameter.name]
            later = (it for each in values[number:] for it in tree.walk(each))
            if any(isinstance(it, Variable) and it.name == variable.name for it in later):
                # A later argument still needs the old value.
                yield self.assignment(span, copy := self.copy_of(variable), value)
                late.append(self.assignment(span._replace(line=0), variable, copy))
            else:
                yield self.assignment(span, variable, value)
        yield from late
        yield statement._replace(parts=statement.parts[:1])

    def assignment(self, span: Span, variable: Variable, value: Expression) -> StatementNode:
        sign = tree.Punctuation(span, "=@string" if is_string(value) else "=@number")
        parts = Variable(value.span, variable.name), sign, value
        code = tokens.IMPLIED_LET
        return StatementNode(span, code, self.analysis.dialect.statements[code], parts)

    def copy_of(self, variable: Variable) -> Variable:
        span = variable.span._replace(line=0)
        if not is_string(variable):
            return Variable(span, f"{GENERATED}NEW_{variable.name}")
        size = items.expression("A+1", span, A=variable.subscripts[0])
        return self.added_once(f"NEW_{variable.name}", span, size)

    @cached_property
    def entered_from(self) -> dict[int, set[int]]:
        """For each procedure that has variables, by its heading, the statements that lead to it."""
        flow = self.analysis.flow
        before: list[list[int]] = [[] for _ in flow.following]
        for node, following in enumerate(flow.following):
            for successor in (*following, *flow.calls.get(node, ())):
                before[successor].append(node)
        headings = (it.heading.order for it in self.procedures.values() if it.own)
        return {order: flow.reached_from([order], before.__getitem__) for order in headings}

    def can_reenter(self, call: Instruction, caller: _Procedure) -> bool:
        callees = self.analysis.flow.calls.get(call.order, ())
        return not self.entered_from[caller.heading.order].isdisjoint(callees)

    def with_variables_kept(
        self, call: list[StatementNode], caller: _Procedure, span: Span
    ) -> list[StatementNode]:
        counters = (Variable(span, f"{GENERATED}KEPT{number}") for number in count(1))
        for variable in caller.own.values():
            values = {"A": Variable(span, variable.name), "S": next(counters)}
            push, pop = _PUSH_NUMBER, _POP_NUMBER
            if is_string(variable):
                stack = self.added_once("KEPT$", span, items.number(span, STRING_STACK_SIZE))
                values |= {"E": next(counters), "K": stack, "C": self.copy_of(variable)}
                push, pop = _PUSH_STRING, _POP_STRING
            call = [
                *items.statements(push, span, **values),
                *call,
                *items.statements(pop, span, **values),
            ]
        return call


def _label(statement: StatementNode) -> str:
    label = statement.parts[0]
    assert isinstance(label, tree.Label)
    return label.name
