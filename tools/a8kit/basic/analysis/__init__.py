"""What can be learnt from a syntax tree without running the program."""
