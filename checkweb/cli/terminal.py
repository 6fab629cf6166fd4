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
