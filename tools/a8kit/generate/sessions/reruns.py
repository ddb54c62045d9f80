"""Plays a program again at another pace, to learn what part of its output speed decides."""

from dataclasses import replace

from a8kit.emulator.events import Event, FrameEnded
from a8kit.emulator.machine import Machine
from a8kit.files.launch import Launch
from a8kit.generate.sessions.session import Session
from a8kit.generate.sessions.stretches import Action
from a8kit.memory_map import RTCLOK
from a8kit.script.steps import Step

_HESITATION_FRAMES, _SLOWNESS = 37, 3


def on_other_video(subject: Launch) -> Launch:
    """The same launch with NTSC and PAL swapped. A PAL machine does a fifth more work per frame."""
    is_pal = subject.settings.video == "pal"
    return subject.with_options(video="ntsc" if is_pal else "pal")


def slow_clock(machine: Machine) -> None:
    """Make the OS's clock run slow, as it would seem to a much faster program."""

    def take_back_tick(event: Event) -> None:
        if isinstance(event, FrameEnded) and machine.frame % _SLOWNESS:
            ticks = int.from_bytes(machine.memory[RTCLOK : RTCLOK + 3], "big") - 1 & 0xFFFFFF
            machine.poke(RTCLOK, *ticks.to_bytes(3, "big"))

    machine.subscribe(take_back_tick, every=1)


def hesitate(session: Session) -> None:
    """Delay the answer to a question. A program that polls is left alone, since it would go on."""
    if session.machine.is_blocked:
        session.advance(lambda atari: atari.wait(_HESITATION_FRAMES), 1)


def lengthened(action: Action) -> Action:
    """The same action, with a longer wait or hold if it has one."""
    return replace(action, frames=action.frames * _SLOWNESS) if isinstance(action, Step) else action
