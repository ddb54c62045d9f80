"""Written by a8kit explore, which replaces this file unless this line is changed."""


def test_game_1(atari):
    atari.run("../quiz.txt", seed=0, collisions=False)
    atari.expect("TWICE 2?")
    atari.enter("9")
    atari.wait_for_input()
    atari.expect("WRONG")
    atari.expect("TWICE 1?")
    atari.dictate_rnd(0.775)
    atari.enter("2")
    atari.wait_for_prompt()
    atari.expect("RIGHT")
    atari.expect("SCORE 1", whole=True)
