"""Looking up host names with the system's resolver, so that hosts files and VPNs count."""

import asyncio
import socket

from checkweb.model.addresses import is_private, literal_addresses
from checkweb.runtime.threads import in_thread

_NO_SUCH_NAME = {socket.EAI_NONAME, getattr(socket, "EAI_NODATA", socket.EAI_NONAME)}
_ALWAYS_EXISTS = "a.root-servers.net"


class NoRoute(Exception):
    """A host cannot be reached at all. The arguments are a reason from the verdict table, and perhaps a detail."""


class Resolver:
    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._found_public_name = False
        self._canary: asyncio.Future[bool] | None = None

    async def addresses(self, host: str) -> list[str]:
        if literal := literal_addresses(host):
            return literal
        try:
            return await self._look_up(host)
        except UnicodeError:  # such as a..b
            raise NoRoute("no-such-host") from None
        except OSError as error:
            if not await self._is_online():
                raise NoRoute("no-network") from None
            raise NoRoute("no-such-host" if error.errno in _NO_SUCH_NAME else "dns-failure") from None

    async def _look_up(self, host: str) -> list[str]:
        async with asyncio.timeout(self._timeout):
            found = await in_thread(lambda: socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))
        addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
        self._found_public_name |= not all(map(is_private, addresses))
        return addresses

    async def _is_online(self) -> bool:
        """Without a network, many resolvers say of every name that it does not exist."""
        if self._found_public_name:
            return True
        self._canary = self._canary or asyncio.ensure_future(self._resolves(_ALWAYS_EXISTS))
        return await asyncio.shield(self._canary)

    async def _resolves(self, host: str) -> bool:
        try:
            return bool(await self._look_up(host))
        except OSError:
            return False
