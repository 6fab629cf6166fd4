"""Spread visits over worker processes, once a crawl turns out to be short of CPU."""

import asyncio
import math
import socket
from itertools import count

from checkweb.backends.local import LocalVisitor, Setup
from checkweb.backends.processes.channel import Channel
from checkweb.backends.processes.launch import can_fork, launch
from checkweb.events import Progress
from checkweb.model.visit import Request, Visit
from checkweb.runtime.forks import cores
from checkweb.runtime.stopwatch import Stopwatch

_MOST_WORKERS = 7  # one engine cannot feed more
_VISITS_TO_JUDGE_BY, _CPU_TO_JUDGE_BY = 6, 0.05  # either is enough; the second is in seconds
_BUSY = 0.8  # of a core
_WORTH_A_FORK, _WORTH_A_SPAWN = 0.04, 0.7  # seconds of work left
_FILES_FOR_A_FORK = 400  # on disk, where the work is known from the start
# This process also runs the engine, so it keeps fewer visits for itself. A visit with nothing to parse, such as
# that of an unchanged page, is less work than the engine has with it.
_HANDICAP_WHILE_PARSING, _HANDICAP_OTHERWISE = 3, 64


class Worker:
    def __init__(self) -> None:
        self.channel: Channel | None = None  # set while it can take requests
        self.started = asyncio.Event()  # or failed to
        self.unanswered: dict[int, asyncio.Future[Visit | None]] = {}
        self._numbers = count()

    def visit(self, request: Request) -> asyncio.Future[Visit | None]:
        """The answer is None if the worker dies first."""
        assert self.channel is not None
        number = next(self._numbers)
        answer = self.unanswered[number] = asyncio.get_running_loop().create_future()
        self.channel.send((number, request))
        return answer

    async def run(self, setup: Setup) -> None:
        """Start the process, and pass on its answers for as long as it lives."""
        end_process = channel = None
        try:
            ours, theirs = socket.socketpair()
            with theirs:
                end_process = launch(theirs, setup)
            channel = await Channel.over(ours, self._receive)
            await channel.closed.wait()
        except OSError:
            pass  # there is no room for another process, and the crawl can do without
        finally:
            self.channel = None
            self.started.set()
            for answer in self.unanswered.values():
                if not answer.done():
                    answer.set_result(None)
            if channel:
                channel.close()
            if end_process:
                end_process()

    def _receive(self, channel: Channel, batch: list[tuple[int, Visit]]) -> None:
        """The first batch is empty, and says that the worker is ready."""
        self.channel = channel
        self.started.set()
        for number, visit in batch:
            answer = self.unanswered.pop(number)
            if not answer.done():
                answer.set_result(visit)


class ProcessPool:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._local = LocalVisitor(setup)
        self._local_load, self._handicap = 0, _HANDICAP_WHILE_PARSING
        self._round_trip = math.inf  # the shortest so far
        self._workers: list[Worker] = []
        self._tasks: list[asyncio.Task[None]] = []
        self._quarantine: Worker | None = None
        self._quarantine_is_free = asyncio.Lock()
        self._done_at_last_look, self._since_last_look = 0, Stopwatch()
        self._add_workers((setup.options.processes or _processes_at_first(setup)) - 1)

    async def visit(self, request: Request) -> Visit:
        chosen, load = None, self._local_load * self._handicap + 1
        for worker in self._workers:
            if worker.channel and len(worker.unanswered) < load:
                chosen, load = worker, len(worker.unanswered)
        if chosen and request.body is None:  # a POST must not be repeated
            visit = await chosen.visit(request) or await self._visit_alone(request)
        else:
            visit = await self._visit_here(request)
        self._handicap = _HANDICAP_WHILE_PARSING if visit.document else _HANDICAP_OTHERWISE
        return visit

    def watch(self, progress: Progress) -> None:
        """Add workers if visits keep this process busy, and much is left to do."""
        room = 0 if self._setup.options.processes else min(cores() - 1, _MOST_WORKERS) - len(self._workers)
        if room <= 0:
            return
        visits, span = progress.done - self._done_at_last_look, self._since_last_look
        enough = 1 if span.cpu_seconds > _CPU_TO_JUDGE_BY else _VISITS_TO_JUDGE_BY
        # Replies come in bursts, so a look that is shorter than their round trip would always find us busy.
        if visits < enough or span.seconds < 3 * self._round_trip:
            return
        self._done_at_last_look, self._since_last_look = progress.done, Stopwatch()
        is_busy = span.used_more_than(_BUSY)
        seconds_left = (progress.known - progress.done) * span.seconds / visits
        could_grow = is_busy and all(worker.started.is_set() for worker in self._workers)
        if could_grow and seconds_left > (_WORTH_A_FORK if can_fork(self._setup) else _WORTH_A_SPAWN):
            self._add_workers(min(room, len(self._workers) + 1))

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._local.close()

    async def _visit_alone(self, request: Request) -> Visit:
        """Its worker has died, perhaps of this very URL, which must not take the report with it too."""
        async with self._quarantine_is_free:
            if self._quarantine is None or self._quarantine.channel is None:
                self._quarantine = Worker()
                self._tasks.append(asyncio.create_task(self._quarantine.run(self._setup)))
                await self._quarantine.started.wait()
            visit = self._quarantine.channel and await self._quarantine.visit(request)
        return visit or Visit(fault="internal-error", detail="its worker process died")

    async def _visit_here(self, request: Request) -> Visit:
        self._local_load += 1
        try:
            visit = await self._local.visit(request)
            self._round_trip = min(self._round_trip, visit.seconds)
            return visit
        finally:
            self._local_load -= 1

    def _add_workers(self, number: int) -> None:
        for _ in range(number):
            self._workers.append(Worker())
            self._tasks.append(asyncio.create_task(self._workers[-1].run(self._setup)))


def _processes_at_first(setup: Setup) -> int:
    """Forks are made at once where they are sure to have work."""
    if not can_fork(setup):
        return 1
    files = sum(len(site.starts) for site in setup.on_disk)
    return min(cores(), _MOST_WORKERS, 1 + files // _FILES_FOR_A_FORK)
