"""`play --record`: from the presses that a person made to a test."""
