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


def no_proc(_pid):
    return []


def with_a_second_copy(pid, real=direct_memory.static_data):
    return [it._replace(data=it.data * 2) for it in real(pid)]


@pytest.mark.parametrize("static_data", [no_proc, with_a_second_copy])
def test_a_run_is_the_same_where_the_fifo_must_serve(listing, monkeypatch, static_data):
    program = listing(*BUSY)
    history, was_direct = history_of(program)
    assert was_direct == HAS_PROC
    monkeypatch.setattr(direct_memory, "static_data", static_data)
    assert history_of(program) == (history, False)


def test_closing_leaves_no_file_open(listing):
    before = set(os.listdir("/dev/fd"))
    with Atari() as atari:
        atari.run(listing("10 GOTO 10"))
        stop_many_times(atari)
    assert len(os.listdir("/dev/fd")) <= len(before)
