"""Cache files. One that is missing or damaged reads as absent, and the next refresh writes it again."""

from pathlib import Path
from typing import TypeVar

import msgspec

from reflect_tui.capture.home import replace_file

T = TypeVar("T")
UNREADABLE = (OSError, ValueError, msgspec.DecodeError)


def read_cache(path: Path, shape: type[T]) -> T | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except UNREADABLE:
        return None


def write_cache(path: Path, value: object) -> None:
    replace_file(str(path), msgspec.json.encode(value))
