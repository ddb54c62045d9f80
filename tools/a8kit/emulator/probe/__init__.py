"""The 6502 code that reports from inside the machine, and where it hooks into the ROMs."""
