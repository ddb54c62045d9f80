"""Writes the code for deeds and terms.

The *general* code calls the runtime for each operator, and is right for any number. In a statement
that is *hot*, code for integers comes before it, and goes on to it only if a guard fails. Code for
integers that needs no guard is used anywhere.
"""

from collections.abc import Callable, Container, Sequence

from a8kit.basic import numbers
from a8kit.native.actions import Deed, Dim, Do, Here, Let, Poke, Raw, When
from a8kit.native.assembly import Operand, at, data, immediate
from a8kit.native.bounds import BYTES, INTEGERS, WORDS, Bounds, Wholeness
from a8kit.native.expressions import FIRST_CHARACTER, USR, character_of, reciprocal
from a8kit.native.inference import Known
from a8kit.native.integers import Integers
from a8kit.native.narrowing import LEAVES, Narrowing, has_guards, held_in, held_word
from a8kit.native.storage import Storage, place_of
from a8kit.native.terms import (
    ANY_WORD,
    CONDITIONS,
    MIRRORED,
    PLACE,
    RELATIONS,
    Limit,
    Term,
    call,
    constant,
    spelt_out,
    subterms,
    word,
)
from a8kit.native.writer import Byte, Writer, known_byte

_UNARY = {
    "negate": "negate",
    "ABS": "absolute",
    "SGN": "signum",
    "INT": "floor",
    "TRUNC": "truncate",
}
_BINARY = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "^": "power"}
_BINARY |= {"DIV": "quotient", "MOD": "modulo", "&": "bit_and", "!": "bit_or", "EXOR": "bit_exor"}
_FETCH_THEMSELVES = ("add", "subtract", "multiply", "divide", "compare")
_COMMUTATIVE = ("add", "multiply")
_BRANCHES = {"<": ["bcc"], ">=": ["bcs"], "=": ["beq"], "<>": ["bne"], "<=": ["bcc", "beq"]}
_TAKE_LITERALS = {"print_text": "print_literal", "print_line": "print_literal_line"}
_STRING_READS = ("string", "string_from", "string_part")
_STRING_WRITES = ("assign_string", "assign_from", "assign_part")
_CHARACTER_WRITES = ("assign_only_character", "assign_last_character")
_INDEXES = ("index1", "index2")


class Coder:
    """Writes one statement."""

    def __init__(
        self, code: Writer, storage: Storage, decimal_arrays: Container[str], is_hot: bool
    ) -> None:
        self._code, self._storage, self._decimal_arrays = code, storage, decimal_arrays
        self._is_hot, self._cells = is_hot, 0
        self._facts = Narrowing(storage, {})

    def write(self, deed: Deed, known: Known) -> None:
        """Write a deed whose terms have the bounds that are `known`."""
        self._facts, self._cells = Narrowing(self._storage, known), 0
        match deed:
            case Let(target, value) if target.is_string:
                self._assign_string(target, value)
            case Let(target, value):
                self._assign(target, value)
            case Do(term, places) if places:
                self._word(term, len(places), places)
            case Do(Term("call") as term):
                self._call(term)
            case Do(term):
                self._argument(term)
            case Poke(address, value, size):
                self._poke(address, value, size)
            case Dim(variable):
                self._dim(variable)
            case When(condition, truth, target):
                self._branch(condition, truth, target)
            case Here(label):
                self._code.here(label)
            case Raw(ops):
                self._code.ops += ops

    def _jsr(self, routine: str, address: Operand | None = None) -> None:
        if address:
            self._code.point_at(address)
        self._code.emit("jsr", routine)

    # Choosing between the two kinds of code

    def _try_integers(
        self,
        terms: Sequence[Term],
        fast: Callable[..., object],
        general: Callable[..., object],
        has_target: bool = False,
    ) -> None:
        """`fast` takes an `Integers` and the narrowed terms, and `general` the terms."""
        code, facts = self._code, self._facts

        def narrowed(terms: Sequence[Term]) -> list[Term]:
            target = [facts.target(terms[0])] if has_target else []
            return [*target, *map(facts.narrowed, terms[len(target) :])]

        if not self._is_hot and any(map(has_guards, narrowed(terms))):
            general(*terms)
            return
        if has_target:
            *subscripts, value = self._without_opaque([*terms[0].arguments, terms[1]])
            terms = [terms[0]._replace(arguments=tuple(subscripts)), value]
        else:
            terms = self._without_opaque(terms)
        slow, done, integer_terms = code.new_label(), code.new_label(), narrowed(terms)
        fast(Integers(code, self._storage, self._is_hot, slow), *integer_terms)
        if any(map(has_guards, integer_terms)):
            code.emit("jmp", done)
            code.here(slow)
            was_hot, self._is_hot = self._is_hot, False
            general(*terms)
            self._is_hot = was_hot
            code.here(done)

    def _without_opaque(self, terms: Sequence[Term]) -> list[Term]:
        """Work out and hold what the code for integers can't, so that errors keep their order."""
        facts = self._facts

        def fails_ahead(term: Term) -> bool:
            if facts.is_opaque(term):
                return facts.can_fail(term)
            return any(map(fails_ahead, facts.operands(term)))

        last = max((n for n, it in enumerate(terms) if fails_ahead(it)), default=0)
        result = []
        for position, term in enumerate(terms):
            if facts.is_opaque(term) or (position < last and facts.can_fail(term)):
                term = self._hold(term)
            elif operands := facts.operands(term):
                term = term._replace(arguments=tuple(self._without_opaque(operands)))
            result.append(term)
        return result

    def _hold(self, term: Term) -> Term:
        """Work a term out now, and return one that stands for its value."""
        if term.op in LEAVES:
            return term
        if not term.bounds.is_within(WORDS):
            return self._hold_as_number(term)
        found = [self._code.temporary() for _ in range(max(term.bounds.width, 1))]
        self._word(term, len(found), [it.operand for it in found])
        return held_word(found[0], [*found, known_byte(0)][1], term.bounds)

    def _hold_as_number(self, term: Term) -> Term:
        self._number(term)
        cell = at("cells", numbers.SIZE * self._cells)
        self._cells += 1
        self._storage.cells = max(self._storage.cells, self._cells)
        self._store(cell, term.bounds)
        return held_in(cell, term.bounds)

    def _store(self, cell: Operand, bounds: Bounds) -> None:
        self._jsr("store" if bounds.wholeness is Wholeness.UNLIKELY else "store_whole", cell)

    def _cell_of(self, term: Term, beside: Term | None = None) -> Operand | None:
        """The address of a term's number, if it is in memory."""
        if term.op == "number":
            is_for_decimals = beside is not None and not beside.bounds.may_be_integer
            return self._storage.constant(term.detail, is_for_decimals)
        if term.op == "held":
            return term.detail.cell  # type: ignore[no-any-return]
        return place_of(term.detail) if term.op == "variable" else None

    # Numbers, which go to FR0

    def _number(self, term: Term) -> None:
        is_short = term.op == "number" and term.bounds.is_within(BYTES)
        if not is_short and (cell := self._cell_of(term)):
            self._jsr("load", cell)
        elif self._facts.is_opaque(term):
            self._number_in_general(term)
        else:
            self._try_integers([term], self._number_from_integer, self._number_in_general)

    def _number_from_integer(self, integers: Integers, term: Term) -> None:
        width = max(term.bounds.width, 1)
        found = integers.value(term)[:width]
        top = [self._code.plain(it) for it in found[2:]]
        integers.load_word(found)
        for operand in top:
            self._code.emit("ldy", operand)
        self._jsr(("from_byte", "from_word", "from_integer")[width - 1])

    def _number_in_general(self, term: Term) -> None:
        op, arguments, detail, _ = term
        if op in LEAVES:
            self._number(term)
        elif op == "element":
            self._set_indexes(arguments if len(arguments) == 1 else self._held(arguments))
            self._jsr("load_item" if len(arguments) == 1 else "load_element", place_of(detail))
        elif op in _UNARY:
            self._number(arguments[0])
            self._jsr(_UNARY[op])
        elif op in _BINARY:
            self._arithmetic(op, *arguments)
        elif op == "floor_divide":
            self._arithmetic("/", *arguments)
            self._jsr("floor")
        elif op == "remainder":
            self._number_in_general(spelt_out(term._replace(arguments=self._held(arguments))))
        elif op == "call" and detail.gives == "number":
            self._call(term)
        else:
            size = max(term.bounds.width, 1)
            self._word_in_general(term, size)
            self._jsr("from_byte" if size == 1 else "from_word")

    def _held(self, terms: Sequence[Term]) -> tuple[Term, ...]:
        return tuple(map(self._hold, terms))

    def _arithmetic(self, op: str, left: Term, right: Term) -> None:
        if op == "/" and (factor := reciprocal(right)):
            op, right = "*", factor
        if op == "*" and constant(2) in (left, right):
            self._number(right if left == constant(2) else left)
            self._jsr("double")
        elif op == "*" and left == right and left.op in LEAVES:
            self._number(left)
            self._jsr("square")
        else:
            self._binary(_BINARY[op], left, right)

    def _binary(self, routine: str, left: Term, right: Term) -> None:
        """Call a routine that takes its left operand in FR0, and its right one in FR1."""
        if cell := self._cell_of(right, left):
            self._number(left)
        else:
            left = left if self._cell_of(left) else self._hold_as_number(left)
            cell = self._cell_of(left, right)
            self._number(right)
            if routine not in _COMMUTATIVE:
                self._jsr("fetch_left", cell)
                self._jsr(routine)
                return
        if routine in _FETCH_THEMSELVES:
            self._jsr(f"{routine}_cell", cell)
        else:
            self._jsr("fetch", cell)
            self._jsr(routine)

    # Words, which go to A and X

    def _word(self, term: Term, size: int = 2, places: Sequence[Operand] = ()) -> None:
        """Work out the low bytes of a term that is sure to be a word, perhaps into some places."""

        def fast(integers: Integers, term: Term) -> None:
            found = integers.value(term, size, [Byte(it) for it in places])[:size]
            for byte, place in zip(found, places, strict=False):
                self._code.copy(byte, Byte(place))
            if not places:
                integers.load_word(found)

        def general(term: Term) -> None:
            self._word_in_general(term, size)
            for store, place in zip(("sta", "stx"), places, strict=False):
                self._code.emit(store, place)

        if term.op == "word" and term.arguments[0].bounds.is_within(term.detail.bounds):
            self._word(term.arguments[0], size, places)
        elif self._facts.is_opaque(term):
            general(term)
        else:
            self._try_integers([term], fast, general)

    def _word_in_general(self, term: Term, size: int) -> None:
        op, arguments, detail, _ = term
        code, gives = self._code, "word"
        if op == "word":
            self._round(arguments[0], detail)
        elif op == "call" and detail.gives != "number":
            self._call(term)
            gives = detail.gives
        elif op == "character":
            self._call(call(FIRST_CHARACTER, Term("string", arguments, detail)))
            gives = "byte"
        elif op in CONDITIONS:
            is_false, done, gives = code.new_label(), code.new_label(), "byte"
            self._branch(term, False, is_false)
            code.emit("lda", immediate(1))
            code.emit("bne", done)
            code.here(is_false)
            code.emit("lda", immediate(0))
            code.here(done)
        else:
            self._number_in_general(term)
            self._jsr("to_word")
        if gives == "byte" and size > 1:
            code.emit("ldx", immediate(0))

    def _round(self, value: Term, limit: Limit) -> None:
        """If the value is held, this keeps FR0 and the string."""
        if value.bounds.is_within(WORDS):
            self._word(value)
        elif cell := self._cell_of(value):
            self._jsr("word_at", cell)
        else:
            self._number(value)
            self._jsr("to_word")
        if not value.bounds.clipped(WORDS).is_within(limit.bounds):
            for check in limit.checks:
                self._jsr(check)

    def _set_indexes(self, subscripts: Sequence[Term], limit: Limit = ANY_WORD) -> None:
        # BASIC rounds the last one first, which decides the error if both are wrong.
        for subscript, index in reversed(list(zip(subscripts, _INDEXES, strict=False))):
            self._word(word(subscript, limit), 2, [at(index), at(index, 1)])

    # Conditions

    def _branch(self, term: Term, truth: bool, target: str) -> None:
        op, arguments, _, bounds = term
        if bounds.only_value is not None and self._facts.is_inert(term):
            if bool(bounds.low) == truth:
                self._code.emit("jmp", target)
        elif op == "NOT":
            self._branch(arguments[0], not truth, target)
        elif op == "OR" or (op == "AND" and all(it.bounds.is_whole for it in arguments)):
            self._branch_on_either(op, arguments[0], arguments[1], truth, target)
        elif self._facts.is_opaque(term):
            self._branch_in_general(term, truth, target)
        else:
            self._try_integers(
                [term],
                lambda integers, it: integers.branch(it, truth, target),
                lambda it: self._branch_in_general(it, truth, target),
            )

    def _branch_on_either(self, op: str, left: Term, right: Term, truth: bool, target: str) -> None:
        """BASIC works out both sides, so one may be passed over only if that can't show."""
        if not self._facts.is_inert(right):
            left, right = right, left if self._facts.is_inert(left) else self._hold(left)
        deciding = op == "OR"
        decided = target if truth == deciding else self._code.new_label()
        self._branch(left, deciding, decided)
        self._branch(right, truth, target)
        if decided != target:
            self._code.here(decided)

    def _branch_in_general(self, term: Term, truth: bool, target: str) -> None:
        op, arguments, _, bounds = term
        if op in RELATIONS:
            op = self._compare(op, *arguments)
        elif op == "AND":
            self._binary("are_both_true", *arguments)
        elif bounds.is_within(BYTES):
            self._word_in_general(term, 1)
            self._code.emit("tax")
        else:
            self._number_in_general(term)
            self._jsr("is_true")
        relation = op if op in RELATIONS else "<>"
        relation = relation if truth else RELATIONS[relation]
        if relation == ">":
            self._code.emit("beq", is_equal := self._code.new_label())
            self._code.emit("bcs", target)
            self._code.here(is_equal)
        for branch in _BRANCHES.get(relation, []):
            self._code.emit(branch, target)

    def _compare(self, relation: str, left: Term, right: Term) -> str:
        """Set the flags, and return the relation to test them for."""
        if left.is_string:
            self._compare_strings(relation, left, right)
        elif left.op == "number" and left.bounds.is_finite:
            self._binary("compare", right, left)
            return MIRRORED[relation]
        else:
            self._binary("compare", left, right)
        return relation

    # Strings and calls

    def _compare_strings(self, relation: str, left: Term, right: Term) -> None:
        is_whole = left.op == "string" and not left.arguments
        if relation in ("=", "<>") and is_whole and right.op == "text" and len(right.detail) == 1:
            self._code.emit("ldy", immediate(right.detail[0]))
            self._jsr("is_character", place_of(left.detail))
            return
        # Any other string in a subscript may be compared or searched, which would lose a kept one.
        is_plain = right.op != "call" and sum(it.is_string for it in subterms(right)) == 1
        self._string(left)
        self._jsr("keep_text" if is_plain else "push_text")
        self._string(right)
        self._jsr("compare_with_kept" if is_plain else "compare_texts")

    def _literal(self, routine: str, text: bytes) -> None:
        self._jsr(routine)
        self._code.ops.append(data(bytes([len(text)]) + text))

    def _string(self, term: Term) -> None:
        op, arguments, detail, _ = term
        if op == "text":
            self._literal("literal", detail)
        elif op == "string":
            self._set_indexes(arguments if len(arguments) == 1 else self._held(arguments), PLACE)
            self._jsr(_STRING_READS[len(arguments)], place_of(detail))
        else:
            self._call(term)

    def _argument(self, term: Term) -> None:
        if term.is_string:
            self._string(term)
        elif term.op == "word":
            self._word(term)
        else:
            self._number(term)

    def _call(self, term: Term) -> None:
        routine, arguments = term.detail, term.arguments
        if routine.name in _TAKE_LITERALS and arguments[0].op == "text":
            self._literal(_TAKE_LITERALS[routine.name], arguments[0].detail)
            return
        for position, argument in enumerate(arguments, 1):
            if argument.op == "word" and routine.takes_byte:
                self._word(argument, 1)
            else:
                self._argument(argument)
            if position < len(arguments) or routine is USR:
                self._jsr("push_text" if argument.is_string else "push_word")
        if routine is USR:
            self._code.emit("ldy", immediate(len(arguments) - 1))
        self._jsr(routine.name)

    # Statements

    def _assign_string(self, target: Term, value: Term) -> None:
        subscripts = self._held(target.arguments)
        if self._is_hot and len(subscripts) < 2 and (code := character_of(value)):
            code = self._hold(code)
            self._set_indexes(subscripts, PLACE)
            self._word(code, 1)
            self._code.emit("tay")
            self._jsr(_CHARACTER_WRITES[len(subscripts)], place_of(target.detail))
            return
        self._string(value)
        self._set_indexes(subscripts, PLACE)
        self._jsr(_STRING_WRITES[len(subscripts)], place_of(target.detail))

    def _assign(self, target: Term, value: Term) -> None:
        is_placed = target.op != "element" or target.detail in self._storage.arrays
        is_simple = not self._facts.is_opaque(value) or value.bounds.is_within(INTEGERS)
        is_simple |= target.op == "element" and value.bounds.may_be_integer
        if is_placed and is_simple and all(it.bounds.may_be_integer for it in target.arguments):
            self._try_integers([target, value], Integers.assign, self._assign_in_general, True)
        else:
            self._assign_in_general(target, value)

    def _assign_in_general(self, target: Term, value: Term) -> None:
        place, subscripts = place_of(target.detail), self._held(target.arguments)
        if target.op == "character":
            code = self._hold(value if value.bounds.is_within(WORDS) else word(value))
            self._set_indexes(subscripts, PLACE)
            self._word(code, 1)
            self._code.emit("tay")
            self._jsr("assign_character", place)
            return
        self._number(value)
        if target.op == "variable":
            self._store(place, value.bounds)
            return
        if target.detail in self._decimal_arrays:
            self._jsr("to_decimal")
        elif value.bounds.may_be_integer and value.op != "number":
            self._jsr("make_integer")
        self._set_indexes(subscripts)
        self._jsr("store_item" if len(subscripts) == 1 else "store_element", place)

    def _poke(self, address: Term, value: Term, size: int) -> None:
        def fast(integers: Integers, *terms: Term) -> None:
            integers.poke(terms[0], terms[1], size)

        def general(*terms: Term) -> None:
            held = [
                it
                if self._facts.is_inert(it) and it.bounds.only_value is not None
                else self._hold(it)
                for it in terms
            ]
            fast(Integers(self._code, self._storage, False, ""), *map(self._facts.narrowed, held))

        self._try_integers([address, value], fast, general)

    def _dim(self, variable: Term) -> None:
        _, sizes, name, _ = variable
        if array := self._storage.arrays.get(name):
            self._jsr("dim_planes", self._storage.description(array))
            return
        self._set_indexes(sizes if variable.is_string else self._held([*sizes, constant(0)][:2]))
        self._jsr("dim_string" if variable.is_string else "dim_array", place_of(name))
