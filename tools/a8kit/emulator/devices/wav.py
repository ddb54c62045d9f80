"""Makes a WAV file of what a machine has played.

atari800 makes sound only at true speed, and leaves a gap whenever its monitor stops it. So a second
emulator is given a 6502 program that makes the same changes to POKEY's registers in the same
frames, and SDL writes what that emulator plays to a file. Long silences are not played.
"""

import io
import wave
from array import array
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from a8kit.emulator.atari800.monitor import Monitor
from a8kit.emulator.devices.sound import is_silent
from a8kit.emulator.errors import EmulatorError
from a8kit.files.settings import Settings

RATE, _SAMPLE_SIZE = 44_100, 2
LONGEST_RECORDING = 216_000
"""The longest recording, in frames: an hour."""

# SDL takes 1,024 samples, which last 23 ms, every 25 ms. So the emulator is always ahead, and
# waits when its buffer is full. It would repeat samples if it fell behind by more than its delay.
_ARGUMENTS = f"-sound -audio16 -dsprate {RATE} -snddelay 1000".split()
_ENVIRONMENT = {
    "SDL_AUDIODRIVER": "disk",
    "SDL_DISKAUDIOFILE": "sound",
    "SDL_DISKAUDIODELAY": "25",
    "SDL_AUDIO_DISK_TIMESCALE": "1.08",  # The same delay, as SDL 3 takes it.
}
_FRAMES_TO_DRAIN = 100
_LONGEST_REST, _STEPS_IN_ONE_PROGRAM = 12, 700

_START, _POKEY = 0x0600, 0xD200
# Waits for X frames: until VCOUNT is not 0, and then until it is.
_WAIT = bytes.fromhex("ad0bd4 f0fb ad0bd4 d0fb ca d0f3 60")
_SILENCE = bytes(9)
_CLICK = bytes([0, 0x1F]) + bytes(7)
_LOUD = 5_000
"""About half the level of a click."""
_CLICK_TOLERANCE, _DRIFT = 0.04, 0.0002


class _Step(NamedTuple):
    registers: bytes
    frames: int

    @property
    def frames_played(self) -> int:
        return min(self.frames, _LONGEST_REST) if is_silent(self.registers) else self.frames


def render(changes: Sequence[tuple[int, bytes]], end: int, settings: Settings) -> bytes:
    """Make the bytes of a WAV file.

    `changes` are a `Listener`'s, and `end` is the frame at which the recording ends.
    """
    end = min(end, changes[0][0] + LONGEST_RECORDING)
    ends = [*(frame for frame, _ in changes[1:]), end]
    steps = [
        _Step(registers, min(stop, end) - start)
        for (start, registers), stop in zip(changes, ends, strict=True)
        if start < min(stop, end)
    ]
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, _SAMPLE_SIZE, RATE, 0, "NONE", ""))
        for first in range(0, len(steps), _STEPS_IN_ONE_PROGRAM):
            for samples in _sound_of(steps[first : first + _STEPS_IN_ONE_PROGRAM], settings):
                wav.writeframes(samples)
    return file.getvalue()


def _sound_of(steps: Sequence[_Step], settings: Settings) -> Iterator[bytes]:
    def size(frames: int) -> int:
        return round(frames * RATE / settings.frame_rate) * _SAMPLE_SIZE

    if all(is_silent(step.registers) for step in steps):
        yield bytes(size(sum(step.frames for step in steps)))
        return
    click, rest = _Step(_CLICK, 1), _Step(_SILENCE, _LONGEST_REST)
    program = [click, rest, *steps, rest, click, rest]
    frames = sum(step.frames_played for step in program[:-1])
    played = _between_clicks(_play(program, settings), frames, settings)
    frame = click.frames + rest.frames
    for step in steps:
        start, frame = frame, frame + step.frames_played
        yield played[size(start) : size(frame)].ljust(size(frame) - size(start), b"\0")
        yield bytes(size(step.frames - step.frames_played))


def _between_clicks(output: bytes, frames: int, settings: Settings) -> bytes:
    """Cut one channel out of SDL's file, from the first click to the end of the last.

    The file starts at no fixed moment, and has no header. sdl12-compat and SDL 3 write stereo
    whatever was asked for, which the length of the first click shows.
    """
    samples, per_frame = array("h", output[: len(output) & ~1]), RATE / settings.frame_rate
    loud = (index for index, sample in enumerate(samples) if sample > _LOUD)
    if (first := next(loud, None)) is None:
        raise EmulatorError("cannot record sound: this atari800 or its SDL was built without it")
    rest = samples[first : first + round(_LONGEST_REST * per_frame)]
    length = sum(sample > _LOUD for sample in rest) / per_frame
    channels = round(length)
    is_plain = channels == 1 or (channels == 2 and rest[0:100:2] == rest[1:100:2])
    if not is_plain or abs(length / channels - 1) > _CLICK_TOLERANCE:
        raise EmulatorError(f"cannot record sound: SDL doesn't write 16 bits at {RATE:,} Hz")
    samples = samples[first::channels]
    end = next(index for index in reversed(range(len(samples))) if samples[index] > _LOUD)
    if abs(end / per_frame - frames) > 1 + _DRIFT * frames:
        raise EmulatorError("cannot record sound: the host was too busy to play it in real time")
    return samples[:end].tobytes()


def _play(steps: Sequence[_Step], settings: Settings) -> bytes:
    """Play the steps on an emulator, and return the file that SDL writes."""
    code = _WAIT + _store(0xD20F, 3) + _wait(_LONGEST_REST)
    for step in steps:
        code += b"".join(_store(_POKEY + n, value) for n, value in enumerate(step.registers))
        code += _wait(step.frames_played)
    code += _store(0xD20F, 0) + _wait(_FRAMES_TO_DRAIN)
    frames = sum(step.frames_played for step in steps) + _FRAMES_TO_DRAIN
    plain = Settings(video=settings.video, basic=False)
    with closing(
        Monitor(plain, arguments=_ARGUMENTS, environment=_ENVIRONMENT, true_speed=True)
    ) as it:
        it.load(_START, code)
        it.jump(_START + len(_WAIT))
        it.break_at(_START + len(code))
        it.resume_at_true_speed(frames / settings.frame_rate)
        file = it.folder / _ENVIRONMENT["SDL_DISKAUDIOFILE"]
        return file.read_bytes() if file.exists() else b""


def _store(address: int, value: int) -> bytes:
    """The machine code that stores a value: LDA and STA."""
    return bytes([0xA9, value, 0x8D]) + address.to_bytes(2, "little")


def _wait(frames: int) -> bytes:
    """The machine code that waits for `frames`: an LDX and a JSR for every 255 of them."""
    counts = (min(255, frames - done) for done in range(0, frames, 255))
    return b"".join(bytes([0xA2, count, 0x20]) + _START.to_bytes(2, "little") for count in counts)
