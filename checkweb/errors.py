"""The one exception that callers need to know."""


class CheckError(Exception):
    """The check could not run. The message is a plain sentence that says why."""
