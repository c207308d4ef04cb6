"""Takes back a file edit: byte for byte if the file is as we left it, and around later edits if not."""

from reflect_tui.capture.block import bullet_text
from reflect_tui.display import short_path
from reflect_tui.errors import ReflectError
from reflect_tui.rules.draft import Draft, digest, split_lines
from reflect_tui.rules.editing import add_rule
from reflect_tui.store.records import FileEdit, Hunk


def revert(draft: Draft, edit: FileEdit) -> str:
    """Returns a remark if something had to stay."""
    text = draft.read(edit.path)
    if digest(text) == edit.before:
        return ""
    lines = split_lines(text)
    if digest(text) == edit.after:
        for hunk in reversed(edit.hunks):
            lines[hunk.at : hunk.at + len(hunk.added)] = hunk.removed
    elif text is None:
        return f"{short_path(edit.path)} is gone, and stays so."
    elif not edit.before and not any("reflect:start" in line for hunk in edit.hunks for line in hunk.added):
        return f"{short_path(edit.path)} was edited since, so it stays."
    else:
        return _revert_around_edits(draft, edit, lines)
    _write(draft, edit, lines)
    return ""


def _write(draft: Draft, edit: FileEdit, lines: list[str]) -> None:
    draft.write(edit.path, "".join(lines) if lines or edit.before else None)
    draft.spare_folders += edit.folders


def _revert_around_edits(draft: Draft, edit: FileEdit, lines: list[str]) -> str:
    missed = [hunk for hunk in reversed(edit.hunks) if not _swap_back(lines, hunk)]
    if missed and not edit.path.lower().endswith(".md"):
        raise ReflectError(f"{short_path(edit.path)} was edited just there. Remove the entry by hand, then undo.")
    added, removed = ({bullet_text(line) for hunk in missed for line in getattr(hunk, side)} for side in _SIDES)
    ours = added - removed - {""}
    reworded = ours - {bullet_text(line) for line in lines}
    _write(draft, edit, [line for line in lines if bullet_text(line) not in ours])
    for hunk in missed:
        for rule in map(bullet_text, hunk.removed):
            if rule and rule not in added:
                add_rule(draft, edit.path, rule)
    return f"The rule was reworded or removed by hand in {short_path(edit.path)}; that stays." if reworded else ""


_SIDES = ("added", "removed")


def _swap_back(lines: list[str], hunk: Hunk) -> bool:
    if hunk.added:
        size = len(hunk.added)
        places = [at for at, line in enumerate(lines) if line == hunk.added[0] and lines[at : at + size] == hunk.added]
    else:
        places = [at for at, line in enumerate(lines, 1) if digest(line) == hunk.anchor] if hunk.anchor else [0]
    if not places:
        return False
    at = min(places, key=lambda place: abs(place - hunk.at))
    lines[at : at + len(hunk.added)] = hunk.removed
    if hunk.removed and at + len(hunk.removed) < len(lines) and not hunk.removed[-1].endswith(("\n", "\r", "\ufeff")):
        lines[at + len(hunk.removed) - 1] += "\n"  # it was the file's last line then, and no longer is
    return True
