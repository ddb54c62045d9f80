"""Memory that is read through /proc is exactly what the monitor would have sent."""

import os

import pytest

from a8kit import Atari
from a8kit.emulator.atari800 import direct_memory
from support.stops import HAS_PROC, reads_directly, stop_many_times

# On a 130XE it swaps a bank of memory in and out, which the emulator does by copying.
BUSY = (
    '10 N=N+1:POKE 54017,PEEK(54017)+16-32*(N/2<>INT(N/2)):POKE 16384,N:PRINT "TURN ";N',
    "20 IF STRIG(0) THEN 20",
    "30 GOTO 10",
)


def history_of(program):
    with Atari(seed=1) as atari:
        atari.run(program, machine="xe")
        history = []
        for turn in range(1, 60):
            atari.expect(f"TURN {turn}")
            if turn == 40:
                atari.restore(atari.snapshot())
            history.append((atari.frame, atari.read(0, 0xD000), atari.read(0xD800, 0x2800)))
            atari.fire()
        return history, reads_directly(atari)


def without_proc(monkeypatch):
    monkeypatch.setattr(direct_memory, "static_data", lambda _: [])


def with_a_second_copy(monkeypatch):
    read = direct_memory.StaticData.read
    monkeypatch.setattr(direct_memory, "_array_offsets", {})
    monkeypatch.setattr(direct_memory.StaticData, "read", lambda data: read(data) * 2)


def after_an_upgrade(monkeypatch):
    stale = dict.fromkeys(direct_memory._array_offsets, 0)
    monkeypatch.setattr(direct_memory, "_array_offsets", stale)


@pytest.mark.parametrize(
    ("host", "is_direct"),
    [(without_proc, False), (with_a_second_copy, False), (after_an_upgrade, HAS_PROC)],
)
def test_a_run_is_the_same_however_memory_is_read(listing, monkeypatch, host, is_direct):
    program = listing(*BUSY)
    history, was_direct = history_of(program)
    assert was_direct == HAS_PROC
    host(monkeypatch)
    assert history_of(program) == (history, is_direct)


def test_closing_leaves_no_file_open(listing):
    before = set(os.listdir("/dev/fd"))
    with Atari() as atari:
        atari.run(listing("10 GOTO 10"))
        stop_many_times(atari)
    assert len(os.listdir("/dev/fd")) <= len(before)
