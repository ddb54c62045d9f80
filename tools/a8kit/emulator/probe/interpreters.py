"""What is known of each BASIC interpreter: where to hook it, and where it keeps things."""

from typing import NamedTuple

from a8kit.emulator.probe.hooks import Hook, Purpose, call, guarded_poke, jump, lda, lda_number


class Interpreter(NamedTuple):
    name: str
    statement: bytes
    """The pattern of its loop over statements, by which it is recognized. After the group, Y is
    the offset just past the statement's token.
    """
    read: bytes
    """The pattern in which PEEK reads (FR0),Y."""
    prompt: bytes
    """The pattern that ends with the JSR by which it reads a line at its prompt."""
    other_hooks: tuple[Hook, ...]
    offset_cell: int
    """Holds how far into its line the interpreter has read."""
    next_statement_cell: int
    """Holds the offset in the line at which the statement under way ends."""
    error_number_cell: int
    line_numbers_flag: int | None
    """If the stack can hold the addresses of lines, the cell whose bit 7 says that it doesn't."""
    stores_by_columns: bool
    """Whether A(1,0) follows A(0,0) in memory."""

    @property
    def hooks(self) -> tuple[Hook, ...]:
        statement, read = self.statement, self.read
        on_read, on_random_peek = call("on_read"), call("on_random_peek")
        return (
            Hook("statements", statement, after=call("on_statement"), purpose=Purpose.UNTRACED),
            Hook(
                "statements", statement, after=call("on_traced_statement"), purpose=Purpose.TRACED
            ),
            Hook("PEEK", read, before=on_read + on_random_peek, purpose=Purpose.SEEDED),
            Hook("PEEK", read, before=on_read, purpose=Purpose.UNSEEDED),
            Hook("the prompt", self.prompt, before=call("on_prompt")),
            *self.other_hooks,
        )


_TRACED, _SEEDED = Purpose.TRACED, Purpose.SEEDED
_FR0, _PADDL0, _STICK0 = 0xD4, 0x70, 0x78
# PHP, BNE past the next two, TXA, JSR on_on, PLP. With Z clear, the number is out of range.
_ON_NUMBER_IN_X = b"\x08\xd0\x04\x8a" + call("on_on") + b"\x28"

ALTIRRA_BASIC = Interpreter(
    name="Altirra BASIC",
    statement=rb"\xb1\x8a\xc8(\x84\x92\xaa)\x20",
    read=rb"\xb1\xd4\xaa\x88(\xb1\xd4\x4c..)",
    prompt=rb"\x86\xc2\xa6\xa6(\x20..)",
    other_hooks=(
        Hook(
            "HSTICK and VSTICK",
            rb"\x08\x20..(\xbd\x78\x02)\x48\x20..\x68\x28",
            instead=lda_number(_STICK0) + call("read_controller"),
        ),
        Hook("POKE", rb"(\xa0\x01\x46.)\xb0\x02\x91\xbc", before=guarded_poke(0xBC)),
        Hook("USR", rb"\xa5\xc0\x48(\x6c\xd4\x00)", instead=jump("on_usr")),
        Hook("RND", rb"(\xad\x0a\xd2)\xc9\xa0\xb0", instead=call("on_random"), purpose=_SEEDED),
        Hook(
            "RND's result",
            rb"\xc9\x0a\xb0\xf1\xca\xd0\xee(\x4c\x00\xdc)",
            before=call("on_rnd_result"),
        ),
        Hook("errors", rb"\x38\x66\x96\x20..\xa2.(\x20..)", before=call("on_error")),
        Hook(
            "IF",
            rb"\xa4\x92(\xb1\x8a\xc9\x1b)\xd0",
            before=lda(_FR0) + call("on_if"),
            purpose=_TRACED,
        ),
        Hook("ON", rb"(\x20..)\xd0.\x8a\xf0.\x85\xbc\x20", after=_ON_NUMBER_IN_X, purpose=_TRACED),
    ),
    offset_cell=0x92,
    next_statement_cell=0x93,
    error_number_cell=0xC3,
    line_numbers_flag=0x97,
    stores_by_columns=True,
)

ATARI_BASIC = Interpreter(
    name="Atari BASIC",
    statement=rb"\x85\xa7\x98\xc8\xb1\x8a(\xc8\x84\xa8)\x20",
    read=rb"\x20.\xab\xa0\x00(\xb1\xd4\x4c.\xaf)",
    prompt=rb"\x5d\x85\xc2(\x20..)",
    other_hooks=(
        Hook(
            "STICK and STRIG",
            rb"\x65\xd4\xaa(\xbd\x70\x02)",
            instead=lda_number(_PADDL0) + call("read_controller"),
        ),
        Hook("POKE", rb"(\xa5\xd4\xa0\x00)\x91\x95\x60", before=guarded_poke(0x95)),
        Hook("USR", rb"\xa5\xb0\x48(\x6c\xd4\x00)", instead=jump("on_usr")),
        Hook("RND", rb"(\xac\x0a\xd2)\x84[\xd4\xd5]", instead=call("on_random"), purpose=_SEEDED),
        Hook("RND's result", rb"\x84\xd5\x20\xaa\xd9\x20..(\x4c..)", before=call("on_rnd_result")),
        Hook("errors", rb"\x85\xc3\xa9\x00\x85\xb9\x4c..(\x20..)", before=call("on_error")),
        Hook(
            "IF",
            rb"(\x20..)\xa5\xd5\xf0.\x20..\xb0.\x4c",
            after=lda(_FR0 + 1) + call("on_if"),
            purpose=_TRACED,
        ),
        Hook(
            "ON",
            rb"(\x20..)\xa5\xd4\xf0.\xa4\xa8\x88",
            after=lda(_FR0) + call("on_on"),
            purpose=_TRACED,
        ),
    ),
    offset_cell=0xA8,
    next_statement_cell=0xA7,
    error_number_cell=0xB9,
    line_numbers_flag=None,
    stores_by_columns=False,
)

INTERPRETERS = (ATARI_BASIC, ALTIRRA_BASIC)
