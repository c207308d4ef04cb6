"""Edits JSON in place. What is not edited keeps its bytes, and `remove` is the exact inverse of `append`."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, NoReturn

Place = tuple[str | int, ...]  # keys and indexes, from the root

_SPACE = re.compile(r"[\ufeff \t\r\n]*")
_INDENT = re.compile(r"\n([ \t]+)\S")


class Span(NamedTuple):
    key: str | int
    start: int  # of the key, where there is one
    value: int
    end: int


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


_decoder = json.JSONDecoder(parse_constant=_refuse_constant)


class JsonText:
    def __init__(self, text: str) -> None:
        """Raises ValueError unless `text` is JSON."""
        _decoder.decode(text.removeprefix("\ufeff"))
        self.text = text
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._indent = found[1] if (found := _INDENT.search(text)) else "  "

    def get(self, place: Place) -> Any:
        """None where there is no such place."""
        try:
            return json.loads(self.source(place))
        except KeyError:
            return None

    def source(self, place: Place) -> str:
        span = self._find(place)
        return self.text[span.value : span.end]

    def set_source(self, place: Place, source: str) -> None:
        span = self._find(place)
        self._splice(span.value, span.end, source)

    def replace(self, place: Place, value: Any) -> None:
        self.set_source(place, self._render(value, len(place)))

    def append(self, place: Place, value: Any, key: str | None = None) -> None:
        """Adds to the end of an array or, with `key`, of an object."""
        container, depth = self._find(place), len(place)
        label = "" if key is None else f"{json.dumps(key)}: "
        member = self._line(depth + 1) + label + self._render(value, depth + 1)
        if members := list(self._members(container)):
            self._splice(members[-1].end, members[-1].end, "," + member)
        else:
            self._splice(container.value + 1, container.end - 1, member + self._line(depth))

    def remove(self, place: Place) -> None:
        container = self._find(place[:-1])
        members = list(self._members(container))
        position = members.index(self._find(place))
        if position:
            self._splice(members[position - 1].end, members[position].end, "")
        elif len(members) > 1:
            self._splice(members[0].start, members[1].start, "")
        else:
            self._splice(container.value + 1, container.end - 1, "")

    def _find(self, place: Place) -> Span:
        span = self._span("", self._skip(0), self._skip(0))
        for step in place:
            # Of two equal keys the last one counts, as it does for the agents.
            span = {member.key: member for member in self._members(span)}[step]
        return span

    def _members(self, container: Span) -> Iterator[Span]:
        bracket = self.text[container.value]
        position, index = self._skip(container.value + 1), 0
        while bracket in "{[" and position < container.end - 1:
            if bracket == "{":
                key, key_end = _decoder.raw_decode(self.text, position)
                member = self._span(key, position, self._skip_separator(key_end))
            else:
                member = self._span(index, position, position)
            yield member
            position, index = self._skip_separator(member.end), index + 1

    def _span(self, key: str | int, start: int, value: int) -> Span:
        return Span(key, start, value, _decoder.raw_decode(self.text, value)[1])

    def _skip(self, position: int) -> int:
        space = _SPACE.match(self.text, position)
        return space.end() if space else position

    def _skip_separator(self, position: int) -> int:
        return self._skip(self._skip(position) + 1)

    def _line(self, depth: int) -> str:
        return self._newline + self._indent * depth

    def _render(self, value: Any, depth: int) -> str:
        return json.dumps(value, indent=self._indent, ensure_ascii=False).replace("\n", self._line(depth))

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]
