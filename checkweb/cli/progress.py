"""What a crawl shows on stderr while it runs."""

import sys
from collections import deque
from contextlib import suppress
from typing import TYPE_CHECKING

from checkweb.cli.terminal import is_terminal
from checkweb.events import Event, Found, Progress, Requested
from checkweb.options import Options
from checkweb.output.wording import count, plain
from checkweb.report import Finding

if TYPE_CHECKING:
    from checkweb.cli.live import LivePanel

_WORTH_ANIMATING = 0.3  # seconds; a shorter crawl is spared the time that loading rich takes
_BETWEEN_FRAMES, _BETWEEN_LINES = 0.2, 15.0  # seconds
_LATEST_FAULTS = 5


class Display:
    def __init__(self, options: Options) -> None:
        self._verbose, self._quiet = options.verbose, options.quiet
        self._animated = is_terminal(sys.stderr) and not options.verbose
        self._next_at = _WORTH_ANIMATING if self._animated else _BETWEEN_LINES
        self._faults: deque[Finding] = deque(maxlen=_LATEST_FAULTS)
        self._panel: LivePanel | None = None

    def show(self, event: Event) -> None:
        if isinstance(event, Requested):
            if self._verbose:
                answer = " ".join(str(part) for part in (event.status, event.fault) if part)
                _log(f"{event.method:<4} {answer} {event.seconds * 1000:4.0f} ms  {event.url}")
                for frame in event.frames:
                    _log(f"     at {frame}")
        elif isinstance(event, Found):
            self._faults.append(event.finding)
        elif not self._quiet and event.seconds >= self._next_at:
            self._next_at = event.seconds + (_BETWEEN_FRAMES if self._animated else _BETWEEN_LINES)
            if self._animated:
                self._draw(event)
            else:
                figures = f"{event.done:,} of {count(event.known, 'URL')}, {event.broken:,} broken"
                notice = f". {event.notice}" if event.notice else ""
                _log(f"{event.seconds:.0f} s: {figures}{notice}")

    def close(self) -> None:
        if self._panel:
            self._panel.close()

    def _draw(self, progress: Progress) -> None:
        from checkweb.cli.live import LivePanel

        self._panel = self._panel or LivePanel()
        self._panel.draw(progress, self._faults)


def _log(line: str) -> None:
    with suppress(BrokenPipeError):  # nobody is watching, but the report may still have a reader
        print(plain(line), file=sys.stderr)
