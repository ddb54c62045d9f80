"""The keyboard, sticks, triggers and console keys."""
