"""Which projects and sessions the spool holds."""

import os
import re
from pathlib import Path

from reflect_tui.capture.home import store_path
from reflect_tui.capture.jsonl import read_lines
from reflect_tui.capture.project import project_key, project_root
from reflect_tui.errors import ReflectError

_TIME = re.compile(rb'"ts":(\d+)')
_TAIL_BYTES = 2**13


def _entries(folder: str) -> list[str]:
    try:
        return sorted(entry.path for entry in os.scandir(folder) if not entry.name.startswith("."))
    except (FileNotFoundError, NotADirectoryError):
        return []


def _files_in(folder: str) -> list[str]:
    return [path for path in _entries(folder) if path.endswith(".jsonl")]


def session_files(project: str | None = None) -> list[str]:
    """One project's spool files or, with None, everyone's."""
    folders = [store_path("spool", project_key(project))] if project else _entries(store_path("spool"))
    return [path for folder in folders for path in _files_in(folder)]


def known_projects() -> list[str]:
    roots = []
    for folder in _entries(store_path("spool")):
        events = (event for path in _files_in(folder) for event in read_lines(path))
        if root := next((event["project"] for event in events if isinstance(event.get("project"), str)), None):
            roots.append(root)
    return roots


def find_project(path: str | Path | None = None) -> str:
    """That of a folder, by default the current one. A folder that is gone has to have history."""
    folder = os.path.expanduser(path or os.getcwd())
    if os.path.isdir(folder):
        return project_root(folder)
    known = known_projects()
    if (root := project_root(folder, known)) not in known:
        raise ReflectError(f"{path} is neither a folder nor a project with history.")
    return root


def last_event_time(path: str) -> float:
    """Roughly, from a spool file's end. Its modification time says only when it was imported."""
    try:
        with open(path, "rb") as file:
            file.seek(max(0, os.path.getsize(path) - _TAIL_BYTES))
            return max(map(float, _TIME.findall(file.read())), default=0.0)
    except FileNotFoundError:
        return 0.0


def cache_folder(project: str) -> Path:
    return Path(store_path("cache", "projects", project_key(project)))
