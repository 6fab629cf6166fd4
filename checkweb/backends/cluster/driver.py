"""Visits made by Ray actors. Ray places, restarts and retries them; the one engine still decides everything."""

import asyncio
import logging
import os
import tempfile
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from itertools import count
from typing import Any

from checkweb.backends.cluster.actor import Actor
from checkweb.backends.local import LocalVisitor, Setup
from checkweb.errors import CheckError
from checkweb.model.visit import Request, Serve, Subrequest, Visit

_TRIES = 4  # a page that kills every actor that touches it must not hold up the crawl
_LONGEST_TMPDIR = 20
_START_SECONDS = 90
_LOST = Visit(fault="internal-error", detail="the cluster lost this visit")


@asynccontextmanager
async def open_cluster(address: str, setup: Setup) -> AsyncIterator["Cluster"]:
    with ExitStack() as stack:
        os.environ["RAY_DISABLE_FAILURE_SIGNAL_HANDLER"] = "1"  # or SIGTERM would cost the report
        settings: dict[str, Any] = {"log_to_driver": False, "logging_level": logging.CRITICAL}
        if address == "local":  # Ray reads these as it is imported
            os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_AUTH_MODE="token")
            os.environ.setdefault("RAY_AUTH_TOKEN", os.urandom(32).hex())
            # Ray puts sockets deep inside, and a socket's path may have only about 100 bytes.
            parent = "/tmp" if len(tempfile.gettempdir()) > _LONGEST_TMPDIR and os.path.isdir("/tmp") else None
            folder = stack.enter_context(
                tempfile.TemporaryDirectory(prefix="ray", dir=parent, ignore_cleanup_errors=True)
            )
            settings |= {"include_dashboard": False, "_temp_dir": folder, "_node_ip_address": "127.0.0.1"}
        import ray

        cluster = Cluster(setup)
        try:
            async with asyncio.timeout(_START_SECONDS):
                if not ray.is_initialized():
                    await _reach(address)
                    thread = ThreadPoolExecutor(1)  # a local Ray lives only as long as the thread that started it
                    stack.callback(thread.shutdown, wait=False)
                    await asyncio.wrap_future(thread.submit(ray.init, address, **settings))
                    stack.callback(ray.shutdown)
                await cluster.start()
        except Exception as error:
            await cluster.close()
            cause = str(getattr(error, "cause", error)).strip().rpartition("\n")[2] or "it gave no answer or no CPU"
            raise CheckError(f"Cannot use the Ray cluster at {address}: {cause}") from None
        try:
            yield cluster
        finally:
            await cluster.close()


async def _reach(address: str) -> None:
    """Ray would go on trying a wrong address for many minutes."""
    host, _, port = address.rpartition("//")[2].rpartition(":")
    if port.isdecimal() and host:
        (await asyncio.open_connection(host.strip("[]"), int(port)))[1].close()


class Cluster:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._local = LocalVisitor(setup) if setup.on_disk else None  # the files are on this machine alone
        self._starting: list[asyncio.Future[None]] = []
        self._load: Counter[Any] = Counter()  # of the actors that are ready
        self._numbers = count()
        self.tabs = 0

    async def start(self) -> None:
        """Start an actor for each CPU, and return when one is ready. On a shared cluster, some may never be."""
        import ray

        remote: Any = ray.remote(Actor)
        remote = remote.options(
            num_cpus=1, max_restarts=-1, max_task_retries=_TRIES, max_concurrency=10_000, scheduling_strategy="SPREAD"
        )
        cpus = int(ray.cluster_resources().get("CPU", 1))
        actors = [remote.remote(self._setup._replace(on_disk=())) for _ in range(max(cpus, 1))]
        self._starting = [asyncio.ensure_future(self._enlist(actor)) for actor in actors]
        await next(asyncio.as_completed(self._starting))

    async def close(self) -> None:
        for starting in self._starting:
            starting.cancel()
        await asyncio.gather(*self._starting, return_exceptions=True)
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*(a.close.remote() for a in self._load), return_exceptions=True), 3)
        self._load.clear()  # Ray ends an actor that nobody holds

    async def visit(self, request: Request) -> Visit:
        from ray.exceptions import RayError

        if self._local and any(site.is_on_disk(request.url) for site in self._setup.on_disk):
            return await self._local.visit(request)
        with suppress(RayError), self._least_busy() as actor:
            visit: Visit = await actor.visit.remote(request)
            return visit
        return _LOST

    async def render(self, url: str, visit: Visit, serve: Serve) -> Visit:
        from ray.exceptions import RayError

        for _ in range(_TRIES):
            with suppress(RayError), self._least_busy() as actor:
                return await self._converse(actor, url, visit, serve)
        return visit._replace(fault="render-failed", detail=_LOST.detail)

    async def _converse(self, actor: Any, url: str, visit: Visit, serve: Serve) -> Visit:
        """An actor cannot call the engine, so the engine keeps asking what the page needs next."""

        async def answer(key: int, subrequest: Subrequest) -> None:
            actor.serve.remote(page, key, await serve(subrequest))

        page, answers = next(self._numbers), []
        message = await actor.render.remote(page, url, visit)
        try:
            while not isinstance(message, Visit):
                answers.append(asyncio.ensure_future(answer(*message)))
                message = await actor.next_message.remote(page)
        finally:
            for unneeded in answers:
                unneeded.cancel()
        return message

    async def _enlist(self, actor: Any) -> None:
        self.tabs += await actor.start.remote()
        self._load[actor] = 0

    @contextmanager
    def _least_busy(self) -> Iterator[Any]:
        actor = min(self._load, key=self._load.__getitem__)
        self._load[actor] += 1
        try:
            yield actor
        finally:
            self._load[actor] -= 1
