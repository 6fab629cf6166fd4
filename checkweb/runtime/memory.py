"""Whether this process is about to run out of memory, while there is still enough to write a report."""

import math
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

_NEARLY = 0.85
_CONTAINER_LIMITS = "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"


def is_nearly_full() -> bool:
    """Linux kills a process that passes its limit, so there is no error to wait for. Other systems swap."""
    if sys.platform != "linux":
        return False
    import resource

    with suppress(OSError):
        page = os.sysconf("SC_PAGE_SIZE")
        mapped, resident = (int(pages) * page for pages in Path("/proc/self/statm").read_text().split()[:2])
        most_mapped = resource.getrlimit(resource.RLIMIT_AS)[0]
        return resident > _NEARLY * _most_resident() or 0 < _NEARLY * most_mapped < mapped
    return False


@cache
def _most_resident() -> float:
    limit: float = math.inf
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # no such file, or "max"
            limit = min(limit, int(Path(path).read_text()))
    return min(limit, os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
