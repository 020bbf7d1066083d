"""The runner's own threads."""

import threading
from collections.abc import Callable


def start_own_thread(work: Callable[[], object]) -> threading.Thread:
    """A thread that debugpy neither lists nor suspends, so the runner still answers at a line breakpoint."""
    thread = threading.Thread(target=work, daemon=True, name="langgraph-debugger")
    vars(thread).update(pydev_do_not_trace=True, is_pydev_daemon_thread=True)
    thread.start()
    return thread
