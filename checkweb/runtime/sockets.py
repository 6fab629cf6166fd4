"""How many sockets the limit on open files leaves room for."""

import sys

_FILES_FOR_OTHER_USES = 32


def socket_budget() -> int:
    """The most requests in flight, and also the most connections kept for later."""
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return sys.maxsize if limit == resource.RLIM_INFINITY else max(1, (limit - _FILES_FOR_OTHER_USES) // 2)
