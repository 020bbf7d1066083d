"""Stands in for the terminal: what user code reads from it, the host asks the user."""

from ..errors import UserError

# Raised with `sys.audit` before each read, with whether it is masked. A hook may throw, and then nobody is asked.
READ_EVENT = "langgraph_debugger.terminal"


class Unanswered(UserError):
    """The user cancelled the question, or the client cannot ask."""
