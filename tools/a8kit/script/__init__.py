"""Scripts: the steps that a player takes, and runs that follow them with nobody at the keys."""
