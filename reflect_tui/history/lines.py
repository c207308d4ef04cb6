"""Reads JSON as it is found on disk: torn, oversized, or not quite Unicode."""

import json
from collections.abc import Iterator
from typing import Any, BinaryIO, Generic, TypeVar

from msgspec import Raw
from msgspec.json import Decoder

T = TypeVar("T")

LINE_LIMIT = 64 * 2**20
BOM = b"\xef\xbb\xbf"
ANY: Decoder[Any] = Decoder()


def decode(decoder: Decoder[T], data: bytes | Raw) -> T | None:
    """None for what is not JSON of the decoder's shape."""
    try:
        return decoder.decode(data)
    except (ValueError, RecursionError):
        pass
    try:
        # Unlike msgspec, `json` accepts lone surrogates, NaN and raw control characters.
        value = json.loads(bytes(data).decode("utf-8-sig", "replace"), strict=False, parse_constant=lambda _: None)
        return decoder.decode(json.dumps(value, ensure_ascii=False).encode("utf-8", "replace"))
    except (ValueError, RecursionError):
        return None


def text_of(content: object) -> str:
    """The text of a string, or of a list of content blocks."""
    if isinstance(content, list):
        texts = (block.get("text") for block in content if isinstance(block, dict))
        return "\n".join(text for text in texts if isinstance(text, str))
    return content if isinstance(content, str) else ""


class Records(Generic[T]):
    """The records from the file's position on. A half-written last line is left for the next time."""

    def __init__(self, file: BinaryIO, decoder: Decoder[T]) -> None:
        self._file, self._decoder = file, decoder
        self.offset = file.tell()
        self.bad_lines = 0

    def __iter__(self) -> Iterator[T]:
        while line := self._file.readline(LINE_LIMIT):
            size = len(line)
            if size == LINE_LIMIT and not line.endswith(b"\n"):
                while line and not line.endswith(b"\n"):
                    line = self._file.readline(2**20)
                    size += len(line)
                record = None
            else:
                record = decode(self._decoder, line)
            if record is None and not line.endswith(b"\n"):
                return
            self.offset += size
            if record is not None:
                yield record
            elif size > len(line) or line.removeprefix(BOM).strip():
                self.bad_lines += 1
