"""One transcript, and how far it has been read."""

import os
import re
import zlib
from hashlib import sha256

import msgspec
from msgspec import Struct, field

from reflect_tui.capture.home import replace_file, store_path

_FINGERPRINT_BYTES = 1024


def digest(*parts: object) -> str:
    return sha256("\0".join(map(str, parts)).encode("utf-8", "replace")).hexdigest()[:24]


def absolute(folder: str) -> str:
    """A relative path would be taken for a part of the current project. A Windows path is placed as WSL mounts it."""
    if drive := re.match(r"([A-Za-z]):[\\/]", folder):
        folder = f"/mnt/{drive[1].lower()}" + folder[2:].replace("\\", "/")
    return os.path.normpath("/" + folder.replace("\0", "").lstrip("/"))


class Header(Struct):
    """Whose transcript it is."""

    format: str
    session: str
    folder: str
    subagent: str = ""
    subagent_type: str = ""
    scripted: bool = False
    paginated: bool = False  # Codex's format of items

    def __post_init__(self) -> None:
        self.folder = absolute(self.folder)


class Call(Struct, omit_defaults=True):
    """What is known of a tool call while its other half is awaited."""

    ts: float
    name: str = ""
    target: str = ""
    subagent: str = ""
    outcome: str = "unknown"
    output: str = ""
    polls: str = ""  # the background process that the call waits for
    wrapper: bool = False  # a script whose inner calls are recorded singly


class Reply(Struct):
    """The latest message, which is the turn's reply unless more work follows."""

    id: str
    ts: float
    text: str
    message: str = ""
    final: bool = False


class ReaderState(Struct, omit_defaults=True):
    clock: float = 0.0
    calls: dict[str, Call] = field(default_factory=dict)
    early_results: dict[str, Call] = field(default_factory=dict)
    reply: Reply | None = None
    processes: dict[str, str] = field(default_factory=dict)  # background process: the call that started it
    turn: str = ""
    turn_prompts: int = 0


class Bookmark(Struct):
    """Cache only: without it the transcript is read again, and the spool's ids keep that harmless."""

    header: Header
    stamp: list[int] = field(default_factory=list)
    settings: str = ""  # a digest of the settings under which parts were left out
    offset: int = 0
    fingerprint: int = 0
    state: ReaderState = field(default_factory=ReaderState)


class Source(Struct):
    path: str
    key: str  # a database holds many sources
    header: Header
    stamp: list[int]
    size: int
    modified: float


_BOOKMARK = msgspec.json.Decoder(Bookmark)


def bookmarks_folder() -> str:
    return store_path("cache", "history")


def _bookmark_path(key: str) -> str:
    return f"{bookmarks_folder()}/{digest(key)}.json"


def load_bookmark(key: str) -> Bookmark | None:
    try:
        with open(_bookmark_path(key), "rb", buffering=0) as file:
            return _BOOKMARK.decode(file.read())
    except (OSError, ValueError):
        return None


def save_bookmark(key: str, bookmark: Bookmark) -> None:
    replace_file(_bookmark_path(key), msgspec.json.encode(bookmark))


def fingerprint(descriptor: int, offset: int) -> int:
    """Stays the same while the file only grows beyond `offset`."""
    size = min(offset, _FINGERPRINT_BYTES)
    return zlib.crc32(os.pread(descriptor, size, 0) + os.pread(descriptor, size, offset - size))
