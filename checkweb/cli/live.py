"""The live panel in a terminal. It is drawn from the crawl's own events, and leaves nothing behind."""

from collections import deque
from collections.abc import Iterable

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from checkweb.events import Progress
from checkweb.output.text import COLOURS
from checkweb.output.wording import count, plain
from checkweb.report import Finding

_FRAMES_FOR_THE_RATE = 10
_WIDEST_BAR = 72


class LivePanel:
    def __init__(self) -> None:
        self._console = Console(stderr=True)
        self._live = Live(
            console=self._console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
        )
        self._recent = deque([(0, 0.0)], maxlen=_FRAMES_FOR_THE_RATE)
        self._live.start()

    def draw(self, progress: Progress, faults: Iterable[Finding]) -> None:
        done_before, then = self._recent[0]
        self._recent.append((progress.done, progress.seconds))
        rate = max(0, progress.done - done_before) / (progress.seconds - then)
        minutes, seconds = divmod(int(progress.seconds), 60)
        rows: tuple[RenderableType, ...] = (
            Text.assemble(
                (f"{progress.done:,} of {count(progress.known, 'URL')}", "bold"),
                f"  {rate:,.0f}/s  {progress.in_flight} in flight  {minutes}:{seconds:02}",
            ),
            Group(ProgressBar(progress.known or 1, progress.done, min(self._console.width, _WIDEST_BAR)), Text()),
            Text("  ").join(
                Text(label, COLOURS[verdict] if number else "dim")
                for verdict, number, label in (
                    ("broken", progress.broken, f"{progress.broken:,} broken"),
                    ("unverified", progress.unverified, f"{progress.unverified:,} unverified"),
                    ("warning", progress.warning, count(progress.warning, "warning")),
                )
            ),
            *([Text(plain(progress.notice), "yellow")] if progress.notice else []),
            *map(_fault, faults),
        )
        self._live.update(Group(*rows), refresh=True)

    def close(self) -> None:
        self._live.stop()


def _fault(finding: Finding) -> Text:
    label = f"  {finding.reason}  ", COLOURS[finding.verdict]
    return Text.assemble(label, (plain(finding.url), "dim"), no_wrap=True, overflow="ellipsis")
