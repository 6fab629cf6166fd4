"""Regular expressions that are compiled when they are first used.

A run uses few of the hundreds that the modules define, and compiling all of them would be a tenth of its start-up.
"""

import re
from functools import cached_property
from typing import Any, AnyStr, cast


def regex(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Like `re.compile`, for a module's constants. Use the result's own methods: `re.search` would refuse it."""
    return cast(re.Pattern[AnyStr], _Deferred(source, flags))


class _Deferred:
    def __init__(self, source: str | bytes, flags: int) -> None:
        self._source, self._flags = source, flags

    @cached_property
    def _compiled(self) -> re.Pattern[Any]:
        return re.compile(self._source, self._flags)

    def __getattr__(self, name: str) -> Any:
        value = self.__dict__[name] = getattr(self._compiled, name)
        return value
