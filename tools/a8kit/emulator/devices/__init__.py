"""The machine's outputs besides the screen: printer, sound, sprites and the saved disk."""
