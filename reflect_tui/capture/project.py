"""A project is a repository: its worktrees and subfolders share one root path."""

from __future__ import annotations

import os
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def find_checkout(folder: str) -> str | None:
    """The working tree that holds `folder`. A dotfiles repository at HOME does not swallow all below it."""
    folder, home = os.path.realpath(folder), os.path.realpath(os.path.expanduser("~"))
    while folder != home and folder != (parent := os.path.dirname(folder)):
        if os.path.exists(os.path.join(folder, ".git")):
            return folder
        folder = parent
    return None


def project_root(folder: str, known: Iterable[str] = ()) -> str:
    """`known` holds the roots seen so far; it places a folder that no longer exists."""
    folder = os.path.realpath(folder)
    if checkout := find_checkout(folder):
        return _main_checkout(checkout)
    if not os.path.isdir(folder):
        home = os.path.realpath(os.path.expanduser("~"))
        above = [
            root for root in known if (folder + "/").startswith(root + "/") and not (home + "/").startswith(root + "/")
        ]
        return max(above, key=len, default=folder)
    return folder


def git_common_folder(checkout: str) -> str:
    marker = os.path.join(checkout, ".git")
    try:
        own = os.path.join(checkout, _first_line(marker).removeprefix("gitdir:").strip())
    except OSError:  # an ordinary checkout, where .git is a folder
        return marker
    try:
        return os.path.realpath(os.path.join(own, _first_line(os.path.join(own, "commondir"))))
    except OSError:  # a submodule
        return os.path.realpath(own)


def _main_checkout(checkout: str) -> str:
    common = git_common_folder(checkout)
    if os.path.basename(common) == ".git":
        return os.path.dirname(common)
    is_submodule = "/.git/modules/" in common
    return checkout if is_submodule else common


def _first_line(path: str) -> str:
    with open(path, "rb") as file:
        return os.fsdecode(file.readline().strip())


def safe_name(name: str, identity: str) -> str:
    """A short file name that shows `name` and differs for each `identity`."""
    readable = "".join(c if c.isascii() and c.isalnum() else "-" for c in name[:40])
    data = identity.encode("utf-8", "replace")
    return f"{readable}-{zlib.crc32(data):08x}{zlib.adler32(data) & 0xFFFF:04x}"


def project_key(root: str) -> str:
    return safe_name(os.path.basename(root), root)
