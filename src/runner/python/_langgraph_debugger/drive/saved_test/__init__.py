"""Writes a recorded step as a pytest file."""
