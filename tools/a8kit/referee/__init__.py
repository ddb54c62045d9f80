"""`a8kit verify`: plays seeded games of any program against the user's rules in Python."""
