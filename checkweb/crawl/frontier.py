"""The URLs that wait to be requested: a queue for each host.

A worker is handed a job only when that job's host is ready for it. So no worker sleeps out a back-off, and a
slow host holds up nobody else. Of other people's hosts, the one that will take longest goes first.
"""

import asyncio
import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from checkweb.crawl.health.host import Doubt, Health, OtherHealth
from checkweb.crawl.health.own_host import OwnHealth
from checkweb.crawl.health.symptoms import Symptom
from checkweb.crawl.lines import Line
from checkweb.crawl.pacing import Pace, Slots
from checkweb.crawl.scope import Scope
from checkweb.model.urls import origin_of
from checkweb.model.visit import Headers, Method, Reading, Visit
from checkweb.options import Options


@dataclass(slots=True, eq=False)
class Job:
    url: str
    method: Method
    reading: Reading
    host: "Host"
    headers: Headers = ()
    body: bytes | None = None
    reply: asyncio.Future[Visit] | None = None  # set if somebody waits for this very job
    despite_pause: bool = False  # it is part of a check or a login, and its first visit is final
    retries: int = 0
    was_refused: bool = False
    load: int = 0  # its host's requests in flight as it started, itself included
    symptom: Symptom | None = None  # of its last try
    looks: tuple[object, ...] = ()  # its answers that were each to be confirmed by a second look
    doubt: "Doubt[Job] | None" = None

    def again(self) -> "Job":
        self.retries += 1
        return Job(self.url, self.method, self.reading, self.host, self.headers)


class Host:
    def __init__(self, name: str, health: Health[Job], own: bool) -> None:
        self.name, self.health, self.pace, self.own = name, health, health.pace, own
        self.checks: deque[Job] = deque()  # all that it is asked while it is paused
        self.urgent: deque[Job] = deque()  # second tries, and jobs that somebody waits for
        self.queue: deque[Job] = deque()
        self.is_paused = False
        self.is_scheduled = False  # it stands in a line, or a timer will put it there
        self.ignored_heads = 0  # HEADs that timed out

    @property
    def seconds_left(self) -> float:
        return self.pace.seconds_for(len(self.queue) + len(self.urgent) + len(self.checks))


class Frontier:
    def __init__(self, scope: Scope, options: Options, slots: Slots, add_worker: Callable[[Job], None]) -> None:
        """`add_worker` is called with a job for which a slot is free, but no worker."""
        self._scope, self._options, self._slots, self._add_worker = scope, options, slots, add_worker
        self._loop = asyncio.get_running_loop()
        self.own_hosts: list[Host] = []
        self._hosts: dict[str, Host] = {}
        self._disk = Host("", Health(Pace(slots.own, None)), own=True)
        self._own_line: Line[Host] = Line()
        self._other_line: Line[Host] = Line()
        self._idle_workers: deque[asyncio.Future[Job]] = deque()
        self.in_flight = self._other_in_flight = 0
        self._own_jobs = 0  # waiting or in flight
        self._holding = False

    def host_of(self, url: str) -> Host:
        origin, options = origin_of(url), self._options
        if self._scope.is_on_disk(url):
            return self._disk
        own = self._scope.is_own(origin)
        name = origin if own else origin.partition("//")[2]  # another host's http and https share its limits
        if name not in self._hosts:
            settings = self._scope.settings_for(url)
            ceiling = settings.concurrency or (self._slots.own if own else options.host_concurrency)
            pace = Pace(ceiling, settings.rate or options.rate)
            health: Health[Job] = OtherHealth(pace)
            if own:
                health = OwnHealth(pace, options.outage_wait, self._scope.has_credentials, bool(options.login))
                self.own_hosts.append(Host(name, health, own))
            self._hosts[name] = self.own_hosts[-1] if own else Host(name, health, own)
        return self._hosts[name]

    def request(self, job: Job, despite_pause: bool = False) -> asyncio.Future[Visit]:
        """Put a job ahead of the queue, for somebody who waits for its final visit."""
        job.reply, job.despite_pause = self._loop.create_future(), despite_pause
        self.put(job)
        return job.reply

    def put(self, job: Job) -> None:
        (job.host.checks if job.despite_pause else job.host.urgent if job.reply else job.host.queue).append(job)
        self._own_jobs += job.host.own
        if len(job.host.queue).bit_count() == 1:  # its work has doubled
            self._rank_again(job.host)
        if self._schedule(job.host) and self.in_flight < self._slots.in_all:
            self._loop.call_soon(self._hand_out)  # once all of a page's links are in, to share the workers fairly

    def put_back(self, job: Job, wait: float, goes_last: bool = False) -> None:
        def requeue() -> None:
            job.host.queue.append(job) if goes_last else job.host.urgent.appendleft(job)
            self._wake(job.host)

        self._own_jobs += job.host.own
        if wait:
            self._loop.call_later(wait, requeue)
        else:
            requeue()

    def pause(self, host: Host, is_paused: bool) -> None:
        host.is_paused = is_paused
        self._wake(host)

    def has_jobs(self, host: Host) -> bool:
        return bool(self._jobs_of(host))

    def hold(self, holding: bool) -> None:
        """Keep the sites' further pages back, or let them go again."""
        if holding != self._holding:
            self._holding = holding
            for host in (self._disk, *self._hosts.values()):
                self._wake(host)

    async def take(self) -> Job:
        if job := self._next_job():
            self._hand_out()
            return job
        waiter: asyncio.Future[Job] = self._loop.create_future()
        self._idle_workers.append(waiter)
        return await waiter

    def release(self, job: Job) -> None:
        self.in_flight -= 1
        self._own_jobs -= job.host.own
        self._other_in_flight -= not job.host.own
        self._rank_again(job.host)
        self._schedule(job.host)

    def _rank_again(self, host: Host) -> None:
        if host in self._other_line:
            self._other_line.join(host, host.seconds_left)

    def _wake(self, host: Host) -> None:
        if self._schedule(host):
            self._hand_out()

    def _ring(self, host: Host) -> None:
        host.is_scheduled = False
        self._wake(host)

    def _schedule(self, host: Host) -> bool:
        """Put a host in its line if it is ready, or set a timer for when it will be."""
        if host.is_scheduled or not self._jobs_of(host):
            return False
        wait = host.pace.wait(time.monotonic())
        if wait < math.inf:  # otherwise its window is full, and the next release looks again
            host.is_scheduled = True
            if wait:
                # Timers count whole milliseconds, which is a tenth of the time at 100 requests a second. So this
                # one rings early, and the rest is waited out in turns of the loop.
                self._loop.call_later(max(0.0, wait - 0.001), self._ring, host)
            elif host.own:
                self._own_line.join(host)
            else:
                self._other_line.join(host, host.seconds_left)
        return not wait

    def _jobs_of(self, host: Host) -> deque[Job]:
        if host.is_paused or host.checks:
            return host.checks
        return host.urgent if host.urgent or (self._holding and host.own) else host.queue

    def _hand_out(self) -> None:
        idle = self._idle_workers
        while not (idle and idle[0].done()) and (job := self._next_job()):  # a worker is cancelled as the crawl ends
            if idle:
                idle.popleft().set_result(job)
            else:
                self._add_worker(job)

    def _next_job(self) -> Job | None:
        while line := self._line_to_serve():
            host, now = line.take(), time.monotonic()
            host.is_scheduled = False
            jobs = self._jobs_of(host)
            job = jobs.popleft() if jobs and not host.pace.wait(now) else None  # it may have refused meanwhile
            if job:
                host.pace.start(now)
                job.load = host.pace.in_flight
                self.in_flight += 1
                self._other_in_flight += not host.own
            self._schedule(host)
            if job:
                return job
        return None

    def _line_to_serve(self) -> Line[Host] | None:
        """Other hosts go first, but while the site itself has work they leave some slots to it."""
        if self.in_flight >= self._slots.in_all:
            return None
        if self._other_line and not (self._own_jobs and self._other_in_flight >= self._slots.beside_own):
            return self._other_line
        return self._own_line if self.in_flight - self._other_in_flight < self._slots.own else None
