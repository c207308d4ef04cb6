"""The one exception that is shown to users as a sentence instead of a traceback."""


class ReflectError(Exception):
    """The message names the cause and, where there is one, the fix."""
