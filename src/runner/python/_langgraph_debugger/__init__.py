"""The Python runner. The package's name keeps its modules apart from the user's."""
