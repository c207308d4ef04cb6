"""Locates `hooks/` and `queries/`, which a wheel carries inside the package and a checkout beside it."""

import os
import zlib
from pathlib import Path

PACKAGE = Path(__file__).parent


def asset(folder: str, name: str) -> Path:
    packaged = PACKAGE / "_data" / folder
    return (packaged if packaged.is_dir() else PACKAGE.parent / folder) / name


def code_stamp() -> int:
    """Differs once the package has been upgraded, edited or removed."""
    stamps = [
        (name, os.stat(os.path.join(folder, name)).st_mtime_ns)
        for folder, _, names in os.walk(PACKAGE)
        if not folder.endswith("__pycache__")
        for name in names
    ]
    return zlib.crc32(repr(sorted(stamps)).encode())
