"""`play --record`: turns a person's key and joystick presses into a test."""
