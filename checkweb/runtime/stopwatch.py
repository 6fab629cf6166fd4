"""How busy this process has been."""

import time


class Stopwatch:
    """Counts from the moment it is made."""

    def __init__(self) -> None:
        self._started, self._cpu_before = time.monotonic(), time.process_time()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    @property
    def cpu_seconds(self) -> float:
        return time.process_time() - self._cpu_before

    def used_more_than(self, cores: float) -> bool:
        return self.cpu_seconds > cores * self.seconds
