"""Starting a worker process.

A fork is ready at once, but is safe only on Linux, in a process that is ours and has no other thread. Otherwise
the worker is a fresh interpreter. multiprocessing is of no use for that: it would run the calling script again.
"""

import gc
import os
import pickle
import signal
import socket
import stat
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from checkweb.backends.local import Setup
from checkweb.backends.processes.worker import serve
from checkweb.runtime import forks
from checkweb.runtime import process as runtime

End = Callable[[], None]  # kills a process


def can_fork(setup: Setup) -> bool:
    return forks.can_fork() and not setup.options.render


def launch(connection: socket.socket, setup: Setup) -> End:
    """Start a worker that serves this end of a connection."""
    return _fork(connection, setup) if can_fork(setup) else _spawn(connection, setup)


def _spawn(connection: socket.socket, setup: Setup) -> End:
    on_windows = sys.platform == "win32"
    # There, a virtual environment's python is a launcher, and a socket must be shared with the real process.
    python = getattr(sys, "_base_executable", sys.executable) if on_windows else sys.executable
    process = subprocess.Popen(
        [python, "-P", "-m", "checkweb.backends.processes.worker"],
        stdin=subprocess.PIPE,  # the options may hold secrets, which a command line would show
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=[] if on_windows else [connection.fileno()],
        env=runtime.child_environment(),
        start_new_session=True,  # Ctrl-C is for the engine to handle
    )
    assert process.stdin is not None
    with process.stdin:
        if sys.platform == "win32":
            pickle.dump((connection.share(process.pid), setup), process.stdin)
        else:
            pickle.dump((connection.fileno(), setup), process.stdin)

    def end() -> None:
        process.kill()
        process.wait()

    return end


def _fork(connection: socket.socket, setup: Setup) -> End:
    if pid := os.fork():
        return partial(runtime.end_fork, pid)
    try:
        _leave_the_parent(keep=connection.fileno())
        runtime.run(serve(connection, setup))
    finally:
        os._exit(1)  # never return into the parent's code


def _leave_the_parent(keep: int) -> None:
    """Let go of its connections and its terminal. The numbers stay taken, since its objects still hold them."""
    gc.freeze()
    os.setsid()
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in set(map(int, os.listdir("/proc/self/fd"))) - {keep}:
        with suppress(OSError):  # one of them was the listing's own
            if descriptor <= 2 or stat.S_ISSOCK(os.fstat(descriptor).st_mode):
                os.dup2(nothing, descriptor)
