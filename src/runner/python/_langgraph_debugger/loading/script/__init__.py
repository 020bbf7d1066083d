"""Runs what a graph needs of a script or a notebook, and none of its calls."""
