"""The runner's process: its streams, its link to the host, and its end."""

import atexit
import io
import os
import select
import signal
import sys
import threading
from contextlib import suppress
from typing import NoReturn

from ..main_thread import MainThread
from ..threads import start_own_thread
from . import windows_job
from .channel import Channel
from .pipes import open_pipe
from .requests import Requests
from .terminal import Output, install_terminal

_CLOSING_SECONDS = 1.0
_HOST_CHECK_SECONDS = 0.5


def serve(address: str, host_pid: int) -> NoReturn:
    _start_watchdog(host_pid)
    sys.stdout, sys.stderr = _unbuffered(1), _unbuffered(2)
    main_thread = MainThread()
    channel = Channel(open_pipe(f"{address}-in", "rb"), open_pipe(f"{address}-out", "wb"))
    install_terminal(channel)
    requests = Requests(channel, main_thread)

    def listen() -> None:
        try:
            channel.listen(requests.handle)
            closing = threading.Thread(target=atexit._run_exitfuncs, daemon=True)
            closing.start()
            closing.join(_CLOSING_SECONDS)
        finally:
            # An ordinary exit would wait for the nodes, and one may never return.
            os._exit(0)

    start_own_thread(listen)
    main_thread.serve()


def _unbuffered(descriptor: int) -> io.TextIOWrapper:
    """As `python -u` makes them, and in the UTF-8 that the host reads."""
    return io.TextIOWrapper(Output(descriptor, "w", closefd=False), "utf-8", "backslashreplace", write_through=True)


def _start_watchdog(host_pid: int) -> None:
    """Ends the runner and all that it started, once it or the host is gone.

    It is a process because a node that spins inside one C call, such as a regular expression, stops every thread.
    Windows cannot fork, and there the closed pipe ends the runner.
    """
    if sys.platform == "win32":
        windows_job.end_children_with_runner()
        return
    runner = os.getpid()
    runner_gone, runner_alive = os.pipe()
    if os.fork():
        os.close(runner_gone)
        return
    for descriptor in (0, 1, 2, runner_alive):
        with suppress(OSError):
            os.close(descriptor)
    with suppress(OSError):
        while not select.select([runner_gone], [], [], _HOST_CHECK_SECONDS)[0]:
            os.kill(host_pid, 0)
    select.select([runner_gone], [], [], _CLOSING_SECONDS)
    with suppress(OSError):
        # Where a launcher such as `uv run` leads the group, the host ends that.
        if os.getpgrp() == runner:
            os.killpg(runner, signal.SIGKILL)
        elif os.getppid() == runner:
            os.kill(runner, signal.SIGKILL)
    os._exit(0)
