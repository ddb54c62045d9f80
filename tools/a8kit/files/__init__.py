"""All reading and writing of the user's files: opening, building, launching and safe output."""
