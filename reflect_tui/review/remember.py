"""Queues a learning at once, as typed."""

from reflect_tui.capture.config import is_excluded, load_config
from reflect_tui.capture.event import Recorder
from reflect_tui.capture.spool import append_events
from reflect_tui.display import one_line
from reflect_tui.errors import ReflectError
from reflect_tui.rules.editing import as_rule
from reflect_tui.store.remembered import SESSION, remembered_id


def remember(project: str, text: str) -> str:
    """Returns the item's id."""
    as_rule(text)  # what could not be approved is refused now
    if is_excluded(load_config(), project):
        raise ReflectError(f"{project} is listed in capture.exclude, so nothing is kept for it.")
    event = Recorder("", SESSION, project, "cli").event("remember", text=one_line(text))
    append_events([event])
    return remembered_id(project, event["text"])
