"""Coverage and the profile."""
