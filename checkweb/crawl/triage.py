"""What becomes of each visit: it is final, it is tried again, or it waits for a check of its host's health."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from checkweb.crawl.frontier import Frontier, Host, Job
from checkweb.crawl.health.host import Ask, Doubt, OtherHealth, Steps, Wait
from checkweb.crawl.health.own_host import OwnHealth
from checkweb.crawl.retry import LONGEST_WAIT, REFUSALS, Retry, next_try, second_look
from checkweb.documents import is_page
from checkweb.errors import CheckError
from checkweb.model.verdict import reason_for
from checkweb.model.visit import Method, Visit
from checkweb.options import Options
from checkweb.runtime.tasks import Tasks

_LOOK_EVERY = 0.1  # seconds
_LEAST_DRAIN = 0.25  # seconds
_MOST_LOOKS = 3  # at a blank page that is never the same twice


class Triage:
    def __init__(
        self, frontier: Frontier, options: Options, tasks: Tasks, log_in: Callable[[], Awaitable[None]]
    ) -> None:
        self.on_visit: Callable[[str, Method, Visit], None] = lambda *_: None
        self.on_retraction: Callable[[str], None] = lambda _: None
        self.should_have_links: Callable[[str], bool] = lambda _: False
        self._frontier, self._options, self._tasks, self._log_in = frontier, options, tasks, log_in
        self._watched: set[Host] = set()

    def consider(self, job: Job, visit: Visit, reason: str | None, sent: float, now: float) -> None:
        host, health = job.host, job.host.health
        health.observe(job.url, visit, reason, sent, now)
        retry = self._next_try(job, visit, reason)
        if not isinstance(health, OwnHealth):
            self._go_on(job, visit, retry)
            if isinstance(health, OtherHealth) and health.is_check_due and not host.is_paused:
                untried = next((each for each in reversed(host.queue) if not each.load), job)
                self._start_check(host, health.check(untried.url))
            return
        if not retry and self._needs_a_second_look(job, visit, reason, health):
            self._go_on(job, visit, second_look(job.method))
            return
        symptom = None if retry and not retry.counts else health.symptom_of(job.url, visit, reason)
        # Nothing links a probe, a guessed sitemap or robots.txt, so it is no failure if they are missing.
        is_a_guess = job.reply is not None and (job.reading != "bytes" or job.url.endswith("/robots.txt"))
        if (symptom == "missing" and is_a_guess) or (visit.retry_after or 0) > LONGEST_WAIT:
            symptom = None
        health.count(symptom, job.symptom, reason, job.load, sent)
        job.symptom = symptom
        # A check makes the last try, so that a verdict rests on a request that was made alone.
        if symptom and (retry is None or health.is_troubled or not self._next_try(job, visit, reason, ahead=1)):
            doubt = job.doubt = job.doubt or Doubt(job, job.url, visit, symptom, now, is_urgent=bool(job.reply))
            doubt.visit, doubt.symptom, doubt.ripe_at = visit, symptom, now + (retry.wait if retry else 0)
            health.doubt(doubt)
        else:
            self._go_on(job, visit, retry)
        if health.has_doubts or health.believed:
            self._review(host, health)

    def finish(self, job: Job, visit: Visit) -> None:
        if job.reply is None:
            self.on_visit(job.url, job.method, visit)
        elif not job.reply.cancelled():
            job.reply.set_result(visit)

    def _needs_a_second_look(self, job: Job, visit: Visit, reason: str | None, health: OwnHealth[Job]) -> bool:
        """A blank page must be the same twice. So must a root that is missing, for which there is no control yet."""
        page = visit.document
        if job.reply or not (page or reason):
            return False
        if page is None:
            is_suspect = reason in ("not-found", "gone", "forbidden", "client-error") and not health.has_a_control
        else:
            is_suspect = is_page(page) and not page.links and (not visit.size or self.should_have_links(job.url))
        if not is_suspect:
            return False
        answer, earlier = (reason, page and page.fingerprint), job.looks
        job.looks = (*earlier, answer)
        return answer not in earlier and len(job.looks) < _MOST_LOOKS

    def _next_try(self, job: Job, visit: Visit, reason: str | None, ahead: int = 0) -> Retry | None:
        if reason is None:
            job.host.pace.relented += job.was_refused
            job.was_refused = False
            return None
        job.was_refused |= reason in REFUSALS
        only_the_pace = reason in REFUSALS and job.host.pace.is_limiting
        return next_try(visit, reason, job.method, job.retries + ahead, self._options.max_retries, only_the_pace)

    def _go_on(self, job: Job, visit: Visit, retry: Retry | None) -> None:
        if retry:
            job.method = retry.method
            job.retries += retry.counts
            # Behind the others, so that a few URLs that hang do not look like a host that does.
            self._frontier.put_back(job, retry.wait, goes_last=visit.fault == "timeout" and not job.host.own)
            return
        if reason := reason_for(visit):
            job.host.health.lost(visit, reason)
        self.finish(job, visit)

    def _review(self, host: Host, health: OwnHealth[Job]) -> None:
        self._carry_out_rulings(health)
        if host.is_paused:
            return
        is_idle, now = not (self._frontier.has_jobs(host) or host.pace.in_flight), time.monotonic()
        if health.is_check_due(is_idle, now):
            self._start_check(host, health.check(now))
        elif health.has_doubts and host not in self._watched:
            self._watched.add(host)
            self._tasks.start(self._review_later(host, health))

    async def _review_later(self, host: Host, health: OwnHealth[Job]) -> None:
        await asyncio.sleep(_LOOK_EVERY)
        self._watched.remove(host)
        self._review(host, health)

    def _carry_out_rulings(self, health: OwnHealth[Job]) -> None:
        while health.retracted:
            self.on_retraction(health.retracted.popleft())
        while health.to_retry:
            job = health.to_retry.popleft().job
            job.retries = 0
            self._frontier.put_back(job, 0)
        while health.believed:
            doubt = health.believed.popleft()
            self._go_on(doubt.job, doubt.visit, self._next_try(doubt.job, doubt.visit, reason_for(doubt.visit)))

    def _start_check(self, host: Host, steps: Steps[Job, None]) -> None:
        self._frontier.pause(host, True)
        self._tasks.start(self._check(host, steps))

    async def _check(self, host: Host, steps: Steps[Job, None]) -> None:
        health = host.health
        with suppress(StopIteration):
            step = next(steps)
            while True:
                visits = []
                if isinstance(step, Ask):
                    visits = await self._ask(host, step)
                elif isinstance(step, Wait):
                    await asyncio.gather(asyncio.sleep(step.seconds), self._drain(host))
                else:
                    with suppress(CheckError):  # the control will show it
                        await self._log_in()
                step = steps.send(visits)
                if isinstance(health, OwnHealth):
                    self._carry_out_rulings(health)
        self._frontier.pause(host, False)
        if isinstance(health, OwnHealth):
            self._review(host, health)

    async def _drain(self, host: Host) -> None:
        """Let the requests under way end, but do not wait for one that hangs."""
        deadline = time.monotonic() + max(_LEAST_DRAIN, 2 * host.pace.slowest)
        while host.pace.in_flight and time.monotonic() < deadline:
            await asyncio.sleep(0.002)

    async def _ask(self, host: Host, ask: Ask[Job]) -> list[Visit]:
        jobs = [doubt.job.again() for doubt in ask.doubts]
        if ask.control:
            jobs.append(Job(ask.control, "GET", "links" if host.own else "nothing", host))
        return await asyncio.gather(*(self._frontier.request(job, despite_pause=True) for job in jobs))
