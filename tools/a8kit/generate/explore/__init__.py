"""`explore`: from what a search reached to scripts for its faults, and a suite of tests."""
