"""The pool of workers. Each takes a job from the frontier, has it visited, and decides whether to try again."""

import asyncio
import time
from collections.abc import Callable

from checkweb.crawl.credentials import Credentials
from checkweb.crawl.frontier import Frontier, Job
from checkweb.crawl.loading import Loaded, load
from checkweb.crawl.retry import REFUSALS, Retry, next_try
from checkweb.crawl.scope import Scope
from checkweb.events import Emit, Requested
from checkweb.model.sites import Site
from checkweb.model.urls import origin_of
from checkweb.model.verdict import reason_for
from checkweb.model.visit import Headers, Method, Reading, Request, Visit, Visitor, crashed
from checkweb.options import Options
from checkweb.runtime.sockets import socket_budget
from checkweb.runtime.tasks import Tasks

_HEADS_TO_WASTE = 8  # on a host that lets them time out


OnVisit = Callable[[str, Method, Visit], None]


class Dispatcher:
    def __init__(self, scope: Scope, options: Options, visitor: Visitor, emit: Emit, on_visit: OnVisit) -> None:
        self._concurrency = min(options.concurrency, socket_budget())
        self.frontier = Frontier(scope, options, self._concurrency)
        self._scope, self._options, self._visitor = scope, options, visitor
        self._emit, self._on_visit = emit, on_visit
        self._credentials = Credentials(scope, options)

    def start(self, tasks: Tasks) -> None:
        for _ in range(self._concurrency):
            tasks.start(self._work())

    def submit(self, url: str, method: Method, reading: Reading) -> None:
        """Queue a URL. Its final visit goes to `on_visit`."""
        self.frontier.put(Job(url, method, reading, self.frontier.host_of(url)))

    async def fetch(self, url: str, method: Method, reading: Reading, headers: Headers = ()) -> Visit:
        """Have a URL visited ahead of the queue, under the same limits, and wait for its final visit."""
        job = Job(url, method, reading, self.frontier.host_of(url))
        job.headers, job.reply = headers, asyncio.get_running_loop().create_future()
        self.frontier.put(job)
        return await job.reply

    async def load(self, url: str, reading: Reading, root_of: Site | None = None) -> Loaded:
        """`fetch` a URL, and the hops of its redirects that the rules allow. A root may take its site along."""

        async def fetch(hop: str) -> Visit:
            withheld = hop != url and self._scope.withholds(hop)
            visit = Visit(fault=withheld) if withheld else await self.fetch(hop, "GET", reading)
            if root_of:
                self._scope.follow_root(root_of, visit)
            return visit

        return await load(url, fetch)

    async def _work(self) -> None:
        while True:
            job = await self.frontier.take()
            sent = time.monotonic()
            if given_up := job.host.pace.given_up:
                visit = Visit(fault=given_up)
            else:
                visit = await self._request(job)
            reason = reason_for(visit)
            if reason == "unavailable" and job.method == "HEAD" and visit.retry_after is None:
                reason = "server-error"  # some hosts say so to every HEAD; its GET will show whether this is about pace
            job.host.pace.finish(visit, reason, sent, time.monotonic())
            retry = None if given_up else self._learn(job, visit, reason)
            self.frontier.release(job)
            if retry:
                job.method = retry.method
                job.retries += retry.counts
                self.frontier.put_back(job, retry.wait)
            elif job.reply:
                if not job.reply.cancelled():
                    job.reply.set_result(visit)
            else:
                self._on_visit(job.url, job.method, visit)

    async def _request(self, job: Job) -> Visit:
        url = job.url
        if job.host.ignored_heads >= _HEADS_TO_WASTE:
            job.method = "GET"
        try:
            headers = job.headers + self._credentials.headers_for(url)
            public_only = self._scope.must_be_public(origin_of(url))
            visit = await self._visitor.visit(Request(url, job.method, job.reading, headers, public_only))
            if visit.cookies:
                self._credentials.keep_cookies(url, visit.cookies)
        except Exception as error:  # one URL must never end the run
            visit = crashed(error)
        self._emit(Requested(url, job.method, visit.status, visit.fault, visit.seconds, visit.frames))
        return visit

    def _learn(self, job: Job, visit: Visit, reason: str | None) -> Retry | None:
        """Tell the host's pace what became of a job, and return its next try if it gets one."""
        host, pace = job.host, job.host.pace
        if reason is None:
            pace.relented += job.was_refused
            return None
        refused = reason in REFUSALS
        job.was_refused |= refused
        retry = next_try(
            visit, reason, job.method, job.retries, self._options.max_retries, refused and pace.is_limiting
        )
        if reason == "timeout" and job.method == "HEAD":
            host.ignored_heads += 1
        elif retry is None or (reason == "timeout" and not host.own):
            pace.lost(job.url, reason, visit.retry_after)
        return retry
