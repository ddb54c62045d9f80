def play(atari, chance):
    atari.wait_for_input()
    secret = atari.vars["SECRET"]
    while (guess := chance.randint(1, 100)) != secret:
        atari.enter(str(guess))
        atari.expect("TOO LOW" if guess < secret else "TOO HIGH")
