"""Locates `hooks/` and `queries/`, which a wheel carries inside the package and a checkout beside it."""

from pathlib import Path

PACKAGE = Path(__file__).parent


def asset(folder: str, name: str) -> Path:
    packaged = PACKAGE / "_data" / folder
    return (packaged if packaged.is_dir() else PACKAGE.parent / folder) / name
