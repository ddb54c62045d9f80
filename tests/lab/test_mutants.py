from a8kit.basic import tokenize
from dicegames.highrollers.proof import proof_trials
from lab.mutants import EQUIVALENT, is_caught, rule_lines, rule_mutants


def test_only_the_lines_under_a_rule_are_changed():
    listing = "10 A=1\n20 REM RULE: ANY\n30 A=2\n35 A=3\n40 REM NOT A RULE\n50 B=2"
    assert list(rule_lines(tokenize(listing))) == [30, 35]


def test_the_equivalent_mutants_still_exist():
    for game, step in (("highrollers", 50), ("sicbo", 1)):
        assert EQUIVALENT[game].keys() <= set(map(str, rule_mutants(game, step)))


def test_a_mutant_is_caught_and_the_listing_itself_is_not():
    mutant = next(it for it in rule_mutants("highrollers", 50) if it.line.number == 1230)
    trials = proof_trials()[-1:]
    assert is_caught(mutant, trials)
    assert not is_caught(mutant._replace(changed=mutant.original.tree.lines[0]), trials)
