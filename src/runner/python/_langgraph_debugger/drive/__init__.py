"""Calls the loaded graph, or a part of it, for the host."""
