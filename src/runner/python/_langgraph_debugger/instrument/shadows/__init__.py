"""Keeps what a debugged graph writes out of the user's checkpointers, and a lone node's out of their stores."""
