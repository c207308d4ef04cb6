"""A summary of each session, so that nothing has to read a year of events to count them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from reflect_tui.store.cache import read_cache
from reflect_tui.store.layout import cache_folder
from reflect_tui.store.records import Event


class SessionSummary(Struct, omit_defaults=True, gc=False):
    session: str
    agent: str
    started: float
    ended: float
    prompts: int = 0
    replies: int = 0
    tool_calls: int = 0
    failures: int = 0
    rejections: int = 0
    interrupts: int = 0


def summarise(events: Sequence[Event]) -> SessionSummary | None:
    """None where no agent was at work, as in the file that `reflect remember` writes."""
    types, outcomes = Counter(event.type for event in events), Counter(event.outcome for event in events)
    if not (types["prompt"] or types["tool"] or types["reply"]):
        return None
    first, last = events[0], events[-1]
    counts = types["prompt"], types["reply"], types["tool"], outcomes["failed"], outcomes["rejected"]
    return SessionSummary(first.session, first.agent, first.ts, last.ts, *counts, types["interrupt"])


def summaries_path(project: str) -> Path:
    return cache_folder(project) / "sessions.json"


def load_summaries(project: str) -> list[SessionSummary]:
    """As of the last refresh, newest first."""
    return read_cache(summaries_path(project), list[SessionSummary]) or []
