"""Learnings: the lasting rules in what a user says to their agent."""

import re
from collections.abc import Sequence

from reflect_tui.learnings.sentences import sentences
from reflect_tui.store.feature import Context, Session
from reflect_tui.store.records import Item, Sighting

_CUE = re.compile(r"\b(?:always|never|remember:|from now on|don't use|use \S+ (?:not|instead of))", re.I)


def observe(sessions: Sequence[Session], context: Context) -> list[Sighting]:
    found = []
    for event in (event for session in sessions for event in session):
        if event.type == "remember":
            spans = {event.id: (0, len(event.text))}
        elif event.type in ("prompt", "skill") or event.outcome == "rejected":
            spans = {
                f"{event.id}#{start}": (start, end)
                for start, end in sentences(event.text)
                if _CUE.search(event.text[start:end].replace(",", ""))
            }
        else:
            continue
        found += [
            Sighting(
                id=name,
                session=event.session,
                agent=event.agent,
                ts=event.ts,
                quote=event.text,
                span=(start, end),
                kind="preference",
                text=event.text[start:end],
                score=1.0 if event.type == "remember" else 0.6,
            )
            for name, (start, end) in spans.items()
        ]
    return found


def gather(sightings: Sequence[Sighting], context: Context) -> list[Item]:
    groups: dict[str, list[Sighting]] = {}
    for sighting in sightings:
        groups.setdefault(sighting.text.casefold(), []).append(sighting)
    return [Item(kind=g[0].kind, text=g[0].text, score=g[0].score, evidence=g) for g in groups.values()]
