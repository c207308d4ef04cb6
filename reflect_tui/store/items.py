"""The cached items of one feature: a first line with every item, then a line of evidence for each."""

import mmap
from collections.abc import Sequence
from hashlib import sha256
from itertools import accumulate
from pathlib import Path

import msgspec
from msgspec.structs import replace

from reflect_tui.capture.home import replace_file
from reflect_tui.store.cache import UNREADABLE
from reflect_tui.store.layout import cache_folder
from reflect_tui.store.records import Item, Pane, Sighting

PANE_OF_FEATURE: dict[str, Pane] = {
    "learnings": "learnings",
    "dissonance": "dissonance",
    "failures": "failures",
    "routines": "learnings",
    "upkeep": "upkeep",
}


class _Head(msgspec.Struct):
    items: list[Item]
    offsets: list[int]


def item_id(*parts: str) -> str:
    return sha256("\0".join(parts).encode("utf-8", "replace")).hexdigest()[:10]


def items_path(project: str, feature: str) -> Path:
    return cache_folder(project) / f"{feature}.items"


def save_items(project: str, feature: str, items: Sequence[Item]) -> None:
    evidence = [msgspec.json.encode(item.evidence) + b"\n" for item in items]
    head = _Head([replace(item, evidence=[]) for item in items], list(accumulate(map(len, evidence), initial=0)))
    replace_file(str(items_path(project, feature)), b"".join([msgspec.json.encode(head), b"\n", *evidence]))


class CachedItems:
    """A snapshot: the evidence, read on demand, still fits the items after a refresh has replaced the file."""

    def __init__(self, project: str, feature: str) -> None:
        self.items: list[Item] = []
        self._spans: dict[str, slice] = {}
        try:
            with items_path(project, feature).open("rb") as file:
                head = msgspec.json.decode(file.readline(), type=_Head)
                self._content, start = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), file.tell()
        except UNREADABLE:
            return
        self.items = head.items
        spans = zip(head.items, head.offsets, head.offsets[1:], strict=False)
        self._spans = {item.id: slice(start + first, start + last) for item, first, last in spans}

    def evidence(self, id: str) -> list[Sighting]:
        try:
            return msgspec.json.decode(self._content[self._spans[id]], type=list[Sighting]) if id in self._spans else []
        except UNREADABLE:
            return []
