"""What is plugged into the machine."""
