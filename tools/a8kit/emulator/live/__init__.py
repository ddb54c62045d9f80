"""Playing by hand and at true speed: in the emulator's window, or with presses that come live."""
