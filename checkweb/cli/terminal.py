"""Writing to stdout, which may be a terminal, a file or a pipe that has been closed."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from checkweb.errors import CheckError


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour(stream: TextIO) -> bool:
    return is_terminal(stream) and not os.environ.get("NO_COLOR")


@contextmanager
def standard_output() -> Iterator[TextIO]:
    try:
        yield sys.stdout
        sys.stdout.flush()
    except BrokenPipeError:
        pass  # the reader has all that it wants, as with `| head`
    except OSError as error:
        raise CheckError(f"Cannot write the report: {error.strerror}.") from None


def read_key() -> str:
    """Without waiting for Enter on a terminal. Empty once there is no more input."""
    if not sys.stdin.isatty():
        line = sys.stdin.readline()
        return line.strip()[:1] or line[:1]
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.getwch()
    import termios
    import tty

    before = termios.tcgetattr(sys.stdin)
    try:
        tty.setcbreak(sys.stdin, termios.TCSANOW)
        return os.read(sys.stdin.fileno(), 1).decode(errors="replace")
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSADRAIN, before)
