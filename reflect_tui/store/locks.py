"""Locks between processes. The system drops them with their holder, so none goes stale."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from reflect_tui.capture.home import open_private, store_path


@contextmanager
def locked(name: str, wait: bool = True) -> Iterator[None]:
    """Raises BlockingIOError if the lock is taken and `wait` is off."""
    with open(store_path(f"{name}.lock"), "ab", buffering=0, opener=open_private) as file:
        fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield


def is_locked(name: str) -> bool:
    """Creates nothing."""
    try:
        with open(store_path(f"{name}.lock"), "rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except OSError:
        pass
    return False
