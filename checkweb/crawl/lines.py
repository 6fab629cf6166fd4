"""In which order the hosts that are ready for a request get a worker."""

import heapq
from itertools import count
from typing import Generic, TypeVar

Host = TypeVar("Host")


class Line(Generic[Host]):
    """The highest rank goes first, and equals take turns."""

    def __init__(self) -> None:
        self._heap: list[tuple[float, int, Host]] = []
        self._tickets: dict[Host, int] = {}  # a host's other entries are void
        self._numbers = count()

    def __len__(self) -> int:
        return len(self._tickets)

    def __contains__(self, host: Host) -> bool:
        return host in self._tickets

    def join(self, host: Host, rank: float = 0) -> None:
        """A host that stands in it already gets a new place."""
        ticket = self._tickets[host] = next(self._numbers)
        heapq.heappush(self._heap, (-rank, ticket, host))

    def take(self) -> Host:
        while True:
            _, ticket, host = heapq.heappop(self._heap)
            if self._tickets.get(host) == ticket:
                del self._tickets[host]
                return host
