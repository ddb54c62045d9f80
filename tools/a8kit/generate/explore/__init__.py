"""`explore`: turns a search's results into a script for each fault, and a suite of tests."""
