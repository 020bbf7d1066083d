"""Starts Python scripts as forks of a process that has already done their slow imports.

`warm_python.py serve ADDRESS SCRIPT ARG...` runs a script, and then serves until its input ends.
`warm_python.py run ADDRESS SCRIPT ARG...` stands for a script's process: the fork has its folder, environment and
output, and it ends as the fork does. `-B` and `-m MODULE` work as Python's own do.
"""

import json
import os
import socket
import sys


def run_script(argv):
    import runpy

    if argv[0] == "-B":
        sys.dont_write_bytecode = True
        run_script(argv[1:])
    elif argv[0] == "-m":
        sys.argv, sys.path[0] = list(argv[1:]), os.getcwd()
        runpy.run_module(argv[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv, sys.path[0] = list(argv), os.path.dirname(argv[0])
        runpy.run_path(argv[0], run_name="__main__")


def serve(address, *argv):
    import gc
    import select
    import signal

    # Imports leave little garbage, and looking for it is slow.
    gc.disable()
    run_script(argv)
    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    server = socket.create_server(address, family=socket.AF_UNIX)
    print("ready", flush=True)
    while server in select.select([server, sys.stdin], [], [])[0]:
        connection, _ = server.accept()
        if os.fork() == 0:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            become(connection)
        connection.close()


def become(connection):
    import contextlib
    import traceback

    for target, descriptor in enumerate(socket.recv_fds(connection, 1, 3)[1]):
        os.dup2(descriptor, target)
    argv, folder, environment = json.loads(connection.makefile().readline())
    os.setsid()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    try:
        with contextlib.suppress(SystemExit):
            run_script(argv)
        sys.stdout.flush()
    except BaseException:
        traceback.print_exc()
    os._exit(0)


def run(address, *argv):
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(address)
    socket.send_fds(connection, [b"\n"], [0, 1, 2])
    connection.sendall(json.dumps([argv, os.getcwd(), dict(os.environ)]).encode() + b"\n")
    connection.recv(1)


{"serve": serve, "run": run}[sys.argv[1]](*sys.argv[2:])
