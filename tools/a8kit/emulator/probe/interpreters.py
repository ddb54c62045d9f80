"""What is known of each BASIC interpreter: where to hook it, and where it keeps things."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from a8kit.emulator.probe.hooks import (
    Hook,
    MissingHookError,
    Purpose,
    call,
    guarded_poke,
    jump,
    lda,
    lda_number,
)
from a8kit.files.launch import Launch
from a8kit.files.roms import rom_in
from a8kit.files.settings import BASIC_SIZE, Settings
from a8kit.memory_map import STARP, STMTAB


class StackLayout(NamedTuple):
    """How an interpreter lays out its stack of calls and loops.

    Each entry is a byte for its kind, a line and an offset. A FOR has more below that.
    """

    calls: Mapping[int, str]
    """The kinds that are calls, and the statement that makes each."""
    for_kinds: range
    for_size: int
    holds_addresses: bool
    """Whether the entries hold the addresses of lines, and not their numbers."""
    line_numbers_flag: int | None = None
    """The address of a flag whose bit 7 says that the entries hold line numbers for now."""


# Where the kind is not 0, it is the variable of a FOR.
_ATARI_STACK = StackLayout({0: "a GOSUB"}, range(1, 0x100), for_size=12, holds_addresses=False)


class Interpreter(NamedTuple):
    name: str
    statement: bytes
    """The pattern of its loop over statements, by which it is recognized.

    After the instructions in the pattern's group, Y is the offset just past the statement's token.
    """
    read: bytes
    """The pattern in which PEEK reads (FR0),Y."""
    prompt: bytes
    """The pattern that ends with the JSR by which it reads a line at its prompt."""
    other_hooks: tuple[Hook, ...]
    offset_cell: int
    """The cell that holds how far into its line the interpreter has read."""
    next_statement_cell: int
    """The cell that holds the offset in the line at which the statement under way ends."""
    error_number_cell: int
    stack: StackLayout
    stores_by_columns: bool
    """Whether A(1,0) follows A(0,0) in memory."""
    trap_cell: int = 0xBC
    """The cell that holds the line of the TRAP that is set, or a number over 32,767."""
    max_variables: int = 128
    searches_with_stmcur: bool = True
    """Whether STMCUR passes over other lines in a search for one, with its own value in SAVCUR."""
    landmark: bytes | None = None
    """For an interpreter under the OS ROM, the pattern of a hook in its always visible part."""
    is_compiled: bool = False
    """Whether it is the runtime of `--target native`, whose state `native.running` reads."""

    @property
    def arrays_cell(self) -> int:
        """The cell that points at the start of the strings and arrays."""
        return STMTAB if self.is_compiled else STARP

    @property
    def hooks(self) -> tuple[Hook, ...]:
        statement, read = self.statement, self.read
        on_read, on_random_peek = call("on_read"), call("on_random_peek")
        if self.is_compiled:
            return self.other_hooks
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
    stack=_ATARI_STACK._replace(holds_addresses=True, line_numbers_flag=0x97),
    stores_by_columns=True,
    trap_cell=0x95,
    searches_with_stmcur=False,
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
    stack=_ATARI_STACK,
    stores_by_columns=False,
)

_PHA, _PLA, _LDX_0, _LDY_0, _CH = b"\x48", b"\x68", b"\xa2\x00", b"\xa0\x00", 0xFC
# PHP, LDA #0, BCS and LDX FR0+1 and BNE past the next, LDA FR0, JSR on_on, PLP. A number that
# doesn't fit in a byte is no error here: it selects no target.
_ON_NUMBER_IN_FR0 = b"\x08\xa9\x00\xb0\x06\xa6\xd5\xd0\x02" + lda(_FR0) + call("on_on") + b"\x28"
_TURBO_USR = rb"\xee\x01\xd3\xa5\xb0\x48(\x6c\xd4\x00)"
_TURBO_DPEEK = rb"\xa0\x01\xb1\xd4\xaa\x88(\xb1\xd4\xce\x01\xd3)"

TURBO_BASIC = Interpreter(
    name="Turbo-BASIC XL",
    statement=rb"\x85\xa7\xc8\xb1\x8a(\xc8\x84\xa8)\x20",
    read=rb"\x20..\xa0\x00(\xb1\xd4\x4c..)\xc6\xaa\x38",
    prompt=rb"\x9a\xd8\x20..\xa9\x5d\x85\xc2(\x20..)",
    other_hooks=(
        Hook("its vertical blank", rb"\x8d\x0f\xd4(\x6c\x22\x02)", instead=jump("on_frame")),
        Hook("DPEEK", _TURBO_DPEEK, before=call("on_read"), purpose=Purpose.UNSEEDED),
        Hook(
            "DPEEK", _TURBO_DPEEK, before=call("on_read") + call("on_random_peek"), purpose=_SEEDED
        ),
        Hook(
            "STICK and STRIG",
            rb"\x65\xec\xaa(\xbd\x70\x02)",
            instead=lda_number(_PADDL0) + call("read_controller"),
        ),
        Hook(
            "INKEY$",
            rb"(\xad\xfc\x02)\xa0\x00\xc9\xc0",
            instead=_LDX_0 + lda_number(_CH) + call("read_controller"),
        ),
        Hook(
            "POKE and DPOKE",
            rb"(\xee\x01\xd3)(?:\xa0\x00)?\x91\x9b",
            after=guarded_poke(0x9B) + _LDY_0,
        ),
        Hook("USR", _TURBO_USR, instead=jump("on_usr")),
        Hook(
            "RND",
            rb"(\xad\x0a\xd2)\x29(?:\xf0\xc9\xa0|\x0f\xc9\x0a)\xb0\xf7",
            instead=call("on_random"),
            purpose=_SEEDED,
        ),
        Hook("RND's result", rb"\x95\xd4\xca\xd0.\x20..(\x4c..)\x20", before=call("on_rnd_result")),
        Hook("errors", rb"\xa5\xb9\xc9\x80\xd0\x03\x4c..(\x20..)", before=call("on_error")),
        Hook(
            "IF",
            rb"\x20..\xa6\xaa(\xbd..)\xf0.\xa6\xa8",
            after=_PHA + call("on_if") + _PLA,
            purpose=_TRACED,
        ),
        Hook(
            "ON",
            rb"\x84\xb3\x20..(\x20..)\xb0.\xa5\xd5\xd0",
            after=_ON_NUMBER_IN_FR0,
            purpose=_TRACED,
        ),
    ),
    offset_cell=0xA8,
    next_statement_cell=0xA7,
    error_number_cell=0xB9,
    # An entry's kind is the token of its statement, but ON's is ENDPROC's if it is an ON EXEC.
    stack=StackLayout(
        {0x0C: "a GOSUB", 0x1E: "a GOSUB", 0x50: "an EXEC", 0x51: "an EXEC"},
        for_kinds=range(1),
        for_size=13,
        holds_addresses=True,
    ),
    stores_by_columns=False,
    max_variables=256,
    landmark=_TURBO_USR,
)

_COMPILED_RUN = rb"\xa2\xff\x9a\xd8\x86\x11\xe8\x86\xa1(\x86\x9a\x86\x9d)"
_COMPILED_PEEK = rb"\x85\xd4(\x86\xd5\xa0\x00)\xb1\xd4\x60"
_NEW_STATEMENT, _IN_STATEMENT, _IN_NO_BASIC = (
    bytes([0xA0, it]) + call("on_statement") for it in (5, 4, 0)
)
_ANNOUNCEMENT = rb"\xa4\xc2(\x2c\xc2\x00)\x60"

# Only the routines that a program uses are in it, so most of these hooks may be missing.
COMPILED_BASIC = Interpreter(
    name="compiled BASIC",
    statement=_COMPILED_RUN,
    read=_COMPILED_PEEK,
    prompt=b"",
    other_hooks=(
        Hook("its start", _COMPILED_RUN, before=_IN_STATEMENT),
        *(
            hook._replace(is_optional=True)
            for hook in (
                Hook(
                    "the prompt", rb"\xa2\xff\x9a\xe8(\x86\xa1\xa9\xff)", before=call("on_prompt")
                ),
                Hook("errors", rb"(\x20..)\x20..\x09ERROR-", before=call("on_error")),
                Hook("PEEK", _COMPILED_PEEK, after=call("on_read"), purpose=Purpose.UNSEEDED),
                Hook(
                    "PEEK",
                    _COMPILED_PEEK,
                    after=call("on_read") + call("on_random_peek"),
                    purpose=_SEEDED,
                ),
                Hook("USR", rb"\x85\xd5\xa5\xf1\x48(\x6c\xd4\x00)", instead=jump("on_usr")),
                Hook(
                    "USR's return", rb"\x20..\xd8(\xa5\xd4\xa6\xd5)\x60\x84", before=_IN_STATEMENT
                ),
                Hook(
                    "RND",
                    rb"(\xad\x0a\xd2)(?=\xc9\xa0\xb0\xf9\x95|\x29..[\xa0\x0a]\xb0\xf7.\xf1)",
                    instead=call("on_random"),
                    purpose=_SEEDED,
                ),
                Hook(
                    "RND's result",
                    rb"\xd0.\xa9\x3f\x85\xd4(\x20..)\x60",
                    after=call("on_rnd_result"),
                ),
                # The probe looks at the display once in a statement, and here none is announced.
                Hook("a character", rb"(\x85\xf0\x29\x7f)\xc9\x7d\xb0", before=_NEW_STATEMENT),
                Hook(
                    "printing to E:",
                    rb"\xa5\xf0(\x20..)\x60\xa5\xf0\x20..\x60\xa5\xf0",
                    before=call("before_editor_put"),
                    after=call("after_put"),
                ),
                Hook(
                    "printing to S:",
                    rb"\xa5\xf0\x20..\x60\xa5\xf0(\x20..)\x60\xa5\xf0",
                    before=call("before_screen_put"),
                    after=call("after_put"),
                ),
                Hook("RUN", rb"\x9d\x80\x04\xca\x10\xf7(\x4c\x80\x04)", before=_IN_NO_BASIC),
                Hook(
                    "statements",
                    _ANNOUNCEMENT,
                    instead=call("on_statement"),
                    purpose=Purpose.UNTRACED,
                ),
                Hook(
                    "statements",
                    _ANNOUNCEMENT,
                    instead=call("on_traced_statement"),
                    purpose=_TRACED,
                ),
                Hook(
                    "IF",
                    rb"\xa9[\x00\x01](\x2c\xc3\x00)\x60",
                    instead=call("on_if"),
                    purpose=_TRACED,
                ),
                Hook("ON", rb"\x48(\x2c\xc4\x00)\x68\x60", instead=call("on_on"), purpose=_TRACED),
            )
        ),
    ),
    offset_cell=0,
    next_statement_cell=0,
    error_number_cell=0xB9,
    stack=_ATARI_STACK,
    stores_by_columns=False,
    max_variables=256,
    is_compiled=True,
)

INTERPRETERS = (ATARI_BASIC, ALTIRRA_BASIC, TURBO_BASIC)


def recognize(code: bytes | bytearray) -> Interpreter | None:
    """Find which known interpreter some code is.

    An interpreter that has been hooked no longer matches its pattern.
    """
    return next((it for it in INTERPRETERS if re.search(it.statement, code, re.DOTALL)), None)


@lru_cache(maxsize=2)
def require_hooks(code: bytes, name: str) -> None:
    """Refuse an interpreter's file if its errors or its reads of the controls would go unseen."""
    interpreter = recognize(code)
    if interpreter is None:
        *others, last = (it.name for it in INTERPRETERS)
        raise MissingHookError(
            f"it is not {', '.join(others)} or {last}, or it is packed. a8kit can't "
            "follow it, so no test on it could be trusted",
            name,
        )
    for hook in interpreter.hooks:
        if not re.search(hook.pattern, code, re.DOTALL):
            raise MissingHookError.of(hook, f"{name}: {interpreter.name}")


def settings_for(launch: Launch) -> Settings:
    """Return the machine's settings for a launch, after checking that its BASIC can be hooked.

    A BASIC cartridge that can be hooked becomes the built-in BASIC. Any other cartridge switches
    the built-in BASIC off.
    """
    settings = launch.settings
    if launch.interpreter:
        require_hooks(launch.interpreter.data, launch.interpreter.name)
    if settings.cartridge is None:
        return settings
    rom = rom_in(settings.cartridge)
    if len(rom.data) == BASIC_SIZE and recognize(rom.data):
        return settings._replace(cartridge=None, basic_rom=rom, basic=True)
    return settings._replace(basic=False)
