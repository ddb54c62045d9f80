"""The probe's stops before output. output.s says how they work."""

from a8kit.emulator.atari800.monitor import Monitor
from a8kit.emulator.probe.hooks import call
from a8kit.emulator.probe.layout import LABELS
from a8kit.memory_map import STMCUR

STOP_OUTPUT = 15
IMPLIED_LET_TOKEN, _NO_TOKEN = 0x36, 0xFF

_STA, _STY, _STORE_SIZE = b"\x8d", b"\x8c", 3
_ROUTINES = {
    "on_statement": ("on_watched_statement", _STY, "activity"),
    "on_traced_statement": ("on_watched_statement", _STY, "activity"),
    "on_usr": ("on_watched_usr", _STA, "usr_called"),
    "before_put": ("on_watched_put", _STA, "character"),
}
"""For each routine of the probe, what it is to call, and the store that the call replaces."""
_USR_START = 24


def install(monitor: Monitor) -> None:
    """Ask for `OutputAhead` from now on, at any stop. Asking again does no harm."""
    for routine, (stand_in, opcode, variable) in _ROUTINES.items():
        start, store = LABELS[routine], opcode + LABELS[variable].to_bytes(2, "little")
        reach = _USR_START if routine == "on_usr" else _STORE_SIZE
        if (address := monitor.memory.find(store, start, start + reach)) >= 0:
            monitor.load(address, call(stand_in))


def watch_tokens_from(monitor: Monitor, token: int) -> None:
    """Stop before each statement whose token is this one or higher, but for assignments."""
    if monitor.memory[LABELS["first_watched_token"]] != token:
        monitor.write(LABELS["first_watched_token"], bytes([token]))


def watch_assignments(monitor: Monitor, is_wanted: bool) -> None:
    token = _NO_TOKEN if is_wanted else IMPLIED_LET_TOKEN
    if monitor.memory[LABELS["unwatched_token"]] != token:
        monitor.load(LABELS["unwatched_token"], bytes([token]))


def variable_ahead(monitor: Monitor) -> int:
    """Before an assignment, the number of the variable that it sets."""
    return monitor.memory[_after_token(monitor.memory)] & 0x7F


def is_ahead(monitor: Monitor) -> bool:
    """Whether the machine stands at an `OutputAhead`."""
    return (monitor.registers.pc, monitor.registers.a) == (LABELS["stop"], STOP_OUTPUT)


def token_ahead(monitor: Monitor) -> int | None:
    """At `OutputAhead`, the token of the statement that is about to run, if one is."""
    memory, stack = monitor.memory, 0x100 + monitor.registers.s
    # Above the return address from `stop` is the one from `stop_for_output`.
    caller = int.from_bytes(memory[stack + 3 : stack + 5], "little")
    if not LABELS["on_watched_statement"] <= caller < LABELS["on_watched_usr"]:
        return None
    return memory[_after_token(memory) - 1]


def _after_token(memory: bytearray) -> int:
    line = int.from_bytes(memory[STMCUR : STMCUR + 2], "little")
    return line + memory[LABELS["activity"]] & 0xFFFF
