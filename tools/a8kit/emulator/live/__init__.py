"""Interactive play at true speed: in the emulator's window, or with keys from a terminal."""
