"""A program's DATA, as the runtime's READ takes it."""

from functools import reduce

from a8kit.atascii import EOL
from a8kit.basic import numbers
from a8kit.basic.analysis import Analysis
from a8kit.basic.syntax import tree
from a8kit.formats import word_bytes
from a8kit.memory_map import DIRECT_MODE
from a8kit.native import bounds
from a8kit.native.bounds import Bounds, Wholeness

_LINE_END = bytes([EOL])
_ITEMS_FOR_EACH_FRACTION = 2


class DataItems:
    def __init__(self, analysis: Analysis) -> None:
        is_read = bool(analysis.doing("read"))
        self._texts = [
            (instruction.line, part.value.partition(_LINE_END)[0] + _LINE_END)
            for instruction in analysis.doing("data")
            for part in instruction.statement.parts
            if is_read and isinstance(part, tree.Text)
        ]

    @property
    def stored(self) -> bytes:
        lines = (word_bytes(line) + bytes([len(text)]) + text for line, text in self._texts)
        return _LINE_END + b"".join(lines) + word_bytes(DIRECT_MODE)

    def offset_of(self, line: int) -> int:
        """Where in `stored` a RESTORE to this line leads."""
        return sum(3 + len(text) for number, text in self._texts if number < line)

    @property
    def bounds(self) -> Bounds:
        """The bounds of every number that READ can give."""
        items = (it.decode("latin-1") for _, text in self._texts for it in text[:-1].split(b","))
        scanned = filter(None, (numbers.scan_number(it.lstrip(" ")) for it in items))
        each = [bounds.exactly(numbers.from_bcd(bcd)) for bcd, _ in scanned] or [bounds.ZERO]
        together = reduce(Bounds.joined, each)
        fractions = sum(not it.is_whole for it in each)
        if 0 < fractions * _ITEMS_FOR_EACH_FRACTION < len(each):
            return together._replace(wholeness=Wholeness.LIKELY)
        return together
