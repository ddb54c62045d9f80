from a8kit.generate.search.scheduler import Budget
from lab.telling_apart import rule_changing_mutants, tell_apart


def test_a_mutant_is_told_apart_only_within_the_budget():
    mutant = next(it for it in rule_changing_mutants() if str(it) == "1010 TURN=1")
    verdict = tell_apart(Budget(frames=60_000), mutant)
    assert verdict.is_told
    assert not tell_apart(Budget(frames=1_000), mutant).is_told
