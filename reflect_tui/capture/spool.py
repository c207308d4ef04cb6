"""The spool: `spool/<project>/<session>.jsonl`, one event a line."""

from __future__ import annotations

from reflect_tui.capture.home import store_path
from reflect_tui.capture.jsonl import append_lines, encode_lines
from reflect_tui.capture.project import project_key, safe_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from reflect_tui.capture.event import Record


def session_file_name(session: str) -> str:
    return safe_name(session, session) + ".jsonl"


def spool_path(project: str, session: str) -> str:
    return store_path("spool", project_key(project), session_file_name(session))


def append_events(events: Sequence[Record]) -> None:
    """The events belong to one session."""
    if events:
        append_lines(spool_path(events[0]["project"], events[0]["session"]), encode_lines(events))
