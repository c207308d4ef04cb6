"""What `forget` removed, kept as hashes so that a rescan does not bring it back."""

import time
from hashlib import sha256
from typing import Any

from reflect_tui.capture.event import FORMAT_VERSION
from reflect_tui.capture.home import store_path
from reflect_tui.capture.jsonl import append_lines, encode_lines, read_lines


def _path() -> str:
    return store_path("tombstones.jsonl")


def _digest(*parts: str) -> str:
    return sha256("\0".join(parts).encode("utf-8", "replace")).hexdigest()[:24]


def session_mark(session: str) -> str:
    return _digest("session", session)


def project_mark(project: str) -> str:
    return _digest("project", project)


def content_mark(event: dict[str, Any]) -> str:
    """The same for a hook's record of an event and the transcript's, whose ids can differ."""
    return _digest("content", event["id"] if event["type"] == "tool" else event.get("text", ""))


def bury(marks: set[str]) -> None:
    lines = [{"v": FORMAT_VERSION, "ts": time.time(), "mark": mark} for mark in sorted(marks)]
    append_lines(_path(), encode_lines(lines), durable=True)


class Tombstones:
    def __init__(self, retention_days: int) -> None:
        self._buried = {line["mark"]: line["ts"] for line in read_lines(_path()) if "mark" in line and "ts" in line}
        self._oldest = time.time() - retention_days * 86400 if retention_days else 0.0

    def cover(self, event: dict[str, Any]) -> bool:
        """Forgetting covers the past only: what happens afterwards is recorded again."""
        if event["ts"] < self._oldest:
            return True
        if not self._buried:
            return False
        marks = (session_mark(event["session"]), project_mark(event["project"]), content_mark(event))
        return any(event["ts"] <= self._buried.get(mark, 0.0) for mark in marks)
