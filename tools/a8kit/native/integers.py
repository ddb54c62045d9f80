"""Writes the 6502 code for narrowed terms, a byte at a time, and for no more bytes than matter."""

from collections.abc import Sequence

from a8kit.native import bounds as intervals
from a8kit.native.assembly import Operand, at, immediate
from a8kit.native.bounds import INTEGERS, Bounds
from a8kit.native.narrowing import TOP_BYTE, Held, held_word, is_power_of_two
from a8kit.native.storage import Storage, place_of
from a8kit.native.terms import MIRRORED, RELATIONS, Term, constant, made
from a8kit.native.writer import Byte, Writer, known_byte

Bytes = list[Byte]
"""An integer from its lowest byte up. Those past the ones that were asked for may be wrong."""

WIDTH = 3
_ZERO = known_byte(0)
_BITWISE = {"&": "and", "!": "ora", "EXOR": "eor"}
_POINTED, _PAGED = Operand("(),y", "pointer", 0), Operand("(),y", "page", 0)
_LARGEST_SMALL_STEP = 8


def _padded(low_bytes: Sequence[Byte]) -> Bytes:
    return [*low_bytes, *[_ZERO] * WIDTH][:WIDTH]


def _sure_bytes(bounds: Bounds) -> list[Byte | None]:
    """The bytes that are the same in every integer within these bounds."""
    low, high = int(bounds.low), int(bounds.high)
    return [known_byte(low >> n) if low >> n == high >> n else None for n in range(0, 8 * WIDTH, 8)]


class Integers:
    def __init__(self, code: Writer, storage: Storage, may_use_tables: bool, slow: str) -> None:
        """`slow` is the label that a failed guard leads to."""
        self._code, self._storage = code, storage
        self._may_use_tables, self._slow = may_use_tables, slow

    def value(self, term: Term, need: int = WIDTH, into: Sequence[Byte] = ()) -> Bytes:
        """Work out the `need` lowest bytes. They may be left `into` some places, or anywhere."""
        sure = _sure_bytes(term.bounds)
        need = min(need, sure.count(None))
        found = self._bytes(term, need, into)
        return [known or byte for known, byte in zip(sure, _padded(found), strict=True)]

    def _bytes(self, term: Term, need: int, into: Sequence[Byte]) -> Sequence[Byte]:
        op, arguments, detail, _ = term
        code = self._code
        match op:
            case "number":
                return []
            case "variable":
                return [Byte(place_of(detail).plus(1 + n)) for n in range(WIDTH)]
            case "held":
                return detail.bytes  # type: ignore[no-any-return]
            case "element":
                return self._element(term, need)
            case "integer":
                return self._integer(arguments[0], need)
            case "dimmed":
                self._check_dimmed(detail)
                return self.value(arguments[0], need)
            case "within":
                return self._within(arguments[0], detail)
            case "character":
                self._point_at_character(term)
                code.emit("lda", _POINTED)
                return [self._kept()]
        return self._worked_out(term, need, into)

    def _worked_out(self, term: Term, need: int, into: Sequence[Byte]) -> Sequence[Byte]:
        op, arguments, code = term.op, term.arguments, self._code
        match op:
            case "fitting":
                return self._fitting(arguments[0])
            case "+" | "-":
                left, right = (self.value(it, need) for it in arguments)
                return self._sum(op, left, right, need, into)
            case "*":
                return self._product(arguments[0], arguments[1], need)
            case "//" | "%":
                return self._division(op, arguments[0], arguments[1], need)
            case "&" | "!" | "EXOR":
                left, right = (self.value(it, need) for it in arguments)
                return [self._bitwise(_BITWISE[op], left[n], right[n]) for n in range(need)]
        code.copy(_ZERO, truth := code.temporary())
        self.branch(term, False, is_false := code.new_label())
        code.use("inc", truth)
        code.here(is_false)
        return [truth]

    def _kept(self, store: str = "sta") -> Byte:
        self._code.use(store, temporary := self._code.temporary())
        return temporary

    def _held(self, term: Term) -> Term:
        return Term("held", (), Held(tuple(self.value(term))), term.bounds)

    # Guards

    def _unless_zero(self, some: Sequence[Byte], target: str, branch: str = "bne") -> None:
        for position, byte in enumerate(some):
            self._code.use("ora" if position else "lda", byte)
        if some:
            self._code.emit(branch, target)

    def _integer(self, leaf: Term, need: int) -> Sequence[Byte]:
        if leaf.op == "element":
            return self._element(leaf, need, checks_kind=True)
        cell = place_of(leaf.detail) if leaf.op == "variable" else leaf.detail and leaf.detail.cell
        self._unless_zero([Byte(cell)], self._slow)
        return self.value(leaf)

    def _check_dimmed(self, name: str) -> None:
        self._code.emit("lda", place_of(name))
        self._code.emit("lsr")
        self._code.emit("bcc", self._slow)

    def _within(self, term: Term, bounds: Bounds) -> Bytes:
        code, found, known = self._code, self.value(term), term.bounds
        if bounds.low == -bounds.high - 1 and bounds.low % TOP_BYTE == 0:
            reach = int(-bounds.low) // TOP_BYTE
            code.use("lda", found[2])
            code.emit("clc")
            code.emit("adc", immediate(reach))
            code.emit("cmp", immediate(2 * reach))
            code.emit("bcs", self._slow)
            return found
        if bounds.low >= 0 and (width := max(bounds.width, 1)) < WIDTH:
            self._unless_zero([it for it in found[width:] if it != _ZERO], self._slow)
            found, known = _padded(found[:width]), known.clipped(Bounds(0, 256**width - 1))
        held = Term("held", (), Held(tuple(found)), known)
        for relation, limit in (("<", bounds.low), (">", bounds.high)):
            self.branch(made(relation, held, constant(int(limit))), True, self._slow)
        return found

    def _fitting(self, term: Term) -> Sequence[Byte]:
        left, right = map(self.value, term.arguments)
        if term.op == "*":
            return self._call_multiply(left, right, may_overflow=True)
        return self._sum(term.op, left, right, WIDTH, (), checks_overflow=True)

    # Arithmetic

    def _sum(
        self,
        op: str,
        left: Bytes,
        right: Bytes,
        need: int,
        into: Sequence[Byte],
        checks_overflow: bool = False,
    ) -> Bytes:
        code, result, has_begun = self._code, [], False
        if any(
            it.operand in read
            for n, it in enumerate(into)
            for read in left[n + 1 :] + right[n + 1 :]
        ):
            into = ()
        for position in range(need):
            one, other = left[position], right[position]
            one, other = (other, one) if op == "+" and one == _ZERO else (one, other)
            if other == _ZERO and not has_begun:
                result.append(one)
                into = ()
                continue
            if not has_begun:
                code.emit("clc" if op == "+" else "sec")
            has_begun = True
            code.use("lda", one)
            code.use("adc" if op == "+" else "sbc", other)
            result.append(into[position] if into else code.temporary())
            code.use("sta", result[-1])
        if checks_overflow and has_begun:
            code.emit("bvs", self._slow)
        return _padded(result)

    def _bitwise(self, name: str, left: Byte, right: Byte) -> Byte:
        if right == (known_byte(0xFF) if name == "and" else _ZERO):
            return left
        self._code.use("lda", left)
        self._code.use(name, right)
        return self._kept()

    def _product(self, left: Term, right: Term, need: int) -> Sequence[Byte]:
        if right.op != "number":
            for value, truth in ((left, right), (right, left)):
                if truth.bounds.is_within(intervals.TRUTH):
                    return self._masked(value, truth, need)
            return self._call_multiply(self.value(left), self.value(right), may_overflow=False)
        factor = int(right.bounds.low)
        if factor < 0:
            positive = self.value(made("*", left, constant(-factor)), need)
            return self._sum("-", _padded([]), positive, need, ())
        zeros = 0
        while factor and not factor & 0xFF:
            factor, zeros = factor >> 8, zeros + 1
        need = max(need - zeros, 0)
        found = self.value(left, need)
        if not (factor and need):
            return []
        is_costly = factor.bit_length() * need > 4
        if self._may_use_tables and is_costly and left.bounds.is_within(intervals.BYTES):
            index, largest = self._code.plain(found[0]), int(left.bounds.high)
            found = [Byte(self._storage.products(factor, n, largest), index) for n in range(need)]
        else:
            total = found
            for bit in bin(factor)[3:]:
                total = self._shifted(total[:need], "asl", "rol", is_ours=total is not found)
                total = self._sum("+", total, found, need, total) if bit == "1" else total
            found = total
        return [*[_ZERO] * zeros, *found]

    def _masked(self, value: Term, truth: Term, need: int) -> Bytes:
        found, [flag, *_] = self.value(value, need), self.value(truth)
        mask = self._sum("-", [_ZERO], [flag], 1, ())[0]
        return [self._bitwise("and", mask, it) for it in found[:need]]

    def _shifted(self, found: Bytes, first: str, further: str, is_ours: bool) -> Bytes:
        """Shift by one bit, from the first byte on. Bytes that are ours are changed in place."""
        code, result = self._code, []
        for position, byte in enumerate(found):
            name = further if position else first
            if is_ours and len(found) > 1:
                code.use(name, byte)
                result.append(byte)
            else:
                code.use("lda", byte)
                code.emit(name)
                result.append(self._kept())
        return result + [_ZERO] * (WIDTH - len(result)) * (first == "asl")

    def _call_multiply(self, left: Bytes, right: Bytes, may_overflow: bool) -> Bytes:
        for register, found in (("FR0", left), ("FR1", right)):
            for position, byte in enumerate(found, 1):
                self._code.copy(byte, Byte(at(register, position)))
        self._code.emit("jsr", "multiply_integers")
        if may_overflow:
            self._code.emit("bcs", self._slow)
        return [self._kept(store) for store in ("sta", "stx", "sty")]

    def _division(self, op: str, left: Term, right: Term, need: int) -> Sequence[Byte]:
        code, divisor = self._code, right.bounds.only_value if right.op == "number" else None
        if divisor and is_power_of_two(divisor):
            if op == "%":
                found, mask = self.value(left, need), self.value(constant(divisor - 1))
                return [self._bitwise("and", found[n], mask[n]) for n in range(need)]
            skipped, shifts = divmod(divisor.bit_length() - 1, 8)
            found = self.value(left)[skipped : left.bounds.width][::-1]
            for shift in range(shifts):
                found = self._shifted(found, "lsr", "ror", is_ours=shift > 0)
            return found[::-1]
        dividend, by = self.value(left), self.value(right)
        for position, byte in enumerate(dividend, 1):
            code.copy(byte, Byte(at("FR0", position)))
        self.load_word(by)
        code.emit("jsr", "divide_integer")
        place = at("remainder") if op == "%" else at("FR0", 1)
        result = [code.temporary() for _ in range(need)]
        for position, byte in enumerate(result):
            code.copy(Byte(place.plus(position)), byte)
        return result

    def load_word(self, found: Sequence[Byte]) -> None:
        """Put one byte into A, or two into A and X."""
        high = [self._code.plain(it) for it in found[1:2]]
        self._code.use("lda", found[0])
        for operand in high:
            self._code.emit("ldx", operand)

    # Comparisons

    def branch(self, term: Term, truth: bool, target: str) -> None:
        """Jump if a term has this truth."""
        if term.op == "NOT":
            self.branch(term.arguments[0], not truth, target)
            return
        op, (left, right) = term[:2] if term.op in RELATIONS else ("<>", (term, constant(0)))
        op = op if truth else RELATIONS[op]
        if (sure := made(op, left, right).bounds.only_value) is not None:
            # Their guards still count.
            self.value(left, 0), self.value(right, 0)
            if sure:
                self._code.emit("jmp", target)
            return
        if left.op == "number":
            op, left, right = MIRRORED[op], right, left
        if op in ("=", "<>"):
            self._branch_on_equality(op, left, right, target)
        elif op in ("<", ">="):
            self._branch_on_order(op, left, right, target)
        elif right.op == "number":
            above = constant(int(right.bounds.low) + 1)
            self._branch_on_order(">=" if op == ">" else "<", left, above, target)
        else:
            held = self._held(left)
            self._branch_on_order(MIRRORED[op], right, held, target)

    def _branch_on_equality(self, op: str, left: Term, right: Term, target: str) -> None:
        code, apart = self._code, intervals.magnitude(intervals.difference(left[3], right[3]))
        need = min(apart.width, WIDTH)
        pairs = list(zip(self.value(left, need), self.value(right, need), strict=True))[:need]
        if all(other == _ZERO for _, other in pairs):
            some = [one for one, _ in pairs if one != _ZERO]
            self._unless_zero(some or [_ZERO], target, "beq" if op == "=" else "bne")
            return
        differs = code.new_label() if op == "=" else target
        for one, other in pairs:
            code.use("lda", one)
            if other != _ZERO:
                code.use("cmp", other)
            code.emit("bne", differs)
        if op == "=":
            code.emit("jmp", target)
            code.here(differs)

    def _branch_on_order(self, op: str, left: Term, right: Term, target: str) -> None:
        code, apart = self._code, intervals.difference(left.bounds, right.bounds)
        is_unsigned = min(left.bounds.low, right.bounds.low) >= 0
        need = max(left.bounds.width, right.bounds.width)
        if not is_unsigned:
            need = min(int(max(apart.high, -apart.low - 1)).bit_length() // 8 + 1, WIDTH)
        pairs = list(zip(self.value(left, need), self.value(right, need), strict=True))[:need]
        while len(pairs) > 1 and pairs[0][1] == _ZERO:
            del pairs[0]
        if is_unsigned and len(pairs) == 2 and right.bounds == intervals.ONE:
            self._unless_zero([it for it, _ in pairs], target, "beq" if op == "<" else "bne")
            return
        if not is_unsigned and len(pairs) == 1 and pairs[0][1] == _ZERO:
            code.use("lda", pairs[0][0])
        elif not is_unsigned and len(pairs) == 1:
            code.emit("sec")
            code.use("lda", pairs[0][0])
            code.use("sbc", pairs[0][1])
        else:
            for position, (one, other) in enumerate(pairs):
                code.use("lda", one)
                code.use("sbc" if position else "cmp", other)
        if is_unsigned:
            code.emit("bcc" if op == "<" else "bcs", target)
            return
        if not apart.is_within(INTEGERS):
            code.emit("bvc", is_right := code.new_label())
            code.emit("eor", immediate(0x80))
            code.here(is_right)
        code.emit("bmi" if op == "<" else "bpl", target)

    # Elements and characters

    def _index_of(self, element: Term) -> Bytes:
        """The bytes of an element's index, if it has one. None of them is indexed itself."""
        found = [byte for it in element.arguments for byte in self.value(it)[: max(it[3].width, 1)]]
        return [Byte(self._code.plain(it)) for it in found]

    def _planes(self, element: Term) -> list[Operand | None]:
        array, offset = element.detail
        return [(plane := array.byte(n)) and plane.plus(offset) for n in range(1 + WIDTH)]

    def _in_plane(self, plane: Operand, index: Bytes) -> Byte:
        """A byte of an element. If its index is a word, it must be used at once."""
        if len(index) < 2:
            return Byte(plane, index[0].operand if index else None)
        code = self._code
        code.copy(Byte(plane.used("#<")), Byte(at("pointer")))
        self._sum("+", [index[1]], [Byte(plane.used("#>"))], 1, [Byte(at("pointer", 1))])
        code.use("ldy", index[0])
        return Byte(_POINTED)

    def _element(self, element: Term, need: int, checks_kind: bool = False) -> Bytes:
        index, (kind, *planes) = self._index_of(element), self._planes(element)
        if checks_kind and kind:
            self._unless_zero([self._in_plane(kind, index)], self._slow)
        found = []
        for plane in planes[:need]:
            found.append(self._in_plane(plane, index) if plane else _ZERO)
            if found[-1].operand == _POINTED:
                self._code.emit("lda", _POINTED)
                found[-1] = self._kept()
        return found

    def _point_at_character(self, character: Term) -> None:
        entry, place = place_of(character.detail), self._held(character.arguments[0])
        length = held_word(Byte(entry.plus(4)), Byte(entry.plus(5)))
        self.branch(made(">", place, length), True, self._slow)
        pointer, start = [Byte(at("pointer", n)) for n in (0, 1)], self.value(place)
        if self._storage.moves_strings:
            start = self._sum("+", start, [Byte(at("STARP", n)) for n in (0, 1)], 2, ())
        address = self._sum("+", [Byte(entry.plus(n)) for n in (2, 3)], start, 2, pointer)
        for byte, cell in zip(address, pointer, strict=False):
            self._code.copy(byte, cell)
        # Places count from 1.
        self._code.use("dec", pointer[1])
        self._code.emit("ldy", immediate(-1))

    # Stores

    def assign(self, target: Term, value: Term) -> None:
        """Set a target, whose bounds are those that it has until now."""
        code = self._code
        if target.op == "dimmed":
            self._check_dimmed(target.detail)
            self.assign(target.arguments[0], value)
        elif target.op == "character":
            found = self.value(value, 1)[0]
            self._point_at_character(target)
            code.use("lda", found, "x")
            code.emit("sta", _POINTED)
        elif target.op == "element":
            self._assign_element(target, value)
        elif not self._count(target, value):
            cell, was_integer = place_of(target.detail), target.bounds.is_within(INTEGERS)
            places = [Byte(cell.plus(1 + n)) for n in range(WIDTH)]
            old = _sure_bytes(target.bounds) if was_integer else [None] * WIDTH
            self._store(self.value(value, into=places), places, old)
            if not (was_integer or _reads_as_integer(value, target.detail)):
                code.copy(_ZERO, Byte(cell))

    def _store(self, found: Bytes, places: Bytes, old: Sequence[Byte | None]) -> None:
        moves = [it for it in zip(found, places, old, strict=False) if it[0] not in it[1:]]
        overwritten = {place.operand for _, place, _ in moves}
        sources = [it if overwritten.isdisjoint(it) else self._copy_of(it) for it, _, _ in moves]
        for source, (_, place, _) in zip(sources, moves, strict=True):
            self._code.copy(source, place)

    def _copy_of(self, byte: Byte) -> Byte:
        self._code.use("lda", byte)
        return self._kept()

    def _count(self, target: Term, value: Term) -> bool:
        """Write N=N+1 and the like as a change of the low byte, if it is that."""
        code, total = self._code, value.arguments[0] if value.op == "fitting" else value
        if total.op not in ("+", "-") or total.arguments[1].op != "number":
            return False
        counter, step = total.arguments[0], int(total.arguments[1].bounds.low)
        step = step if total.op == "+" else -step
        leaf = counter.arguments[0] if counter.op == "integer" else counter
        if leaf[:3] != target[:3] or not 0 < abs(step) <= _LARGEST_SMALL_STEP:
            return False
        cell, done = place_of(target.detail), code.new_label()
        span = counter.bounds.joined(value.bounds)
        width = _sure_bytes(span).count(None)
        if value.op == "fitting":
            # The general code takes the carry, which is rare.
            low = self.value(counter)[0]
            code.emit("clc" if step > 0 else "sec")
            code.use("lda", low)
            code.emit("adc" if step > 0 else "sbc", immediate(abs(step)))
            code.emit("bcs" if step > 0 else "bcc", self._slow)
            code.emit("sta", cell.plus(1))
        elif step == 1 or (step == -1 and width == 1):
            self.value(counter)
            for position in range(1, width + 1):
                code.emit("inc" if step > 0 else "dec", cell.plus(position))
                if position < width:
                    code.emit("bne", done)
            code.here(done)
        else:
            return False
        return True

    def _assign_element(self, element: Term, value: Term) -> None:
        index, (kind, *planes) = self._index_of(element), self._planes(element)
        need = len(list(filter(None, planes)))
        places = [self._in_plane(it, index) for it in planes if it] if len(index) < 2 else []
        found = self.value(value, need, places)
        for plane, byte in zip([*planes, kind], [*found, _ZERO], strict=True):
            if plane and (place := self._in_plane(plane, index)) != byte:
                self._code.use("lda", byte, "x" if place.operand == _POINTED else "")
                self._code.use("sta", place)

    def poke(self, address: Term, value: Term, size: int) -> None:
        code, (low, high, _) = self._code, self.value(address, 2)
        found = self.value(value, size)[:size]
        if high.constant is not None and (size == 1 or low.constant is not None):
            start = at("", high.constant << 8 | (low.constant or 0))
            index = None if low.constant is not None else code.plain(low)
            # An index in page 0 would wrap round, but never has to.
            for position, byte in enumerate(found):
                code.copy(byte, Byte(start.plus(position), index))
            return
        code.copy(high, Byte(at("page", 1)))
        code.emit("ldy", code.plain(low))
        for position, byte in enumerate(found):
            if position:
                code.emit("iny")
                code.emit("bne", is_same_page := code.new_label())
                code.emit("inc", at("page", 1))
                code.here(is_same_page)
            code.use("lda", byte, "x")
            code.emit("sta", _PAGED)


def _reads_as_integer(term: Term, name: str) -> bool:
    """Whether a term's guards have made sure that a variable is an integer."""
    if term.op == "integer" and term.arguments[0][:3] == ("variable", (), name):
        return True
    return any(_reads_as_integer(it, name) for it in term.arguments)
