"""Chooses the constants that are worth a variable, and puts the variables in their place."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from heapq import heapify, heappop, heappush
from itertools import combinations_with_replacement
from typing import NamedTuple, TypeGuard

from a8kit.basic import numbers, program, tokens
from a8kit.basic.analysis.constants import COMPARISONS, SMALL_CONSTANTS
from a8kit.basic.dialects import Dialect
from a8kit.basic.minifier import nodes
from a8kit.basic.minifier.draft import Draft
from a8kit.basic.minifier.measures import NUMBER_SIZE, Measure
from a8kit.basic.minifier.nodes import NOWHERE, make, mark, separated
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression, Part, StatementNode

TYPICAL_SETUP_COST = 15
"""What one more shared number adds to a file: its entries in the tables, and its setting."""

_SUM_SIZE = 3
_BRACKETS = 2
_LARGEST_TERM = 999_999  # Sums of whole numbers up to this are exact on every interpreter.
_ONE_LETTER_NAMES = 26
_READ_SIZE = 3  # The variable, a comma after it, and one after its digits.
_ASSIGNMENT_SIZE = 5  # Without its value.
_STRING_USERS = ("?", "LPRINT", "LET", "IF", "ON")

# One READ or DIM of more would overflow the syntax stack if it were ever typed again.
_MOST_IN_A_LIST = 24


class Sum(NamedTuple):
    """A whole number written as the sum or difference of two shared constants."""

    left: int
    operator: str
    right: int


class Census:
    """How often each constant appears."""

    def __init__(self, draft: Draft) -> None:
        self.numbers: Counter[bytes] = Counter()
        self.tightly_bound: Counter[bytes] = Counter()
        """How often each constant appears where a sum in its place would need brackets."""
        self.strings: Counter[bytes] = Counter()
        self.names: set[str] = set()
        for statement in draft.statements():
            for node, parent in nodes.with_parents(statement):
                if type(node) is tree.Number:
                    self.numbers[node.bcd] += 1
                    if parent and needs_brackets(node, parent):
                        self.tightly_bound[node.bcd] += 1
                elif type(node) is tree.Variable:
                    self.names.add(node.name)
                elif type(node) is tree.Label and not node.name.isdigit():
                    self.names.add("#" + node.name)
                elif type(node) is tree.String and may_be_shared(statement, parent):
                    self.strings[node.value] += 1
        self.number_names = sum(name[0] != "#" and name[-1] not in "$(" for name in self.names)


def needs_brackets(node: tree.Expression, parent: tree.Expression | None) -> bool:
    """Whether a sum in the place of this child would need brackets."""
    if type(parent) is not tree.Binary:
        return type(parent) is tree.Prefix
    if parent.operator in ("+", "-"):
        return node is parent.right
    return parent.operator not in COMPARISONS and parent.operator not in ("AND", "OR")


def may_be_shared(statement: tree.StatementNode, parent: tree.Expression | None) -> bool:
    """Whether only a string's characters matter here, and not where they are, as with ADR."""
    return statement.keyword in _STRING_USERS and not isinstance(parent, tree.Call)


class Pool:
    """The constants that are chosen to be shared: each is replaced by a variable that holds it."""

    def __init__(
        self, measure: Measure, room: int, is_read: bool, variable_cost: int = program.VALUE_SIZE
    ) -> None:
        """`room` is how many variables it may add. If `is_read`, READ is to set the numbers."""
        self.numbers: list[bytes] = []
        self.strings: list[bytes] = []
        self.is_read = is_read
        self.has_small_constants = (
            nodes.has_small_constants(measure.dialect) and not measure.is_text
        )
        self._measure = measure
        self._room = room
        self._variable_cost = variable_cost
        self._terms: set[int] = set()
        if self.has_small_constants:
            self._terms.update(SMALL_CONSTANTS.values())

    def choose(self, census: Census, shares_strings: bool) -> None:
        """Choose the constants whose own uses save more than a variable costs.

        Numbers are weighed with the most used first. If room is short, the largest savings win.
        """
        gains: list[tuple[int, bool, bytes]] = []
        for bcd, uses in sorted(census.numbers.items(), key=lambda each: (-each[1], each[0])):
            if uses > 1 and (gain := self._number_gain(bcd, census, len(gains))) > 0:
                gains.append((gain, False, bcd))
                if len(gains) <= self._room:
                    self._add_term(bcd)
        for text, uses in census.strings.items() if shares_strings else ():
            if (gain := self._string_gain(text, uses)) > 0:
                gains.append((gain, True, text))
        chosen = sorted(gains, reverse=True)[: self._room]
        self.numbers = [value for _gain, is_string, value in chosen if not is_string]
        self.strings = [value for _gain, is_string, value in chosen if is_string]
        dropped = {value for _gain, is_string, value in gains if not is_string} - {*self.numbers}
        self._terms.difference_update(map(nodes.value_of, dropped))
        for bcd in self.numbers:
            self._add_term(bcd)

    def add_useful_terms(self, census: Census) -> None:
        """Also share numbers that save space by letting others be written as sums or differences.

        For example, 53248 does so for the addresses near it.
        """
        if self._measure.is_text:
            return
        savings = {
            value: uses * (NUMBER_SIZE - _SUM_SIZE) - census.tightly_bound[bcd] * _BRACKETS
            for bcd, uses in census.numbers.items()
            if _is_term(value := nodes.value_of(bcd))
            and value not in self._terms
            and not self.sum_for(value)
        }
        helped: dict[int, set[int]] = {}
        for value in savings:
            for term in self._terms:
                helped.setdefault(value + term, set()).add(value)
                helped.setdefault(abs(value - term), set()).add(value)

        def gain(term: int) -> int:
            bcd = nodes.number(term).bcd
            others = sum(savings.get(value, 0) for value in helped[term] if value != term)
            return others + self._number_gain(bcd, census, len(self.numbers) + len(self.strings))

        # A gain only falls as others are taken, so it is worked out again only when it is on top.
        queue = [
            (-gain(term), term)
            for term, values in helped.items()
            if len(values) > 1 or term in savings
            if term in savings or sum(savings[value] for value in values) > TYPICAL_SETUP_COST
            if _is_term(term) and term not in self._terms
        ]
        heapify(queue)
        while queue and -queue[0][0] > 0 and len(self.numbers) + len(self.strings) < self._room:
            term = heappop(queue)[1]
            if (worth := gain(term)) <= 0:
                continue
            if queue and worth < -queue[0][0]:
                heappush(queue, (-worth, term))
                continue
            self.numbers.append(nodes.number(term).bcd)
            self._terms.add(term)
            for value in (term, *helped[term]):
                savings.pop(value, None)

    def _add_term(self, bcd: bytes) -> None:
        if _is_term(value := nodes.value_of(bcd)) and not self._measure.is_text:
            self._terms.add(value)

    def _number_gain(self, bcd: bytes, census: Census, chosen: int) -> int:
        """The bytes that a variable for a number would save in its uses, less what the variable
        costs.
        """
        value, uses = nodes.value_of(bcd), census.numbers[bcd]
        variables = len(census.names) + chosen
        name = 1 + (census.number_names + chosen >= _ONE_LETTER_NAMES)
        if self._measure.is_text:
            length = self._measure.expression(tree.Number(nodes.NOWHERE, bcd)) - len("?:")
            return uses * (length - name) - (name + length + len("=:"))
        if self.has_small_constants and value in (0, 1, 2, 3):
            return 0
        size, total = NUMBER_SIZE, uses * NUMBER_SIZE
        if self.sum_for(value):
            size, total = _SUM_SIZE, uses * _SUM_SIZE + census.tightly_bound[bcd] * _BRACKETS
        if value == 0:
            setting = 0
        elif self.is_read and (text := as_data(bcd)):
            setting = len(text) + _READ_SIZE
        else:
            setting = size + _ASSIGNMENT_SIZE
        token = 1 + (variables >= tokens.MAX_VARIABLES)
        return total - uses * token - (self._variable_cost + name + setting)

    def _string_gain(self, text: bytes, uses: int) -> int:
        if not text:
            return 0
        if self._measure.is_text:
            return uses * len(text) - len(text) - len('DIMA$(99):A$="":')
        # The variable and its name, its part of a DIM, and the assignment.
        return uses * (len(text) + 1) - (program.VALUE_SIZE + 2 + 10 + 7 + len(text))

    def terms_among(self, shared: Iterable[bytes]) -> set[int]:
        """The numbers available as terms of a sum, when only the constants in `shared` are set."""
        small = SMALL_CONSTANTS.values() if self.has_small_constants else ()
        return self._terms & {*map(nodes.value_of, shared), *small}

    def sum_for(self, value: float, terms: set[int] | None = None) -> Sum | None:
        """Find a way to write a whole number as the sum or difference of two shared ones.

        Products are left out, since one takes the machine ten times as long.
        """
        known = self._terms if terms is None else terms
        if isinstance(value, int):
            for term in known:
                if value - term in known:
                    return Sum(value - term, "+", term)
                if value + term in known:
                    return Sum(value + term, "-", term)
        return None

    def costs(self) -> dict[int, int]:
        """The size of each whole number that the pool has a short way to write."""
        return dict.fromkeys(self._sums, _SUM_SIZE) | dict.fromkeys(self._terms, 1)

    def longer_sum_for(self, value: float) -> Sum | None:
        """Find a way to write a whole number with three shared ones: the `left` is itself a sum.

        Call this only once the pool is chosen.
        """
        if isinstance(value, int):
            for term in self._terms:
                if value - term in self._sums:
                    return Sum(value - term, "+", term)
                if value + term in self._sums:
                    return Sum(value + term, "-", term)
        return None

    @cached_property
    def _sums(self) -> set[int]:
        pairs = list(combinations_with_replacement(sorted(self._terms), 2))
        return {high + low for low, high in pairs} | {high - low for low, high in pairs}


def _is_term(value: float) -> TypeGuard[int]:
    return isinstance(value, int) and 0 <= value <= _LARGEST_TERM


def as_data(bcd: bytes) -> bytes | None:
    """The text from which READ gets just this number, on any operating system."""
    text = numbers.format_number(bcd).removeprefix("0") or "0"
    is_exact = all(
        scan(text, 0) == (bcd, len(text)) for scan in (numbers.scan_number, numbers.scan_ten_digits)
    )
    return text.encode() if is_exact else None


class Sharer:
    """Puts variables in the place of a pool's constants.

    The variables' names here are ones that no author's can be. They get real ones later.
    """

    def __init__(self, dialect: Dialect, pool: Pool, is_typed: bool) -> None:
        self.is_typed = is_typed
        self.dialect = dialect
        self.pool = pool
        self.numbers = {
            bcd: tree.Variable(NOWHERE, f"={index}") for index, bcd in enumerate(pool.numbers)
        }
        self.strings = {
            text: tree.Variable(NOWHERE, f"={index}$") for index, text in enumerate(pool.strings)
        }
        self._spellings: dict[bytes, Expression | None] = {}

    def shared(self, draft: Draft) -> Draft:
        return draft.with_lines(
            line._replace(statements=tuple(self._line(line.statements))) for line in draft.lines
        )

    def _line(self, statements: tuple[StatementNode, ...]) -> Iterator[StatementNode]:
        for statement in statements:

            def change(
                node: Expression, parent: Expression | None, statement: StatementNode = statement
            ) -> Expression:
                if type(node) is tree.Number:
                    shorter = self._spelling(node.bcd) or node
                    if type(shorter) is tree.Binary and needs_brackets(node, parent):
                        # Three terms in brackets are as long as the number itself.
                        is_long = type(shorter.left) is tree.Binary
                        return node if is_long else tree.Group(node.span, shorter)
                    return shorter
                if type(node) is tree.Prefix and not self.is_typed:
                    return _as_negative_number(node, parent)
                if type(node) is tree.String and may_be_shared(statement, parent):
                    return self.strings.get(node.value, node)
                return node

            result = nodes.rewritten(statement, change)
            if nodes.guards_line(statement) and len(statement.parts) > 2:
                # Only a plain number can be typed after THEN.
                result = nodes.with_parts(result, (*result.parts[:2], statement.parts[2]))
            yield result

    def _spelling(self, bcd: bytes) -> Expression | None:
        if bcd not in self._spellings:
            found, value = self._single(bcd), nodes.value_of(bcd)
            if not found and (terms := self.pool.sum_for(value) or self.pool.longer_sum_for(value)):
                found = self._sum(*terms)
            self._spellings[bcd] = found
        return self._spellings[bcd]

    def _single(self, bcd: bytes) -> Expression | None:
        value = nodes.value_of(bcd)
        if self.pool.has_small_constants and value in (0, 1, 2, 3):
            return tree.Call(NOWHERE, f"%{value}")
        return self.numbers.get(bcd)

    def _sum(self, left: int, operator: str, right: int) -> Expression:
        first, second = (self._spelling(nodes.number(each).bcd) for each in (left, right))
        assert first
        assert second
        return tree.Binary(NOWHERE, operator, first, second)

    def setup(self) -> list[StatementNode]:
        """The statements that set the variables. One that stands for 0 needs none."""
        unset = [bcd for bcd in self.numbers if bcd != numbers.ZERO]
        texts = {bcd: text for bcd in unset if self.pool.is_read and (text := as_data(bcd))}
        reads = self._listing("READ", [self.numbers[bcd] for bcd in texts])
        assigned = [bcd for bcd in unset if bcd not in texts]
        statements = [*reads, *self._assignments(assigned, list(texts)), *self._string_setup()]
        if texts:
            data = tree.Text(NOWHERE, b",".join(texts.values()) + b"\x9b")
            statements.append(make(self.dialect, "DATA", data))
        return statements

    def _listing(self, keyword: str, items: list[Part]) -> Iterator[StatementNode]:
        for start in range(0, len(items), _MOST_IN_A_LIST):
            yield make(self.dialect, keyword, *separated(items[start : start + _MOST_IN_A_LIST]))

    def _assignments(
        self, wanted: list[bytes], already_set: list[bytes]
    ) -> Iterator[StatementNode]:
        known = self.pool.terms_among(already_set)
        pending = sorted(wanted)
        while pending:
            sums = ((bcd, self.pool.sum_for(nodes.value_of(bcd), known)) for bcd in pending)
            bcd, terms = next((each for each in sums if each[1]), (pending[0], None))
            value = self._sum(*terms) if terms else tree.Number(NOWHERE, bcd)
            yield make(self.dialect, "", self.numbers[bcd], mark("=@number"), value)
            pending.remove(bcd)
            known |= self.pool.terms_among([bcd])

    def _string_setup(self) -> Iterator[StatementNode]:
        sizes = (nodes.number(len(text)) for text in self.strings)
        declarations: list[Part] = [
            variable._replace(subscripts=(self._spelling(size.bcd) or size,))
            for variable, size in zip(self.strings.values(), sizes, strict=True)
        ]
        yield from self._listing("DIM", declarations)
        for text, variable in self.strings.items():
            yield make(self.dialect, "", variable, mark("=@string"), tree.String(NOWHERE, text))


def _as_negative_number(node: tree.Prefix, parent: Expression | None) -> Expression:
    """Turn a sign and a number into one negative constant.

    Only Altirra BASIC's editor stores -5 as one constant, but every interpreter runs it so.
    """
    is_base = isinstance(parent, tree.Binary) and parent.operator == "^"
    number = node.operand
    if node.operator != "-@sign" or is_base or type(number) is not tree.Number or not number.value:
        return node
    return nodes.negated(number)
