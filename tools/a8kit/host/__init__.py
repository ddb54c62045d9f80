"""All reading and writing of the user's files: finding them, loading them, and safe output."""
