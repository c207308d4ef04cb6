"""The calls that guards have caught."""

from collections import defaultdict
from typing import NamedTuple

from reflect_tui.store.layout import session_files
from reflect_tui.store.sql import query


class Hit(NamedTuple):
    ts: float
    mode: str
    target: str


def guard_hits(project: str) -> dict[str, list[Hit]]:
    """By rule id, newest first."""
    hits = defaultdict(list)
    for row in query("guard_hits", session_files(project)):
        hits[row["rule"]].append(Hit(row["ts"], row["mode"], row["target"]))
    return dict(hits)
