"""Errors that are meant to be read by a user."""


class KitError(Exception):
    """The job cannot be done. The message is one line that names the cause and the fix."""


class UnreadableError(KitError):
    """A submission holds nothing that can be graded. It is reported, and is never a zero."""
