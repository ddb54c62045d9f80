"""How much of a line a statement takes, judged from its tree."""

from collections.abc import Iterable

from a8kit.basic import numbers, tokens
from a8kit.basic.syntax import tree

# A line must fit BASIC's buffer both as tokens and, so that its listing can be entered, as text.
_MAX_BYTES = tokens.MAX_LINE_BYTES - 3
_MAX_CHARACTERS = 240


def fits(size: int, length: int) -> bool:
    return size <= _MAX_BYTES and length <= _MAX_CHARACTERS


def measure(keyword: str, parts: Iterable[tree.Part]) -> tuple[int, int]:
    """No less than a statement's bytes as tokens, and than its characters in a listing."""
    size, length = 3, len(keyword) + 2
    for node in (node for part in parts for node in tree.walk(part)):
        count = len(tree.children(node))
        if isinstance(node, tree.Number):
            more = 7, len(numbers.format_number(node.bcd)) + 3 * node.is_hex
        elif isinstance(node, tree.Label):
            more = 7, max(len(node.name), 5)
        elif isinstance(node, tree.String | tree.Text):
            more = len(node.value) + 2, len(node.value) + 2
        elif isinstance(node, tree.Variable):
            # A variable from the 129th on takes two bytes, and its name may yet gain a letter.
            more = 2 + count + bool(count), len(node.name) + count + 2
        elif isinstance(node, tree.Call):
            more = 2 + count, len(node.function) + count + 1
        elif isinstance(node, tree.Binary | tree.Prefix):
            # The emitter may have to put brackets round it.
            more = 3, 2 + _listed_length(node.operator)
        elif isinstance(node, tree.Punctuation):
            more = 1, _listed_length(node.name)
        else:
            more = 2, 2
        size, length = size + more[0], length + more[1]
    return size, length


def _listed_length(operator: str) -> int:
    spelling = operator.partition("@")[0]
    return len(spelling) + 2 * spelling[0].isalpha()
