"""The atari800 process: finding, configuring and confining it, and its monitor's commands."""
