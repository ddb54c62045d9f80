"""Which statements and branches of a program ran, and the reports that show it."""
