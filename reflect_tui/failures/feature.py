"""Failed tool calls, grouped by root cause."""

from collections import defaultdict
from collections.abc import Sequence

from reflect_tui.capture.signature import signature
from reflect_tui.failures.causes import advice, cause_of, title
from reflect_tui.store.feature import Context, Session
from reflect_tui.store.records import Item, Sighting


def observe(sessions: Sequence[Session], context: Context) -> list[Sighting]:
    return [
        Sighting(
            id=e.id,
            session=e.session,
            agent=e.agent,
            ts=e.ts,
            quote=e.text[:400],
            kind="failure",
            text=signature(e.name, e.target, e.text),
        )
        for session in sessions
        for e in session
        if e.type == "tool" and e.outcome == "failed"
    ]


def gather(sightings: Sequence[Sighting], context: Context) -> list[Item]:
    groups: dict[str, list[Sighting]] = defaultdict(list)
    for sighting in sightings:
        groups[sighting.text].append(sighting)
    return [_item(key, members) for key, members in groups.items()]


def _item(key: str, members: list[Sighting]) -> Item:
    noise = cause_of(key).nature == "noise"
    facts = {"signatures": [key], "fixes": [], "files": [], "commands": [], "noise": noise, "wasted": len(members)}
    return Item(
        kind="failure",
        text=advice(key),
        title=title(key),
        score=len(members) / (len(members) + 3),
        weak=noise or len(members) < 2,
        facts=facts,
        evidence=members,
    )
