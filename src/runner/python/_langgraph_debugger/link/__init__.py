"""The line to the host."""
