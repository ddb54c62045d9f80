"""Works out the bounds of every variable at every deed, by following the program until none grows.

An array has one set of bounds for all its elements and all time. Under the name of an array or a
string, a state holds whether it has been DIMmed.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from heapq import heappop, heappush
from math import inf

from a8kit.native.actions import Deed, Dim, Here, Let, Raw, When, after_call, terms_of
from a8kit.native.bounds import ANY_NUMBER, ONE, ZERO, Bounds
from a8kit.native.terms import MIRRORED, RELATIONS, Term, made, subterms

Known = Mapping[str, Bounds]
"""The bounds of the variables at one point. One that is left out is 0."""

_GROWTHS_BEFORE_WIDENING, _GROWTHS_BY_SMALL_STEPS = 2, 8
_THRESHOLDS = (-inf, -0x8000, -0x100, -1, 0, 0xFF, 0xFFFF, inf)


class Inference:
    def __init__(
        self,
        deeds: Sequence[Deed],
        handlers: Iterable[str],
        changed_by_calls: Mapping[int, Container[str] | None],
        decimal_arrays: Iterable[str],
    ) -> None:
        self._deeds, self._changed_by_calls = deeds, changed_by_calls
        self._places = {it.label: n for n, it in enumerate(deeds) if isinstance(it, Here)}
        self._handlers = [self._places[it] for it in handlers]
        self.ever: dict[str, Bounds] = {}
        """The bounds of each variable at any time."""
        self.elements: dict[str, Bounds] = dict.fromkeys(decimal_arrays, ANY_NUMBER)
        self.before: dict[int, Known] = {}
        """What is known before each deed that can be reached, by its index."""
        self._at_joins: dict[int, Known] = {}
        self._joins = {self._places[it] for deed in deeds for it in _targets(deed)}
        self._joins.update(self._handlers)
        self._pending: list[int] = []
        self._growths: Counter[tuple[int, str]] = Counter()
        self._readers: dict[str, set[int]] = defaultdict(set)
        self._at_calls: dict[int, Known] = {}
        self._at_returns: dict[int, dict[int, Known]] = defaultdict(dict)
        self._thresholds = _thresholds(deeds)
        self._start = 0
        self._arrive(0, {}, 0)
        while self._pending:
            while self._pending:
                self._start = heappop(self._pending)
                self._follow(self._start)
            # An error can come at any time, so a handler knows only what is always so.
            for handler in self._handlers:
                self._arrive(handler, dict(self.ever), handler)

    def annotated(self, term: Term, known: Known) -> Term:
        """The term with the bounds that it and its parts have in this state."""
        op, arguments, detail, _ = term
        if op == "variable":
            return Term(op, (), detail, known.get(detail, ZERO))
        if not arguments:
            return term
        arguments = tuple([self.annotated(it, known) for it in arguments])
        if op == "element":
            self._readers[detail].add(self._start)
            return Term(op, arguments, detail, self.elements.get(detail, ZERO))
        return made(op, *arguments, detail=detail)

    def _follow(self, start: int) -> None:
        known: Known | None = self._at_joins[start]
        for index in range(start, len(self._deeds)):
            if known is None:
                return
            if index in self._joins and index != start:
                self._arrive(index, known, start)
                return
            self.before[index] = known
            known = self._after(index, known)

    def _after(self, index: int, known: Known) -> Known | None:
        match deed := self._deeds[index]:
            case Let(Term("variable", _, name), value):
                return self._setting(known, name, self.annotated(value, known).bounds)
            case Let(Term("element", _, name), value):
                self._store_element(name, self.annotated(value, known).bounds)
            case Dim(Term(_, _, name)):
                return self._setting(known, name, ONE)
            case When(condition, truth, target, counts_to_limit):
                condition = self.annotated(condition, known)
                if (taken := _given(condition, truth, known, counts_to_limit)) is not None:
                    self._arrive(self._places[target], taken, index)
                return _given(condition, not truth, known)
            case Raw():
                return self._after_raw(index, deed, {} if deed.clears else known)
        return known

    def _after_raw(self, index: int, deed: Raw, known: Known) -> Known | None:
        for name, bounds in deed.sets.items():
            known = self._setting(known, name, bounds)
        for label in deed.leads_to:
            self._arrive(self._places[label], known, index)
        if deed.calls is not None:
            self._at_calls[deed.calls] = known
            for source, returned in self._at_returns[deed.calls].items():
                self._return(deed.calls, returned, source)
        for frame in deed.returns_from:
            self._at_returns[frame][index] = known
            self._return(frame, known, index)
        return known if deed.goes_on else None

    def _return(self, frame: int, returned: Known, source: int) -> None:
        """What a call can't have changed is as it was before that call, whoever else calls."""
        if (called := self._at_calls.get(frame)) is not None:
            changed = self._changed_by_calls[frame]
            if changed is not None:
                kept = {name: it for name, it in called.items() if name not in changed}
                returned = kept | {name: it for name, it in returned.items() if name in changed}
            self._arrive(self._places[after_call(frame)], returned, source)

    def _setting(self, known: Known, name: str, bounds: Bounds) -> Known:
        self.ever[name] = self.ever.get(name, ZERO).joined(bounds)
        return {**known, name: bounds}

    def _store_element(self, name: str, bounds: Bounds) -> None:
        old = self.elements.get(name, ZERO)
        if not bounds.is_within(old):
            self.elements[name] = self._grown(-1, name, old, old.joined(bounds))
            for reader in self._readers[name]:
                self._visit(reader)

    def _arrive(self, index: int, known: Known, source: int) -> None:
        old = self._at_joins.get(index)
        if old is None:
            self._at_joins[index] = known
            self._visit(index)
            return
        grown = {}
        for name in () if known is old else {name for name, _ in known.items() ^ old.items()}:
            before, now = old.get(name, ZERO), known.get(name, ZERO)
            if not now.is_within(before):
                joined = before.joined(now)
                # Every loop has a jump backwards.
                grown[name] = (
                    self._grown(index, name, before, joined) if source >= index else joined
                )
        if grown:
            self._at_joins[index] = {**old, **grown}
            self._visit(index)

    def _visit(self, index: int) -> None:
        if index not in self._pending:
            heappush(self._pending, index)

    def _grown(self, place: int, name: str, old: Bounds, new: Bounds) -> Bounds:
        """Bounds that keep growing leap to the next number that may stop them."""
        self._growths[place, name] += 1
        growths = self._growths[place, name]
        if growths <= _GROWTHS_BEFORE_WIDENING:
            return new
        is_early = growths <= _GROWTHS_BY_SMALL_STEPS
        steps = self._thresholds.get(name, _THRESHOLDS) if is_early else _THRESHOLDS
        low = steps[bisect_right(steps, new.low) - 1] if new.low < old.low else new.low
        high = steps[bisect_left(steps, new.high)] if new.high > old.high else new.high
        return Bounds(low, high, new.wholeness)


def _targets(deed: Deed) -> Iterable[str]:
    if isinstance(deed, Raw):
        return (*deed.leads_to, *map(after_call, deed.returns_from))
    return [deed.target] if isinstance(deed, When) else []


def _thresholds(deeds: Sequence[Deed]) -> dict[str, Sequence[float]]:
    """For each variable, the usual thresholds and the numbers that it is compared with."""
    found: dict[str, set[float]] = defaultdict(lambda: set(_THRESHOLDS))
    tests = (it for it in deeds if isinstance(it, When) and not it.counts_to_limit)
    for term in (term for it in tests for whole in terms_of(it) for term in subterms(whole)):
        if term.op in RELATIONS:
            for one, other in (term.arguments, term.arguments[::-1]):
                if one.op == "variable" and (value := other.bounds.only_value) is not None:
                    found[one.detail].update((value - 1, value, value + 1))
    return {name: sorted(values) for name, values in found.items()}


def _given(condition: Term, truth: bool, known: Known, to_limit: bool = False) -> Known | None:
    """What is known once a condition has turned out so, or None if it can't."""
    op, arguments, _, (low, high, _) = condition
    if (low == high == 0) if truth else (low > 0 or high < 0):
        return None
    if op == "NOT":
        return _given(arguments[0], not truth, known)
    if op == ("AND" if truth else "OR"):
        left = _given(arguments[0], truth, known)
        return None if left is None else _given(arguments[1], truth, left)
    if op == "variable":
        op, arguments = "<>", (condition, Term("number", bounds=ZERO))
    if op not in RELATIONS:
        return known
    op = op if truth else RELATIONS[op]
    for relation, (one, other) in ((op, arguments), (MIRRORED[op], arguments[::-1])):
        if one.op == "variable":
            bounds = _narrowed(known.get(one.detail, ZERO), relation, other.bounds)
            if bounds.low > bounds.high:
                return None
            if to_limit and one is arguments[0]:
                end = {"high": other.bounds.high} if op == "<=" else {"low": other.bounds.low}
                bounds = bounds._replace(**end)  # type: ignore[arg-type]
            known = {**known, one.detail: bounds}
    return known


def _narrowed(bounds: Bounds, relation: str, other: Bounds) -> Bounds:
    low, high, wholeness = bounds
    gap = int(bounds.is_whole and relation in ("<", ">", "<>"))
    if relation == "<>":
        excluded = other.only_value
        return Bounds(low + gap * (low == excluded), high - gap * (high == excluded), wholeness)
    low = low if "<" in relation else max(low, other.low + gap)
    return Bounds(low, high if ">" in relation else min(high, other.high - gap), wholeness)
