"""What runs on each CPU of a cluster: the same visitor and browser as on one machine."""

import asyncio
from typing import TYPE_CHECKING

from checkweb.backends.local import LocalVisitor, Setup
from checkweb.model.visit import Request, Subrequest, Visit

if TYPE_CHECKING:
    from checkweb.backends.browser.chromium import Browser

Message = Visit | tuple[int, Subrequest]  # the rendered page, or a numbered request of its own


class _Conversation:
    def __init__(self, browser: "Browser", url: str, visit: Visit) -> None:
        self.messages: asyncio.Queue[Message] = asyncio.Queue()
        self.answers: list[asyncio.Future[Visit]] = []
        self._task = asyncio.create_task(self._render(browser, url, visit))

    async def _render(self, browser: "Browser", url: str, visit: Visit) -> None:
        self.messages.put_nowait((await browser.render(url, visit, self._ask))._replace(raw=None))

    def _ask(self, subrequest: Subrequest) -> asyncio.Future[Visit]:
        self.messages.put_nowait((len(self.answers), subrequest))
        self.answers.append(asyncio.get_running_loop().create_future())
        return self.answers[-1]


class Actor:
    """After a restart it starts over on its next call. A conversation from before then fails, and is repeated."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._visitor: LocalVisitor | None = None
        self._browser: Browser | None = None
        self._starting = asyncio.Lock()
        self._conversations: dict[int, _Conversation] = {}

    async def start(self) -> int:
        """Returns its number of tabs."""
        async with self._starting:
            self._visitor = self._visitor or LocalVisitor(self._setup)
            if self._setup.options.render and self._browser is None:
                from checkweb.backends.browser.chromium import Browser

                browser = Browser(self._setup)
                await browser.start()
                self._browser = browser
        return self._browser.tabs if self._browser else 0

    async def visit(self, request: Request) -> Visit:
        await self.start()
        assert self._visitor is not None
        return await self._visitor.visit(request)

    async def render(self, page: int, url: str, visit: Visit) -> Message:
        await self.start()
        assert self._browser is not None
        self._conversations[page] = _Conversation(self._browser, url, visit)
        return await self.next_message(page)

    async def next_message(self, page: int) -> Message:
        message = await self._conversations[page].messages.get()
        if isinstance(message, Visit):
            for unanswered in self._conversations.pop(page).answers:
                if not unanswered.done():
                    unanswered.set_result(Visit())
        return message

    async def serve(self, page: int, key: int, visit: Visit) -> None:
        if page in self._conversations:
            self._conversations[page].answers[key].set_result(visit)

    async def close(self) -> None:
        if self._browser:
            await self._browser.close()
