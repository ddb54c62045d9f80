"""A program's coverage goals, and the hints in its text about which inputs reach them."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from a8kit import atascii
from a8kit.basic import Program
from a8kit.basic.analysis import Analysis
from a8kit.basic.source_map import StatementId, syntax_tree
from a8kit.basic.syntax import tree
from a8kit.coverage.counts import NO_TARGET, list_statements

_COMPARISONS = ("=", "<>", "<", ">", "<=", ">=")
_READERS = ("PEEK", "INKEY$")
_COLLISION_REGISTERS = range(0xD000, 0xD010)
_ASSIGNMENTS_FOLLOWED = 3
_LONGEST_WORD = 24
_TYPEABLE = re.sub(rb"[^ !#-_a-z|]", b" ", bytes(code & ~atascii.INVERSE for code in range(256)))


class Goal(NamedTuple):
    """A coverage goal: a statement, or one branch of an IF or an ON."""

    line: int
    text: str
    branch: str | None
    starts_line: bool


class ComparisonGoal(NamedTuple):
    left: tree.Expression
    right: tree.Expression
    outcomes: int
    """The bit set of the branch goals of the comparison's IF or ON, or 0 if it is in neither."""


class Operands(NamedTuple):
    """The two sides of a comparison: `given` depends on the input, and `wanted` is the other."""

    given: tree.Expression
    wanted: tree.Expression


class Goals:
    """All the goals of a program. A set of goals is an integer, with a bit for each."""

    def __init__(self, program: Program) -> None:
        self.all: list[Goal] = []
        self.places: list[StatementId] = []
        """The statement of each goal."""
        self.symbols = Analysis(syntax_tree(program))
        self.statements: dict[StatementId, tree.StatementNode] = {
            (instruction.line, instruction.statement.offset): instruction.statement
            for instruction in self.symbols.instructions
        }
        self._bits: dict[tuple[int, ...], int] = {}
        self.comparisons: list[ComparisonGoal] = []
        self.comparisons_at: dict[StatementId, list[int]] = {}
        for line in program.lines:
            for index, listed in enumerate(list_statements(program, line)):
                if listed.is_executable:
                    place, text = (line.number, listed.offset), listed.text.rstrip(": ")
                    self._add(place, Goal(line.number, text, None, index == 0))
                    outcomes = sum(
                        self._add((*place, outcome), Goal(line.number, text, name, False))
                        for outcome, name in listed.branches.items()
                    )
                    self._add_comparisons(self.statements[place], place, outcomes)
        self.draws = {
            place: count
            for place, statement in self.statements.items()
            if (count := sum(_calls(node, "RND", "RND(", "RAND") for node in _nodes(statement)))
        }
        """How often each statement calls RND."""
        self.words = list(dict.fromkeys(_words(self.statements.values())))
        self.numbers = list(dict.fromkeys(_numbers(self.statements.values())))
        self._fed_by: dict[StatementId | None, frozenset[str]] = {}
        self._operands: dict[tuple[int, StatementId | None], list[Operands]] = {}

    def borrow(self, statement: tree.StatementNode, place: StatementId) -> None:
        """Add the comparisons, words and numbers of another program's statement at `place`."""
        self._add_comparisons(statement, place, 0)
        self.words += _words([statement])
        self.numbers += _numbers([statement])

    def _add(self, key: tuple[int, ...], goal: Goal) -> int:
        self._bits[key] = 1 << len(self.all)
        self.all.append(goal)
        self.places.append((key[0], key[1]))
        return self._bits[key]

    def _add_comparisons(
        self, statement: tree.StatementNode, place: StatementId, outcomes: int
    ) -> None:
        for node in _nodes(statement):
            if isinstance(node, tree.Binary) and node.operator.partition("@")[0] in _COMPARISONS:
                self.comparisons_at.setdefault(place, []).append(len(self.comparisons))
                self.comparisons.append(ComparisonGoal(node.left, node.right, outcomes))

    def reached(
        self, statements: Iterable[StatementId], outcomes: Iterable[tuple[int, int, int]]
    ) -> int:
        bits, reached = self._bits, 0
        for place in statements:
            reached |= bits.get(place, 0)
        for line, offset, outcome in outcomes:
            reached |= bits.get((line, offset, outcome)) or bits.get((line, offset, NO_TARGET), 0)
        return reached

    def among(self, goals: int) -> list[Goal]:
        return [goal for index, goal in enumerate(self.all) if goals >> index & 1]

    def is_jump_to_itself(self, loop: int) -> bool:
        """Whether a loop is only a GOTO to itself, or an empty DO: the way to hold a picture."""
        places = {place for index, place in enumerate(self.places) if loop >> index & 1}
        actions = sorted(self.statements[place].action for place in places)
        return actions in (["goto"], ["loop"], ["do", "loop"])

    def has_output_outside(self, goals: int) -> bool:
        """Whether any statement that is not among these goals could show or play something."""
        missed = (it for it in enumerate(self.all) if not goals >> it[0] & 1 and not it[1].branch)
        return any(self.statements[self.places[n]].action in ("", "store") for n, _ in missed)

    def statement_share(self, goals: int) -> float:
        return self._share(goals, lambda goal: goal.branch is None)

    def line_share(self, goals: int) -> float:
        return self._share(goals, lambda goal: goal.starts_line)

    def branch_share(self, goals: int) -> float:
        return self._share(goals, lambda goal: goal.branch is not None)

    def _share(self, goals: int, counts: Callable[[Goal], bool]) -> float:
        total = sum(map(counts, self.all))
        return sum(map(counts, self.among(goals))) / total if total else 1.0

    def operands(self, comparison: int, reader: StatementId | None) -> list[Operands]:
        """One `Operands` for each side of a comparison that depends on the input, if any does.

        `reader` is the INPUT or GET that reads the input, or None for a loop that polls.
        """
        if (comparison, reader) not in self._operands:
            left, right, _ = self.comparisons[comparison]
            names, both = (
                self._variables_fed_by(reader),
                (Operands(left, right), Operands(right, left)),
            )
            self._operands[comparison, reader] = [it for it in both if _mentions(it.given, names)]
        return self._operands[comparison, reader]

    def _variables_fed_by(self, reader: StatementId | None) -> frozenset[str]:
        """The variables that the input read by `reader` flows into, through a few assignments."""
        if reader not in self._fed_by:
            readers = [self.statements[reader]] if reader else self._polling_statements()
            names = {name for statement in readers for name in written_by(statement)}
            for _ in range(_ASSIGNMENTS_FOLLOWED):
                names |= {
                    statement.variables[0]
                    for statement in self.statements.values()
                    if statement.action == "assign" and names.intersection(statement.variables[1:])
                }
            self._fed_by[reader] = frozenset(names)
        return self._fed_by[reader]

    def _polling_statements(self) -> list[tree.StatementNode]:
        return [
            statement
            for statement in self.statements.values()
            if statement.keyword == "GET" or any(_calls(it, *_READERS) for it in _nodes(statement))
        ]


def may_read_collisions(symbols: Analysis) -> bool:
    """Whether a program may read the collision registers.

    If not, the emulator needn't draw, and is twice as fast.
    """
    nodes = [node for _, node in symbols.nodes]
    addresses = (
        tree.ungrouped(node.arguments[0])
        for node in nodes
        if isinstance(node, tree.Call) and node.function in ("PEEK", "DPEEK")
    )
    numbers = _numbers(instruction.statement for instruction in symbols.instructions)
    has_register = any(number in _COLLISION_REGISTERS for number in set(numbers))
    return any(_calls(node, "USR", "BUMP(") for node in nodes) or any(
        address.value in _COLLISION_REGISTERS if isinstance(address, tree.Number) else has_register
        for address in addresses
    )


def _words(statements: Iterable[tree.StatementNode]) -> Iterator[str]:
    """Yield possible answers: each short string or DATA item, and the words in those of any size.

    The strings in PRINT statements are left out.
    """
    for statement in statements:
        if statement.keyword in ("PRINT", "?"):
            continue
        for node in _nodes(statement):
            if isinstance(node, tree.String):
                items = [node.value]
            elif isinstance(node, tree.Text) and statement.action == "data":
                items = node.value.rstrip(b"\x9b").split(b",")
            else:
                continue
            for text in map(typeable, items):
                if 0 < len(text.strip()) <= _LONGEST_WORD:
                    yield text
                yield from re.findall(r"[A-Za-z]{2,}", text)


def _numbers(statements: Iterable[tree.StatementNode]) -> Iterator[float]:
    for statement in statements:
        if not statement.targets or statement.action == "if":
            yield from (it.value for it in _nodes(statement) if isinstance(it, tree.Number))


def written_by(statement: tree.StatementNode) -> list[str]:
    return [
        value.name
        for role, value in statement.arguments
        if role == "write" and isinstance(value, tree.Variable)
    ]


def _mentions(node: tree.Expression, names: frozenset[str]) -> bool:
    """Whether an expression uses any of these variables, or reads input itself."""
    return any(
        it.name in names if isinstance(it, tree.Variable) else _calls(it, *_READERS)
        for it in tree.walk(node)
    )


def typeable(codes: bytes) -> str:
    """The text in normal video, with a blank for what a script can't type between quotes."""
    return codes.translate(_TYPEABLE).decode("ascii")


def _nodes(statement: tree.StatementNode) -> Iterator[tree.Part]:
    return (node for part in statement.parts for node in tree.walk(part))


def _calls(node: tree.Part, *functions: str) -> bool:
    return isinstance(node, tree.Call) and node.function in functions
