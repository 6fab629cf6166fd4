"""The pool of workers. Each takes a job from the frontier, has it visited, and hands the visit to the triage."""

import time

from checkweb.crawl.credentials import Credentials
from checkweb.crawl.frontier import Frontier, Job
from checkweb.crawl.loading import Loaded, load
from checkweb.crawl.pacing import slots_for
from checkweb.crawl.scope import Scope
from checkweb.crawl.triage import Triage
from checkweb.events import Emit, Requested
from checkweb.model.actions import without_tokens
from checkweb.model.sites import Site
from checkweb.model.urls import origin_of
from checkweb.model.verdict import reason_for
from checkweb.model.visit import Headers, Method, Reading, Request, Visit, Visitor, crashed
from checkweb.options import Options
from checkweb.runtime.sockets import socket_budget
from checkweb.runtime.tasks import Tasks

_HEADS_TO_WASTE = 8  # on a host that lets them time out


class Dispatcher:
    def __init__(self, scope: Scope, options: Options, visitor: Visitor, emit: Emit | None, tasks: Tasks) -> None:
        """`emit` is told of each request, if anybody wants to know."""
        self._scope, self._options, self._visitor, self._emit = scope, options, visitor, emit
        self._tasks = tasks
        self._credentials = Credentials(scope, options)
        self.frontier = Frontier(scope, options, slots_for(options.concurrency, socket_budget()), self._add_worker)
        self.triage = Triage(self.frontier, options, tasks, self.log_in)

    def submit(self, url: str, method: Method, reading: Reading) -> None:
        """Queue a URL. Its final visit goes to the triage's `on_visit`."""
        self.frontier.put(Job(url, method, reading, self.frontier.host_of(url)))

    async def fetch(self, url: str, method: Method, reading: Reading, headers: Headers = ()) -> Visit:
        """Have a URL visited ahead of the queue, under the same limits, and wait for its final visit."""
        return await self.frontier.request(Job(url, method, reading, self.frontier.host_of(url), headers))

    async def load(self, url: str, reading: Reading, root_of: Site | None = None, is_counted: bool = False) -> Loaded:
        """`fetch` a URL, and the hops of its redirects that the rules allow. A root may take its site along.

        `is_counted` says that they count against --max-urls.
        """

        async def fetch(hop: str) -> Visit:
            withheld = hop != url and self._scope.withholds(hop)
            if is_counted and not (withheld or self._scope.has_room_for(hop)):
                withheld = "max-urls"
            visit = Visit(fault=withheld) if withheld else await self.fetch(hop, "GET", reading)
            if root_of:
                self._scope.follow_root(root_of, visit)
            return visit

        return await load(url, fetch)

    async def log_in(self) -> None:
        """Raises CheckError."""
        if self._options.login:
            from checkweb.crawl.login import log_in

            await log_in(self._options, self._send_once)

    async def _send_once(self, url: str, headers: Headers, body: bytes | None) -> Visit:
        job = Job(url, "GET" if body is None else "POST", "bytes", self.frontier.host_of(url), headers, body)
        return await self.frontier.request(job, despite_pause=True)

    def _add_worker(self, first_job: Job) -> None:
        self._tasks.start(self._work(first_job))

    async def _work(self, job: Job) -> None:
        while True:
            pace, sent = job.host.pace, time.monotonic()
            was_given_up = pace.given_up
            visit = Visit(fault=was_given_up) if was_given_up else await self._request(job)
            reason, now = reason_for(visit), time.monotonic()
            if job.method == "HEAD" and reason:
                job.host.ignored_heads += reason == "timeout"
                if reason == "unavailable" and visit.retry_after is None:
                    reason = "server-error"  # some hosts say so to every HEAD; its GET will show if this is about pace
            pace.finish(visit, reason, sent, now)
            self.frontier.release(job)
            if was_given_up or job.despite_pause:
                self.triage.finish(job, visit)
            else:
                self.triage.consider(job, visit, reason, sent, now)
            job = await self.frontier.take()

    async def _request(self, job: Job) -> Visit:
        url = job.url
        if job.method == "HEAD" and job.host.ignored_heads >= _HEADS_TO_WASTE:
            job.method = "GET"
        try:
            origin = origin_of(url)
            headers, public_only = job.headers + self._credentials.headers_for(url), self._scope.must_be_public(origin)
            if job.host.own and job.body is None:  # some keep their images from other sites; no other host is told
                referer = (("Referer", origin + "/"),)
                headers = tuple(dict(referer + headers).items()) if headers else referer
            visit = await self._visitor.visit(Request(url, job.method, job.reading, headers, public_only, job.body))
            if visit.cookies:
                self._credentials.keep_cookies(url, visit.cookies)
        except Exception as error:  # one URL must never end the run
            visit = crashed(error)
        if self._emit:
            shown = without_tokens(url)
            self._emit(Requested(shown, job.method, visit.status, visit.fault, visit.seconds, visit.frames))
        if self._options.host and (visit.status or 0) >= 300 and visit.status in self._scope.settings_for(url).accept:
            return Visit(200, seconds=visit.seconds, exposure=visit.exposure)
        return visit
