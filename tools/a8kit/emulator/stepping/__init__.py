"""The debugger as a library: stopping, looking, and going back."""
