"""Brings a run to the point where the driver reads the emulator's memory directly."""

import os

from support.frame_log import machine_of

HAS_PROC = os.path.exists("/proc/self/mem")


def reads_directly(atari):
    return machine_of(atari).monitor._process.reads_memory_directly


def stop_many_times(atari):
    for _ in range(70):
        atari.wait(1)
    assert reads_directly(atari) == HAS_PROC
