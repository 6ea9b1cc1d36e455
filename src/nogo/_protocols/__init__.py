"""What the protocols share: the engine's streams and clock, and the controller's child process."""
