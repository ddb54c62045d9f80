"""What POKEY's four voices are playing, and a log of what they have played."""

from typing import NamedTuple

from a8kit.emulator.events import Event, FrameEnded
from a8kit.emulator.machine import Machine

_CPU_CLOCKS = {"ntsc": 1_789_773, "pal": 1_773_447}
_SLOW_CLOCK = 0x01
# By voice: the AUDCTL bit that clocks it from the CPU, and the one that joins it to the one before.
_FAST_CLOCK, _JOINED = (0x40, 0, 0x20, 0), (0, 0x10, 0, 0x08)
_REGISTERS = (*(f"AUD{kind}{n}" for n in range(1, 5) for kind in "FC"), "AUDCTL")
_AUDCTL = 8


class Voice(NamedTuple):
    """What one voice is playing, in the numbers of BASIC's SOUND statement."""

    pitch: int
    distortion: int
    volume: int
    frequency: float
    """The frequency in hertz, if the distortion is 10, which is a pure tone."""


class Note(NamedTuple):
    """One sound of a voice, lasting until it falls silent or its pitch or distortion changes."""

    voice: int
    pitch: int
    distortion: int
    volume: int
    """The loudest that it was."""
    frame: int
    frames: int


def read_registers(machine: Machine) -> bytes:
    """POKEY's nine sound registers, in the order of their addresses."""
    chip = machine.monitor.chip_registers("POKEY")
    return bytes(chip[name] for name in _REGISTERS)


def is_silent(registers: bytes) -> bool:
    return not any(control & 0x0F for control in registers[1:_AUDCTL:2])


def read_voices(machine: Machine) -> tuple[Voice, ...]:
    registers = read_registers(machine)
    clock = _CPU_CLOCKS[machine.settings.video]
    return tuple(
        Voice(*_sound_arguments(registers, voice), clock / _cycles_in_a_wave(registers, voice))
        for voice in range(4)
    )


def _sound_arguments(registers: bytes, voice: int) -> tuple[int, int, int]:
    pitch, control = registers[2 * voice : 2 * voice + 2]
    return pitch, control >> 4, control & 0x0F


def _cycles_in_a_wave(registers: bytes, voice: int) -> int:
    mode, count, delay = registers[_AUDCTL], registers[2 * voice], 4
    if mode & _JOINED[voice]:
        voice -= 1
        count, delay = count << 8 | registers[2 * voice], 7
    if mode & _FAST_CLOCK[voice]:
        return 2 * (count + delay)
    return 2 * (count + 1) * (114 if mode & _SLOW_CLOCK else 28)


class Listener:
    """Keeps a log of the sound.

    POKEY's registers can't be read back by a program, so the machine stops at every frame.
    """

    def __init__(self, machine: Machine) -> None:
        self.changes: list[tuple[int, bytes]] = [(machine.frame, read_registers(machine))]
        """Each frame at which the registers were found changed, and what they held then."""
        self._machine = machine
        machine.subscribe(self._on_event, every=1)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, FrameEnded):
            registers = read_registers(self._machine)
            if registers != self.changes[-1][1]:
                self.changes.append((self._machine.frame, registers))

    def notes_after(self, frame: int) -> list[Note]:
        """The notes that began after `frame`. One that still sounds has its length so far."""
        notes: list[Note] = []
        playing: dict[int, int] = {}
        ends = [*(start for start, _ in self.changes[1:]), self._machine.frame + 1]
        for (start, registers), end in zip(self.changes, ends, strict=True):
            for voice in range(4):
                pitch, distortion, volume = _sound_arguments(registers, voice)
                last = notes[playing[voice]] if voice in playing else None
                if not volume:
                    playing.pop(voice, None)
                elif last and (last.pitch, last.distortion) == (pitch, distortion):
                    longer = {"volume": max(last.volume, volume), "frames": end - last.frame}
                    notes[playing[voice]] = last._replace(**longer)
                else:
                    playing[voice] = len(notes)
                    notes.append(Note(voice, pitch, distortion, volume, start, end - start))
        return [note for note in notes if note.frame > frame]
