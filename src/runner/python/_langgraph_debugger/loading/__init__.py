"""From a file name to a graph."""
