"""Tells whether an AUTORUN.SYS returns to its loader, so that a BASIC program can run next.

Many are games or menus that never return. Nothing in a file says so, and building a disk needs no
emulator. So the file is tried on a bare 6502, with just enough of an OS to load and to print.
"""

import io
import re
from collections.abc import Mapping
from functools import lru_cache

from a8kit.disk.boot.handler import AUTORUN_NAME, MEMORY, STARTS_BASIC
from a8kit.disk.executable import INITAD, RUNAD
from a8kit.formats import EXECUTABLE_MAGIC, word, word_bytes
from a8kit.memory_map import IOCB0, RANDOM

_MOST_INSTRUCTIONS = 600_000
# The clock runs fast, so that a title which is shown for some seconds costs few instructions.
_INSTRUCTIONS_PER_FRAME = 200

_RTCLOK, _VCOUNT = 0x12, 0xD40B
_DDEVIC, _DISK_DRIVE = 0x300, 0x31
_COMMAND, _STATUS, _BUFFER, _LENGTH = 2, 3, 4, 8
_OPEN, _GET_RECORD, _GET_BYTES = 3, 5, 7
_OK, _END_OF_FILE, _TIMEOUT, _NOT_FOUND = 1, 136, 138, 170
_OWN_CHANNEL = 0x10

_BASIC, _OS_ROM, _RETURN, _NOTHING = 0xA000, 0xD800, 0xFFF0, 0xFFF1
_DSKINV, _CIOV, _SIOV = 0xE453, 0xE456, 0xE459
_RESTARTS = (0xE471, 0xE474, 0xE477)
_RTS, _BRK = 0x60, 0x00

_MACHINE_AT_REST = {
    0x0C: word_bytes(_NOTHING),  # DOSINI
    0x58: word_bytes(0x9C40),  # SAVMSC
    0x6A: b"\xa0",  # RAMTOP
    0x230: word_bytes(0x9C20),  # SDLSTL
    0x278: b"\x0f" * 4 + b"\x01" * 12,  # the sticks and the triggers
    0x2E5: word_bytes(0x9C1F) + word_bytes(MEMORY.stop),  # MEMTOP and MEMLO
    0x2FC: b"\xff",  # CH
    0x31A: b"P\x30\xe4C\x40\xe4E\x00\xe4S\x10\xe4K\x20\xe4",  # HATABS
    0x346: word_bytes(_NOTHING),  # channel 0's PUT
    0xBFFA: word_bytes(_BASIC),  # where the cartridge starts
    0xD010: b"\x01" * 4,  # TRIG0
    0xD01F: b"\x07",  # CONSOL
    0xD20F: b"\xff",  # SKSTAT
    0xD300: b"\xff\xfd",  # PORTA and PORTB
    # The handlers of E: and S:, whose GET leads nowhere.
    0xE400: (word_bytes(_NOTHING) * 2 + bytes(2) + word_bytes(_NOTHING) * 5) * 2,
}


class _KeepsTheMachineError(Exception):
    pass


def objection(files: Mapping[str, bytes]) -> str | None:
    """Why the AUTORUN.SYS among `files` can't be run before a BASIC program, if it can't."""
    return _objection(tuple(files.items())) if AUTORUN_NAME in files else None


@lru_cache(maxsize=4)
def _objection(files: tuple[tuple[str, bytes], ...]) -> str | None:
    try:
        _Trial(dict(files)).load()
    except _KeepsTheMachineError as reason:
        return str(reason)
    return None


class _Trial:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        from py65.devices.mpu6502 import MPU

        self._files = files
        self._channels = {_OWN_CHANNEL: io.BytesIO(files[AUTORUN_NAME])}
        self._memory = bytearray(_OS_ROM).ljust(0x10000, bytes([_RTS]))
        for address, data in _MACHINE_AT_REST.items():
            self._put(address, data)
        self._put(MEMORY.start, bytes([_RTS]) * len(MEMORY))
        self._cpu = MPU(self._memory)
        self._instructions = 0

    def load(self) -> None:
        """Load the executable's segments and call its routines, as the handler's binary.s does."""
        file = self._channels[_OWN_CHANNEL]
        if file.read(2) != EXECUTABLE_MAGIC:
            raise _KeepsTheMachineError("it is not an executable")
        self._put(RUNAD, word_bytes(_NOTHING))
        while len(start := file.read(2)) == 2:
            if start != EXECUTABLE_MAGIC:
                first, last = word(start, 0), word(file.read(2).ljust(2, b"\0"), 0)
                self._put(INITAD, word_bytes(_NOTHING))
                self._put(first, file.read((last - first & 0xFFFF) + 1))
                self._call(INITAD)
        self._call(RUNAD)

    def _call(self, vector: int) -> None:
        cpu = self._cpu
        cpu.stPushWord(_RETURN - 1)
        cpu.pc = self._word(vector)
        while cpu.pc != _RETURN:
            if vector == RUNAD and cpu.pc == _BASIC and self._memory[_BASIC] == _BRK:
                self._check_handler()
                raise _KeepsTheMachineError(STARTS_BASIC)
            self._step()
        self._check_handler()

    def _check_handler(self) -> None:
        if self._memory.count(_RTS, MEMORY.start, MEMORY.stop) < len(MEMORY) - 8:
            # A few bytes may be DOS 2's settings, which the handler has in the same places.
            raise _KeepsTheMachineError("it loads over the D: handler")

    def _step(self) -> None:
        cpu, memory = self._cpu, self._memory
        self._instructions += 1
        if self._instructions > _MOST_INSTRUCTIONS:
            raise _KeepsTheMachineError("it does not return")
        if cpu.pc in MEMORY:
            raise _KeepsTheMachineError("it calls into DOS 2")
        opcode = memory[cpu.pc]
        if cpu.pc in _RESTARTS or opcode == _BRK or cpu.disassemble[opcode][0] == "???":
            raise _KeepsTheMachineError("it does not return")
        if cpu.pc in (_CIOV, _SIOV, _DSKINV):
            cpu.y = self._cio(cpu.x & 0x70) if cpu.pc == _CIOV else self._sio()
            cpu.FlagsNZ(cpu.y)
        memory[_VCOUNT], memory[RANDOM] = self._instructions % 131, self._instructions % 251
        if self._instructions % _INSTRUCTIONS_PER_FRAME == 0:
            frames = int.from_bytes(memory[_RTCLOK : _RTCLOK + 3]) + 1 & 0xFFFFFF
            self._put(_RTCLOK, frames.to_bytes(3))
        try:
            cpu.step()
        except IndexError:
            raise _KeepsTheMachineError("it does not return") from None

    def _sio(self) -> int:
        if self._cpu.pc == _DSKINV or self._memory[_DDEVIC] == _DISK_DRIVE:
            raise _KeepsTheMachineError("it reads the sectors of its own disk")
        return _TIMEOUT

    def _cio(self, channel: int) -> int:
        block = IOCB0 + channel
        command, buffer = self._memory[block + _COMMAND], self._word(block + _BUFFER)
        status = _OK
        if command == _OPEN:
            self._channels.pop(channel, None)
            if name := re.match(rb"D1?:([A-Z0-9.*?]*)", self._memory[buffer : buffer + 16]):
                data = self._files.get(name[1].decode())
                self._channels[channel] = io.BytesIO(data or b"")
                status = _NOT_FOUND if data is None else _OK
        elif command in (_GET_RECORD, _GET_BYTES):
            status = self._read(channel, buffer, self._word(block + _LENGTH))
        self._memory[block + _STATUS] = status
        return status

    def _read(self, channel: int, buffer: int, length: int) -> int:
        if channel not in self._channels:
            raise _KeepsTheMachineError("it waits for a key")
        data = self._channels[channel].read(length or 1)
        self._put(buffer, data[:length])
        self._put(IOCB0 + channel + _LENGTH, word_bytes(len(data[:length])))
        self._cpu.a = data[-1] if data else 0
        return _OK if len(data) == (length or 1) else _END_OF_FILE

    def _word(self, address: int) -> int:
        return self._memory[address] | self._memory[address + 1] << 8

    def _put(self, address: int, data: bytes) -> None:
        data = data[: 0x10000 - address]
        self._memory[address : address + len(data)] = data
