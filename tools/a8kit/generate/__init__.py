"""Tests that write themselves: record, explore, compare and mutate any program."""
