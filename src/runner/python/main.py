"""The Python runner's entry point: `python main.py ADDRESS HOST_PID`."""

import os
import sys

if __name__ == "__main__":
    # While this folder is on the path, this file hides a `main` module of the user's.
    folder = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [folder, *(entry for entry in sys.path if os.path.realpath(entry) != folder)]
    from _langgraph_debugger.link.process import serve

    del sys.path[0]
    serve(sys.argv[1], int(sys.argv[2]))
