"""Checks pig.lst against a model of its rules. Hypothesis makes up games, and shrinks a bad one."""

import re
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test


def test_pig_follows_its_rules(atari):
    atari.run(Path(__file__).with_name("pig.lst"))
    start = atari.snapshot()

    class Pig(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            atari.restore(start)
            self.bank = self.turn = 0

        @rule(die=st.integers(1, 6))
        def roll(self, die):
            atari.dictate_choices(die, out_of=6)
            atari.enter("R")
            self.turn = 0 if die == 1 else self.turn + die

        @rule()
        def bank_the_turn(self):
            atari.enter("B")
            self.bank, self.turn = self.bank + self.turn, 0

        @invariant()
        def the_screen_agrees(self):
            shown = atari.expect(re.compile(r"BANK (\d+) TURN (\d+)"))
            assert (int(shown[1]), int(shown[2])) == (self.bank, self.turn)

    games = settings(max_examples=15, stateful_step_count=10, deadline=None)
    run_state_machine_as_test(Pig, settings=games)
