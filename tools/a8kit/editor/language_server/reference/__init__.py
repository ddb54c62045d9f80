"""What the server says about BASIC's words and the machine's addresses."""
